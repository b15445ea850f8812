//! A task at one point of a run: a row of the grid.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_value::Span;

/// Steps count from 0 in the order that they start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StepId(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub id: StepId,
    /// As in Ansible's banner: templated, and after `role : ` in a role.
    pub name: String,
    /// The module as written, less `ansible.builtin.`.
    pub action: Arc<str>,
    pub kind: StepKind,
    pub span: Span,
    /// What holds the task, outermost first.
    pub path: Vec<Enclosure>,
    pub tags: Vec<Tag>,
    /// False for a step that no host reaches, which Ansible does not print and which only a
    /// run that explains reports.
    pub announced: bool,
    /// It never contacts a host: `debug`, `set_fact`, includes and the like.
    pub controller_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepKind {
    Task,
    Handler,
    /// Added by the engine: fact gathering, or a role's argument check.
    Implicit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Enclosure {
    pub kind: EnclosureKind,
    /// The role, the file, or the block's name. May be empty.
    pub name: Arc<str>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EnclosureKind {
    Play,
    ImportedPlaybook,
    Role,
    Block,
    Rescue,
    Always,
    Import,
    Include,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tag {
    pub name: Arc<str>,
    pub span: Span,
    pub inherited_from: Option<Enclosure>,
}

impl Step {
    /// The action without its collection.
    pub fn module(&self) -> &str {
        self.action.rsplit('.').next().unwrap_or_default()
    }
}
