//! Tests on text: patterns, case and URIs.

use super::Family;
use super::types::plain;
use crate::error::fail;
use crate::filters::patterns::{compile, failed};
use crate::filters::urls::Url;
use crate::object::{Arg, Args, Object};
use crate::python::text::{is_lower, is_upper};
use crate::{Result, Templar};

pub(super) const TESTS: Family = &[
    ("lower", |t, it, args| plain(args, is_lower(&it.to_text(t)?))),
    ("match", |t, it, args| {
        matches(t, it, args.bind(["pattern", "ignorecase", "multiline"])?, "match")
    }),
    ("regex", regex),
    ("search", |t, it, args| {
        matches(t, it, args.bind(["pattern", "ignorecase", "multiline"])?, "search")
    }),
    ("upper", |t, it, args| plain(args, is_upper(&it.to_text(t)?))),
    ("uri", |t, it, args| Ok(uri(t, it, args)?.is_some())),
    ("url", |t, it, args| {
        Ok(uri(t, it, args)?.is_some_and(|url| !url.location.is_empty() || url.scheme == "file"))
    }),
    ("urn", |_, it, args| {
        plain(args, it.as_str().is_some_and(|text| Url::split(text).scheme == "urn"))
    }),
];

fn regex(t: &Templar<'_>, value: &Object, args: &Args) -> Result<bool> {
    let [pattern, ignore_case, multiline, how] =
        args.bind(["pattern", "ignorecase", "multiline", "match_type"])?;
    matches(t, value, [pattern, ignore_case, multiline], how.text_or("search")?)
}

fn matches(
    t: &Templar<'_>,
    value: &Object,
    [pattern, flags @ ..]: [Arg<'_>; 3],
    how: &str,
) -> Result<bool> {
    let text = value.to_text(t)?;
    let regex = compile(t, pattern.text_or("")?, flags, &text)?;
    match how {
        "search" => regex.is_found(&text),
        "match" => regex.match_start(&text).map(|found| found.is_some()),
        "fullmatch" => regex.full_match(&text).map(|found| found.is_some()),
        _ => fail!("match_type must be search, match or fullmatch, not {how}"),
    }
    .map_err(failed)
}

fn uri<'a>(t: &Templar<'_>, value: &'a Object, args: &Args) -> Result<Option<Url<'a>>> {
    let [schemes] = args.bind(["schemes"])?;
    let Some(url) = value.as_str().map(Url::split) else { return Ok(None) };
    let is_allowed = match schemes.given().filter(|schemes| schemes.is_truthy()) {
        Some(schemes) => schemes.contains(&url.scheme.as_str().into(), t)?,
        None => true,
    };
    Ok(is_allowed.then_some(url))
}
