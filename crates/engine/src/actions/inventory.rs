//! `add_host` and `group_by`.

use std::sync::Arc;

use understudy_inventory::Inventory;
use understudy_modules::Args;
use understudy_trace::Phase;
use understudy_value::{Map, Problem, Span, map};

use crate::task::{Effect, Stop, Trial, Tried};

const NOT_VARIABLES: &[&str] = &["name", "host", "hostname", "groups", "group", "groupname"];

pub(crate) enum InventoryChange {
    AddHost { host: String, groups: Vec<String>, vars: Map },
    GroupBy { host: Arc<str>, group: String, parents: Vec<String> },
}

impl InventoryChange {
    /// Tells whether anything changed.
    pub(crate) fn apply(&self, inventory: &mut Inventory, span: Span) -> Result<bool, Problem> {
        match self {
            Self::AddHost { host, groups, vars } => inventory.add_host(host, groups, vars, span),
            Self::GroupBy { host, group, parents } => {
                inventory.add_group(group, parents, host, span)
            }
        }
    }

    /// The step's other hosts go on seeing the inventory as it was when the step began.
    fn make(self, trial: &Trial<'_>) -> Tried<bool> {
        let run = trial.on.run;
        let changed = self.apply(Arc::make_mut(&mut run.inventory.write()), trial.on.task.span);
        let changed = changed.map_err(|problem| Stop::of(Phase::Module, problem))?;
        run.inventory_changes.lock().push(self);
        Ok(changed)
    }
}

pub(super) fn add_host(args: &Args, written: &Map, trial: &mut Trial<'_>) -> Tried<Map> {
    let mut vars: Map = written
        .iter()
        .filter(|(key, _)| !key.as_str().is_some_and(|key| NOT_VARIABLES.contains(&key)))
        .collect();
    let (host, port) = understudy_inventory::split_port(args.str("name"));
    if let Some(port) = port {
        vars.set("ansible_ssh_port", port);
    }
    if !trial.on.run.inventory.read().contains(host) {
        trial.effects.push(Effect::NewHost(host.into()));
    }
    let groups: Vec<_> =
        args.texts("groups").into_iter().map(|group| group.trim().to_owned()).collect();
    let vars = trial.to_keep(vars);
    let described =
        map! { "host_name" => host, "groups" => groups.clone(), "host_vars" => vars.clone() };
    let changed = InventoryChange::AddHost { host: host.to_owned(), groups, vars }.make(trial)?;
    Ok(map! { "changed" => changed, "add_host" => described })
}

pub(super) fn group_by(args: &Args, trial: &Trial<'_>) -> Tried<Map> {
    let group = args.str("key").replace(' ', "-");
    let parents: Vec<_> =
        args.texts("parents").into_iter().map(|parent| parent.replace(' ', "-")).collect();
    let host = trial.on.host.name.clone();
    let changed = InventoryChange::GroupBy { host, group: group.clone(), parents: parents.clone() }
        .make(trial)?;
    Ok(map! { "changed" => changed, "add_group" => group, "parent_groups" => parents })
}
