//! `check_mode: false` lets a dry run change the host.

use understudy_trace::{Attempt, Status, Step};

use super::{About, Finding, Rule, effect};
use crate::Run;
use crate::run::attempts;
use crate::words::code;

pub(super) const ABOUT: About = About {
    name: "write-in-check",
    explanation: "`check_mode: false` means \"ignore `--check` here\". The task really runs, so \
                  every dry run can change the host.",
    fix: "Keep `check_mode: false` for tasks that only read. If it is on a block, a role or a \
          play, move it to those tasks.",
};

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let found = run.cells().filter_map(|(step, cell)| {
        let attempt = attempts(cell).find(|attempt| writes_in_check(step, attempt))?;
        let action = code(&step.action);
        let message = match attempt.wrote || attempt.status == Status::Changed {
            true => format!("{action} really ran during the check, and changed the host."),
            false => format!("{action} really ran during the check, and can change the host."),
        };
        Some(run.finding(Rule::WriteInCheck, step, &cell.host, attempt.forced_by?, message))
    });
    found.collect()
}

pub(crate) fn writes_in_check(step: &Step, attempt: &Attempt) -> bool {
    let module = step.module();
    let arguments = attempt.detail.iter().flat_map(|detail| &detail.arguments);
    let can_write = effect::is_writer(module, arguments.map(|argument| argument.name.as_str()));
    let has_changed = attempt.status == Status::Changed && !effect::is_command(module);
    attempt.forced_by.is_some()
        && attempt.status != Status::Skipped
        && !step.controller_only
        && (attempt.wrote || has_changed || can_write)
}
