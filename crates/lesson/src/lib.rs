//! Lessons: their format, and judging a learner by outcomes.
//!
//! A check never reads the learner's YAML. It simulates the project, often on hosts and flags
//! that the learner has not seen, and asks a question of what happened.

mod format;
mod judge;
mod outcome;
mod proof;

pub use format::{Files, Lesson, MANIFEST, Opens, TEXT};
pub use judge::{Miss, Verdict};
pub use proof::Proof;
