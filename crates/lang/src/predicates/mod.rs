//! Jinja's and Ansible's tests, as in `x is defined`, one file a family.

mod comparisons;
mod results;
mod types;

use crate::registry::Test;

type Family = &'static [(&'static str, Test)];

pub(crate) fn all() -> impl Iterator<Item = (&'static str, Test)> {
    [comparisons::TESTS, results::TESTS, types::TESTS].into_iter().flatten().copied()
}
