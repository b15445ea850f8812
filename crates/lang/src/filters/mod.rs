//! Jinja's and Ansible's filters, one file a family.

mod choices;

use crate::registry::Filter;

pub(crate) const ADDRESS_FILTERS: &[&str] = &[];

type Family = &'static [(&'static str, Filter)];

pub(crate) fn all() -> impl Iterator<Item = (&'static str, Filter)> {
    [choices::FILTERS].into_iter().flatten().copied()
}
