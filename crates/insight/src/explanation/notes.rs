//! What else bears on a result, beyond its reason.

use itertools::Itertools;
use understudy_trace::{Argument, Attempt, Basis, BlindRead, Cell, Status};
use understudy_value::Value;

use super::is_hidden;
use crate::run::{Notification, attempts};
use crate::shown::is_secret;
use crate::words::{self, code};
use crate::{Mark, Note, Run, Shown};

pub(super) fn of_attempt(run: &Run, attempt: &Attempt) -> Vec<Note> {
    let reads = attempt.blind_reads.iter().unique_by(|read| (&read.expression, read.span));
    let mut notes =
        reads.map(|read| run.note(read.span, blind_read(run, read, attempt.no_log))).collect_vec();
    notes.extend(attempt.forced_by.map(|span| {
        let effect = if attempt.wrote { ", and it changed the host" } else { "" };
        run.note(span, format!("`check_mode: false` made it really run during the check{effect}."))
    }));
    if attempt.result.get("failed_when_suppressed_exception").is_some() {
        notes.push("The module reported a failure, which a false `failed_when` overruled.".into());
    }
    if !is_hidden(attempt) {
        notes.extend(help(attempt).map(Note::from));
    }
    let arguments = attempt.detail.iter().flat_map(|detail| &detail.arguments);
    notes.extend(arguments.filter_map(|it| Some(run.note(it.span, argument(it, attempt.no_log)?))));
    notes
}

pub(super) fn of_cell(run: &Run, cell: &Cell) -> Vec<Note> {
    let failure = match (cell.outcome.status.is_failure(), cell.ignored, cell.rescued) {
        (true, true, _) => Some("The failure was ignored, so the host went on.".to_owned()),
        (true, _, true) => Some("A `rescue` took over.".to_owned()),
        _ => None,
    };
    let notified_by = (!cell.notified_by.is_empty()).then(|| {
        let tasks = words::list(cell.notified_by.iter().unique().map(|step| run.task(*step)));
        format!("Notified by {tasks}.")
    });
    let sentences = [failure, notified_by, delegation(cell), run_once(run, cell), register(cell)];
    sentences.into_iter().flatten().map(Note::from).chain(handlers(run, cell)).collect()
}

pub(crate) fn blind_read(run: &Run, read: &BlindRead, no_log: bool) -> String {
    let reader = words::reader(read.phase);
    let (expression, source) = (code(&read.expression), run.task_at(read.source));
    let value = Shown::new(&read.value, no_log);
    let value = if read.value.as_map().is_some() { String::new() } else { format!(" as {value}") };
    let why = match read.assumed {
        true => format!("is only assumed: {source} is not simulated"),
        false => format!("is made up: check mode did not run {source}"),
    };
    format!("{reader} read {expression}{value}, which {why}.")
}

fn help(attempt: &Attempt) -> Option<String> {
    let help = attempt.error.as_ref().and_then(|(_, problem)| problem.help.as_ref());
    match (help, &attempt.basis) {
        (Some(help), _) => Some(format!("Help: {help}")),
        (None, Basis::Unsupported { remedy: Some(lines) }) => {
            Some(format!("To simulate it, add to simulation.yml:\n{lines}"))
        }
        _ if lacks_its_program(attempt) => Some(
            "The host has no such program: `rc` 2 is \"No such file or directory\".".to_owned(),
        ),
        _ => None,
    }
}

/// Ansible's own message does not say why the command could not start.
fn lacks_its_program(Attempt { result, .. }: &Attempt) -> bool {
    result.get("msg").and_then(Value::as_str) == Some("Error executing command.")
        && result.get("rc").and_then(Value::as_int) == Some(2)
}

fn argument(Argument { name, value, .. }: &Argument, no_log: bool) -> Option<String> {
    if value.is_omit() {
        return Some(format!(
            "`{name}` came out as `omit`, so the module never saw it and used its own default. \
             `omit` is a value: `default()` and a role's defaults do not replace it."
        ));
    }
    let mode = value.as_int().filter(|_| name == "mode" && !no_log && !is_secret(value))?;
    Some(format!(
        "`mode` arrived as the integer {mode}, which is {mode:04o} in octal. Quote a mode to \
         pass its digits as written."
    ))
}

fn delegation(cell: &Cell) -> Option<String> {
    let host = &cell.host;
    let delegates = attempts(cell).filter(|attempt| attempt.status != Status::Skipped);
    let delegates = delegates.filter_map(|attempt| Some(&attempt.delegate.as_ref()?.0));
    let delegates = words::list(delegates.filter(|name| *name != host).unique());
    (!delegates.is_empty()).then(|| {
        format!(
            "It ran on {delegates}, with the variables of {host}. What it registers goes to \
             {host}, as do its facts unless `delegate_facts` is set."
        )
    })
}

fn run_once(run: &Run, cell: &Cell) -> Option<String> {
    let others = words::list(run.followers.get(&(cell.step, cell.host.clone()))?);
    Some(format!(
        "Under `run_once` only {} was asked, with its own variables. This result stands for \
         {others} too.",
        cell.host
    ))
}

fn register(cell: &Cell) -> Option<String> {
    let name = cell.registered.as_ref()?;
    let outcome = &cell.outcome;
    Some(match (&outcome.basis, Mark::of_cell(cell)) {
        _ if !cell.items.is_empty() => format!(
            "`{name}` has no output of its own: `{name}.results` has an entry for each item, \
             skipped ones included."
        ),
        (Basis::Withheld, Mark::Blind) => format!(
            "`{name}` is registered all the same, with made-up fields. They exist, so `default()` \
             does not replace them. Only `{name} is skipped` tells the truth."
        ),
        (Basis::Withheld, _) => format!(
            "`{name}` has a made-up `rc` and `stdout`, and yet `{name} is skipped` is false. \
             Guard what reads them with `not ansible_check_mode`."
        ),
        _ if outcome.status == Status::Skipped => format!(
            "The skip is registered as `{name}`, in place of any earlier result. It has no \
             output, yet it passes `is defined` and `is succeeded`, as well as `is skipped`."
        ),
        _ => return None,
    })
}

fn handlers<'a>(run: &'a Run, cell: &'a Cell) -> impl Iterator<Item = Note> + 'a {
    let notified = run.notified.get(&(cell.step, cell.host.clone())).into_iter().flatten();
    notified.unique().map(|Notification { handler, span, is_lost }| {
        let fate = if *is_lost { ", which never ran: the host failed first" } else { "" };
        run.note(*span, format!("It notified the handler \"{handler}\"{fate}."))
    })
}
