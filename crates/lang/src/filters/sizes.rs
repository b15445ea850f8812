//! Sizes in bytes, to and from the way that people write them.

use super::Family;
use crate::error::fail;
use crate::object::{Args, Object};
use crate::python::numbers::{to_float, truncate};
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("filesizeformat", file_size),
    ("human_readable", human_readable),
    ("human_to_bytes", human_to_bytes),
];

/// Each is 1,024 times the one before.
const UNITS: [(&str, &str); 9] = [
    ("B", ""),
    ("K", "kilo"),
    ("M", "mega"),
    ("G", "giga"),
    ("T", "tera"),
    ("P", "peta"),
    ("E", "exa"),
    ("Z", "zetta"),
    ("Y", "yotta"),
];

fn scale(power: usize) -> f64 {
    1024f64.powi(power as i32)
}

fn file_size(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [is_binary] = args.bind(["binary"])?;
    let bytes = to_float(value).ok_or_else(|| value.mismatch("a number"))?;
    let base: f64 = if is_binary.flag() { 1024.0 } else { 1000.0 };
    let power = (0..8).find(|power| bytes < base.powi(power + 1)).unwrap_or(8);
    let (size, letter) = (bytes / base.powi(power), UNITS[power as usize].0);
    Ok(Object::from(match power {
        0 if bytes == 1.0 => "1 Byte".to_owned(),
        0 => format!("{} Bytes", truncate(bytes)?),
        _ if is_binary.flag() => format!("{size:.1} {letter}iB"),
        1 => format!("{size:.1} kB"),
        _ => format!("{size:.1} {letter}B"),
    }))
}

fn human_readable(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [is_bits, unit] = args.bind(["isbits", "unit"])?;
    let (size, unit) = (value.number()?, unit.optional_text()?);
    let fits = |power: &usize| {
        unit.map_or(size >= scale(*power), |it| it.to_uppercase() == UNITS[*power].0)
    };
    let power = (0..UNITS.len()).rfind(fits).unwrap_or(0);
    let word = if is_bits.flag() { "bits" } else { "Bytes" };
    let suffix = if power == 0 { word.to_owned() } else { [UNITS[power].0, &word[..1]].concat() };
    Ok(format!("{:.2} {suffix}", size / scale(power)).into())
}

fn human_to_bytes(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [default_unit, is_bits] = args.bind(["default_unit", "isbits"])?;
    let text = value.to_text(t)?;
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let unit = Some(unit.trim())
        .filter(|unit| !unit.is_empty())
        .or(default_unit.optional_text()?)
        .unwrap_or("B");
    let (mark, word) = if is_bits.flag() { ("b", "bit") } else { ("B", "byte") };
    let is_unit = |(letter, prefix): &(&str, &str)| {
        unit.eq_ignore_ascii_case(letter)
            || (*letter != "B" && unit == [*letter, mark].concat())
            || unit.eq_ignore_ascii_case(&[*prefix, word].concat())
    };
    match (digits.parse::<f64>(), UNITS.iter().position(is_unit)) {
        (Ok(number), Some(power)) if !digits.ends_with('.') => {
            Ok(truncate((number * scale(power)).round_ties_even())?.into())
        }
        _ => fail!(
            "cannot read '{text}' as a size: expected a number and a unit such as K or K{mark}"
        ),
    }
}
