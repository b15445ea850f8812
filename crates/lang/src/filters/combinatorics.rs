//! Pairing and choosing from lists.

use itertools::Itertools;

use super::Family;
use crate::error::fail;
use crate::limits::count;
use crate::object::{Args, Object, Shape};
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("combinations", combinations),
    ("permutations", permutations),
    ("product", product),
    ("subelements", subelements),
    ("zip", zip),
    ("zip_longest", zip_longest),
];

fn lists(t: &Templar<'_>, first: &Object, args: &Args) -> Result<Vec<Vec<Object>>> {
    std::iter::once(first).chain(&args.positional).map(|list| list.moved(t)).collect()
}

/// Pays for each row as it comes, since there may be no end of them.
fn tuples<Row: IntoIterator<Item = Object>>(
    t: &Templar<'_>,
    rows: impl Iterator<Item = Row>,
) -> Result<Object> {
    let paid = |row: Object| t.afford_items(row.len(t)? + 8).map(|()| row);
    rows.map(Object::tuple).map(paid).collect()
}

fn rows(t: &Templar<'_>, lists: &[Vec<Object>], length: usize, fill: &Object) -> Result<Object> {
    tuples(
        t,
        (0..length).map(|at| lists.iter().map(move |list| list.get(at).unwrap_or(fill).clone())),
    )
}

fn zip(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [is_strict] = args.bind_named(["strict"])?;
    let all = std::iter::once(value).chain(&args.positional);
    let lists: Vec<_> = all.map(|list| list.members(t)).try_collect()?;
    // It stops at the first list to run out, and what is broken beyond that goes unseen.
    let (shortest, length) =
        lists.iter().map(Vec::len).enumerate().min_by_key(|it| it.1).unwrap_or_default();
    for (index, list) in lists.iter().enumerate() {
        let mut read = list.iter().take(length + usize::from(index < shortest));
        read.try_for_each(|member| member.usable().map(drop))?;
    }
    if is_strict.flag() && !lists.iter().map(Vec::len).all_equal() {
        fail!("the lists differ in length");
    }
    rows(t, &lists, length, &Object::none())
}

fn zip_longest(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let ([fill], lists) = (args.bind_named(["fillvalue"])?, lists(t, value, args)?);
    rows(t, &lists, lists.iter().map(Vec::len).max().unwrap_or(0), &fill.or(Object::none()))
}

fn size(number: i64) -> Result<usize> {
    if number < 0 { fail!("the count cannot be negative") } else { Ok(count(number)) }
}

fn product(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let ([repeat], lists) = (args.bind_named(["repeat"])?, lists(t, value, args)?);
    let width = lists.len().saturating_mul(size(repeat.int_or(1)?)?);
    t.afford_items(width)?;
    let columns = lists.iter().cycle().take(width).map(|list| list.iter().cloned());
    tuples(t, columns.multi_cartesian_product())
}

fn permutations(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let ([length], items) = (args.bind(["r"])?, value.moved(t)?);
    let length = length.optional_int()?.map_or(Ok(items.len()), size)?.min(items.len() + 1);
    tuples(t, items.into_iter().permutations(length))
}

fn combinations(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let items = value.moved(t)?;
    let length = size(args.one("r")?.integer()?)?.min(items.len() + 1);
    tuples(t, items.into_iter().combinations(length))
}

fn subelements(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [path, skips_missing] = args.bind(["subelements", "skip_missing"])?;
    let keys: Vec<Object> = match path.required()? {
        path if path.shape() == Some(Shape::List) => path.items(t)?,
        path => path.text()?.split('.').map(Object::from).collect(),
    };
    let elements = match value.shape() {
        Some(Shape::List) => value.moved(t)?,
        _ if value.is_dict() => value.moved_entries(t)?.into_iter().map(|(_, it)| it).collect(),
        _ => fail!("obj must be a list of dicts or a nested dict"),
    };
    let mut pairs = Vec::new();
    for element in elements {
        let children = children(t, &element, &keys, skips_missing.flag())?;
        pairs.extend(children.into_iter().map(|child| [element.clone(), child]));
    }
    tuples(t, pairs.into_iter())
}

fn children(
    t: &Templar<'_>,
    element: &Object,
    keys: &[Object],
    skips_missing: bool,
) -> Result<Vec<Object>> {
    let mut found = element.clone();
    for key in keys {
        found = match found.usable()?.lookup(&key.key(t)?, t)? {
            Some(inner) => inner,
            None if !found.is_dict() => {
                fail!("the key {} should point to a dictionary", key.repr(t)?)
            }
            None if skips_missing => return Ok(Vec::new()),
            None => fail!("could not find {} key in iterated item", key.repr(t)?),
        };
    }
    t.read(found.usable()?.taint());
    if found.shape() != Some(Shape::List) {
        fail!("the key should point to a list, got {}", found.type_name());
    }
    found.moved(t)
}
