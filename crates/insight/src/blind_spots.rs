//! What a check run could not examine. It needs no explanations, so real runs have it too.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use understudy_trace::{Basis, Cell, Event, Status, Step, StepId};
use understudy_value::Span;

use crate::findings::writes_in_check;
use crate::run::attempts;
use crate::words::code;
use crate::{Mark, Place};

/// Fed event by event. A task counts once, however many hosts it was on.
#[derive(Debug, Default)]
pub struct BlindSpots {
    folder: String,
    steps: FxHashMap<StepId, Arc<Step>>,
    unexamined: IndexMap<Span, Spot>,
    skipped_by_when: IndexMap<Span, Spot>,
    decisions: IndexMap<Span, Spot>,
    writes: IndexMap<Span, Spot>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    pub task: String,
    pub place: Place,
    /// On how many hosts, or how many times on one.
    pub results: usize,
    pub detail: String,
}

impl BlindSpots {
    /// Files are named as seen from `folder`.
    pub fn new(folder: impl Into<String>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    pub fn record(&mut self, event: &Event) {
        match event {
            Event::PlayStarted(_) => self.steps.clear(),
            Event::StepStarted(step) => _ = self.steps.insert(step.id, step.clone()),
            Event::Finished(cell) => {
                if let Some(step) = self.steps.get(&cell.step).cloned() {
                    self.examine(&step, cell);
                }
            }
            _ => {}
        }
    }

    /// Tasks that a real run would execute, and that check mode could not.
    pub fn unexamined(&self) -> Vec<&Spot> {
        self.unexamined.values().collect()
    }

    pub fn skipped_by_when(&self) -> Vec<&Spot> {
        self.skipped_by_when.values().collect()
    }

    /// Tasks that read a made-up value.
    pub fn decisions(&self) -> Vec<&Spot> {
        self.decisions.values().collect()
    }

    /// Tasks that really changed a host.
    pub fn writes(&self) -> Vec<&Spot> {
        self.writes.values().collect()
    }

    /// Whether the check left something unexamined, guessed, or wrote.
    pub fn any(&self) -> bool {
        !(self.unexamined.is_empty() && self.decisions.is_empty() && self.writes.is_empty())
    }

    fn examine(&mut self, step: &Step, cell: &Cell) {
        let folder = &self.folder;
        let add = |spots: &mut IndexMap<Span, Spot>, detail: &dyn Fn() -> String| {
            let spot = spots.entry(step.span).or_insert_with(|| Spot {
                task: step.name.clone(),
                place: Place::new(step.span, folder),
                results: 0,
                detail: detail(),
            });
            spot.results += 1;
        };
        let unexamined = attempts(cell).find(|attempt| {
            matches!(Mark::of_attempt(attempt), Mark::Blind | Mark::Assumed | Mark::NotSimulated)
                || attempt.basis == Basis::Withheld
        });
        if let Some(attempt) = unexamined {
            add(&mut self.unexamined, &|| match (&attempt.basis, attempt.status) {
                (Basis::Assumed | Basis::Unsupported { .. }, _) => "not simulated".to_owned(),
                (_, Status::Skipped) => format!("{} cannot predict", code(&step.action)),
                _ => "judged by `creates` or `removes` alone".to_owned(),
            });
        } else if Mark::of_cell(cell) == Mark::When {
            add(&mut self.skipped_by_when, &String::new);
        }
        if let Some(read) = attempts(cell).flat_map(|attempt| &attempt.blind_reads).next() {
            let source = || Place::new(read.source, folder);
            add(&mut self.decisions, &|| format!("{}, from {}", code(&read.expression), source()));
        }
        let wrote = attempts(cell).filter(|it| it.wrote || it.status == Status::Changed);
        if let Some(attempt) =
            wrote.into_iter().find(|it| it.forced_by.is_some() && !step.controller_only)
        {
            add(&mut self.writes, &|| match writes_in_check(step, attempt) {
                true => "`check_mode: false`".to_owned(),
                false => "`check_mode: false`; the command may only have read".to_owned(),
            });
        }
    }
}
