//! The `%` operator on text.

use super::numbers::truncate;
use super::spec::{Spec, take, take_number};
use super::text::Align;
use crate::error::fail;
use crate::limits::{check_text, count};
use crate::object::{Kind, Object, Shape};
use crate::{Error, Result, Templar};

pub(crate) fn format(template: &str, values: &Object, t: &Templar<'_>) -> Result<String> {
    let is_tuple = values.shape() == Some(Shape::Tuple);
    let mut unused = if is_tuple { values.items(t)? } else { vec![values.clone()] }.into_iter();
    let (mut out, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('%') {
        out.push_str(before);
        rest = after;
        if take(&mut rest, "%").is_some() {
            out.push('%');
            continue;
        }
        if take(&mut rest, "(").is_some() {
            let Some((key, after)) = rest.split_once(')') else { fail!("incomplete format key") };
            let missing = || Error::new(format!("format requires a mapping with the key '{key}'"));
            (rest, unused) = (after, vec![values.field(key, t)?.ok_or_else(missing)?].into_iter());
        }
        let mut next =
            || unused.next().ok_or_else(|| Error::new("not enough arguments for format string"));
        let spec = parse_spec(&mut rest, &mut next)?;
        out.push_str(&convert(spec, &next()?, t)?);
        check_text(out.len())?;
        t.spend(crate::limits::STEP)?;
    }
    // Python lets anything with subscripts go unused, as it might have been meant for `%(key)s`.
    if unused.len() > 0 && (is_tuple || !matches!(values.kind, Kind::Dict(_) | Kind::List(_))) {
        fail!("not all arguments converted during string formatting");
    }
    Ok(out + rest)
}

fn parse_spec(rest: &mut &str, next: &mut impl FnMut() -> Result<Object>) -> Result<Spec> {
    let flags: String = std::iter::from_fn(|| take(rest, "-+ #0")).collect();
    let mut number = |rest: &mut &str| match take(rest, "*") {
        Some(_) => next()?.integer(),
        None => Ok(take_number(rest).map_or(0, |number| number.try_into().unwrap_or(i64::MAX))),
    };
    let width = number(rest)?;
    let precision = take(rest, ".").map(|_| number(rest)).transpose()?.map(count);
    take(rest, "hlL");
    let Some(kind) = take(rest, "srcadiuoxXeEfFgG") else {
        fail!("incomplete format, or an unsupported format character at '{rest:.1}'");
    };
    let is_left = flags.contains('-') || width < 0;
    let pads_digits = flags.contains('0') && !is_left && !"srca".contains(kind);
    Ok(Spec {
        fill: pads_digits.then_some('0'),
        align: Some(if is_left { Align::Left } else { Align::Right }),
        pads_digits,
        plus: ["+", " "].into_iter().find(|sign| flags.contains(sign)).unwrap_or_default(),
        is_alternate: flags.contains('#'),
        width: count(width.saturating_abs()),
        grouping: None,
        precision,
        kind: Some(kind),
    })
}

fn convert(spec: Spec, value: &Object, t: &Templar<'_>) -> Result<String> {
    let kind = spec.kind.unwrap_or('s');
    let needs = |what: &str| {
        Error::new(format!("%{kind} format: {what} is required, not {}", value.type_name()))
    };
    match (kind, &value.kind) {
        ('s', _) => spec.text(&value.to_text(t)?, t),
        ('r' | 'a', _) => spec.text(&value.repr(t)?, t),
        ('c', _) => spec.text(&character(value).ok_or_else(|| needs("an int or a character"))?, t),
        ('d' | 'i' | 'u', Kind::Float(number)) => spec.integer(&truncate(*number)?, t),
        ('d' | 'i' | 'u', _) => {
            spec.integer(&value.as_big().ok_or_else(|| needs("a real number"))?, t)
        }
        ('o' | 'x' | 'X', _) => {
            spec.integer(&value.as_big().ok_or_else(|| needs("an integer"))?, t)
        }
        _ => spec.float(value.as_float().ok_or_else(|| needs("a real number"))?, t),
    }
}

pub(super) fn character(value: &Object) -> Option<String> {
    match value.as_str() {
        Some(text) => (text.chars().count() == 1).then(|| text.to_owned()),
        None => Some(char::from_u32(value.as_int()?.try_into().ok()?)?.to_string()),
    }
}
