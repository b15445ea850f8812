//! A skip replaces a real result that a later task reads.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use understudy_trace::{Enclosure, EnclosureKind, Status, Step};

use super::{About, Finding, Rule};
use crate::run::reads;
use crate::{Mark, Outline, Run, Sketch};

pub(super) const ABOUT: About = About {
    name: "register-overwritten",
    explanation: "A skipped task still registers. If it uses the same name as an earlier task, \
                  the skip replaces that task's result, with its `stdout` and `rc`.",
    fix: "Give each task a name of its own to register, and choose between the results after.",
};

/// The last real result under a name on a host.
struct Held<'a> {
    by: &'a Step,
    was_read: bool,
    replaced_by: Option<&'a Step>,
}

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let mut results = FxHashMap::<(&str, &str), Held<'_>>::default();
    let mut found = Vec::new();
    for (step, cell) in run.cells() {
        let (host, own) = (&*cell.host, cell.registered.as_deref());
        let is_skipped = cell.outcome.status == Status::Skipped;
        // `changed_when` and `until` read the task's own result under its name.
        for name in reads(cell).unique().filter(|name| Some(*name) != own) {
            let Some(held) = results.get_mut(&(host, name)) else { continue };
            match held.replaced_by {
                None => held.was_read = true,
                // The name was reused on purpose, and this reader is skipped with its own task.
                Some(_) if held.was_read && is_skipped => {}
                Some(skip) => {
                    let message = format!(
                        "It was skipped, and so replaced the `{name}` of {}, which {} then read.",
                        run.task(held.by.id),
                        run.task(step.id),
                    );
                    found.push(run.finding(
                        Rule::RegisterOverwritten,
                        skip,
                        host,
                        skip.span,
                        message,
                    ));
                }
            }
        }
        let Some(name) = own else { continue };
        if !is_skipped {
            let was_read = reads(cell).contains(&name);
            results.insert((host, name), Held { by: step, was_read, replaced_by: None });
        } else if let Some(held) = results.get_mut(&(host, name)) {
            match held.by.span == step.span || Mark::of_cell(cell) == Mark::Blind {
                true => _ = results.remove(&(host, name)),
                false => held.replaced_by = Some(step),
            }
        }
    }
    found
}

/// Only for either-or tasks: a name that is read between its two uses is being reused.
pub(super) fn in_outline(outline: &Outline) -> Vec<Finding> {
    let mut unread = FxHashMap::<&str, (&Sketch, Option<&Sketch>)>::default();
    let mut found = Vec::new();
    for task in &outline.tasks {
        for reading in task.inputs().filter(|it| !it.asks_if_defined()) {
            let Some((last, Some(first))) = unread.remove(&*reading.variable) else { continue };
            let is_guarded =
                task.guards().flat_map(|it| &it.readings).any(|it| it.asks_if_skipped())
                    || task.asks_for_mode();
            if can_run_without(first, last) && can_run_without(task, last) && !is_guarded {
                let message = format!(
                    "Where it is skipped, it replaces the `{}` of {}, which {} then reads.",
                    reading.variable,
                    outline.mention(first),
                    outline.mention(task),
                );
                found.push(outline.finding(Rule::RegisterOverwritten, last, last.span, message));
            }
        }
        let Some(name) = task.register.as_deref() else { continue };
        let earlier = unread.get(name).map(|(last, _)| *last).filter(|it| !judges_itself(it, name));
        unread.insert(name, (task, earlier));
    }
    found
}

/// Whether `other` has a condition that the task lacks. An include that is not taken registers
/// nothing, so its condition does not count.
fn can_run_without(task: &Sketch, other: &Sketch) -> bool {
    let is_include = |it: &Enclosure| it.kind == EnclosureKind::Include;
    let mut guards =
        other.guards().filter(|it| !it.inherited_from.as_ref().is_some_and(is_include));
    guards.any(|guard| task.guards().all(|own| !own.text.contains(&guard.text)))
}

fn judges_itself(task: &Sketch, name: &str) -> bool {
    task.tests.iter().flat_map(|test| &test.readings).any(|reading| *reading.variable == *name)
}
