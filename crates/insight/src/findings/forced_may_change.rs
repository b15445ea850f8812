//! A command runs during a check without promising that it only reads.

use understudy_trace::{Keyword, Status};
use understudy_value::Value;

use super::{About, Finding, Rule, clauses, effect};
use crate::run::attempts;
use crate::{Outline, Run};

pub(super) const ABOUT: About = About {
    name: "forced-may-change",
    explanation: "A command with `check_mode: false` really runs during `--check`. Without \
                  `changed_when: false` nothing says that it only reads, and it can report a \
                  change and notify handlers in every dry run.",
    fix: "If it only reads, add `changed_when: false`. If it writes, remove `check_mode: false`.",
};

const MESSAGE: &str = "The command has `check_mode: false` but not `changed_when: false`.";

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let commands = run.cells().filter(|(step, _)| effect::is_command(step.module()));
    let found = commands.filter_map(|(step, cell)| {
        let ran = attempts(cell).filter(|it| matches!(it.status, Status::Ok | Status::Changed));
        let forced_by = ran.into_iter().find_map(|attempt| attempt.forced_by)?;
        let mut tests = clauses(cell).filter(|(_, keyword, _)| *keyword == Keyword::ChangedWhen);
        (!tests.any(|(.., clause)| is_false(&clause.text))).then(|| {
            run.finding(Rule::ForcedMayChange, step, &cell.host, forced_by, MESSAGE.into())
        })
    });
    found.collect()
}

pub(super) fn in_outline(outline: &Outline) -> Vec<Finding> {
    let commands = outline.tasks.iter().filter(|task| effect::is_command(&task.module));
    let found = commands.filter_map(|task| {
        let forced_by = task.forced_by?;
        let mut tests = task.tests.iter().filter(|test| test.keyword == Keyword::ChangedWhen);
        (!tests.any(|test| is_false(&test.text)))
            .then(|| outline.finding(Rule::ForcedMayChange, task, forced_by, MESSAGE.into()))
    });
    found.collect()
}

fn is_false(clause: &str) -> bool {
    Value::from(clause).to_flag() == Some(false)
}
