//! Runs plays on hosts, and reports what happens as a trace.
//!
//! A [`Job`] is a loaded command line. `play` walks its tree of tasks with a set of hosts, `task`
//! runs one task on one host, `actions` are the modules that never leave the controller, and
//! `variables` answers what a name means at any point.

mod actions;
mod extra_vars;
mod frame;
mod host;
mod inspect;
mod job;
mod listing;
mod options;
mod play;
mod run;
mod task;
mod templating;
mod variables;

pub use inspect::Finished;
pub use job::Job;
pub use listing::{ListedPlay, ListedPlaybook, ListedTask};
pub use options::{ANSIBLE_VERSION, Options};
pub use understudy_playbook::Refusal;
