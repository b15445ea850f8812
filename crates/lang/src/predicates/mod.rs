//! Jinja's and Ansible's tests, as in `x is defined`, one file a family.

mod comparisons;
mod files;
mod results;
mod text;
mod types;
mod versions;

use crate::registry::Test;

type Family = &'static [(&'static str, Test)];

pub(crate) fn all() -> impl Iterator<Item = (&'static str, Test)> {
    [comparisons::TESTS, files::TESTS, results::TESTS, text::TESTS, types::TESTS, versions::TESTS]
        .into_iter()
        .flatten()
        .copied()
}
