//! Dates from text, and text from timestamps.

use chrono::format::{Parsed, StrftimeItems, parse};
use chrono::{NaiveDateTime, ParseResult};

use super::Family;
use crate::object::{Args, Kind, Object};
use crate::python::dates;
use crate::python::numbers::to_float;
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[("strftime", strftime), ("to_datetime", to_datetime)];

fn strftime(t: &Templar<'_>, format: &Object, args: &Args) -> Result<Object> {
    let [second, is_utc] = args.bind(["second", "utc"])?;
    let seconds = match second.given() {
        Some(second) => {
            to_float(second).ok_or_else(|| Error::new("Invalid value for epoch value"))?
        }
        None => t.controller().now().timestamp_micros() as f64 / 1e6,
    };
    let offset = if is_utc.flag() { 0 } else { dates::offset_at(t, seconds) };
    let time = dates::from_timestamp(seconds, offset)?;
    Ok(dates::strftime(t, time, is_utc.flag().then_some(0), format.text()?).into())
}

fn to_datetime(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [format] = args.bind(["format"])?;
    let (text, format) = (value.text()?, format.text_or("%Y-%m-%d %H:%M:%S")?);
    let (time, offset) = strptime(text, format)
        .map_err(|_| Error::new(format!("time data '{text}' does not match format '{format}'")))?;
    Ok(Kind::DateTime(time, offset).into())
}

/// Python fills what the format lacks from 1900-01-01 00:00.
fn strptime(text: &str, format: &str) -> ParseResult<(NaiveDateTime, Option<i32>)> {
    let format = format.replace(".%f", "%.f").replace("%f", "%6f").replace("%z", "%#z");
    let mut parsed = Parsed::new();
    parse(&mut parsed, text, StrftimeItems::new(&format))?;
    if parsed.year_mod_100() == Some(69) && parsed.year_div_100().is_none() {
        parsed.set_year_div_100(19)?;
    }
    if parsed.year().is_none() && parsed.year_mod_100().is_none() && parsed.isoyear().is_none() {
        parsed.set_year(1900)?;
    }
    if parsed.to_naive_date().is_err() {
        parsed.month().map_or_else(|| parsed.set_month(1), |_| Ok(()))?;
        parsed.day().map_or_else(|| parsed.set_day(1), |_| Ok(()))?;
    }
    parsed.hour_div_12().map_or_else(|| parsed.set_ampm(false), |_| Ok(()))?;
    parsed.hour_mod_12().map_or_else(|| parsed.set_hour12(12), |_| Ok(()))?;
    parsed.minute().map_or_else(|| parsed.set_minute(0), |_| Ok(()))?;
    Ok((parsed.to_naive_date()?.and_time(parsed.to_naive_time()?), parsed.offset()))
}
