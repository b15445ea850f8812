//! Merging and reshaping mappings.

use rustc_hash::FxHashSet;

use super::Family;
use super::lists::flattened;
use super::sets::Identity;
use crate::error::fail;
use crate::object::{Args, Entries, Object, Shape};
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("combine", combine),
    ("dict2items", dict_to_items),
    ("items", |t, it, args| args.none().and_then(|()| it.pairs(t)).map(Object::from)),
    ("items2dict", items_to_dict),
    ("rekey_on_member", rekey),
];

struct Merge<'a> {
    t: &'a Templar<'a>,
    is_recursive: bool,
    lists: &'a str,
}

fn combine(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [recursive, lists] = args.bind_named(["recursive", "list_merge"])?;
    let merge = Merge { t, is_recursive: recursive.flag(), lists: lists.text_or("replace")? };
    let terms = std::iter::once(value).chain(&args.positional).cloned().collect();
    let mut mappings = flattened(t, &terms, 1, true)?;
    let Some(mut result) = mappings.pop() else { return Ok(Entries::default().into()) };
    // From the last to the first, which matters when lists are merged.
    while let Some(lower) = mappings.pop() {
        result = merge.mappings(&lower, &result)?;
    }
    Ok(result)
}

impl Merge<'_> {
    fn mappings(&self, lower: &Object, higher: &Object) -> Result<Object> {
        let (t, _level) = (self.t, self.t.descend()?);
        if !["replace", "keep", "append", "prepend", "append_rp", "prepend_rp"]
            .contains(&self.lists)
        {
            fail!("list_merge must be replace, keep, append, prepend, append_rp or prepend_rp");
        }
        if !lower.is_dict() || !higher.is_dict() {
            // What is undefined is met first, and `default` can absorb that.
            [lower, higher]
                .iter()
                .filter(|it| it.is_dict())
                .try_for_each(|it| it.moved_entries(t).map(drop))?;
            let (a, b) = (lower.type_name(), higher.type_name());
            fail!("failed to combine variables, expected dicts but got a '{a}' and a '{b}'.");
        }
        let mut merged: Entries = lower.moved_entries(t)?.into_iter().collect();
        if self.lists != "replace" && lower.equals(higher, t)? {
            return Ok(higher.clone());
        }
        for (key, new) in higher.moved_entries(t)? {
            let value = match merged.get(&key) {
                Some(old) if self.is_recursive && old.is_dict() && new.is_dict() => {
                    self.mappings(old, &new)?
                }
                Some(old) if [old.shape(), new.shape()] == [Some(Shape::List); 2] => {
                    self.both_lists(old, new)?
                }
                _ => new,
            };
            merged.insert(key, value);
        }
        Ok(Object::from(merged).tainted(lower.taint().and(higher.taint())))
    }

    fn both_lists(&self, old: &Object, new: Object) -> Result<Object> {
        let t = self.t;
        let (mut first, mut second) = match self.lists {
            "replace" => return Ok(new),
            "keep" => return Ok(old.clone()),
            _ => (old.moved(t)?, new.moved(t)?),
        };
        if self.lists.ends_with("_rp") {
            let present =
                second.iter().map(|it| Identity::of(it, t)).collect::<Result<FxHashSet<_>>>()?;
            for item in std::mem::take(&mut first) {
                first.extend((!present.contains(&Identity::of(&item, t)?)).then_some(item));
            }
        }
        if self.lists.starts_with("prepend") {
            std::mem::swap(&mut first, &mut second);
        }
        Ok(first.into_iter().chain(second).collect())
    }
}

fn dict_to_items(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [key_name, value_name] = args.bind(["key_name", "value_name"])?;
    if !value.is_dict() {
        fail!("dict2items requires a dictionary, got <class '{}'> instead.", value.type_name());
    }
    let (key_name, value_name) = (key_name.or("key").key(t)?, value_name.or("value").key(t)?);
    let entries = value.moved_entries(t)?;
    t.afford_items(entries.len() * 8)?;
    let item = |(key, value)| {
        Entries::from_iter([
            (key_name.clone(), Object::from_key(&key)),
            (value_name.clone(), value),
        ])
    };
    Ok(entries.into_iter().map(item).collect())
}

fn items_to_dict(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [key_name, value_name] = args.bind(["key_name", "value_name"])?;
    if value.as_list().is_none() {
        fail!("items2dict requires a list, got <class '{}'> instead.", value.type_name());
    }
    let (key_name, value_name) = (key_name.or("key").key(t)?, value_name.or("value").key(t)?);
    let entry = |item: &Object| match item.lookup(&key_name, t)?.zip(item.lookup(&value_name, t)?) {
        Some((key, value)) => Ok((key.key(t)?, value.usable()?.clone())),
        None => fail!(
            "items2dict requires each dictionary in the list to contain the keys {key_name:?} and {value_name:?}"
        ),
    };
    value.items(t)?.iter().map(entry).collect::<Result<Entries>>().map(Object::from)
}

fn rekey(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [member, duplicates] = args.bind(["key", "duplicates"])?;
    let (member, duplicates) = (member.required()?.key(t)?, duplicates.text_or("error")?);
    if !matches!(duplicates, "error" | "overwrite") {
        fail!("duplicates must be error or overwrite, not {duplicates}");
    }
    let items = match value.as_list() {
        Some(_) => value.items(t)?,
        None => value.moved_entries(t)?.into_iter().map(|(_, item)| item).collect(),
    };
    let mut entries = Entries::default();
    for item in items {
        let Some(key) = item.lookup(&member, t)?.filter(|_| item.is_dict()) else {
            fail!("Key {member} was not found: each item must be a mapping that has it");
        };
        if entries.insert(key.key(t)?, item).is_some() && duplicates == "error" {
            fail!("Key {} is not unique, cannot convert to dict", key.repr(t)?);
        }
    }
    Ok(entries.into())
}
