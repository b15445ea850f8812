//! What travels between the engine and a host.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use understudy_value::{Map, Problem};

/// Carries requests to hosts: simulated, local or over SSH.
pub trait Transport: Sync {
    /// Runs the requests in order, in one round trip if it can, and gives one reply for each.
    fn run(&self, target: &Target, requests: &[Request]) -> Vec<Reply>;

    /// The network address that it reaches the target at, if it uses one.
    fn address(&self, _target: &Target) -> Option<String> {
        None
    }

    /// Folders that hold collections, besides those that the project names.
    fn collection_roots(&self) -> Vec<String> {
        Vec::new()
    }

    /// Closes the target's connection; the next request opens a new one.
    fn reset(&self, target: &Target);
}

/// Where a request goes, and as whom.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    /// The inventory name: the delegate's, if the task is delegated.
    pub host: String,
    /// `ssh`, `local`, or whatever else was asked for.
    pub connection: String,
    /// Connection settings after precedence, templated, each under its main variable name
    /// (`ansible_host`, `ansible_port`, `ansible_user`, `ansible_password` and so on).
    pub settings: Map,
    pub become_user: Option<Become>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Become {
    pub user: String,
    pub method: String,
    pub password: Option<String>,
    pub exe: Option<String>,
    pub flags: Option<String>,
}

/// One module call, with everything that the host needs for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    /// The declared name of one of our modules, or the name as written of one that we lack.
    pub module: String,
    pub args: Map,
    pub attachments: Vec<Attachment>,
    pub check: bool,
    pub diff: bool,
    pub no_log: bool,
    pub environment: Vec<(String, String)>,
    /// The task's `timeout`.
    pub timeout: Option<Duration>,
    /// The task's `async`: start it, reply with a job id, and allow it this long.
    pub background: Option<Duration>,
    /// Where on the controller `fetch` may write.
    pub destination: Option<Destination>,
    #[serde(skip)]
    pub origin: Origin,
}

/// What it takes to run a Python module in place of ours. It stays on the controller.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The module's name in the task, which a module of the project's own may have too.
    pub written: Option<String>,
    /// The task's `collections`, innermost last.
    pub collections: Vec<Arc<str>>,
    /// Of the roles that the task is in.
    pub folders: Vec<String>,
    pub verbosity: u8,
}

/// Settled on the controller before the host is asked, so that the host has no say in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Destination {
    pub path: String,
    /// Of what is there now.
    pub checksum: Option<String>,
}

/// A file from the controller.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachment {
    /// Relative to the top of what is sent.
    pub name: String,
    pub mode: u32,
    pub content: Content,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Content {
    Inline(Vec<u8>),
    /// Too large to send unasked: streamed through [`Transfer`] if the host turns out to need it.
    Stored {
        path: String,
        size: u64,
        checksum: String,
    },
    Directory,
    Link(String),
}

/// Streams between the controller and a running module. The controller's end serves only the
/// paths that the request names.
pub trait Transfer {
    fn open(&self, stored_path: &str) -> io::Result<Box<dyn Read + '_>>;

    /// Hands over the file that `fetch` asked for.
    fn deliver(&self, content: &mut dyn Read) -> io::Result<()>;
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    /// As the module gives it to Ansible: `changed`, `failed`, `skipped`, `msg`, `diff`,
    /// `warnings`, `ansible_facts` and its own keys.
    pub result: Map,
    pub verdict: Verdict,
    /// The host's state was seen to change. Only a simulated host can tell.
    pub wrote: bool,
    /// A failure that has a place in the project, such as an error in a template.
    pub problem: Option<Problem>,
}

/// How far the result can be believed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The module ran, or predicted from what it observed.
    #[default]
    Measured,
    /// Check mode kept it from running, so the result is made up.
    Withheld,
    /// `creates` or `removes` was already satisfied.
    AlreadyDone,
    /// Not simulated, and passed under `--assume-ok`.
    Assumed,
    /// A module, parameter or program that we lack. Nothing can rescue or ignore it.
    Unsupported {
        remedy: Option<String>,
    },
    /// Answered by Ansible's own Python module.
    Python,
    /// Answered by an entry under `modules` in `simulation.yml`.
    Scripted,
    Unreachable,
}
