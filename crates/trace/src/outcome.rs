//! What a step came to on one host, and why.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_value::{Evaluation, Problem, Span, Value};

use crate::{Enclosure, StepId};

/// One step on one host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub step: StepId,
    pub host: Arc<str>,
    /// The task as a whole. For a loop, its result has `results`.
    pub outcome: Attempt,
    /// A loop's items. Empty without a loop.
    pub items: Vec<Arc<Attempt>>,
    pub registered: Option<Arc<str>>,
    /// `ignore_errors` or `ignore_unreachable` let the host go on.
    pub ignored: bool,
    /// The host failed here, and a `rescue` will take over.
    pub rescued: bool,
    /// For a handler, the steps that notified it.
    pub notified_by: Vec<StepId>,
}

/// A task, or one item of its loop.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attempt {
    pub status: Status,
    /// What `register` would hold. It is whole even under `no_log`: views must hide it.
    pub result: Value,
    /// An item's label.
    pub label: Option<Value>,
    pub skip: Option<Skip>,
    pub basis: Basis,
    /// The cause of a failure and the part of the task in which it arose.
    pub error: Option<(Phase, Problem)>,
    /// Where it ran, if delegated: the inventory name, and its address if that differs.
    pub delegate: Option<(Arc<str>, Option<String>)>,
    pub no_log: bool,
    /// Ansible prints this result without `-v`, as it does for `debug` and `assert`.
    pub always_shown: bool,
    /// Whether check mode and diff mode applied here.
    pub check: bool,
    pub diff: bool,
    /// Where the `check_mode: false` is that made it really run during `--check`.
    pub forced_by: Option<Span>,
    /// The host's state was seen to change. Only a simulated host can tell.
    pub wrote: bool,
    pub blind_reads: Vec<BlindRead>,
    /// Only in a run that explains.
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    Changed,
    Skipped,
    Failed,
    Unreachable,
}

impl Status {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Unreachable)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Changed => "changed",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::Unreachable => "unreachable",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skip {
    /// A `when` was false.
    Condition,
    /// The module cannot predict.
    NoCheckMode,
    EmptyLoop,
    AllItems,
    /// The module skipped itself; its `msg` says why.
    Module,
}

/// How far a result can be believed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    #[default]
    Measured,
    /// Check mode kept it from running, so its result is made up.
    Withheld,
    /// `creates` or `removes` was already satisfied.
    AlreadyDone,
    /// Not simulated, and passed under `--assume-ok`.
    Assumed,
    /// Something that we lack; `remedy` holds lines for `simulation.yml`.
    Unsupported { remedy: Option<String> },
    /// Answered by Ansible's own Python module.
    Python,
    /// Answered by an entry under `modules` in `simulation.yml`.
    Scripted,
}

/// The parts of running a task, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Phase {
    Loop,
    When,
    Keywords,
    Arguments,
    Template,
    Module,
    /// `changed_when`, `failed_when`, `until` and `break_when`.
    Judgement,
}

/// A value that nobody measured was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlindRead {
    pub phase: Phase,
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Detail {
    pub conditions: Vec<Condition>,
    pub arguments: Vec<Argument>,
    /// The variables that the task read, directly or through others.
    pub reads: Vec<Arc<str>>,
    /// A hash of the text that its template gave, to compare one run with another.
    pub rendered: Option<u32>,
}

/// A keyword's clauses, which are joined by "and".
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Condition {
    pub keyword: Keyword,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keyword {
    When,
    ChangedWhen,
    FailedWhen,
    Until,
    BreakWhen,
    /// `assert`'s.
    That,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clause {
    pub text: Arc<str>,
    pub span: Span,
    pub inherited_from: Option<Enclosure>,
    /// `None` if it failed, or an earlier clause had settled the matter.
    pub held: Option<bool>,
    pub evaluation: Option<Evaluation>,
}

/// An argument as the module received it. One that was left out has the value `omit`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Argument {
    pub name: String,
    pub written: Value,
    pub value: Value,
    pub span: Span,
}

/// Why a host has no result for a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Absence {
    /// `--tags` or `--skip-tags` left it out.
    Tags,
    BeforeStartTask,
    /// The user said no to `--step`.
    Declined,
    /// Its own failure, or another host's that was fatal to all.
    HostFailed {
        at: StepId,
    },
    /// `meta: end_role`.
    RoleEnded {
        at: StepId,
    },
    /// A `meta` task ended the play for this host.
    Ended {
        at: StepId,
    },
    /// Another host ran it for all, with its own variables.
    RunOnce {
        by: Arc<str>,
    },
    IncludeNotTaken {
        include: StepId,
    },
    NotNotified,
    /// It is in a `rescue`, and the block did not fail.
    NothingToRescue,
    /// The role had already run in this play.
    RoleAlreadyRan,
}
