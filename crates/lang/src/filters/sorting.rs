//! Sorting and grouping, which ignore case unless told not to.

use rustc_hash::FxHashSet;

use super::Family;
use super::selection::AttributePath;
use crate::error::fail;
use crate::object::{Arg, Args, Comparison, List, Object, Shape, sort_by_key};
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[
    ("dictsort", dict_sort),
    ("groupby", group_by),
    ("max", |t, it, args| extreme(t, it, args, Comparison::Greater)),
    ("min", |t, it, args| extreme(t, it, args, Comparison::Less)),
    ("sort", sort),
    ("unique", unique),
];

fn folded(key: Object, case_sensitive: Arg<'_>) -> Object {
    match key.as_str().filter(|_| !case_sensitive.flag()) {
        Some(text) if !text.is_ascii() || text.bytes().any(|b| b.is_ascii_uppercase()) => {
            text.to_lowercase().into()
        }
        _ => key,
    }
}

/// Each item after its key.
fn keyed(
    t: &Templar<'_>,
    items: Vec<Object>,
    attribute: Option<&Object>,
    case_sensitive: Arg<'_>,
) -> Result<Vec<(Object, Object)>> {
    let path = AttributePath::new(attribute);
    items.into_iter().map(|item| Ok((folded(path.read(&item, t)?, case_sensitive), item))).collect()
}

fn sort(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [reverse, case_sensitive, attribute] =
        args.bind(["reverse", "case_sensitive", "attribute"])?;
    let paths: Vec<AttributePath> = match attribute.given().and_then(Object::as_str) {
        Some(paths) => {
            paths.split(',').map(|path| AttributePath::new(Some(&path.into()))).collect()
        }
        None => vec![AttributePath::new(attribute.given())],
    };
    // Keys are compared as lists, so equal ones need no order: `[none, none] | sort` works.
    let key = |item: &Object| -> Result<Object> {
        paths.iter().map(|path| Ok(folded(path.read(item, t)?, case_sensitive))).collect()
    };
    let keyed =
        value.items(t)?.into_iter().map(|item| Ok((key(&item)?, item))).collect::<Result<_>>()?;
    Ok(sort_by_key(keyed, reverse.flag(), t)?.into_iter().map(|(_, item)| item).collect())
}

fn dict_sort(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [case_sensitive, by, reverse] = args.bind(["case_sensitive", "by", "reverse"])?;
    let index = match by.text_or("key")? {
        "key" => 0,
        "value" => 1,
        _ => fail!("You can only sort by either \"key\" or \"value\""),
    };
    let keyed = keyed(t, value.pairs(t)?, Some(&index.into()), case_sensitive)?;
    Ok(sort_by_key(keyed, reverse.flag(), t)?.into_iter().map(|(_, pair)| pair).collect())
}

fn extreme(t: &Templar<'_>, value: &Object, args: &Args, beats: Comparison) -> Result<Object> {
    let [case_sensitive, attribute] = args.bind(["case_sensitive", "attribute"])?;
    let mut candidates = keyed(t, value.items(t)?, attribute.given(), case_sensitive)?.into_iter();
    let first = candidates
        .next()
        .ok_or_else(|| Error::undefined("No aggregated item, sequence was empty."))?;
    let better = |best: (Object, Object), next: (Object, Object)| -> Result<_> {
        Ok(if beats.holds(&next.0, &best.0, t)? { next } else { best })
    };
    candidates.try_fold(first, better).map(|(_, item)| item)
}

fn unique(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [case_sensitive, attribute] = args.bind(["case_sensitive", "attribute"])?;
    let mut pairs =
        keyed(t, value.items(t)?, attribute.given(), case_sensitive).map_err(|error| {
            if attribute.given().is_some() { Error::new(error.message()) } else { error }
        })?;
    // With a list or a mapping among the items, Ansible compares whole items, and case counts.
    if let Some(unhashable) = pairs.iter().find_map(|(key, _)| key.key(t).err()) {
        if attribute.given().is_some() || case_sensitive.given().is_some_and(|it| !it.is_truthy()) {
            return Err(unhashable);
        }
        pairs.iter_mut().for_each(|(key, item)| key.clone_from(item));
    }
    let (mut seen, mut kept) = (FxHashSet::default(), Vec::new());
    for (key, item) in pairs {
        kept.extend(seen.insert(super::sets::Identity::of(&key, t)?).then_some(item));
    }
    Ok(kept.into())
}

fn group_by(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    // Ansible trips on a missing key before Jinja can apply the default.
    let [attribute, _default, case_sensitive] =
        args.bind(["attribute", "default", "case_sensitive"])?;
    let attribute = Some(attribute.required()?).filter(|it| !it.is_none());
    let mut groups: Vec<(Object, Vec<Object>)> = Vec::new();
    for (key, item) in sort_by_key(keyed(t, value.items(t)?, attribute, case_sensitive)?, false, t)?
    {
        match groups.last_mut() {
            Some((last, items)) if last.equals(&key, t)? => items.push(item),
            _ => groups.push((key, vec![item])),
        }
    }
    let path = AttributePath::new(attribute);
    let group = |(_, items): (Object, Vec<Object>)| {
        Ok(List::new(Shape::Group, vec![path.read(&items[0], t)?, items.into()]))
    };
    groups.into_iter().map(group).collect()
}
