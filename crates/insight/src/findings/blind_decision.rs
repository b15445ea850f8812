//! A condition, loop, argument or template read a value that nobody measured.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use understudy_trace::Phase;

use super::{About, Finding, Rule, effect};
use crate::explanation::blind_read;
use crate::run::attempts;
use crate::words::{self, code};
use crate::{Outline, Reading, Run, Sketch};

pub(super) const ABOUT: About = About {
    name: "blind-decision",
    explanation: "Check mode does not run commands, yet each still registers a result, with `rc` 0 \
                  and empty output. Whatever reads it decides on evidence that does not exist, \
                  and the dry run can take another path than the real one.",
    fix: "If the command only reads, give it `check_mode: false` and `changed_when: false`. \
          Otherwise guard its readers with `is not skipped`, or, if it has `creates` or \
          `removes`, with `not ansible_check_mode`.",
};

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let mut found = Vec::new();
    for (step, cell) in run.cells() {
        for attempt in attempts(cell) {
            found.extend(attempt.blind_reads.iter().map(|read| {
                let message = blind_read(run, read, attempt.no_log);
                run.finding(Rule::BlindDecision, step, &cell.host, read.span, message)
            }));
        }
    }
    found
}

pub(super) fn in_outline(outline: &Outline) -> Vec<Finding> {
    let mut probes = FxHashMap::<&str, &Sketch>::default();
    let mut found = Vec::new();
    for task in &outline.tasks {
        if stops_the_host(task) && task.asks_for_mode() {
            break;
        }
        let guarded = guarded_names(task, &probes);
        let readings = task.inputs().filter(|it| is_evaluated(task, it) && !task.asks_for_mode());
        let blind = readings.filter_map(|reading| {
            let probe =
                probes.get(&*reading.variable).filter(|it| is_made_up(reading, task, it))?;
            (!guarded.contains(&&*reading.variable)).then_some((reading, probe))
        });
        found.extend(blind.unique_by(|(reading, _)| &reading.variable).map(|(reading, probe)| {
            let message = format!(
                "{} reads {}, which is made up in check mode: {} does not run there.",
                words::reader(reading.phase),
                code(&reading.text),
                outline.mention(probe),
            );
            outline.finding(Rule::BlindDecision, task, reading.span, message)
        }));
        if stops_the_host(task) {
            guarded.iter().for_each(|name| _ = probes.remove(name));
        }
        match task.register.as_deref() {
            Some(name) if is_withheld(task) => _ = probes.insert(name, task),
            Some(name) => _ = probes.remove(name),
            None => {}
        }
    }
    found
}

/// A command that check mode reaches, and does not run.
fn is_withheld(task: &Sketch) -> bool {
    matches!(&*task.module, "command" | "shell")
        && task.forced_by.is_none()
        && !task.asks_for_mode()
}

fn stops_the_host(task: &Sketch) -> bool {
    let ends = task.argument("_raw_params").is_some_and(|it| it.to_string().starts_with("end_"));
    matches!(&*task.module, "fail" | "assert") || (task.module == "meta" && ends)
}

/// What a withheld command is given, or how it is judged, has no effect.
fn is_evaluated(task: &Sketch, reading: &Reading) -> bool {
    matches!(reading.phase, Phase::When | Phase::Loop)
        || !effect::is_command(&task.module)
        || task.forced_by.is_some()
}

/// The results of which the task asks whether they were skipped, and can trust the answer.
fn guarded_names<'a>(task: &'a Sketch, probes: &FxHashMap<&str, &Sketch>) -> Vec<&'a str> {
    let names = task.inputs().filter(|it| it.asks_if_skipped()).map(|it| &*it.variable);
    names.filter(|name| probes.get(name).is_some_and(|probe| !can_predict(probe))).collect()
}

fn can_predict(probe: &Sketch) -> bool {
    probe.argument("creates").or(probe.argument("removes")).is_some()
}

fn is_made_up(reading: &Reading, task: &Sketch, probe: &Sketch) -> bool {
    let field = reading.field.as_deref();
    let asks_if_changed = field == Some("changed") || reading.operator.contains(" change");
    let asks_if_there = field.is_none() && (reading.asks_if_defined() || reading.is_tested());
    // A loop's list of results is real, though what is in its entries is not.
    let opens_entries = matches!(&*reading.operator, "| map" | "| selectattr")
        || (reading.phase == Phase::Loop && reads_output_of_item(task));
    let counts_items = field == Some("results") && !opens_entries;
    !(reading.asks_if_skipped()
        || asks_if_there
        || counts_items
        || (asks_if_changed && can_predict(probe)))
}

fn reads_output_of_item(task: &Sketch) -> bool {
    let of_item = || task.inputs().filter(|it| &*it.variable == "item" && is_evaluated(task, it));
    let is_output = |it: &Reading| {
        matches!(it.field.as_deref(), Some("rc" | "stdout" | "stdout_lines" | "stderr"))
    };
    of_item().any(is_output) && !of_item().any(Reading::asks_if_skipped)
}
