//! A run, kept as a grid of steps by hosts.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use understudy_trace::{Absence, Attempt, Cell, Event, Play, Step, StepId};
use understudy_value::Span;

use crate::{Note, Place};

type CellKey = (StepId, Arc<str>);

/// Fed event by event. It holds secrets as they are, so it is not for sending: its views are.
#[derive(Clone, Debug, Default)]
pub struct Run {
    folder: String,
    plays: Vec<Play>,
    rows: Vec<Row>,
    row_of_step: FxHashMap<StepId, usize>,
    /// The name of the first step written at each position.
    names: FxHashMap<Span, String>,
    /// The handlers that each step notified on each host.
    pub(crate) notified: FxHashMap<CellKey, Vec<Notification>>,
    /// The hosts for which each host ran a `run_once` step.
    pub(crate) followers: FxHashMap<CellKey, Vec<Arc<str>>>,
    pub(crate) lost_handlers: Vec<LostHandler>,
    /// It came to its recap. An error that aborts a run leaves none.
    pub(crate) has_ended: bool,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub step: Arc<Step>,
    /// An index into [`Run::plays`].
    pub play: usize,
    pub entries: IndexMap<Arc<str>, Entry, FxBuildHasher>,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Result(Arc<Cell>),
    Absent(Absence),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Notification {
    pub(crate) handler: String,
    pub(crate) span: Span,
    pub(crate) is_lost: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct LostHandler {
    pub(crate) host: Arc<str>,
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) notified_by: Vec<StepId>,
    pub(crate) play: usize,
}

impl Run {
    /// Files are named as seen from `folder`.
    pub fn new(folder: impl Into<String>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    pub fn record(&mut self, event: &Event) {
        let play = self.plays.len().saturating_sub(1);
        match event.clone() {
            Event::PlayStarted(play) => {
                self.plays.push(play);
                self.has_ended = false;
            }
            Event::Recap { .. } => self.has_ended = true,
            Event::StepStarted(step) => {
                self.row_of_step.insert(step.id, self.rows.len());
                self.names.entry(step.span).or_insert_with(|| step.name.clone());
                self.rows.push(Row { step, play, entries: IndexMap::default() });
            }
            Event::Finished(cell) => self.enter(cell.step, cell.host.clone(), Entry::Result(cell)),
            Event::Absent { step, hosts, why } => {
                if let Absence::RunOnce { by } = &why {
                    self.followers.entry((step, by.clone())).or_default().extend(hosts.clone());
                }
                for host in hosts {
                    self.enter(step, host, Entry::Absent(why.clone()));
                }
            }
            Event::Notified { step, host, handler, handler_span: span } => {
                let notification = Notification { handler, span, is_lost: false };
                self.notified.entry((step, host)).or_default().push(notification);
            }
            Event::HandlerLost { host, handler: name, handler_span: span, notified_by } => {
                for step in &notified_by {
                    let sent = self.notified.get_mut(&(*step, host.clone())).into_iter().flatten();
                    sent.for_each(|notification| notification.is_lost |= notification.span == span);
                }
                self.lost_handlers.push(LostHandler { host, name, span, notified_by, play });
            }
            _ => {}
        }
    }

    fn enter(&mut self, step: StepId, host: Arc<str>, entry: Entry) {
        if let Some(&row) = self.row_of_step.get(&step) {
            self.rows[row].entries.insert(host, entry);
        }
    }

    /// One for each `serial` batch.
    pub fn plays(&self) -> &[Play] {
        &self.plays
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn row(&self, step: StepId) -> Option<&Row> {
        self.rows.get(*self.row_of_step.get(&step)?)
    }

    pub fn place(&self, span: Span) -> Place {
        Place::new(span, &self.folder)
    }

    pub(crate) fn known_place(&self, span: Span) -> Option<Place> {
        Place::known(span, &self.folder)
    }

    pub(crate) fn note(&self, span: Span, text: String) -> Note {
        Note { text, place: self.known_place(span) }
    }

    pub(crate) fn has_failed(&self, host: &str, step: StepId) -> bool {
        let cell = self.row(step).and_then(|row| row.entries.get(host)?.cell());
        cell.is_some_and(|cell| cell.outcome.status.is_failure())
    }

    /// Every result, in the order of the rows.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (&Step, &Cell)> {
        self.rows.iter().flat_map(|row| {
            row.entries.values().filter_map(Entry::cell).map(|cell| (&*row.step, cell))
        })
    }

    /// `"Probe" (site.yml:4)`, for the task written at `span`.
    pub(crate) fn task_at(&self, span: Span) -> String {
        match self.names.get(&span) {
            Some(name) => format!("\"{name}\" ({})", self.place(span)),
            None => format!("the task at {}", self.place(span)),
        }
    }

    pub(crate) fn task(&self, step: StepId) -> String {
        let named =
            |Row { step, .. }: &Row| format!("\"{}\" ({})", step.name, self.place(step.span));
        self.row(step).map_or_else(|| "an earlier task".to_owned(), named)
    }
}

impl Entry {
    pub fn cell(&self) -> Option<&Cell> {
        if let Self::Result(cell) = self { Some(cell) } else { None }
    }
}

/// A loop's items, and then the task as a whole.
pub(crate) fn attempts(cell: &Cell) -> impl Iterator<Item = &Attempt> + Clone {
    cell.items.iter().map(|item| &**item).chain([&cell.outcome])
}

/// The names of the variables that a task read.
pub(crate) fn reads(cell: &Cell) -> impl Iterator<Item = &str> {
    let details = attempts(cell).filter_map(|attempt| attempt.detail.as_deref());
    details.flat_map(|detail| &detail.reads).map(|name| &**name)
}
