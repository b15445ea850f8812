//! Answers about one cell of the last run.

use understudy_insight::{self as insight, Explanation, Mark, Note, Outcome, Verdict};
use understudy_protocol::{
    Comparison, Inspect, Inspection, Piece, Script, Shown, TraceVariable, Variable, VariableName,
    convert,
};
use understudy_scenario::Recording;
use understudy_sim::CONTROLLER;
use understudy_trace::{Attempt, Basis, Level, Status, StepId};
use understudy_value::Value;

use crate::output;
use crate::session::Last;
use crate::sheet;

const DIFF_CONTEXT: usize = 3;

/// A cell, as one of the runs has it.
struct Subject<'a> {
    side: &'a Recording,
    step: StepId,
    item: Option<usize>,
    host: &'a str,
}

pub(crate) fn cell(last: &Last, at: &Inspect) -> Option<Inspection> {
    let subject = Subject::new(last, at);
    let explained =
        subject.as_ref().and_then(|it| Some((it, it.side.run.explain(it.step, it.host)?)));
    let mut inspection = match explained {
        Some((subject, explanation)) => subject.inspect(explanation),
        None => None,
    }
    .unwrap_or_else(|| absent(last, at));
    inspection.comparison = comparison(last, at);
    Some(inspection)
}

pub(crate) fn diff(last: Option<&Last>, at: &Inspect) -> Option<Vec<Piece>> {
    let subject = last.and_then(|last| Subject::new(last, at));
    subject.map_or(Some(Vec::new()), |subject| subject.diff())
}

pub(crate) fn names(last: &Last, at: &Inspect) -> Option<Vec<VariableName>> {
    let Subject { side, step, host, .. } = Subject::new(last, at)?;
    let reads = side.run.explain(step, host)?.reads;
    let mut all = side.finished.levels(step, host);
    let is_read = |name: &str| reads.iter().any(|read| read == name);
    // The user's own variables matter more than the hundred that Ansible sets.
    all.sort_by_key(|(name, level)| {
        let is_built_in = matches!(level, Level::Facts | Level::Magic | Level::CommandLine)
            || matches!(&**name, "inventory_dir" | "inventory_file");
        (!is_read(name), is_built_in)
    });
    Some(
        all.iter()
            .map(|(name, _)| VariableName { name: name.to_string(), read: is_read(name) })
            .collect(),
    )
}

pub(crate) fn variable(last: &Last, question: &TraceVariable) -> Option<Variable> {
    let Subject { side, step, host, .. } = Subject::new(last, &question.at)?;
    Some(side.run.variable(&side.finished.provenance(step, host, &question.name)?).into())
}

fn absent(last: &Last, at: &Inspect) -> Inspection {
    let host = &at.cell.host;
    let is_item = last.sheet.source(at.cell.row).is_some_and(|source| source.item.is_some());
    let reason = match (is_item, &last.comparison) {
        (true, _) => format!("The loop has no such item on {host}."),
        (false, Some(_)) => format!("This run never came to the task on {host}."),
        (false, None) => format!("{host} is not among the hosts of this play."),
    };
    Inspection::bare(reason.into())
}

fn comparison(last: &Last, at: &Inspect) -> Option<Comparison> {
    let source = last.sheet.source(at.cell.row)?;
    let mut tasks = last.comparison.as_ref()?.coverage.tasks.iter();
    let task = tasks.find(|it| {
        (it.real_step, it.check_step) == (source.real, source.check) && it.host == at.cell.host
    })?;
    if let Some(index) = source.item {
        return Some(Comparison {
            verdict: task.items.get(index)?.verdict,
            difference: None,
            cause: None,
        });
    }
    let upstream = task.cause.clone().filter(|cause| cause.place != task.place);
    Some(Comparison {
        verdict: task.verdict,
        // For the other verdicts it only repeats the reason.
        difference: task.difference.clone().filter(|_| task.verdict == Verdict::Mispredicted),
        cause: upstream.map(|cause| Note {
            text: format!("\"{}\": {}.", cause.task, cause.message),
            place: Some(cause.place),
        }),
    })
}

/// The engine's lines name the host that asked, and `Scenario::add_remedy` puts them under `all`.
fn for_every_host(Script { lines }: Script) -> Script {
    let entry = lines.lines().nth(1).filter(|line| line.trim() != format!("{CONTROLLER}:"));
    Script {
        lines: entry.map_or_else(|| lines.clone(), |entry| lines.replacen(entry, "  all:", 1)),
    }
}

