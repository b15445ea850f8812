//! The simulated hosts, and the forms' edits to the files that describe them.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use understudy_value::Span;

use crate::{Project, Script};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListHosts;

#[derive(Default, Serialize, Deserialize)]
pub struct Hosts {
    pub cards: Vec<HostCard>,
    pub presets: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct HostCard {
    pub name: String,
    pub groups: Vec<String>,
    pub os: String,
    pub reachable: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Section {
    #[default]
    Facts,
    Packages,
    Services,
    Users,
    Files,
    Commands,
}

impl Section {
    /// Its key in a host's entry in `simulation.yml`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Facts => "facts",
            Self::Packages => "packages",
            Self::Services => "services",
            Self::Users => "users",
            Self::Files => "files",
            Self::Commands => "commands",
        }
    }

    /// What a record's name is, and then its fields, as `simulation.yml` spells them.
    pub fn headings(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Facts => ("fact", &["value"]),
            Self::Packages => ("package", &["version"]),
            Self::Services => ("service", &["state", "enabled"]),
            Self::Users => ("user", &["groups", "shell"]),
            Self::Files => ("path", &["content", "mode", "owner"]),
            Self::Commands => ("match", &["stdout", "rc"]),
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListRecords {
    pub host: String,
    pub section: Section,
    /// As the run left the host, and not as it found it.
    pub after: bool,
    /// Only those whose name holds this.
    pub filter: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Records {
    pub section: Section,
    pub records: Vec<Record>,
    pub left_out: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    /// One for each of the section's headings.
    pub fields: Vec<String>,
    /// The host's own entry in `simulation.yml` sets it, so it can be taken out again.
    pub written: bool,
    /// What the run did to it.
    pub change: Option<Change>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Added,
    Changed,
    Removed,
}

/// Asks for the project with one edit made, its comments kept.
#[derive(Serialize, Deserialize)]
pub struct Apply {
    pub project: Rc<Project>,
    pub edit: Edit,
}

/// An edit that would supply what a problem says is missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// The problem's place.
    pub span: Span,
    pub label: String,
    pub edit: Edit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// An empty one.
    AddFile {
        path: String,
    },
    /// With two new hosts in it.
    AddGroup {
        group: String,
    },
    /// With `like`, it is a clone.
    AddHost {
        like: Option<String>,
    },
    RemoveHost {
        host: String,
    },
    SetOs {
        host: String,
        os: String,
    },
    SetReachable {
        host: String,
        reachable: bool,
    },
    /// Sets the fields given, by heading, and leaves the others.
    SetRecord {
        host: String,
        section: Section,
        name: String,
        fields: Vec<(String, String)>,
    },
    RemoveRecord {
        host: String,
        section: Section,
        name: String,
    },
    /// Adds the lines for every host.
    Script(Script),
    /// Puts a play around a bare list of tasks, and adds an inventory if there is none.
    WrapTasks {
        path: String,
    },
}
