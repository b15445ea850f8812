//! Why each thing happened, and what check mode could not know.
//!
//! Everything here comes from the trace. The answers are plain data with their sentences already
//! made and their secrets already hidden, so the terminal, the JSON and the page say the same.
//! In a sentence, `backticks` mark code.

mod blind_spots;
mod coverage;
mod explanation;
mod findings;
mod mark;
mod outline;
mod place;
mod run;
mod shown;
mod words;

pub use blind_spots::{BlindSpots, Spot};
pub use coverage::{Cause, Compared, ComparedItem, Coverage, Share, Verdict};
pub use explanation::{
    ArgumentView, ClauseView, ConditionView, DefinitionView, Explanation, Node, Outcome, Stage,
    StageState, TagView, VariableView, WriteView,
};
pub use findings::{Finding, Rule};
pub use mark::Mark;
pub use outline::{Outline, Reading, Sketch, Test};
pub use place::{Note, Place};
pub use run::{Entry, Row, Run};
pub use shown::{Kind, Shown, shorten};
pub use words::count;
