//! A condition is wrapped in `{{ }}`.

use super::{About, Finding, Rule, clauses};
use crate::words::code;
use crate::{Outline, Run};

pub(super) const ABOUT: About = About {
    name: "braces-in-condition",
    explanation: "A condition is already an expression. In braces it is rendered first, and if \
                  that gives text, the text is evaluated as an expression in turn. Ansible has \
                  deprecated braces round a condition that needs none.",
    fix: "Remove the `{{` and `}}`.",
};

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let mut found = Vec::new();
    for (step, cell) in run.cells() {
        found.extend(clauses(cell).filter_map(|(.., clause)| {
            let message = complaint(&clause.text)?;
            Some(run.finding(Rule::BracesInCondition, step, &cell.host, clause.span, message))
        }));
    }
    found
}

pub(super) fn in_outline(outline: &Outline) -> Vec<Finding> {
    let tests = outline.tasks.iter().flat_map(|task| task.tests.iter().map(move |it| (task, it)));
    let found = tests.filter_map(|(task, test)| {
        Some(outline.finding(Rule::BracesInCondition, task, test.span, complaint(&test.text)?))
    });
    found.collect()
}

fn complaint(clause: &str) -> Option<String> {
    let inside = clause.trim().strip_prefix("{{")?.strip_suffix("}}")?;
    (!inside.contains("{{"))
        .then(|| format!("The condition {} is wrapped in braces.", code(inside)))
}
