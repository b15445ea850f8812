//! One cell in full, fetched when it is selected.

use serde::{Deserialize, Serialize};
use understudy_insight::{Note, Stage, TagView, Verdict};

use crate::{Argument, CellRef, Condition, Shown, Write};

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
    pub result: Option<Shown>,
    /// What `debug` or a command printed.
    pub said: Option<Shown>,
    pub registered: Option<String>,
    /// Every write of the registered name on this host.
    pub history: Vec<Write>,
    pub action: String,
    pub arguments: Vec<Argument>,
}

/// Asked for by itself, as lining up two long files is slow. The answer is `None` if the task ran
/// without `--diff`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowDiff(pub Inspect);

/// Lines for `simulation.yml` that would answer a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
            said: None,
            registered: None,
            history: Vec::new(),
            action: String::new(),
            arguments: Vec::new(),
        }
    }
}
