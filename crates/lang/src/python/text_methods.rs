//! The methods of `str`.

use itertools::Itertools;

use super::text::{self, Align};
use super::{Method, codec, format};
use crate::error::fail;
use crate::limits::count;
use crate::object::{Arg, Args, Kind, Object, Shape};
use crate::{Error, Result, Templar};

pub(super) fn find(name: &str) -> Option<Method> {
    Some(match name {
        "capitalize" => |_, it, args| convert(it, args, text::capitalize),
        "casefold" => |_, it, args| convert(it, args, |text| text.to_uppercase().to_lowercase()),
        "center" => |t, it, args| pad(t, it, args, Align::Center),
        "count" => |_, it, args| {
            let (wanted, window) = window(it, args)?;
            let wanted = wanted.text()?;
            Ok(window.map_or(0, |(text, _)| text.matches(wanted).count()).into())
        },
        "encode" => |_, it, args| {
            let [encoding, errors] = args.bind(["encoding", "errors"])?;
            let (encoding, errors) = (encoding.text_or("utf-8")?, errors.text_or("strict")?);
            Ok(Kind::Bytes(codec::encode(it.text()?, encoding, errors)?.into()).into())
        },
        "endswith" => |t, it, args| has_affix(t, it, args, |text, end| text.ends_with(end)),
        "expandtabs" => expand_tabs,
        "find" => |_, it, args| Ok(search(it, args, false)?.map_or((-1).into(), Object::from)),
        "format" => |t, it, args| format::format(it.text()?, args, t).map(Object::from),
        "index" => |_, it, args| found(search(it, args, false)?),
        "isalnum" => |_, it, args| all(it, args, char::is_alphanumeric),
        "isalpha" => |_, it, args| all(it, args, char::is_alphabetic),
        "isascii" => |_, it, _| Ok(it.text()?.is_ascii().into()),
        "isdecimal" => |_, it, args| all(it, args, |c| c.is_ascii_digit()),
        "isdigit" => |_, it, args| all(it, args, |c| c.is_ascii_digit() || "¹²³".contains(c)),
        "isidentifier" => |_, it, args| {
            let starts_well = !it.text()?.starts_with(char::is_numeric);
            all(it, args, |c| starts_well && (c.is_alphanumeric() || c == '_'))
        },
        "islower" => |_, it, _| Ok(text::is_lower(it.text()?).into()),
        "isnumeric" => |_, it, args| all(it, args, char::is_numeric),
        "isprintable" => |_, it, _| Ok((!it.text()?.contains(char::is_control)).into()),
        "isspace" => |_, it, args| all(it, args, text::is_space),
        "istitle" => |_, it, _| Ok(text::is_title(it.text()?).into()),
        "isupper" => |_, it, _| Ok(text::is_upper(it.text()?).into()),
        "join" => |t, it, args| {
            let items = args.one("iterable")?.items(t)?;
            let parts: Vec<&str> = items.iter().map(Object::text).try_collect()?;
            Ok(text::join(&parts, it.text()?, t)?.into())
        },
        "ljust" => |t, it, args| pad(t, it, args, Align::Left),
        "lower" => |_, it, args| convert(it, args, str::to_lowercase),
        "lstrip" => |_, it, args| Ok(it.same_kind(it.text()?.trim_start_matches(stripped(args)?))),
        "partition" => |_, it, args| partition(it, args, false),
        "removeprefix" => |_, it, args| {
            Ok(it.text()?.strip_prefix(args.one("prefix")?.text()?).unwrap_or(it.text()?).into())
        },
        "removesuffix" => |_, it, args| {
            Ok(it.text()?.strip_suffix(args.one("suffix")?.text()?).unwrap_or(it.text()?).into())
        },
        "replace" => |t, it, args| {
            let [old, new, limit] = args.bind(["old", "new", "count"])?;
            Ok(text::replace(it.text()?, old.text()?, new.text()?, limit.int_or(-1)?, t)?.into())
        },
        "rfind" => |_, it, args| Ok(search(it, args, true)?.map_or((-1).into(), Object::from)),
        "rindex" => |_, it, args| found(search(it, args, true)?),
        "rjust" => |t, it, args| pad(t, it, args, Align::Right),
        "rpartition" => |_, it, args| partition(it, args, true),
        "rsplit" => |t, it, args| split(t, it, args, true),
        "rstrip" => |_, it, args| Ok(it.same_kind(it.text()?.trim_end_matches(stripped(args)?))),
        "split" => |t, it, args| split(t, it, args, false),
        "splitlines" => |t, it, args| {
            let [keep_ends] = args.bind(["keepends"])?;
            listed(text::lines(it.text()?, keep_ends.flag()), t)
        },
        "startswith" => |t, it, args| has_affix(t, it, args, |text, start| text.starts_with(start)),
        "strip" => |_, it, args| Ok(it.same_kind(it.text()?.trim_matches(stripped(args)?))),
        "swapcase" => |_, it, args| convert(it, args, swap_case),
        "title" => |_, it, args| convert(it, args, text::title),
        "upper" => |_, it, args| convert(it, args, str::to_uppercase),
        "zfill" => zero_fill,
        "format_map" | "maketrans" | "translate" => |_, _, _| {
            Err(Error::unsupported("format_map, maketrans and translate are not supported."))
        },
        _ => return None,
    })
}

