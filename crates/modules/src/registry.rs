//! Every module by name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::{
    Module, accounts, engine, facts, files, network, packages, programs, repositories, services,
    settings, sources,
};

static FAMILIES: &[&[&Module]] = &[
    accounts::MODULES,
    engine::MODULES,
    facts::MODULES,
    files::MODULES,
    network::MODULES,
    packages::MODULES,
    programs::MODULES,
    repositories::MODULES,
    services::MODULES,
    settings::MODULES,
    sources::MODULES,
];

/// Short names that ansible-core 2.21.3 has or redirects to a collection, one a line.
const KNOWN_NAMES: &str = include_str!("known_names.txt");

static BY_NAME: LazyLock<BTreeMap<&str, &Module>> = LazyLock::new(|| {
    let names = |module: &'static Module| module.aliases.iter().copied().chain([module.name]);
    all().flat_map(|module| names(module).map(move |name| (name, module))).collect()
});

pub fn all() -> impl Iterator<Item = &'static Module> {
    FAMILIES.iter().copied().flatten().copied()
}

/// By its short name, or with its collection, `ansible.builtin` or `ansible.legacy` before it.
pub fn find(name: &str) -> Option<&'static Module> {
    let (collection, short) = name.rsplit_once('.').unwrap_or(("ansible.legacy", name));
    let module = BY_NAME.get(short)?;
    (is_core(collection) || collection == module.collection).then_some(module)
}

/// Whether Ansible could know a module that [`find`] does not: such a task loads, and fails when
/// it is reached.
pub fn is_known_elsewhere(name: &str) -> bool {
    match name.rsplit_once('.').unwrap_or(("ansible.legacy", name)) {
        (collection, short) if is_core(collection) => KNOWN_NAMES.lines().any(|line| line == short),
        (collection, _) => collection.contains('.'),
    }
}

fn is_core(collection: &str) -> bool {
    matches!(collection, "ansible.builtin" | "ansible.legacy")
}
