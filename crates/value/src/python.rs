//! Printing as Python does: `Display` is `str()`, and `Debug` is `repr()`.

use std::fmt::{self, Write};

use chrono::{Datelike, FixedOffset, NaiveDateTime, Timelike};

use crate::{Data, Value};

/// Python reads no longer integer.
pub const MAX_DIGITS: usize = 4300;

impl Value {
    pub fn repr(&self) -> String {
        format!("{self:?}")
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.data {
            Data::Text(text) | Data::Vaulted(text) => f.write_str(text),
            Data::Date(date) => write!(f, "{date}"),
            Data::DateTime(time, offset) => f.write_str(&iso_format(*time, *offset, ' ')),
            _ => write!(f, "{self:?}"),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.data {
            Data::Null => f.write_str("None"),
            Data::Bool(flag) => f.write_str(if *flag { "True" } else { "False" }),
            Data::Int(number) => write!(f, "{number}"),
            Data::BigInt(number) => write!(f, "{number}"),
            Data::Float(number) => f.write_str(&float_repr(*number)),
            Data::Text(text) | Data::Vaulted(text) => f.write_str(&text_repr(text)),
            Data::Bytes(bytes) => {
                let text: String = bytes.iter().copied().map(char::from).collect();
                write!(f, "b{}", quote(&text, |c| matches!(c, ' '..='~')))
            }
            Data::Date(d) => write!(f, "datetime.date({}, {}, {})", d.year(), d.month(), d.day()),
            Data::DateTime(time, offset) => datetime_repr(f, *time, *offset),
            Data::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item:?}", if index == 0 { "" } else { ", " })?;
                }
                f.write_char(']')
            }
            Data::Map(map) => {
                f.write_char('{')?;
                for (index, (key, item)) in map.iter().enumerate() {
                    write!(f, "{}{key:?}: {item:?}", if index == 0 { "" } else { ", " })?;
                }
                f.write_char('}')
            }
            Data::Omit => f.write_str("<<Omit>>"),
        }
    }
}

pub fn float_repr(number: f64) -> String {
    let shortest = format!("{number:?}").to_lowercase();
    // Rust switches to an exponent at the same sizes as Python, but spells it shorter.
    match shortest.split_once('e').map(|(digits, power)| (digits, power.parse::<i32>())) {
        Some((digits, Ok(power))) => format!("{digits}e{power:+03}"),
        _ => shortest,
    }
}

pub fn text_repr(text: &str) -> String {
    quote(text, |c| {
        let invisible = matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}');
        c == ' ' || !(c.is_control() || c.is_whitespace() || invisible)
    })
}

fn quote(text: &str, is_printable: impl Fn(char) -> bool) -> String {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(mark);
    for c in text.chars() {
        match c {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if c == mark || c == '\\' => out.extend(['\\', c]),
            _ if is_printable(c) => out.push(c),
            '\0'..='\u{ff}' => out.push_str(&format!("\\x{:02x}", u32::from(c))),
            _ => out.push_str(&format!("\\u{:04x}", u32::from(c))),
        }
    }
    out.push(mark);
    out
}

pub(crate) fn iso_format(time: NaiveDateTime, offset: Option<i32>, separator: char) -> String {
    let clock = time.format(if time.nanosecond() == 0 { "%T" } else { "%T%.6f" });
    let zone = offset.and_then(FixedOffset::east_opt).map(|zone| zone.to_string());
    format!("{}{separator}{clock}{}", time.date(), zone.unwrap_or_default())
}

fn datetime_repr(f: &mut fmt::Formatter<'_>, t: NaiveDateTime, offset: Option<i32>) -> fmt::Result {
    write!(f, "datetime.datetime({}", t.format("%-Y, %-m, %-d, %-H, %-M"))?;
    match (t.second(), t.nanosecond() / 1000) {
        (0, 0) => {}
        (second, 0) => write!(f, ", {second}")?,
        (second, micros) => write!(f, ", {second}, {micros}")?,
    }
    match offset {
        None => {}
        Some(0) => f.write_str(", tzinfo=datetime.timezone.utc")?,
        Some(seconds) => {
            let days = if seconds < 0 { "days=-1, " } else { "" };
            let seconds = seconds.rem_euclid(86_400);
            write!(f, ", tzinfo=datetime.timezone(datetime.timedelta({days}seconds={seconds}))")?;
        }
    }
    f.write_char(')')
}
