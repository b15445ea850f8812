//! Python's `date`, `datetime` and `timedelta`.

use std::fmt::Write;

use chrono::format::{Item, StrftimeItems};
use chrono::{
    Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, Timelike, Utc,
};
use itertools::Itertools;

use super::Method;
use crate::object::{Arg, Args, Kind, Object};
use crate::{Error, Result, Templar};

/// The wall-clock time and offset of a date, a time or both.
pub(crate) fn moment(object: &Object) -> Option<(NaiveDateTime, Option<i32>)> {
    match object.kind {
        Kind::Date(date) => Some((date.into(), None)),
        Kind::DateTime(time, offset) => Some((time, offset)),
        Kind::Time(time) => Some((NaiveDate::from_ymd_opt(1900, 1, 1)?.and_time(time), None)),
        _ => None,
    }
}

pub(crate) fn attribute(object: &Object, name: &str) -> Option<Object> {
    if let Kind::Delta(delta) = object.kind {
        let index = ["days", "seconds", "microseconds"].iter().position(|known| *known == name)?;
        return Some(delta_parts(delta)[index].into());
    }
    let (time, _) = moment(object)?;
    let (has_date, has_time) =
        (!matches!(object.kind, Kind::Time(_)), !matches!(object.kind, Kind::Date(_)));
    Some(match name {
        "year" if has_date => time.year().into(),
        "month" if has_date => time.month().into(),
        "day" if has_date => time.day().into(),
        "hour" if has_time => time.hour().into(),
        "minute" if has_time => time.minute().into(),
        "second" if has_time => time.second().into(),
        "microsecond" if has_time => (time.nanosecond() / 1000).into(),
        _ => return None,
    })
}

pub(super) fn method(receiver: &Object, name: &str) -> Option<Method> {
    Some(match (name, &receiver.kind) {
        ("total_seconds", Kind::Delta(_)) => |_, it, _| match it.kind {
            Kind::Delta(delta) => Ok(seconds(delta).into()),
            _ => Err(it.mismatch("a timedelta")),
        },
        _ if moment(receiver).is_none() => return None,
        ("strftime", _) => |t, it, args| {
            let (time, offset) = parts(it)?;
            Ok(strftime(t, time, offset, args.one("format")?.text()?).into())
        },
        ("isoformat", _) => iso_format,
        (_, Kind::Time(_)) => return None,
        ("weekday", _) => |_, it, _| Ok(parts(it)?.0.weekday().num_days_from_monday().into()),
        ("isoweekday", _) => |_, it, _| Ok(parts(it)?.0.weekday().number_from_monday().into()),
        ("isocalendar", _) => |_, it, _| {
            let (time, _) = parts(it)?;
            let (week, day) = (time.iso_week(), time.weekday().number_from_monday());
            Ok(Object::tuple([Object::from(week.year()), week.week().into(), day.into()]))
        },
        ("toordinal", _) => |_, it, _| Ok(parts(it)?.0.num_days_from_ce().into()),
        ("ctime", _) => |_, it, _| Ok(format(parts(it)?.0, None, "%c").into()),
        ("replace", _) => replace,
        (_, Kind::Date(_)) => return None,
        ("date", _) => |_, it, _| Ok(Kind::Date(parts(it)?.0.date()).into()),
        ("time", _) => |_, it, _| Ok(Kind::Time(parts(it)?.0.time()).into()),
        ("timestamp", _) => |t, it, _| Ok(seconds(since_epoch(t, it)?).into()),
        ("utcoffset", _) => {
            |_, it, _| Ok(parts(it)?.1.map(|it| Kind::Delta(TimeDelta::seconds(it.into()))).into())
        }
        ("astimezone", _) => |t, it, args| {
            args.none()?;
            let timestamp = seconds(since_epoch(t, it)?);
            let offset = offset_at(t, timestamp);
            Ok(Kind::DateTime(from_timestamp(timestamp, offset)?, Some(offset)).into())
        },
        ("fromtimestamp", _) => |t, _, args| {
            let timestamp = args.one("timestamp")?.number()?;
            Ok(Kind::DateTime(from_timestamp(timestamp, offset_at(t, timestamp))?, None).into())
        },
        ("utcfromtimestamp", _) => |_, _, args| {
            Ok(Kind::DateTime(from_timestamp(args.one("timestamp")?.number()?, 0)?, None).into())
        },
        _ => return None,
    })
}

fn parts(object: &Object) -> Result<(NaiveDateTime, Option<i32>)> {
    moment(object).ok_or_else(|| object.mismatch("a date or a time"))
}

fn seconds(delta: TimeDelta) -> f64 {
    delta.num_microseconds().map_or(delta.as_seconds_f64(), |micros| micros as f64 / 1e6)
}

pub(crate) fn offset_at(t: &Templar<'_>, timestamp: f64) -> i32 {
    t.controller().offset_at(timestamp as i64)
}

/// The offset of a time on the local clock.
fn local_offset(t: &Templar<'_>, time: NaiveDateTime) -> i32 {
    let as_if_utc = time.and_utc().timestamp();
    let nearly = t.controller().offset_at(as_if_utc);
    t.controller().offset_at(as_if_utc - i64::from(nearly))
}

fn since_epoch(t: &Templar<'_>, object: &Object) -> Result<TimeDelta> {
    let (time, offset) = parts(object)?;
    let offset = TimeDelta::seconds(offset.unwrap_or_else(|| local_offset(t, time)).into());
    Ok(time - NaiveDateTime::default() - offset)
}

