//! What templating saw on the way to its results, and how marks spread.

use std::sync::Arc;

use understudy_value::{Marks, Problem, Span, Value};

use crate::Templar;
use crate::object::Object;

#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub warnings: Vec<Problem>,
    pub deprecations: Vec<Problem>,
    pub read_secret: bool,
    pub blind_reads: Vec<BlindRead>,
    /// The names read, directly or through others, if [`Templar::noting_variables`] asked for them.
    pub variables: Vec<Arc<str>>,
}

/// A value that nobody measured was read.
#[derive(Clone, Debug)]
pub struct BlindRead {
    /// As written, such as `probe.rc`.
    pub expression: String,
    pub value: Value,
    /// Where it was read.
    pub span: Span,
    /// The task that did not really run.
    pub source: Span,
    /// Assumed under `--assume-ok`, and not made up by check mode.
    pub assumed: bool,
}

/// The contagious marks of what was read, with the source of the first blind value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Taint {
    pub(crate) marks: Marks,
    pub(crate) source: Span,
}

impl Taint {
    pub(crate) fn of(value: &Value) -> Self {
        Self { marks: value.marks & Marks::CONTAGIOUS, source: value.span }
    }

    pub(crate) fn is_blind(self) -> bool {
        self.marks.intersects(Marks::BLIND)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        let source = if !self.is_blind() && other.is_blind() { other.source } else { self.source };
        Self { marks: self.marks | other.marks, source }
    }
}

/// Keeps a loop over thousands of results from burying the first few.
const MAX_NOTES: usize = 100;

impl Templar<'_> {
    /// Adds a warning at the template being rendered.
    pub fn warn(&self, message: impl Into<String>) {
        let problem = Problem::new(self.state.here.get(), message);
        add_once(&mut self.state.notes.borrow_mut().warnings, problem);
    }

    pub fn deprecate(&self, message: &str, removed_in: &str) {
        let message = format!(
            "{message} This feature will be removed from ansible-core version {removed_in}."
        );
        let problem = Problem::new(self.state.here.get(), message);
        add_once(&mut self.state.notes.borrow_mut().deprecations, problem);
    }

    /// Says that the operation under way depends on a member of one of its operands.
    pub(crate) fn read(&self, taint: Taint) {
        if !taint.marks.is_empty() {
            self.state.seen.set(self.state.seen.get().and(taint));
            self.note_secret(taint);
        }
    }

    /// Runs an operation, and tells what it [`read`](Self::read).
    pub(crate) fn watch<T>(&self, operation: impl FnOnce() -> T) -> (T, Taint) {
        let outer = self.state.seen.take();
        let result = operation();
        (result, self.state.seen.replace(outer))
    }

    pub(crate) fn note_secret(&self, taint: Taint) {
        if taint.marks.contains(Marks::SECRET) {
            self.state.notes.borrow_mut().read_secret = true;
        }
    }

    pub(crate) fn note_blind(&self, expression: &str, span: Span, value: &Object, taint: Taint) {
        let reads = &mut self.state.notes.borrow_mut().blind_reads;
        let is_same =
            |read: &BlindRead| read.expression == expression && read.source == taint.source;
        if reads.len() < MAX_NOTES && !reads.iter().any(is_same) {
            reads.push(BlindRead {
                expression: expression.to_owned(),
                value: value.peek().marked(taint.marks),
                span,
                source: taint.source,
                assumed: !taint.marks.contains(Marks::MADE_UP),
            });
        }
    }

    /// For a value used whole, unless a read of one of its members has already told the story.
    pub(crate) fn note_blind_whole(&self, text: &str, span: Span, value: &Object, taint: Taint) {
        let is_told = |reads: &[BlindRead]| reads.iter().any(|read| read.source == taint.source);
        if taint.is_blind() && !is_told(&self.state.notes.borrow().blind_reads) {
            self.note_blind(text, span, value, taint);
        }
    }

    pub(crate) fn note_variable(&self, name: &str) {
        if self.state.notes_variables.get() && self.home.host.is_none() {
            let names = &mut self.state.notes.borrow_mut().variables;
            if !names.iter().any(|known| **known == *name) {
                names.push(name.into());
            }
        }
    }
}

fn add_once(problems: &mut Vec<Problem>, problem: Problem) {
    if problems.len() < MAX_NOTES && !problems.contains(&problem) {
        problems.push(problem);
    }
}
