//! The one sentence that says why a task came to what it did.

use itertools::Itertools;
use understudy_trace::{
    Absence, Attempt, Basis, Cell, Condition, EnclosureKind, Keyword, Phase, Skip, Status, Step,
};

use super::{condition, is_hidden};
use crate::words::{self, code};
use crate::{Mark, Note, Run};

pub(super) fn of_cell(run: &Run, step: &Step, cell: &Cell) -> Note {
    if cell.items.is_empty() {
        return of_attempt(run, step, &cell.outcome);
    }
    let statuses = cell.items.iter().map(|item| item.status);
    let counts = statuses.clone().counts();
    let tally = statuses.unique().map(|status| format!("{} {}", counts[&status], status.word()));
    let summary =
        format!("Looped over {}: {}.", words::count(cell.items.len(), "item"), words::list(tally));
    let is_telling = |item: &Attempt| match cell.outcome.status {
        Status::Skipped => Mark::of_attempt(item) == Mark::of_cell(cell),
        _ => item.status.is_failure(),
    };
    match cell.items.iter().find(|item| is_telling(item)).map(|it| of_attempt(run, step, it)) {
        Some(first) => Note { text: format!("{summary} {}", first.text), ..first },
        None => summary.into(),
    }
}

pub(super) fn of_attempt(run: &Run, step: &Step, attempt: &Attempt) -> Note {
    match attempt.status {
        Status::Skipped => skipped(run, step, attempt),
        Status::Failed => failed(run, attempt),
        Status::Unreachable => {
            format!("The host could not be reached: {}", message(attempt)).into()
        }
        Status::Ok | Status::Changed => match condition_of(attempt, Keyword::When) {
            Some(_) => format!("Its `when` was true. {}", ran(step, attempt)).into(),
            None => ran(step, attempt).into(),
        },
    }
}

fn skipped(run: &Run, step: &Step, attempt: &Attempt) -> Note {
    let clauses = condition_of(attempt, Keyword::When).into_iter().flat_map(|when| &when.clauses);
    if let Some(clause) = clauses.into_iter().find(|clause| clause.held == Some(false)) {
        let mut text = format!("Skipped because {} was false.", code(&clause.text));
        if let Some(enclosure) = &clause.inherited_from {
            let from = words::enclosure(enclosure);
            text +=
                &format!(" That condition comes from {from}, and each task in it tests it anew.");
        }
        return run.note(clause.span, text);
    }
    match (Mark::of_attempt(attempt), attempt.skip) {
        (Mark::Blind, _) => format!(
            "Skipped because check mode cannot predict {}. A real run would execute it.",
            code(&step.action)
        )
        .into(),
        (_, Some(Skip::EmptyLoop)) => "Skipped because its loop has no items.".into(),
        (Mark::When, _) => "Skipped because its `when` was false.".into(),
        _ => format!("The module skipped itself: {}", message(attempt)).into(),
    }
}

fn failed(run: &Run, attempt: &Attempt) -> Note {
    let held = |keyword| condition_of(attempt, keyword).and_then(condition::held);
    let (phase, span) = attempt.error.as_ref().map(|(phase, it)| (*phase, it.span)).unzip();
    let lead = match (phase, &attempt.basis) {
        (_, Basis::Unsupported { .. }) => "Stopped, rather than invent a result",
        _ if held(Keyword::FailedWhen) == Some(true) => {
            return "Failed because its `failed_when` was true.".into();
        }
        _ if held(Keyword::Until) == Some(false) => {
            return "Failed because its `until` was still false after the last retry.".into();
        }
        (Some(Phase::Loop), _) => "Failed while building its loop, which comes before any `when`",
        (Some(Phase::When), _) => "Failed while testing its `when`",
        (Some(Phase::Keywords), _) => "Failed while filling in its keywords",
        (Some(Phase::Arguments), _) => "Failed while filling in its arguments",
        (Some(Phase::Template), _) => "Failed while rendering its template",
        (Some(Phase::Judgement), _) => "Failed while judging its result",
        (Some(Phase::Module) | None, _) => "Failed",
    };
    run.note(span.unwrap_or_default(), format!("{lead}: {}", message(attempt)))
}

