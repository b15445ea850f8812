//! One cell in full, fetched when it is selected.

use serde::{Deserialize, Serialize};
use understudy_insight::{Note, Stage, TagView, Verdict};
use understudy_value::Value;

use crate::{Argument, CellRef, Condition, Piece, Write};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Inspect {
    pub cell: CellRef,
    /// In a comparison, look at the check run and not the real one.
    pub check_side: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Inspection {
    pub reason: Note,
    pub notes: Vec<Note>,
    /// How many items its loop had. They have the conditions and the arguments.
    pub items: usize,
    /// For a failure, how far the task got.
    pub stages: Vec<Stage>,
    pub tags: Vec<TagView>,
    /// For something not simulated.
    pub script: Option<Script>,
    pub comparison: Option<Comparison>,
    pub conditions: Vec<Condition>,
    /// Which of the variables that the task read are the host's facts.
    pub facts: Vec<String>,
    pub result: Option<Value>,
    pub registered: Option<String>,
    /// Every write of the registered name on this host.
    pub history: Vec<Write>,
    pub action: String,
    pub arguments: Vec<Argument>,
    /// `None` if the task ran without `--diff`.
    pub diff: Option<Vec<Piece>>,
}

/// Lines for `simulation.yml` that would answer a task.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub lines: String,
}

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub verdict: Verdict,
    pub difference: Option<String>,
    /// The first cause upstream.
    pub cause: Option<Note>,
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

impl Inspection {
    /// For a cell of which there is no more to tell than why.
    pub fn bare(reason: Note) -> Self {
        Self {
            reason,
            notes: Vec::new(),
            items: 0,
            stages: Vec::new(),
            tags: Vec::new(),
            script: None,
            comparison: None,
            conditions: Vec::new(),
            facts: Vec::new(),
            result: None,
            registered: None,
            history: Vec::new(),
            action: String::new(),
            arguments: Vec::new(),
            diff: Some(Vec::new()),
        }
    }
}
