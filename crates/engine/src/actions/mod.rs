//! The modules that never leave the controller. They are declared with the others, in `modules`.

mod argument_spec;
mod include_vars;
mod inventory;
mod messages;
mod pause;
mod stats;

use understudy_modules::{Module, Reply};
use understudy_playbook::check_variable_name;
use understudy_trace::Phase;
use understudy_value::{Map, Value, map};

pub(crate) use inventory::InventoryChange;
pub(crate) use stats::{Stats, record_stats};

use crate::task::{Effect, IncludeRequest, Stop, Trial, Tried};
use crate::variables::Stored;

pub(crate) fn run(module: &Module, written: &Map, trial: &mut Trial<'_>) -> Tried<Map> {
    let span = trial.on.task.span;
    let args = match module.name {
        // Their parameters are open, or were checked as the playbook loaded.
        "set_fact" => return set_fact(written, trial),
        "include_tasks" | "include_role" => return Ok(include(written, trial)),
        _ => match understudy_modules::validate(module, written) {
            Ok(args) => args,
            Err(failure) => return Ok(Reply::from(failure).result),
        },
    };
    match module.name {
        "add_host" => inventory::add_host(&args, written, trial),
        "assert" => messages::assert(&args, trial),
        "debug" => messages::debug(&args, written, trial),
        "fail" => Ok(map! { "failed" => true, "msg" => args.get("msg") }),
        "group_by" => inventory::group_by(&args, trial),
        "include_vars" => Ok(include_vars::run(&args, trial)),
        "pause" => pause::run(&args, trial),
        "set_stats" => stats::set_stats(&args, trial),
        "validate_argument_spec" => argument_spec::run(&args, trial),
        other => {
            Err(Stop::new(Phase::Module, span, format!("'{other}' cannot be named by a template")))
        }
    }
}

fn set_fact(written: &Map, trial: &mut Trial<'_>) -> Tried<Map> {
    let mut facts = Map::new();
    for (key, value) in written.iter().filter(|(key, _)| key.as_str() != Some("cacheable")) {
        let name = trial.resolve(Phase::Arguments, "", key)?.at(key.span);
        check_variable_name(&name).map_err(|problem| Stop::of(Phase::Arguments, problem))?;
        facts.insert(name, value.clone());
    }
    if facts.is_empty() {
        let cause =
            "No key/value pairs provided, at least one is required for this action to succeed";
        return Err(Stop::new(Phase::Arguments, trial.on.task.span, cause).bare());
    }
    if written.get("cacheable").and_then(Value::to_flag) == Some(true) {
        trial.store(Stored::Facts, facts.clone());
    }
    trial.store(Stored::Set, facts.clone());
    Ok(map! { "ansible_facts" => facts })
}

/// Only asks: the play loads what its hosts asked for once all have answered.
fn include(args: &Map, trial: &mut Trial<'_>) -> Map {
    let (loop_vars, no_log) = (trial.loop_vars.clone(), trial.attempt.no_log);
    let request = IncludeRequest { args: args.clone(), loop_vars, label: None, no_log };
    trial.effects.push(Effect::Include(request));
    Map::new()
}
