//! Measuring, cutting and reshaping sequences.

use super::Family;
use super::selection::AttributePath;
use crate::error::fail;
use crate::limits::count;
use crate::object::{Args, Object, Shape};
use crate::python::text;
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[
    ("batch", batch),
    ("count", length),
    ("first", |t, it, args| end(t, it, args, "first")),
    ("flatten", flatten),
    ("join", join),
    ("last", |t, it, args| end(t, it, args, "last")),
    ("length", length),
    ("list", list),
    ("reverse", reverse),
    ("slice", slice),
];

fn length(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none().and_then(|()| value.len(t)).map(Object::from)
}

fn list(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    // A second view is as good as a copy, and `groups.all | list` is written out of habit.
    match value.viewed() {
        Some(data) if !value.is_dict() && t.is_inert(&data)? => {
            Ok(understudy_value::Value::from(data).into())
        }
        _ => value.moved(t).map(Object::from),
    }
}

fn end(t: &Templar<'_>, value: &Object, args: &Args, which: &str) -> Result<Object> {
    args.none()?;
    let list = if value.as_list().is_some() { value } else { &value.members(t)?.into() };
    let index = if which == "first" { 0 } else { list.len(t)?.saturating_sub(1) };
    let item = list
        .nth(index, t)?
        .ok_or_else(|| Error::undefined(format!("No {which} item, sequence was empty.")))?;
    t.read(item.taint());
    Ok(item)
}

fn reverse(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    match value.as_str() {
        Some(text) => Ok(value.same_kind(text.chars().rev().collect::<String>())),
        None => Ok(value.moved(t)?.into_iter().rev().collect()),
    }
}

fn join(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [separator, attribute] = args.bind(["d", "attribute"])?;
    let path = AttributePath::new(attribute.given());
    let part = |item: &Object| {
        if attribute.given().is_some() { path.read(item, t)?.to_text(t) } else { item.to_text(t) }
    };
    let parts = value.items(t)?.iter().map(part).collect::<Result<Vec<_>>>()?;
    Ok(text::join(&parts, &separator.or("").to_text(t)?, t)?.into())
}

fn batch(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [size, fill] = args.bind(["linecount", "fill_with"])?;
    let (size, mut batches, mut current) = (size.int()?, Vec::new(), Vec::new());
    for item in value.moved(t)? {
        if current.len() as i64 == size {
            batches.push(std::mem::take(&mut current));
        }
        current.push(item);
    }
    if let Some(fill) = fill.given().filter(|_| !current.is_empty()) {
        t.afford_items(count(size))?;
        current.resize(count(size).max(current.len()), fill.clone());
    }
    Ok(batches.into_iter().chain((!current.is_empty()).then_some(current)).collect())
}

fn slice(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [slices, fill] = args.bind(["slices", "fill_with"])?;
    let mut items = value.moved(t)?.into_iter();
    let (length, slices) = match slices.int()? {
        0 => fail!("cannot cut a list into 0 slices"),
        slices => (items.len(), count(slices)),
    };
    t.afford_items(slices.saturating_mul(4))?;
    let slice = |index: usize| -> Object {
        let is_long = index < length % slices;
        let padding = fill.given().filter(|_| !is_long).cloned();
        items.by_ref().take(length / slices + usize::from(is_long)).chain(padding).collect()
    };
    Ok((0..slices).map(slice).collect())
}

fn flatten(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [levels, skips_nulls] = args.bind(["levels", "skip_nulls"])?;
    let levels = match levels.given().and_then(Object::as_str) {
        Some(text) => text.trim().parse().map_err(|_| Error::new("levels must be a number"))?,
        None => levels.optional_int()?.unwrap_or(i64::MAX),
    };
    flattened(t, value, count(levels), skips_nulls.flag_or(true)).map(Object::from)
}

pub(super) fn flattened(
    t: &Templar<'_>,
    list: &Object,
    levels: usize,
    skips_nulls: bool,
) -> Result<Vec<Object>> {
    let _level = t.descend()?;
    let mut flat = Vec::new();
    for item in list.moved(t)? {
        if levels > 0 && matches!(item.shape(), Some(Shape::List | Shape::Tuple | Shape::Range)) {
            flat.append(&mut flattened(t, &item, levels - 1, skips_nulls)?);
        } else if !(skips_nulls
            && (item.is_none() || matches!(item.as_str(), Some("None" | "null"))))
        {
            flat.push(item);
        }
    }
    t.afford_items(flat.len()).map(|()| flat)
}
