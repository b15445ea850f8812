//! `setup` and `gather_facts`

use understudy_system::Topics;
use understudy_text::glob;

use super::subsets;
use crate::framework::*;

const PARAMETERS: &[Parameter] = &[
    list("gather_subset", "The groups of facts to gather; `!` before one leaves it out")
        .default("all"),
    list("filter", "Keep only the facts whose names match one of these globs"),
    path("fact_path", "The folder of the host's own `*.fact` files")
        .default("/etc/ansible/facts.d"),
    int("gather_timeout", "Accepted: nothing that is gathered here can hang").default("10"),
];

pub(super) static SETUP: Module = Module {
    name: "setup",
    summary: "Gather facts about the host",
    writes: false,
    parameters: PARAMETERS,
    run: Some(run),
    ..Module::DEFAULT
};

pub(super) static GATHER_FACTS: Module = Module {
    name: "gather_facts",
    parameters: &[flag("parallel", "Accepted: there is only one gatherer")],
    shared: &[PARAMETERS],
    ..SETUP
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let asked = args.texts("gather_subset");
    let chosen = subsets::choose(&asked)?;
    let wants = |name| chosen.iter().any(|subset| subset.name == name);
    let survey =
        host.system().survey(Topics { hardware: wants("hardware"), network: wants("network") })?;
    let mut facts: Map = chosen.iter().flat_map(|subset| (subset.gather)(&survey, host)).collect();
    if wants("local") {
        facts.set("local", super::local::gather(host, args.str("fact_path"))?);
    }
    for (name, value) in survey.overrides {
        let fact = facts.entry(name).or_default();
        match fact.as_map_mut().zip(value.as_map()) {
            Some((fact, fields)) => fact.extend(fields.clone()),
            None => *fact = value,
        }
    }
    let prefixed =
        |(name, value): (Value, Value)| (format!("ansible_{name}").replace('-', "_"), value);
    let mut facts: Map = facts.into_iter().map(prefixed).collect();
    facts.extend(map! { "gather_subset" => asked, "module_setup" => true });
    let filters = args.texts("filter");
    let passes = |name: &str| {
        let names = [name, name.strip_prefix("ansible_").unwrap_or(name)];
        filters
            .iter()
            .any(|filter| filter.is_empty() || names.iter().any(|name| glob::matches(filter, name)))
    };
    facts.retain(|name, _| filters.is_empty() || name.as_str().is_some_and(passes));
    Ok(map! { "ansible_facts" => facts })
}
