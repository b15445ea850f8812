//! One cell in full, fetched when it is selected.

use serde::{Deserialize, Serialize};
use understudy_trace::{Argument, BlindRead, Condition, Level, Write};
use understudy_value::{Problem, Span, Value};

use crate::{CellRef, Mark, Piece, Verdict};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Inspect {
    pub cell: CellRef,
    /// In a comparison, look at the check run and not the real one.
    pub check_side: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Inspection {
    pub mark: Mark,
    /// Why it did what it did, in a sentence.
    pub reason: String,
    /// The cell that the reason speaks of, such as where the host failed.
    pub cause: Option<CellRef>,
    /// More sentences: where it ran, whom it notified.
    pub notes: Vec<String>,
    pub error: Option<Problem>,
    /// For something not simulated.
    pub script: Option<Script>,
    pub comparison: Option<Comparison>,
    pub conditions: Vec<Condition>,
    /// Where the variables that the conditions read came from.
    pub origins: Vec<Origin>,
    pub blind_reads: Vec<BlindRead>,
    /// `no_log` hides the result, the arguments and the diff.
    pub hidden: bool,
    pub result: Option<Value>,
    pub registered: Option<String>,
    /// Every write of the registered name on this host, with the task's name.
    pub history: Vec<(String, Write)>,
    pub action: String,
    pub arguments: Vec<Argument>,
    pub diff: Vec<Piece>,
}

/// Lines for the host's entry in `simulation.yml` that would answer the task.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub lines: String,
}

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub verdict: Verdict,
    pub meaning: String,
    /// The first cause upstream, and what went wrong there.
    pub cause: Option<(String, CellRef)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub variable: String,
    pub level: Level,
    pub span: Span,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListVariables(pub Inspect);

/// Those that the task read come first.
#[derive(Serialize, Deserialize)]
pub struct VariableName {
    pub name: String,
    pub read: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TraceVariable {
    pub at: Inspect,
    pub name: String,
}