impl<'a> Subject<'a> {
    fn new(last: &'a Last, at: &'a Inspect) -> Option<Self> {
        let source = last.sheet.source(at.cell.row)?;
        let (side, step) = match last.comparison.as_ref().filter(|_| at.check_side) {
            Some(comparison) => (&comparison.check, source.check?),
            None => (&last.shown, source.real?),
        };
        Some(Self { side, step, item: source.item, host: &at.cell.host })
    }

    fn diff(&self) -> Option<Vec<Piece>> {
        let Some(Explanation { outcome, items, .. }) = self.side.run.explain(self.step, self.host)
        else {
            return Some(Vec::new());
        };
        let outcomes: Vec<_> = match self.item {
            Some(index) => items.get(index).into_iter().collect(),
            None => [&outcome].into_iter().chain(&items).collect(),
        };
        let diffs = outcomes.into_iter().filter_map(|outcome| outcome.diff.as_ref());
        let diff =
            output::first_pieces(diffs.map(|it| understudy_report::diff(&it.0, DIFF_CONTEXT)));
        let in_diff_mode = self.attempts().all(|attempt| attempt.diff);
        (in_diff_mode || !diff.is_empty()).then_some(diff)
    }

    fn inspect(&self, explanation: Explanation) -> Option<Inspection> {
        let Explanation { outcome, items, tags, registered, reads, action, .. } = explanation;
        let (outcome, items) = match self.item {
            Some(index) => (items.into_iter().nth(index)?, Vec::new()),
            None => (outcome, items),
        };
        let Outcome { mark, reason, mut notes, stages, conditions, arguments, result, .. } =
            outcome;
        let script = self.script().filter(|_| mark == Mark::NotSimulated);
        // The page offers the lines with a button, so they need not be said twice.
        notes.retain(|note| !script.as_ref().is_some_and(|it| note.text.contains(it.lines.trim())));
        let Recording { run, finished, .. } = self.side;
        let history =
            registered.iter().flat_map(|name| run.history(&finished.history(self.host, name)));
        Some(Inspection {
            notes,
            stages,
            tags,
            script: script.map(for_every_host),
            conditions: convert(conditions),
            facts: self.facts_among(reads),
            said: result.as_ref().filter(|_| items.is_empty()).and_then(|it| self.said(&it.0)),
            result: result.map(|result| Shown::tree_of(&result.0)),
            history: history.map(Into::into).collect(),
            registered,
            action,
            arguments: convert(arguments),
            items: items.len(),
            ..Inspection::bare(reason)
        })
    }

    /// The task's items, if it has any, and otherwise the task itself.
    fn attempts(&self) -> impl Iterator<Item = &'a Attempt> {
        let cell = self.side.run.row(self.step).and_then(|row| row.entries.get(self.host)?.cell());
        cell.into_iter().flat_map(|cell| {
            cell.items
                .iter()
                .map(|item| &**item)
                .chain(cell.items.is_empty().then_some(&cell.outcome))
        })
    }

    /// `result` is the explanation's, which hides what a command may have echoed of a secret.
    fn said(&self, result: &Value) -> Option<Shown> {
        let attempt = self.attempts().nth(self.item.unwrap_or_default())?;
        let printed = |stream: &str| result.get(stream).filter(|text| text.as_str() != Some(""));
        let said = match attempt.status {
            Status::Failed => printed("stderr").or(printed("stdout")),
            _ if self.side.run.row(self.step)?.step.module() == "debug" => sheet::said(attempt),
            _ => printed("stdout"),
        };
        Some(Shown::tree(&insight::Shown::new(said?, attempt.no_log)))
    }

    fn script(&self) -> Option<Script> {
        self.attempts().skip(self.item.unwrap_or_default()).find_map(|attempt| {
            match &attempt.basis {
                Basis::Unsupported { remedy } if !attempt.no_log => {
                    Some(Script { lines: remedy.clone()? })
                }
                _ => None,
            }
        })
    }

    fn facts_among(&self, mut names: Vec<String>) -> Vec<String> {
        let levels = self.side.finished.levels(self.step, self.host);
        names.retain(|name| {
            name == "ansible_facts" || levels.contains(&(name.as_str().into(), Level::Facts))
        });
        names
    }
}
