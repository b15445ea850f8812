//! Following each difference between the runs back to where it began.

use rustc_hash::FxHashMap;
use understudy_trace::{Absence, Cell, EnclosureKind, Status, StepId};
use understudy_value::Span;

use super::pairing::{Pair, Side};
use super::verdict::has_same_input;
use super::{Cause, Verdict};
use crate::run::{attempts, reads};
use crate::{Mark, Run};

/// The arguments that name what a module changes.
const SUBJECTS: [&str; 7] = ["name", "pkg", "package", "path", "dest", "creates", "removes"];

/// Takes the pairs in order, and remembers for each host what could make a later task differ.
pub(super) struct Causes<'a> {
    run: &'a Run,
    pairs: &'a [Pair<'a>],
    hosts: FxHashMap<&'a str, Memory<'a>>,
}

/// A pair, by index, and the way in which the runs parted there.
#[derive(Clone, Copy)]
struct Root(usize, Parting);

#[derive(Clone, Copy)]
enum Parting {
    NotRun,
    ChangeWithheld,
    /// A change was withheld, but nothing ties it to the later task by name.
    ChangeWithheldPerhaps,
    AsksForMode,
    Itself,
}

#[derive(Default)]
struct Memory<'a> {
    by_span: FxHashMap<Span, Root>,
    by_variable: FxHashMap<&'a str, Root>,
    /// By the name or path of what only the real run changed.
    by_subject: FxHashMap<&'a str, usize>,
    last_change: Option<usize>,
    /// Where it failed in just one of the runs.
    last_failure: Option<Root>,
    /// The tasks that diverged, by their step in the check and in the real run.
    by_step: [FxHashMap<StepId, Root>; 2],
}

