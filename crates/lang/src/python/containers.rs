//! The methods of lists and mappings.

use super::Method;
use crate::error::fail;
use crate::limits::count;
use crate::object::{Args, Entries, Kind, Object, sort_by_key};
use crate::{Error, Result, Templar, globals};

pub(super) fn list_method(name: &str, is_mutable: bool) -> Option<Method> {
    Some(match name {
        "count" => count_equal,
        "index" => index,
        _ if !is_mutable => return None,
        "append" => |t, list, args| {
            let item = args.one("object")?.clone();
            edit_list(t, list, |items| items.push(item)).map(none)
        },
        "clear" => |t, list, _| edit_list(t, list, std::mem::take).map(none),
        "copy" => |t, list, _| list.members(t).map(Object::from),
        "extend" => |t, list, args| {
            let more = args.one("iterable")?.moved(t)?;
            t.afford_items(more.len())?;
            edit_list(t, list, |items| items.extend(more)).map(none)
        },
        "insert" => insert,
        "pop" => pop,
        "remove" => |t, list, args| match list.position(args.one("value")?, 0, t)? {
            Some(index) => edit_list(t, list, |items| items.remove(index)).map(none),
            None => fail!("list.remove(x): x not in list"),
        },
        "reverse" => |t, list, _| {
            t.spend(list.len(t)?)?;
            edit_list(t, list, |items| items.reverse()).map(none)
        },
        "sort" => sort,
        _ => return None,
    })
}

pub(super) fn dict_method(name: &str) -> Option<Method> {
    Some(match name {
        "keys" => |t, dict, args| args.none().and_then(|()| dict.members(t)).map(Object::from),
        "values" => |t, dict, _| Ok(entries(t, dict)?.into_iter().map(|(_, it)| it).collect()),
        "items" => |t, dict, args| {
            let pair = |(key, value)| Object::tuple([Object::from_key(&key), value]);
            Ok(args.none().and_then(|()| entries(t, dict))?.into_iter().map(pair).collect())
        },
        "get" => get,
        "copy" => |t, dict, _| Ok(dict.entry_members(t)?.into_iter().collect::<Entries>().into()),
        "clear" => |t, dict, _| edit_dict(t, dict, std::mem::take).map(none),
        "update" => |t, dict, args| {
            let more = globals::entries(t, args)?;
            edit_dict(t, dict, |entries| entries.extend(more)).map(none)
        },
        "setdefault" => |t, dict, args| {
            let [key, default] = args.bind(["key", "default"])?;
            let key = key.required()?.key(t)?;
            edit_dict(t, dict, |entries| {
                entries.entry(key).or_insert(default.or(Kind::None)).clone()
            })
        },
        "pop" => pop_key,
        "popitem" => |t, dict, _| match edit_dict(t, dict, Entries::pop)? {
            Some((key, value)) => Ok(Object::tuple([Object::from_key(&key), value])),
            None => fail!("popitem(): dictionary is empty"),
        },
        "fromkeys" => |t, _, args| {
            let [keys, value] = args.bind(["iterable", "value"])?;
            let entry = |key: &Object| Ok((key.key(t)?, value.or(Kind::None)));
            keys.required()?
                .items(t)?
                .iter()
                .map(entry)
                .collect::<Result<Entries>>()
                .map(Object::from)
        },
        _ => return None,
    })
}

fn none<T>(_: T) -> Object {
    Object::none()
}

fn edit_list<T>(
    t: &Templar<'_>,
    list: &Object,
    edit: impl FnOnce(&mut Vec<Object>) -> T,
) -> Result<T> {
    list.as_list().ok_or_else(|| list.mismatch("a list"))?.change(t, edit)
}

fn edit_dict<T>(t: &Templar<'_>, dict: &Object, edit: impl FnOnce(&mut Entries) -> T) -> Result<T> {
    let Kind::Dict(entries) = &dict.kind else { return Err(dict.mismatch("a mapping")) };
    entries.change(t, edit)
}

fn count_equal(t: &Templar<'_>, list: &Object, args: &Args) -> Result<Object> {
    let wanted = args.one("value")?;
    let equal = list.members(t)?.into_iter().map(|item| item.equals(wanted, t).map(usize::from));
    equal.sum::<Result<usize>>().map(Object::from)
}

/// An index that may count from the end, brought within `0..=length`.
fn clamped(index: i64, length: usize) -> usize {
    count(if index < 0 { index + length as i64 } else { index }).min(length)
}

fn index(t: &Templar<'_>, list: &Object, args: &Args) -> Result<Object> {
    let [wanted, start, stop] = args.bind(["value", "start", "stop"])?;
    let (wanted, length) = (wanted.required()?, list.len(t)?);
    let stop = clamped(stop.int_or(i64::MAX)?, length);
    match list.position(wanted, clamped(start.int_or(0)?, length), t)?.filter(|at| *at < stop) {
        Some(index) => Ok(index.into()),
        None => fail!("{} is not in list", wanted.repr(t)?),
    }
}

fn insert(t: &Templar<'_>, list: &Object, args: &Args) -> Result<Object> {
    let [index, item] = args.bind(["index", "object"])?;
    let (length, item) = (list.len(t)?, item.required()?.clone());
    let index = clamped(index.int()?, length);
    t.spend((length - index) / 4)?;
    edit_list(t, list, |items| items.insert(index, item)).map(none)
}

fn pop(t: &Templar<'_>, list: &Object, args: &Args) -> Result<Object> {
    let [index] = args.bind(["index"])?;
    let (index, length) = (index.int_or(-1)?, list.len(t)?);
    if !(-(length as i64)..length as i64).contains(&index) {
        fail!("pop index out of range");
    }
    let index = clamped(index, length);
    t.spend((length - index) / 4)?;
    edit_list(t, list, |items| items.remove(index))
}

fn sort(t: &Templar<'_>, list: &Object, args: &Args) -> Result<Object> {
    let [reverse] = args.bind_named(["reverse"])?;
    let keyed = list.items(t)?.into_iter().map(|item| (item.clone(), item)).collect();
    let sorted = sort_by_key(keyed, reverse.flag(), t)?.into_iter().map(|(_, item)| item).collect();
    edit_list(t, list, |items| std::mem::replace(items, sorted)).map(none)
}

fn get(t: &Templar<'_>, dict: &Object, args: &Args) -> Result<Object> {
    let [key, default] = args.bind(["key", "default"])?;
    let found = dict.lookup(&key.required()?.key(t)?, t)?.unwrap_or_else(|| default.or(Kind::None));
    t.read(found.taint());
    Ok(found)
}

fn pop_key(t: &Templar<'_>, dict: &Object, args: &Args) -> Result<Object> {
    let [key, default] = args.bind(["key", "default"])?;
    let key = key.required()?.key(t)?;
    t.spend(dict.len(t)?)?;
    let removed = edit_dict(t, dict, |entries| entries.shift_remove(&key))?;
    removed
        .or(default.value.cloned())
        .ok_or_else(|| Error::new(format!("the mapping has no key {key:?}")))
}

/// A variable's broken value fails at once, and a literal's only if it is used.
fn entries(t: &Templar<'_>, object: &Object) -> Result<Vec<(understudy_value::Value, Object)>> {
    match &object.kind {
        Kind::Dict(dict) if dict.viewed().is_none() => object.entry_members(t),
        _ => object.moved_entries(t),
    }
}
