//! When two entries ask for the same role, which runs once a play.

use std::hash::{DefaultHasher, Hash, Hasher};

use understudy_value::{Data, Value};

use crate::Role;

impl PartialEq for Role {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for Role {}

impl Hash for Role {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.get_or_init(|| digest(&self.identity.clone().into())).hash(state);
    }
}

/// A value's own hash passes over what a map holds, which is where a loop's item is.
fn digest(value: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    match &value.data {
        // Maps are equal in any order.
        Data::Map(map) => map.values().map(digest).fold(0, u64::wrapping_add).hash(&mut hasher),
        Data::List(items) => items.iter().for_each(|item| digest(item).hash(&mut hasher)),
        _ => value.hash(&mut hasher),
    }
    hasher.finish()
}
