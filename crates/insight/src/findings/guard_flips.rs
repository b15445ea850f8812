//! An inherited condition changes part-way through what it guards.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use understudy_trace::{EnclosureKind, Keyword, StepId};
use understudy_value::Span;

use super::{About, Finding, Rule, clauses};
use crate::words::{self, code};
use crate::{Outline, Reading, Run, Sketch};

pub(super) const ABOUT: About = About {
    name: "guard-flips",
    explanation: "A `when` on an import, a role or a block is copied to every task inside, and \
                  each tests it anew. If one of them changes what the condition reads, the rest \
                  go the other way.",
    fix: "Use `include_tasks` or `include_role`, whose `when` is tested once. Or copy the answer \
          to another variable with `set_fact` first, and test that.",
};

/// A guard, on its way through the tasks that it covers on one host.
struct Passage {
    first: Span,
    held: bool,
    last: StepId,
}

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let mut passages = FxHashMap::default();
    let mut found = Vec::new();
    for (step, cell) in run.cells() {
        for (attempt, keyword, clause) in clauses(cell) {
            let (Keyword::When, Some(from), Some(held)) =
                (keyword, &clause.inherited_from, clause.held)
            else {
                continue;
            };
            // A guard that reads the loop variable is meant to differ.
            let item = attempt.result.get("ansible_loop_var").and_then(|name| name.as_str());
            let mut words = clause.text.split(|c: char| !c.is_alphanumeric() && c != '_');
            if item.is_some_and(|item| words.any(|word| word == item)) {
                continue;
            }
            let outside = step.path.iter().take_while(|it| *it != from).map(|it| it.span);
            let key = (&cell.host, clause.span, outside.collect::<Vec<_>>());
            let start = Passage { first: step.span, held, last: step.id };
            let passage = match passages.entry(key) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Passage { ..start }),
            };
            if passage.first == step.span {
                *passage = start;
                continue;
            }
            if passage.held != held && passage.last != step.id {
                let message = format!(
                    "{} on {} was {} for {}, and is {held} from here on.",
                    code(&clause.text),
                    words::enclosure(from),
                    passage.held,
                    run.task(passage.last),
                );
                found.push(run.finding(Rule::GuardFlips, step, &cell.host, clause.span, message));
            }
            (passage.held, passage.last) = (held, step.id);
        }
    }
    found
}

pub(super) fn in_outline(outline: &Outline) -> Vec<Finding> {
    let mut found = Vec::new();
    for (task, next) in outline.tasks.iter().zip(outline.tasks.iter().skip(1)) {
        for guard in next.guards().filter(|it| task.guards().any(|own| own.span == it.span)) {
            let from = guard.inherited_from.as_ref().filter(|it| it.kind != EnclosureKind::Include);
            let changed = guard.readings.iter().find(|reading| is_upset(reading, task));
            let Some((from, reading)) = from.zip(changed) else { continue };
            let message = format!(
                "{} on {} is tested again here, after {} has changed `{}`.",
                code(&guard.text),
                words::enclosure(from),
                outline.mention(task),
                reading.variable,
            );
            found.push(outline.finding(Rule::GuardFlips, next, guard.span, message));
        }
    }
    found
}

/// Whether the task is likely to turn the answer round. A `set_fact` that computes its value is
/// more often tidying it.
fn is_upset(reading: &Reading, task: &Sketch) -> bool {
    let is_registered = task.register.as_ref() == Some(&reading.variable);
    let set = task.sets(&reading.variable);
    match &*reading.operator {
        "is defined" => false,
        "is undefined" | "is not defined" => is_registered || set.is_some(),
        _ => is_registered || set.is_some_and(|value| !value.to_string().contains('{')),
    }
}
