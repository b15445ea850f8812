//! The types of scalars, by YAML 1.1's rules.

use crate::MAX_DIGITS;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use num_bigint::BigInt;

use super::timestamp;
use crate::{Data, Value};

/// The meaning of unquoted text.
pub(super) fn resolve(text: &str) -> Result<Data, String> {
    let special = match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Data::Null),
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Some(Data::Bool(true))
        }
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Some(Data::Bool(false))
        }
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => None,
        _ => match integer(text)?.or_else(|| float(text).map(Data::Float)) {
            None => timestamp::parse(text)?,
            number => number,
        },
    };
    Ok(special.unwrap_or_else(|| Data::Text(text.into())))
}

/// JSON's `1e3` is a number, where YAML's is text.
pub(super) fn json(text: &str) -> Result<Data, String> {
    match text.parse() {
        Ok(number) if text.contains(['e', 'E']) => Ok(Data::Float(number)),
        _ => resolve(text),
    }
}

pub(super) fn tagged(tag: &str, text: &str) -> Result<Data, String> {
    let data = match tag {
        // Ansible types these as if they had neither tag nor quotes.
        "!" | "!unsafe" => Some(resolve(text)?),
        "!vault" | "!vault-encrypted" => Some(Data::Vaulted(text.into())),
        "!!str" | "!!python/unicode" => Some(Data::Text(text.into())),
        "!!null" => Some(Data::Null),
        "!!bool" => {
            Some(resolve(&text.to_lowercase())?).filter(|data| matches!(data, Data::Bool(_)))
        }
        "!!int" => integer(text)?,
        "!!float" => float(text).or_else(|| text.replace('_', "").parse().ok()).map(Data::Float),
        "!!timestamp" => timestamp::parse(text)?,
        "!!binary" => {
            let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
            bytes.ok().map(|bytes| Data::Bytes(bytes.into()))
        }
        _ => None,
    };
    data.ok_or_else(|| misplaced(tag))
}

pub(super) fn misplaced(tag: &str) -> String {
    format!(
        "invalid YAML: the tag '{tag}' is unknown or does not fit its value; text that starts with `!` needs quotes"
    )
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn is_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c == '_' || c.is_digit(radix))
}

/// The leading number of `1:30:00`, and the places in base 60 after it.
fn split_sixties(text: &str) -> Option<(&str, Vec<u8>)> {
    let mut places = text.split(':');
    let first = places.next()?;
    let place = |text: &str| {
        text.parse().ok().filter(|n| *n < 60 && text.len() <= 2 && is_digits(text, 10))
    };
    Some((first, places.map(place).collect::<Option<_>>()?))
}

fn integer(text: &str) -> Result<Option<Data>, String> {
    let (negative, unsigned) = split_sign(text);
    let Some((first, sixties)) = split_sixties(unsigned) else { return Ok(None) };
    let (digits, radix) = match first.as_bytes() {
        [b'1'..=b'9', ..] => (first, 10),
        _ if !sixties.is_empty() => return Ok(None),
        [b'0', b'b', ..] => (&first[2..], 2),
        [b'0', b'x', ..] => (&first[2..], 16),
        [b'0', ..] => (first, 8),
        _ => return Ok(None),
    };
    if !is_digits(digits, radix) {
        return Ok(None);
    }
    if text.len() > MAX_DIGITS {
        return Err(format!("this number is longer than the limit of {MAX_DIGITS} digits"));
    }
    Ok(BigInt::parse_bytes(digits.replace('_', "").as_bytes(), radix).map(|first| {
        let number = sixties.into_iter().fold(first, |total, place| total * 60 + place);
        Value::from(if negative { -number } else { number }).data
    }))
}

/// A float needs a point, and its exponent needs a sign.
fn float(text: &str) -> Option<f64> {
    let (negative, unsigned) = split_sign(text);
    let size = match unsigned.split_once('.')? {
        ("", "inf" | "Inf" | "INF") => f64::INFINITY,
        ("", "nan" | "NaN" | "NAN") if text == unsigned => f64::NAN,
        (whole, fraction) => {
            let (first, sixties) = split_sixties(whole)?;
            let (digits, exponent) = fraction.split_once(['e', 'E']).unwrap_or((fraction, "+0"));
            let start = if whole.is_empty() && text == unsigned { digits } else { first };
            let fits = start.starts_with(|c: char| c.is_ascii_digit())
                && is_digits(first, 10)
                && is_digits(digits, 10)
                && exponent.starts_with(['+', '-'])
                && !exponent.contains('_');
            match sixties[..] {
                _ if !fits => return None,
                [] => unsigned.replace('_', "").parse().ok()?,
                _ if digits != fraction => return None,
                _ => {
                    let first: f64 = first.replace('_', "").parse().ok()?;
                    let whole = sixties.into_iter().fold(first, |sum, n| sum * 60.0 + f64::from(n));
                    whole + format!("0.{}", digits.replace('_', "")).parse::<f64>().ok()?
                }
            }
        }
    };
    Some(if negative { -size } else { size })
}
