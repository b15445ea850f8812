//! Where a variable's value came from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_value::{Map, Operand, Span, Value};

use crate::{Status, StepId};

/// Ansible's 22 documented precedence levels, lowest first, and two that it leaves unnumbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Level {
    CommandLine = 1,
    RoleDefaults,
    InventoryFileGroup,
    InventoryAll,
    PlaybookAll,
    InventoryGroup,
    PlaybookGroup,
    InventoryFileHost,
    InventoryHost,
    PlaybookHost,
    Facts,
    PlayVars,
    VarsPrompt,
    VarsFiles,
    RoleVars,
    BlockVars,
    TaskVars,
    IncludeVars,
    SetFact,
    RoleParams,
    IncludeParams,
    ExtraVars,
    /// Set by Ansible itself, such as `inventory_hostname`.
    Magic,
    LoopVariable,
}

impl Level {
    /// Its number in Ansible's documentation.
    pub fn number(self) -> Option<u8> {
        (self <= Self::ExtraVars).then_some(self as u8)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::CommandLine => "command-line option",
            Self::RoleDefaults => "role defaults",
            Self::InventoryFileGroup => "inventory file, group",
            Self::InventoryAll => "inventory group_vars/all",
            Self::PlaybookAll => "playbook group_vars/all",
            Self::InventoryGroup => "inventory group_vars",
            Self::PlaybookGroup => "playbook group_vars",
            Self::InventoryFileHost => "inventory file, host",
            Self::InventoryHost => "inventory host_vars",
            Self::PlaybookHost => "playbook host_vars",
            Self::Facts => "host facts",
            Self::PlayVars => "play vars",
            Self::VarsPrompt => "vars_prompt",
            Self::VarsFiles => "vars_files",
            Self::RoleVars => "role vars",
            Self::BlockVars => "block vars",
            Self::TaskVars => "task vars",
            Self::IncludeVars => "include_vars",
            Self::SetFact => "set_fact or register",
            Self::RoleParams => "role parameters",
            Self::IncludeParams => "include parameters",
            Self::ExtraVars => "extra vars",
            Self::Magic => "set by Ansible",
            Self::LoopVariable => "loop variable",
        }
    }
}

/// Variables that were defined together, at one level.
#[derive(Clone, Debug)]
pub struct Layer {
    pub level: Level,
    /// The group or role that they belong to. May be empty.
    pub owner: Arc<str>,
    pub vars: Arc<Map>,
}

impl Layer {
    pub fn new(level: Level, vars: Arc<Map>) -> Self {
        Self { level, owner: Arc::default(), vars }
    }
}

/// One variable as a step sees it on a host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    pub name: String,
    pub value: Operand,
    /// The winner first, then those that it beat.
    pub definitions: Vec<Definition>,
    /// The variables that the winner's templates read. A cycle ends in one with no `reads`.
    pub reads: Vec<Provenance>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Definition {
    pub level: Level,
    /// The group or role that it belongs to. May be empty.
    pub owner: Arc<str>,
    pub span: Span,
    /// Before templating.
    pub written: Value,
}

/// One entry in the history of a name that `register` or `set_fact` writes on a host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub step: StepId,
    pub span: Span,
    /// The task's status if it was registered; `None` for `set_fact`.
    pub registered: Option<Status>,
    pub value: Value,
}
