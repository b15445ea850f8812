//! Python's `int()` and `float()`, and the methods of numbers.

use num_bigint::BigInt;
use num_traits::FromPrimitive;
use understudy_value::MAX_DIGITS;

use super::Method;
use crate::object::{Kind, Object};
use crate::{Error, Result};

/// `int(text, base)`. Base 0 goes by the prefix.
pub(crate) fn parse_int(text: &str, base: u32) -> Option<BigInt> {
    let text = text.trim().to_ascii_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(|(prefix, radix)| {
        let digits = unsigned.strip_prefix(prefix).filter(|_| base == 0 || base == radix)?;
        Some((digits.strip_prefix('_').unwrap_or(digits), radix))
    });
    let (digits, radix) = prefixed.unwrap_or((unsigned, if base == 0 { 10 } else { base }));
    let is_digits =
        |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_alphanumeric());
    if !(2..=36).contains(&radix) || digits.len() > MAX_DIGITS || !digits.split('_').all(is_digits)
    {
        return None;
    }
    let number = BigInt::parse_bytes(digits.as_bytes(), radix)?;
    Some(if text.starts_with('-') { -number } else { number })
}

pub(crate) fn parse_float(text: &str) -> Option<f64> {
    let is_digit = |at: Option<usize>| {
        at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_digit)
    };
    let is_between_digits =
        |(at, _): (usize, _)| is_digit(at.checked_sub(1)) && is_digit(Some(at + 1));
    text.match_indices('_')
        .all(is_between_digits)
        .then(|| text.trim().replace('_', "").parse().ok())?
}

/// `float(object)`.
pub(crate) fn to_float(object: &Object) -> Option<f64> {
    object.as_str().map_or_else(|| object.as_float(), parse_float)
}

/// `int(number)`.
pub(crate) fn truncate(number: f64) -> Result<BigInt> {
    BigInt::from_f64(number.trunc())
        .ok_or_else(|| Error::new(format!("cannot convert float {number} to integer")))
}

pub(super) fn method(receiver: &Object, name: &str) -> Option<Method> {
    Some(match (name, &receiver.kind) {
        ("is_integer", _) => |_, it, _| Ok((it.number()?.fract() == 0.0).into()),
        ("bit_length", Kind::Int(_) | Kind::BigInt(_)) => {
            |_, it, _| Ok(it.as_big().map(|number| number.bits() as i64).into())
        }
        _ => return None,
    })
}
