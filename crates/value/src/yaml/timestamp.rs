//! YAML 1.1's dates and times.

use std::ops::RangeInclusive;

use chrono::NaiveDate;

use crate::Data;

/// `None` if the text does not look like a date; an error if it does, but no such date exists.
pub(super) fn parse(text: &str) -> Result<Option<Data>, String> {
    let Some(Fields { date: [year, month, day], time, offset }) = Reader(text).fields() else {
        return Ok(None);
    };
    let date = NaiveDate::from_ymd_opt(year as i32, month, day).filter(|_| year > 0);
    let data = date.and_then(|date| match time {
        None => Some(Data::Date(date)),
        Some([hour, minute, second, micros]) => {
            Some(Data::DateTime(date.and_hms_micro_opt(hour, minute, second, micros)?, offset))
        }
    });
    data.map(Some).ok_or_else(|| format!("'{text}' is not a real date: quote it to make it text"))
}

struct Fields {
    date: [u32; 3],
    time: Option<[u32; 4]>,
    offset: Option<i32>,
}

struct Reader<'t>(&'t str);

impl<'t> Reader<'t> {
    fn fields(mut self) -> Option<Fields> {
        let is_padded = self.0.len() == "2001-02-03".len();
        let date = [self.number("", 4..=4)?, self.number("-", 1..=2)?, self.number("-", 1..=2)?];
        if self.0.is_empty() {
            return is_padded.then_some(Fields { date, time: None, offset: None });
        }
        self.0 = self.0.strip_prefix(['T', 't']).unwrap_or_else(|| self.0.trim_start());
        let (hour, minute) = (self.number("", 1..=2)?, self.number(":", 2..=2)?);
        let second = self.number(":", 2..=2)?;
        let micros = format!("{:0<6.6}", self.digits(".").unwrap_or_default()).parse().ok()?;
        let offset = if self.0.is_empty() { None } else { Some(self.offset()?) };
        self.0.is_empty().then_some(Fields {
            date,
            time: Some([hour, minute, second, micros]),
            offset,
        })
    }

    fn offset(&mut self) -> Option<i32> {
        self.0 = self.0.trim_start();
        if let Some(rest) = self.0.strip_prefix('Z') {
            self.0 = rest;
            return Some(0);
        }
        let (sign, mark) = if self.0.starts_with('-') { (-1, "-") } else { (1, "+") };
        let hours = self.number(mark, 1..=2)?;
        let minutes = if self.0.is_empty() { 0 } else { self.number(":", 2..=2)? };
        Some(sign * (hours * 3600 + minutes * 60) as i32)
    }

    fn digits(&mut self, prefix: &str) -> Option<&'t str> {
        let text = self.0.strip_prefix(prefix)?;
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        Some(digits)
    }

    fn number(&mut self, prefix: &str, length: RangeInclusive<usize>) -> Option<u32> {
        self.digits(prefix).filter(|digits| length.contains(&digits.len()))?.parse().ok()
    }
}
