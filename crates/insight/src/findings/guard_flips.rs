//! An inherited condition changes part-way through what it guards.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use understudy_trace::{Keyword, StepId};
use understudy_value::Span;

use super::{About, Finding, Rule, clauses};
use crate::Run;
use crate::words::{self, code};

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
            if attempt.label.is_some() && clause.text.contains("item") {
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
