//! Lists as sets.
//!
//! Python's sets have no order, but for whole numbers the order is always the same, and ends up in
//! users' files, so it is reproduced. For text it changes from run to run; we keep the order written.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHasher};
use understudy_value::{Data, Value};

use super::Family;
use crate::object::{Args, Kind, Object};
use crate::python::set::IntegerSet;
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("difference", |t, it, args| combine(t, it, args, |a, b| a && !b, IntegerSet::difference)),
    ("intersect", |t, it, args| combine(t, it, args, |a, b| a && b, IntegerSet::intersection)),
    ("symmetric_difference", |t, it, args| {
        combine(t, it, args, |a, b| a != b, IntegerSet::symmetric_difference)
    }),
    ("union", |t, it, args| combine(t, it, args, |a, b| a || b, IntegerSet::union)),
];

/// Any value as a member of a set. Unlike a value's own hash, this one looks inside mappings.
#[derive(PartialEq, Eq)]
pub(super) struct Identity(Value);

impl Identity {
    pub(super) fn of(object: &Object, t: &Templar<'_>) -> Result<Self> {
        t.spend(crate::limits::STEP)?;
        t.data(object).map(Self)
    }
}

impl Hash for Identity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(deep_hash(&self.0));
    }
}

fn deep_hash(value: &Value) -> u64 {
    let mut hasher = FxHasher::default();
    match &value.data {
        Data::List(items) => items.iter().for_each(|item| hasher.write_u64(deep_hash(item))),
        Data::Map(map) => hasher.write_u64(map.values().map(deep_hash).fold(0, u64::wrapping_add)),
        _ => value.hash(&mut hasher),
    }
    hasher.finish()
}

fn combine(
    t: &Templar<'_>,
    value: &Object,
    args: &Args,
    keeps: fn(bool, bool) -> bool,
    on_integers: fn(&IntegerSet, &IntegerSet) -> IntegerSet,
) -> Result<Object> {
    let sides = [value.items(t)?, args.one("b")?.items(t)?];
    if let [Some(a), Some(b)] = sides.each_ref().map(|items| integers(items)) {
        return Ok(on_integers(&a, &b).members().collect());
    }
    let mut all: IndexMap<Identity, (Object, [bool; 2]), FxBuildHasher> = IndexMap::default();
    for (side, items) in sides.into_iter().enumerate() {
        for item in items {
            all.entry(Identity::of(&item, t)?).or_insert((item, [false; 2])).1[side] = true;
        }
    }
    Ok(all.into_values().filter(|(_, [a, b])| keeps(*a, *b)).map(|(item, _)| item).collect())
}

fn integers(items: &[Object]) -> Option<IntegerSet> {
    items
        .iter()
        .map(|item| if let Kind::Int(number) = item.kind { Some(number) } else { None })
        .collect()
}