impl<'a> Causes<'a> {
    pub(super) fn new(run: &'a Run, pairs: &'a [Pair<'a>]) -> Self {
        Self { run, pairs, hosts: FxHashMap::default() }
    }

    pub(super) fn next(&mut self, index: usize, verdict: Verdict) -> Option<Cause> {
        let pair = &self.pairs[index];
        self.hosts.entry(pair.host).or_default();
        let root = match verdict {
            Verdict::Unsupported => Some(Root(index, Parting::NotRun)),
            _ if verdict.diverges() => self.upstream(index).or(Some(Root(index, Parting::Itself))),
            _ if !leaves_other_values(pair) => None,
            _ if is_change_withheld(pair) => Some(Root(index, Parting::ChangeWithheld)),
            _ => self.upstream(index),
        };
        self.remember(index, root);
        root.filter(|_| verdict.diverges()).map(|root| self.describe(root))
    }

    fn upstream(&self, index: usize) -> Option<Root> {
        let pair = &self.pairs[index];
        let memory = self.hosts.get(pair.host)?;
        let (Some(check), Some(real)) = (pair.check.cell(), pair.real.cell()) else {
            return self.of_absence(pair, memory);
        };
        let sources = attempts(check).flat_map(|attempt| &attempt.blind_reads).map(|it| it.source);
        let names = || reads(check).chain(reads(real));
        let made_up = || sources.into_iter().find_map(|span| self.anywhere(memory, span));
        let variable = || names().find_map(|name| memory.by_variable.get(name).copied());
        let mode = || names().any(|name| name == "ansible_check_mode");
        let mode = || mode().then_some(Root(index, Parting::AsksForMode));
        let state = || self.of_state(real);
        let both_ran = [check, real].iter().all(|cell| cell.outcome.status != Status::Skipped);
        match both_ran && has_same_input(check, real) && !pair.step.controller_only {
            true => made_up().or_else(state).or_else(variable).or_else(mode),
            false => made_up().or_else(mode).or_else(variable).or_else(state),
        }
    }

    /// A value can come from another host, through `hostvars` or `run_once`.
    fn anywhere(&self, own: &Memory<'a>, span: Span) -> Option<Root> {
        let mut memories = std::iter::once(own).chain(self.hosts.values());
        memories.find_map(|memory| memory.by_span.get(&span).copied())
    }

    /// For a task that has no result in one of the runs.
    fn of_absence(&self, pair: &Pair<'a>, memory: &Memory<'a>) -> Option<Root> {
        let (without, with) = if pair.check.cell().is_none() { (0, 1) } else { (1, 0) };
        let sides = [pair.check, pair.real];
        let at = |side: usize, step| memory.by_step[side].get(step).copied();
        let notifiers = sides[with].cell().into_iter().flat_map(|cell| &cell.notified_by);
        let includes = pair.step.path.iter().filter(|it| it.kind == EnclosureKind::Include);
        let stated = match sides[without].absence() {
            Some(
                Absence::HostFailed { at: step }
                | Absence::Ended { at: step }
                | Absence::RoleEnded { at: step },
            ) => at(without, step).or_else(|| {
                self.hosts.values().find_map(|it| it.by_step[without].get(step).copied())
            }),
            Some(Absence::NothingToRescue) => memory.last_failure,
            _ => None,
        };
        stated
            .or_else(|| notifiers.into_iter().find_map(|step| at(with, step)))
            .or_else(|| includes.rev().find_map(|it| memory.by_span.get(&it.span).copied()))
            .or(memory.last_failure)
    }

    /// The withheld change that the task most plainly depends on.
    fn of_state(&self, cell: &'a Cell) -> Option<Root> {
        let memory = self.hosts.get(target(cell))?;
        let words = || texts(cell, |_| true).flat_map(str::split_whitespace);
        let folders = words().flat_map(|path| path.rmatch_indices('/').map(|(at, _)| &path[..at]));
        let parts = words().flat_map(|word| word.split(['/', '.']));
        let mut subjects = words().chain(folders).chain(parts);
        match subjects.find_map(|subject| memory.by_subject.get(subject)) {
            Some(&index) => Some(Root(index, Parting::ChangeWithheld)),
            None => memory.last_change.map(|index| Root(index, Parting::ChangeWithheldPerhaps)),
        }
    }

    fn remember(&mut self, index: usize, root: Option<Root>) {
        let pair = &self.pairs[index];
        if let Some(real) = pair.real.cell().filter(|_| is_change_withheld(pair)) {
            let memory = self.hosts.entry(target(real)).or_default();
            memory.last_change = Some(index);
            for subject in texts(real, |name| SUBJECTS.contains(&name)) {
                memory.by_subject.entry(subject.trim_end_matches('/')).or_insert(index);
            }
        }
        let memory = self.hosts.entry(pair.host).or_default();
        let cells = [pair.check.cell(), pair.real.cell()];
        let names = cells.into_iter().flatten().flat_map(written_names);
        let Some(root) = root else {
            names.for_each(|name| _ = memory.by_variable.remove(name));
            return;
        };
        memory.by_variable.extend(names.map(|name| (name, root)));
        memory.by_span.insert(pair.step.span, root);
        for (steps, side) in memory.by_step.iter_mut().zip([pair.check, pair.real]) {
            steps.extend(side.step.map(|step| (step.id, root)));
        }
        let has_failed =
            |cell: Option<&Cell>| cell.is_some_and(|it| it.outcome.status.is_failure());
        if has_failed(cells[0]) != has_failed(cells[1]) {
            memory.last_failure = Some(root);
        }
    }

    fn describe(&self, Root(index, parting): Root) -> Cause {
        let pair = &self.pairs[index];
        let was_blind = pair.check.cell().is_some_and(|cell| Mark::of_cell(cell) == Mark::Blind);
        let message = match parting {
            Parting::NotRun => "check mode did not run it",
            Parting::ChangeWithheld if was_blind => {
                "check mode did not run it, so its change was missing"
            }
            Parting::ChangeWithheld => "check mode withheld its change, which the real run made",
            Parting::ChangeWithheldPerhaps => {
                "the latest change that check mode withheld; an earlier one may be to blame"
            }
            Parting::AsksForMode => "it asks `ansible_check_mode` which kind of run this is",
            Parting::Itself => "nothing before it differs, so its own prediction is wrong",
        };
        let place = self.run.place(pair.step.span);
        Cause { task: pair.step.name.clone(), place, message: message.to_owned() }
    }
}

fn is_change_withheld(pair: &Pair<'_>) -> bool {
    let wrote = |side: Side<'_>| side.cell().is_some_and(|cell| attempts(cell).any(|it| it.wrote));
    wrote(pair.real) && !wrote(pair.check)
}

/// Whether what it registers or sets differs, although the runs agree on the task itself.
fn leaves_other_values(pair: &Pair<'_>) -> bool {
    pair.check.cell().zip(pair.real.cell()).is_some_and(|(check, real)| {
        written_names(real).next().is_some() && check.outcome.result != real.outcome.result
    })
}

fn written_names(cell: &Cell) -> impl Iterator<Item = &str> {
    let facts = attempts(cell).filter_map(|it| it.result.get("ansible_facts")?.as_map());
    let facts = facts.flat_map(|facts| facts.keys().filter_map(|name| name.as_str()));
    cell.registered.as_deref().into_iter().chain(facts)
}

/// The host that a task acted on.
fn target(cell: &Cell) -> &str {
    attempts(cell).find_map(|it| it.delegate.as_ref()).map_or(&cell.host, |(name, _)| name)
}

/// The text in some of a task's arguments.
fn texts(cell: &Cell, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = &str> {
    let arguments = attempts(cell).flat_map(|it| &it.detail).flat_map(|detail| &detail.arguments);
    let values = arguments.filter(move |it| is_wanted(&it.name)).flat_map(|it| it.value.listed());
    values.filter_map(|value| value.as_str()).filter(|text| !text.is_empty())
}
