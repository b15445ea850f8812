//! `check_mode: false` lets a dry run change the host.

use understudy_trace::{Attempt, Status, Step};

use super::{About, Finding, Rule, effect};
use crate::run::attempts;
use crate::words::code;
use crate::{Outline, Run};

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

pub(super) fn in_outline(outline: &Outline) -> Vec<Finding> {
    let found = outline.tasks.iter().filter_map(|task| {
        let arguments = task.arguments.iter().map(|(name, _)| name.as_str());
        let forced_by = task.forced_by.filter(|_| effect::is_writer(&task.module, arguments))?;
        let is_kept_out = task.guards().any(|it| it.text.trim() == "not ansible_check_mode");
        let message = format!(
            "{} can change the host, and `check_mode: false` lets it do so during a check.",
            code(&task.module)
        );
        (!is_kept_out).then(|| outline.finding(Rule::WriteInCheck, task, forced_by, message))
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
