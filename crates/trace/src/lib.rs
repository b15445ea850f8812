//! The typed events of a run. The terminal, the JSON and the page are all views of these.

mod event;
mod outcome;
mod step;
mod variables;

pub use event::{Event, Play, Tally};
pub use outcome::{
    Absence, Argument, Attempt, Basis, BlindRead, Cell, Clause, Condition, Detail, Keyword, Phase,
    Skip, Status,
};
pub use step::{Enclosure, EnclosureKind, Step, StepId, StepKind, Tag};
pub use variables::{Definition, Layer, Level, Provenance, Write};
