//! `set_stats`.

use std::sync::Arc;

use understudy_modules::Args;
use understudy_playbook::check_variable_name;
use understudy_trace::Phase;
use understudy_value::{Data, Map, Value, map};

use crate::host::Host;
use crate::task::{Effect, Stop, Trial, Tried};
use crate::variables::merged;

pub(crate) struct Stats {
    data: Map,
    per_host: bool,
    aggregate: bool,
}

pub(super) fn set_stats(args: &Args, trial: &mut Trial<'_>) -> Tried<Map> {
    let mut data = Map::new();
    for (key, value) in args.get("data").and_then(Value::as_map).into_iter().flatten() {
        let name = trial.resolve(Phase::Arguments, "", key)?;
        check_variable_name(&name).map_err(|problem| Stop::of(Phase::Arguments, problem))?;
        data.insert(name, value.clone());
    }
    let (per_host, aggregate) = (args.is("per_host"), args.is("aggregate"));
    let described =
        map! { "data" => data.clone(), "per_host" => per_host, "aggregate" => aggregate };
    trial.effects.push(Effect::Stats(Stats { data, per_host, aggregate }));
    Ok(map! { "ansible_stats" => described })
}

pub(crate) fn record_stats(all: &mut Map, stats: &Stats, hosts: &[Arc<Host>]) {
    let owners = if stats.per_host { crate::host::names(hosts) } else { vec!["_run".into()] };
    for owner in owners {
        let Some(own) = all.entry(owner.into()).or_insert_with(|| Map::new().into()).as_map_mut()
        else {
            continue;
        };
        for (name, value) in &stats.data {
            let total = own
                .get(name)
                .filter(|_| stats.aggregate)
                .map_or_else(|| value.clone(), |old| sum(old, value));
            own.insert(name.clone(), total);
        }
    }
}

/// A figure of another type than the first is passed over.
fn sum(old: &Value, new: &Value) -> Value {
    match (&old.data, &new.data) {
        (Data::Int(a), Data::Int(b)) => (i128::from(*a) + i128::from(*b)).into(),
        (Data::Float(a), Data::Float(b)) => (a + b).into(),
        (Data::Text(a), Data::Text(b)) => format!("{a}{b}").into(),
        (Data::List(a), Data::List(b)) => a.iter().chain(b.iter()).collect(),
        (Data::Map(_), Data::Map(_)) => merged(old, new),
        _ => old.clone(),
    }
}