fn ran(step: &Step, attempt: &Attempt) -> String {
    let changed = attempt.status == Status::Changed;
    let judged = condition_of(attempt, Keyword::ChangedWhen).and_then(condition::held);
    match (&attempt.basis, judged) {
        (Basis::Assumed, _) => "Not simulated, and let pass by `--assume-ok`.".to_owned(),
        (Basis::Scripted, _) => "Not simulated: `simulation.yml` gives its result.".to_owned(),
        (Basis::AlreadyDone, _) => {
            "Not run, because its `creates` or `removes` was already satisfied.".to_owned()
        }
        (Basis::Withheld, _) => {
            "Not run: check mode saw only that its `creates` or `removes` is not yet satisfied."
                .to_owned()
        }
        (Basis::Python, None) => {
            let outcome = if changed { "a change" } else { "no change" };
            format!("It ran as a Python module, which reported {outcome}.")
        }
        (_, Some(held)) => {
            format!(
                "It ran, and is `{}` because its `changed_when` was {held}.",
                attempt.status.word()
            )
        }
        _ if is_include(step) => {
            "It loaded its tasks. They inherit neither its `when` nor its tags.".to_owned()
        }
        _ if step.controller_only => "It ran, without contacting the host.".to_owned(),
        _ if attempt.check && changed => "Check mode predicts a change, and made none.".to_owned(),
        _ if attempt.check => "Check mode found nothing to change.".to_owned(),
        _ if changed && crate::findings::is_command(step.module()) => {
            "It ran. A command counts as a change unless `changed_when` says otherwise.".to_owned()
        }
        _ if changed => "It ran, and changed the host.".to_owned(),
        _ => "It ran, and changed nothing.".to_owned(),
    }
}

pub(super) fn of_absence(run: &Run, step: &Step, host: &str, absence: &Absence) -> Note {
    let about =
        |other, text| run.note(run.row(other).map(|it| it.step.span).unwrap_or_default(), text);
    match absence {
        Absence::Tags => left_out_by_tags(step).into(),
        Absence::BeforeStartTask => "Not run: it comes before `--start-at-task`.".into(),
        Absence::Declined => "Not run: it was declined under `--step`.".into(),
        Absence::HostFailed { at } if !run.has_failed(host, *at) => about(
            *at,
            format!(
                "Not run: at {}, another host's failure stopped this one too, through \
                 `any_errors_fatal`, `run_once` or `max_fail_percentage`.",
                run.task(*at)
            ),
        ),
        Absence::RoleEnded { at } => {
            about(*at, format!("Not run: the role ended for this host at {}.", run.task(*at)))
        }
        Absence::HostFailed { at } => {
            about(*at, format!("Not run: this host had failed at {}.", run.task(*at)))
        }
        Absence::Ended { at } => {
            about(*at, format!("Not run: the play ended for this host at {}.", run.task(*at)))
        }
        Absence::RunOnce { by } if matches!(step.module(), "add_host" | "meta" | "pause") => {
            format!("Not run here: this task runs once for all hosts, and {by} was asked.").into()
        }
        Absence::RunOnce { by } => format!(
            "Not run here: under `run_once`, {by} alone was asked. Its variables decided any \
             `when`, and this host received its result."
        )
        .into(),
        Absence::IncludeNotTaken { include } => about(
            *include,
            format!("Not run: on this host, {} did not load it.", run.task(*include)),
        ),
        Absence::NotNotified => {
            "Not run: nothing notified it on this host. A task notifies only when it changes."
                .into()
        }
        Absence::NothingToRescue => {
            "Not run: it is in a `rescue`, and nothing in the block failed.".into()
        }
        Absence::RoleAlreadyRan => {
            "Not run: the role had already run in this play with the same parameters.".into()
        }
    }
}

fn left_out_by_tags(step: &Step) -> String {
    let tags = match step.tags.as_slice() {
        [] => "It has no tags.".to_owned(),
        tags => format!("It is tagged {}.", words::list(tags.iter().map(|tag| code(&tag.name)))),
    };
    let mut text = format!("Left out by the choice of tags. {tags}");
    if let Some(include) = step.path.iter().rfind(|it| it.kind == EnclosureKind::Include) {
        let include = words::enclosure(include);
        text += &format!(" Tags on {include} select the include alone; `apply` passes them on.");
    } else if is_include(step) {
        text += " An include that is left out loads nothing, whatever the tags inside it.";
    }
    text
}

fn is_include(step: &Step) -> bool {
    matches!(step.module(), "include_tasks" | "include_role")
}

fn condition_of(attempt: &Attempt, keyword: Keyword) -> Option<&Condition> {
    let conditions = &attempt.detail.as_ref()?.conditions;
    conditions.iter().rfind(|it| it.keyword == keyword && !it.clauses.is_empty())
}

fn message(attempt: &Attempt) -> String {
    let result = || attempt.result.get("msg").or_else(|| attempt.result.get("skipped_reason"));
    match (&attempt.error, result()) {
        _ if is_hidden(attempt) => "the message is hidden, as it may hold a secret.".to_owned(),
        (Some((_, problem)), _) => problem.message.clone(),
        (None, Some(message)) => crate::shown::mask(message).to_string(),
        (None, None) => "it gave no message.".to_owned(),
    }
}