pub(crate) fn from_timestamp(seconds: f64, offset: i32) -> Result<NaiveDateTime> {
    let micros = ((seconds + f64::from(offset)) * 1e6).round();
    let time = chrono::DateTime::from_timestamp_micros(micros as i64).map(|time| time.naive_utc());
    time.filter(|time| micros.is_finite() && (1..=9999).contains(&time.year()))
        .ok_or_else(|| Error::new(format!("the timestamp {seconds} is out of range")))
}

fn iso_format(t: &Templar<'_>, object: &Object, args: &Args) -> Result<Object> {
    let [separator, precision] = args.bind(["sep", "timespec"])?;
    let Kind::DateTime(time, offset) = object.kind else {
        return object.to_text(t).map(Object::from);
    };
    let clock = match precision.text_or("auto")? {
        "auto" => clock(time.time()),
        "hours" => time.format("%H").to_string(),
        "minutes" => time.format("%R").to_string(),
        "seconds" => time.format("%T").to_string(),
        "milliseconds" => time.format("%T%.3f").to_string(),
        "microseconds" => time.format("%T%.6f").to_string(),
        _ => return Err(Error::new("Unknown timespec value")),
    };
    let zone = format(time, offset, "%:z");
    Ok(format!("{}{}{clock}{zone}", time.date(), separator.text_or("T")?).into())
}

fn replace(_: &Templar<'_>, object: &Object, args: &Args) -> Result<Object> {
    let [year, month, day, hour, minute, second, micros, zone] =
        args.bind(["year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"])?;
    let (old, offset) = parts(object)?;
    let field =
        |new: Arg<'_>, old: u32| new.int_or(old.into()).map(|it| it.try_into().unwrap_or(u32::MAX));
    let year = field(year, old.year().unsigned_abs())?;
    let date =
        NaiveDate::from_ymd_opt(year as i32, field(month, old.month())?, field(day, old.day())?);
    let time = NaiveTime::from_hms_micro_opt(
        field(hour, old.hour())?,
        field(minute, old.minute())?,
        field(second, old.second())?,
        field(micros, old.nanosecond() / 1000)?,
    );
    match date.zip(time).filter(|_| (1..=9999).contains(&year)) {
        Some((date, _)) if matches!(object.kind, Kind::Date(_)) => Ok(Kind::Date(date).into()),
        Some((date, time)) => {
            Ok(Kind::DateTime(date.and_time(time), offset.filter(|_| zone.value.is_none())).into())
        }
        None => Err(Error::new("a field of the date is out of range")),
    }
}

pub(crate) fn clock(time: NaiveTime) -> String {
    time.format(if time.nanosecond() == 0 { "%T" } else { "%T%.6f" }).to_string()
}

/// `%s` reads a time that has no offset as local.
pub(crate) fn strftime(
    t: &Templar<'_>,
    time: NaiveDateTime,
    offset: Option<i32>,
    text: &str,
) -> String {
    let east = i64::from(offset.unwrap_or_else(|| local_offset(t, time)));
    let timestamp = (time.and_utc().timestamp() - east).to_string();
    let text = text.split("%%").map(|part| part.replace("%s", &timestamp)).join("%%");
    format(time, offset, &text)
}

/// A directive at a time: chrono's differ in a few, and it stops at one that it lacks.
pub(crate) fn format(time: NaiveDateTime, offset: Option<i32>, mut rest: &str) -> String {
    let zone = offset.and_then(FixedOffset::east_opt).unwrap_or(Utc.fix());
    let mut out = String::new();
    while let Some(at) = rest.find('%') {
        out.push_str(&rest[..at]);
        let letter = rest[at + 1..].trim_start_matches(['-', '_', '0', '^', ':']);
        let end = rest.len() - letter.len() + letter.chars().next().map_or(0, char::len_utf8);
        let (written, is_capitals) = (&rest[at..end], rest[at..end].contains('^'));
        let directive = match written.replace('^', "").as_str() {
            "%z" | "%:z" | "%Z" if offset.is_none() => String::new(),
            "%Z" if offset == Some(0) => "UTC".into(),
            "%Z" => "UTC%:z".into(),
            "%f" => "%6f".into(),
            "%+" | "%v" | "%q" => format!("%{written}"),
            other => other.into(),
        };
        let items: Vec<Item<'_>> = StrftimeItems::new(&directive).collect();
        let mut text = String::new();
        let shown =
            time.and_local_timezone(zone).single().filter(|_| !items.contains(&Item::Error));
        if shown.is_none_or(|it| write!(text, "{}", it.format_with_items(items.iter())).is_err()) {
            text = written.into();
        }
        out.push_str(&if is_capitals { text.to_uppercase() } else { text });
        rest = &rest[end..];
    }
    out + rest
}

/// Days, seconds and microseconds. Only the days can be negative.
fn delta_parts(delta: TimeDelta) -> [i64; 3] {
    let micros = i64::from(delta.subsec_nanos()) / 1000;
    let seconds = delta.num_seconds() - i64::from(micros < 0);
    [seconds.div_euclid(86_400), seconds.rem_euclid(86_400), micros.rem_euclid(1_000_000)]
}

pub(crate) fn delta_text(delta: TimeDelta) -> String {
    let [days, seconds, micros] = delta_parts(delta);
    let days = match days {
        0 => String::new(),
        1 | -1 => format!("{days} day, "),
        _ => format!("{days} days, "),
    };
    let fraction = if micros == 0 { String::new() } else { format!(".{micros:06}") };
    format!("{days}{}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

pub(crate) fn delta_repr(delta: TimeDelta) -> String {
    let named = ["days", "seconds", "microseconds"].into_iter().zip(delta_parts(delta));
    let fields =
        named.filter(|(_, it)| *it != 0).map(|(name, it)| format!("{name}={it}")).join(", ");
    format!("datetime.timedelta({})", if fields.is_empty() { "0" } else { &fields })
}
