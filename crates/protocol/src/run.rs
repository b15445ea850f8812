//! A run, and what comes of it as a whole.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use understudy_insight::Rule;
use understudy_trace::Tally;
use understudy_value::{Problem, Span};

use crate::{CellRef, Column, Mode, Offer, Project, Row};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub project: Rc<Project>,
    pub mode: Mode,
    /// The runs that left the hosts as this one finds them. A new worker can replay them.
    pub earlier: Vec<Rc<Project>>,
    /// It follows an edit, so the cells that differ from the last run's are to be marked.
    pub after_edit: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Progress {
    /// The grid's rows from index `from`, and every column so far.
    Rows {
        columns: Vec<Column>,
        from: usize,
        rows: Vec<Row>,
    },
    /// It is still going, though no row is ready.
    Working,
    Finished(Summary),
    /// The project did not load. The worker keeps the last run that did.
    Broken {
        problems: Vec<Problem>,
        offers: Vec<Offer>,
        /// The playbook that is only a list of tasks, if that is what is wrong.
        bare_tasks: Option<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub rows: usize,
    /// The recap, summed over the hosts.
    pub tally: Tally,
    pub check: bool,
    pub coverage: Option<Coverage>,
    pub findings: Vec<Finding>,
    /// Faults in the project that showed only once it ran, each with the first cell that met it.
    pub errors: Vec<(Problem, Option<CellRef>)>,
    pub warnings: Vec<Problem>,
    pub offers: Vec<Offer>,
    /// The last edit changed some cell.
    pub has_fresh_cells: bool,
    /// The version of ansible-core that the engine matches.
    pub reference: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub covered: usize,
    pub executed: usize,
    pub first_divergence: Option<CellRef>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    pub message: String,
    pub span: Span,
    pub cells: Vec<CellRef>,
}

/// Asks what `ansible-playbook` would have printed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Print;

#[derive(Default, Serialize, Deserialize)]
pub struct Output {
    pub command: String,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub tone: Option<Tone>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Good,
    Change,
    Bad,
    Blind,
    Skip,
    Quiet,
}
