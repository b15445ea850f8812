//! Laying out one value to a format specification, for both `%` and `str.format`.

use num_bigint::BigInt;
use num_traits::Signed;
use understudy_value::float_repr;

use super::text::{Align, pad};
use crate::error::fail;
use crate::{Result, Templar};

/// Rust's formatting stops at 65,535, and a float has no digits beyond about 1,100.
const MAX_PRECISION: usize = 10_000;

#[derive(Default)]
pub(super) struct Spec {
    pub(super) fill: Option<char>,
    pub(super) align: Option<Align>,
    /// Padding goes between the sign and the digits.
    pub(super) pads_digits: bool,
    /// What a number that is not negative starts with.
    pub(super) plus: &'static str,
    pub(super) is_alternate: bool,
    pub(super) width: usize,
    pub(super) grouping: Option<char>,
    pub(super) precision: Option<usize>,
    pub(super) kind: Option<char>,
}

impl Spec {
    pub(super) fn text(&self, text: &str, t: &Templar<'_>) -> Result<String> {
        let text: String = text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        pad(&text, self.width, self.fill.unwrap_or(' '), self.align.unwrap_or(Align::Left), t)
    }

    pub(super) fn integer(&self, number: &BigInt, t: &Templar<'_>) -> Result<String> {
        let (radix, prefix) = match self.kind {
            Some('b') => (2, "0b"),
            Some('o') => (8, "0o"),
            Some('x' | 'X') => (16, "0x"),
            _ => (10, ""),
        };
        let digits = number.magnitude().to_str_radix(radix);
        let digits = pad(&digits, self.precision.unwrap_or(0), '0', Align::Right, t)?;
        let prefix = if self.is_alternate { prefix } else { "" };
        self.number(number.is_negative(), prefix, &digits, "", t)
    }

    pub(super) fn float(&self, number: f64, t: &Templar<'_>) -> Result<String> {
        let (size, precision) = (number.abs(), self.precision.unwrap_or(6));
        if precision > MAX_PRECISION {
            fail!("precision too big");
        }
        let point = if self.is_alternate && precision == 0 { "." } else { "" };
        let body = match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            _ if !number.is_finite() => float_repr(size),
            Some('f') => format!("{size:.precision$}{point}"),
            Some('%') => format!("{:.precision$}{point}%", size * 100.0),
            Some('e') => {
                let (digits, power) = scientific(size, precision);
                format!("{digits}{point}e{power:+03}")
            }
            None if self.precision.is_none() => float_repr(size),
            _ => self.general(size, precision.max(1)),
        };
        let (whole, rest) =
            body.split_at(body.find(|c: char| !c.is_ascii_digit()).unwrap_or(body.len()));
        self.number(number.is_sign_negative() && !number.is_nan(), "", whole, rest, t)
    }

    /// `g`, and a precision with no type, which always keeps a digit after the point.
    fn general(&self, size: f64, precision: usize) -> String {
        let tidy = |digits: String| match digits.contains('.') {
            true if !self.is_alternate => {
                digits.trim_end_matches('0').trim_end_matches('.').to_owned()
            }
            false if self.is_alternate => digits + ".",
            _ => digits,
        };
        let (digits, power) = scientific(size, precision - 1);
        if power < -4 || power >= precision as i32 - i32::from(self.kind.is_none()) {
            return format!("{}e{power:+03}", tidy(digits));
        }
        let fixed = tidy(format!("{size:.*}", (precision as i32 - 1 - power) as usize));
        if self.kind.is_none() && !fixed.contains('.') { fixed + ".0" } else { fixed }
    }

    fn number(
        &self,
        is_negative: bool,
        prefix: &str,
        whole: &str,
        rest: &str,
        t: &Templar<'_>,
    ) -> Result<String> {
        let start = [if is_negative { "-" } else { self.plus }, prefix].concat();
        let (fill, room) = (self.fill.unwrap_or(' '), self.width.saturating_sub(start.len()));
        let zeros =
            if self.pads_digits && fill == '0' { room.saturating_sub(rest.len()) } else { 0 };
        t.afford_text(zeros)?;
        let digits = self.grouped(whole, zeros) + rest;
        let (start, digits) = match self.kind {
            Some('A'..='Z') => (start.to_uppercase(), digits.to_uppercase()),
            _ => (start, digits),
        };
        match self.pads_digits {
            true => Ok(start + &pad(&digits, room, fill, Align::Right, t)?),
            false => {
                pad(&(start + &digits), self.width, fill, self.align.unwrap_or(Align::Right), t)
            }
        }
    }

    /// Leading zeros, up to `width`, are grouped too.
    fn grouped(&self, digits: &str, width: usize) -> String {
        let Some(separator) = self.grouping.filter(|_| !digits.is_empty()) else {
            return digits.into();
        };
        let size = if matches!(self.kind, Some('b' | 'o' | 'x' | 'X')) { 4 } else { 3 };
        let mut reversed = Vec::new();
        for (index, digit) in digits.chars().rev().chain(std::iter::repeat('0')).enumerate() {
            if index >= digits.len() && reversed.len() >= width {
                break;
            }
            reversed.extend((index > 0 && index % size == 0).then_some(separator));
            reversed.push(digit);
        }
        reversed.into_iter().rev().collect()
    }
}

fn scientific(size: f64, precision: usize) -> (String, i32) {
    let text = format!("{size:.precision$e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), power.parse().unwrap_or(0))
}

/// Takes the digits at the start of `text`.
pub(super) fn take_number(text: &mut &str) -> Option<usize> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    *text = rest;
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

/// Takes the first character of `text`, if it is one of `wanted`.
pub(super) fn take(text: &mut &str, wanted: &str) -> Option<char> {
    let first = text.chars().next().filter(|c| wanted.contains(*c))?;
    *text = &text[first.len_utf8()..];
    Some(first)
}
