//! The access and modification times that `file` sets.

use chrono::format::{Parsed, StrftimeItems, parse};
use understudy_system::{Attributes, Command, Errno, FileKind, Metadata};

use super::Change;
use crate::framework::*;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Times {
    accessed: Option<f64>,
    modified: Option<f64>,
    /// Both are the present, which anyone who may write a file may ask for.
    are_now: bool,
}

impl Times {
    /// `default` is `now` or `preserve`.
    pub(super) fn of(args: &Args, host: &Host, default: &str) -> Outcome<Self> {
        let names = ["access_time", "modification_time"];
        let written = names.map(|name| args.text(name).unwrap_or(default));
        if written == ["preserve"; 2] {
            return Ok(Self::default());
        }
        let now = host.system().now();
        let time = |index: usize| match written[index] {
            "preserve" => Ok(None),
            "now" => Ok(Some(now.timestamp_micros() as f64 / 1e6)),
            text => {
                let format = args.str(&format!("{}_format", names[index]));
                let local = seconds(text, format).ok_or_else(|| unreadable(text, format))?;
                Outcome::Ok(Some((local - i64::from(now.offset().local_minus_utc())) as f64))
            }
        };
        Ok(Self { modified: time(1)?, accessed: time(0)?, are_now: written == ["now"; 2] })
    }

    pub(super) fn is_empty(self) -> bool {
        self.accessed.or(self.modified).is_none()
    }

    pub(super) fn apply(self, host: &mut Host, path: &str, old: &Metadata) -> Outcome<Change> {
        let mut change = Change::default();
        let is_new = |time: &f64, old: f64| self.are_now || *time != old;
        if let Some(time) = self.modified.filter(|time| is_new(time, old.modified)) {
            change.note("mtime", old.modified, time);
        }
        if let Some(time) = self.accessed.filter(|time| is_new(time, old.accessed)) {
            change.note("atime", old.accessed, time);
        }
        if change.is_empty() {
            return Ok(change);
        }
        let Self { accessed, modified, are_now } = self;
        let times = Attributes { accessed, modified, ..Attributes::default() };
        host.apply(|system| {
            match system.set_attributes(path, &times, old.kind != FileKind::Link) {
                Err(error) if are_now && error.is(Errno::NotPermitted) => {
                    let touched = system.run(&Command::new(["touch", "-c", "--", path]))?;
                    if touched.rc == 0 { Ok(()) } else { Err(error) }
                }
                other => other,
            }
        })
        .or_fail(|error| {
            Failure::new(format!("Error while updating modification or access time: {error}"))
                .with("path", path)
        })?;
        Ok(change)
    }
}

/// Since the epoch, as if it were UTC. What the format leaves out is as Python fills it in.
fn seconds(text: &str, format: &str) -> Option<i64> {
    let mut parsed = Parsed::new();
    parse(&mut parsed, text, StrftimeItems::new(&format.replace("%f", "%6f"))).ok()?;
    if parsed.year().or(parsed.year_mod_100()).is_none() {
        parsed.set_year(1900).ok()?;
    }
    // Setting a field that was read is refused, which is what is wanted.
    let _ = (parsed.set_month(1), parsed.set_day(1), parsed.set_minute(0));
    if parsed.hour_mod_12().is_none() {
        parsed.set_hour(0).ok()?;
    }
    Some(parsed.to_naive_datetime_with_offset(0).ok()?.and_utc().timestamp())
}

fn unreadable(text: &str, format: &str) -> Failure {
    Failure::new(format!(
        "Error while obtaining timestamp for time {text} using format {format}: \
         time data '{text}' does not match format '{format}'"
    ))
}
