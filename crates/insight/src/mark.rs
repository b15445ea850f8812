//! What a cell of the grid shows at a glance.

use serde::{Deserialize, Serialize};
use understudy_trace::{Absence, Attempt, Basis, Cell, Skip, Status};

use crate::Entry;
use crate::run::attempts;

/// Ansible's statuses, with the kinds of skip and of absence told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    Ok,
    Changed,
    Failed,
    Ignored,
    Rescued,
    Unreachable,
    NotSimulated,
    Assumed,
    /// `creates` or `removes` was already satisfied.
    AlreadyDone,
    /// Check mode skipped what a real run would do.
    Blind,
    /// A `when` was false.
    When,
    EmptyLoop,
    /// The module skipped itself.
    Skipped,
    Tags,
    NotStarted,
    HostFailed,
    Ended,
    RunOnce,
    NotIncluded,
    NotNotified,
    NothingToRescue,
    RoleAlreadyRan,
}

impl Mark {
    pub fn of(entry: &Entry) -> Self {
        match entry {
            Entry::Result(cell) => Self::of_cell(cell),
            Entry::Absent(Absence::Tags) => Self::Tags,
            Entry::Absent(Absence::BeforeStartTask | Absence::Declined) => Self::NotStarted,
            Entry::Absent(Absence::HostFailed { .. }) => Self::HostFailed,
            Entry::Absent(Absence::Ended { .. } | Absence::RoleEnded { .. }) => Self::Ended,
            Entry::Absent(Absence::RunOnce { .. }) => Self::RunOnce,
            Entry::Absent(Absence::IncludeNotTaken { .. }) => Self::NotIncluded,
            Entry::Absent(Absence::NotNotified) => Self::NotNotified,
            Entry::Absent(Absence::NothingToRescue) => Self::NothingToRescue,
            Entry::Absent(Absence::RoleAlreadyRan) => Self::RoleAlreadyRan,
        }
    }

    pub fn of_cell(cell: &Cell) -> Self {
        let any = |mark| attempts(cell).any(|attempt| Self::of_attempt(attempt) == mark);
        match Self::of_attempt(&cell.outcome) {
            Self::Failed if any(Self::NotSimulated) => Self::NotSimulated,
            Self::Failed | Self::Unreachable if cell.ignored => Self::Ignored,
            Self::Failed if cell.rescued => Self::Rescued,
            Self::When if any(Self::Blind) => Self::Blind,
            Self::Ok | Self::Changed if any(Self::Assumed) => Self::Assumed,
            mark => mark,
        }
    }

    /// For one item of a loop.
    pub fn of_attempt(attempt: &Attempt) -> Self {
        match (attempt.status, attempt.skip, &attempt.basis) {
            (_, _, Basis::Unsupported { .. }) => Self::NotSimulated,
            (Status::Failed, ..) => Self::Failed,
            (Status::Unreachable, ..) => Self::Unreachable,
            (_, _, Basis::Assumed) => Self::Assumed,
            (Status::Ok, _, Basis::AlreadyDone) => Self::AlreadyDone,
            (Status::Ok, ..) => Self::Ok,
            (Status::Changed, ..) => Self::Changed,
            (_, Some(Skip::NoCheckMode), _) | (_, _, Basis::Withheld) => Self::Blind,
            (_, Some(Skip::Condition | Skip::AllItems), _) => Self::When,
            (_, Some(Skip::EmptyLoop), _) => Self::EmptyLoop,
            (_, Some(Skip::Module) | None, _) => Self::Skipped,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Changed => "changed",
            Self::Failed => "failed",
            Self::Ignored => "ignored",
            Self::Rescued => "rescued",
            Self::Unreachable => "unreachable",
            Self::NotSimulated => "not simulated",
            Self::Assumed => "assumed",
            Self::AlreadyDone => "already done",
            Self::Blind => "blind",
            Self::When => "when",
            Self::EmptyLoop => "no items",
            Self::Skipped => "skipped",
            Self::Tags => "tags",
            Self::NotStarted => "not started",
            Self::HostFailed => "host failed",
            Self::Ended => "ended",
            Self::RunOnce => "run once",
            Self::NotIncluded => "not included",
            Self::NotNotified => "not notified",
            Self::NothingToRescue => "no failure",
            Self::RoleAlreadyRan => "already ran",
        }
    }
}
