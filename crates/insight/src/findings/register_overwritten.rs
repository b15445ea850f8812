//! A skip replaces a real result that a later task reads.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use understudy_trace::{Status, Step};

use super::{About, Finding, Rule};
use crate::run::reads;
use crate::{Mark, Run};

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
