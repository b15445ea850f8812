//! Jinja's and Ansible's filters, one file a family.

mod addresses;
mod chance;
mod choices;
mod combinatorics;
mod dates;
mod digests;
mod formats;
mod html;
mod json_query;
mod layout;
mod lists;
mod mappings;
mod numbers;
mod password;
mod paths;
pub(crate) mod patterns;
mod selection;
mod sets;
mod sizes;
mod sorting;
mod text;
pub(crate) mod urls;

use crate::registry::Filter;

type Family = &'static [(&'static str, Filter)];

const BUILTIN: &[Family] = &[
    chance::FILTERS,
    choices::FILTERS,
    combinatorics::FILTERS,
    dates::FILTERS,
    digests::FILTERS,
    formats::FILTERS,
    html::FILTERS,
    layout::FILTERS,
    lists::FILTERS,
    mappings::FILTERS,
    numbers::FILTERS,
    paths::FILTERS,
    patterns::FILTERS,
    selection::FILTERS,
    sets::FILTERS,
    sizes::FILTERS,
    sorting::FILTERS,
    text::FILTERS,
    urls::FILTERS,
];

/// The filters that we have from collections. Their short names work too.
pub(crate) const COLLECTED: &[(&[&str], Family)] = &[
    (&["community.general."], json_query::FILTERS),
    (&["ansible.utils.", "ansible.netcommon."], addresses::FILTERS),
];

pub(crate) fn all() -> impl Iterator<Item = (&'static str, Filter)> {
    let collected = COLLECTED.iter().map(|(_, family)| family);
    BUILTIN.iter().chain(collected).copied().flatten().copied()
}