fn convert(it: &Object, args: &Args, convert: fn(&str) -> String) -> Result<Object> {
    args.none()?;
    Ok(it.same_kind(convert(it.text()?)))
}

fn all(it: &Object, args: &Args, holds: impl Fn(char) -> bool) -> Result<Object> {
    args.none()?;
    Ok((it.is_truthy() && it.text()?.chars().all(holds)).into())
}

fn stripped(args: &Args) -> Result<impl Fn(char) -> bool> {
    let [chars] = args.bind(["chars"])?;
    Ok(text::stripped(chars.optional_text()?))
}

fn swap_case(text: &str) -> String {
    let swap = |c: char| {
        if c.is_uppercase() { c.to_lowercase().to_string() } else { c.to_uppercase().to_string() }
    };
    text.chars().map(swap).collect()
}

fn listed(parts: Vec<&str>, t: &Templar<'_>) -> Result<Object> {
    t.afford_items(parts.len())?;
    t.afford_text(parts.iter().map(|part| part.len()).sum())?;
    Ok(parts.into_iter().collect())
}

fn split(t: &Templar<'_>, it: &Object, args: &Args, from_end: bool) -> Result<Object> {
    let [separator, limit] = args.bind(["sep", "maxsplit"])?;
    listed(text::split(it.text()?, separator.optional_text()?, limit.int_or(-1)?, from_end)?, t)
}

fn partition(it: &Object, args: &Args, from_end: bool) -> Result<Object> {
    let separator = args.one("sep")?.text()?;
    Ok(Object::tuple(match text::split(it.text()?, Some(separator), 1, from_end)?[..] {
        [before, after] => [before, separator, after],
        _ if from_end => ["", "", it.text()?],
        _ => [it.text()?, "", ""],
    }))
}

fn pad(t: &Templar<'_>, it: &Object, args: &Args, align: Align) -> Result<Object> {
    let [width, fill] = args.bind(["width", "fillchar"])?;
    let Ok(fill) = fill.text_or(" ")?.chars().exactly_one() else {
        fail!("The fill character must be exactly one character long");
    };
    Ok(text::pad(it.text()?, count(width.int()?), fill, align, t)?.into())
}

fn zero_fill(t: &Templar<'_>, it: &Object, args: &Args) -> Result<Object> {
    let (sign, digits) = it.text()?.split_at(usize::from(it.text()?.starts_with(['+', '-'])));
    let width = count(args.one("width")?.integer()?).saturating_sub(sign.len());
    Ok([sign, &text::pad(digits, width, '0', Align::Right, t)?].concat().into())
}

fn expand_tabs(t: &Templar<'_>, it: &Object, args: &Args) -> Result<Object> {
    let [size] = args.bind(["tabsize"])?;
    let (size, text) = (count(size.int_or(8)?), it.text()?);
    t.afford_text(size.saturating_mul(text.matches('\t').count()))?;
    let (mut out, mut column) = (String::new(), 0);
    for c in text.chars() {
        let (c, times) = if c == '\t' { (' ', size - column % size.max(1)) } else { (c, 1) };
        out.extend(std::iter::repeat_n(c, times));
        column = if matches!(c, '\n' | '\r') { 0 } else { column + times };
    }
    Ok(out.into())
}

/// The text between a method's `start` and `end`, and how many characters come before it.
type Window<'a> = Option<(&'a str, usize)>;

fn window<'a>(it: &'a Object, args: &'a Args) -> Result<(Arg<'a>, Window<'a>)> {
    let ([wanted, start, end], text) = (args.bind(["sub", "start", "end"])?, it.text()?);
    if start.given().is_none() && end.given().is_none() {
        return Ok((wanted, Some((text, 0))));
    }
    let length = text.chars().count();
    let place = |at: i64| count(if at < 0 { at + length as i64 } else { at });
    let start = start.optional_int()?.map_or(0, place);
    let end = end.optional_int()?.map_or(length, place).min(length);
    let offset = |at| text.char_indices().nth(at).map_or(text.len(), |(offset, _)| offset);
    Ok((wanted, (start <= end).then(|| (&text[offset(start)..offset(end)], start))))
}

fn search(it: &Object, args: &Args, from_end: bool) -> Result<Option<usize>> {
    let (wanted, window) = window(it, args)?;
    let wanted = wanted.text()?;
    Ok(window.and_then(|(text, skipped)| {
        let offset = if from_end { text.rfind(wanted) } else { text.find(wanted) };
        Some(skipped + text[..offset?].chars().count())
    }))
}

fn found(index: Option<usize>) -> Result<Object> {
    index.map(Object::from).ok_or_else(|| Error::new("substring not found"))
}

fn has_affix(
    t: &Templar<'_>,
    it: &Object,
    args: &Args,
    has: fn(&str, &str) -> bool,
) -> Result<Object> {
    let (wanted, window) = window(it, args)?;
    let wanted = wanted.required()?;
    let choices =
        if wanted.shape() == Some(Shape::Tuple) { wanted.items(t)? } else { vec![wanted.clone()] };
    for choice in &choices {
        let choice = choice.text()?;
        if window.is_some_and(|(text, _)| has(text, choice)) {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}
