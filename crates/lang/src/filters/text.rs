//! Small filters on text. Most take anything, and print it first.

use super::Family;
use crate::object::{Args, Entries, Kind, Object};
use crate::python::text::{self, is_space};
use crate::python::{self, printf};
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[
    ("capitalize", |t, it, args| convert(t, it, args, text::capitalize)),
    ("format", format),
    ("lower", |t, it, args| convert(t, it, args, str::to_lowercase)),
    ("pprint", |t, it, args| args.none().and_then(|()| it.repr(t)).map(Object::from)),
    ("quote", quote),
    ("replace", replace),
    ("split", split),
    ("string", string),
    ("title", |t, it, args| convert(t, it, args, title)),
    ("trim", trim),
    ("upper", |t, it, args| convert(t, it, args, str::to_uppercase)),
    ("wordcount", word_count),
];

fn convert(
    t: &Templar<'_>,
    value: &Object,
    args: &Args,
    convert: fn(&str) -> String,
) -> Result<Object> {
    args.none()?;
    Ok(value.same_kind(convert(&value.to_text(t)?)))
}

fn string(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    if value.as_str().is_some() { Ok(value.clone()) } else { value.to_text(t).map(Object::from) }
}

/// Unlike the method, it starts a word only after a space, a hyphen or an opening bracket.
fn title(text: &str) -> String {
    let capitalize = |word: &str| {
        let mut chars = word.chars();
        chars.next().into_iter().flat_map(char::to_uppercase).collect::<String>()
            + &chars.as_str().to_lowercase()
    };
    text.split_inclusive(|c| is_space(c) || "-({[<".contains(c)).map(capitalize).collect()
}

fn trim(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [chars] = args.bind(["chars"])?;
    Ok(value.same_kind(value.to_text(t)?.trim_matches(text::stripped(chars.optional_text()?))))
}

fn replace(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [old, new, limit] = args.bind(["old", "new", "count"])?;
    let (old, new) = (old.required()?.to_text(t)?, new.required()?.to_text(t)?);
    Ok(text::replace(&value.to_text(t)?, &old, &new, limit.optional_int()?.unwrap_or(-1), t)?
        .into())
}

fn split(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    python::method(value, "split").ok_or_else(|| value.mismatch("a string"))?(t, value, args)
}

fn format(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let values = match (&args.positional[..], &args.named[..]) {
        (positional, []) => Object::tuple(positional.iter().cloned()),
        ([], named) => named
            .iter()
            .map(|(name, it)| (name.clone().into(), it.clone()))
            .collect::<Entries>()
            .into(),
        _ => {
            return Err(Error::new(
                "can't handle positional and keyword arguments at the same time",
            ));
        }
    };
    Ok(value.same_kind(printf::format(&value.to_text(t)?, &values, t)?))
}

fn quote(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    let word = if let Kind::None = value.kind { "".into() } else { value.to_text(t)? };
    Ok(understudy_text::shell::quote(&word).into())
}

fn word_count(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    let text = value.to_text(t)?;
    Ok(text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .count()
        .into())
}
