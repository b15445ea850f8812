//! Real hosts: this machine, and others through the user's own `ssh`.
//!
//! A target resolves to a route: a login, and a user to become. A route opens a channel to a
//! process on the host. That process is the agent if it can run there, and otherwise a plain `sh`
//! that modules drive from here. Either way it is a session, kept until the run ends.
#![allow(clippy::disallowed_methods)]

mod activity;
mod agents;
mod channel;
mod helper;
mod hosts;
mod route;
mod session;
mod shell;

pub use activity::Busy;
pub use channel::Channel;
pub use helper::serve_as_helper;
pub use hosts::{Guest, Hosts};

use understudy_modules::Failure;

const LOST_BEFORE: &str = "The connection was lost before this task began";
const INTERRUPTED_BEFORE: &str = "The run was interrupted before this task began";

fn unreachable(message: impl Into<String>) -> Failure {
    understudy_system::Error::Unreachable(message.into()).into()
}

fn failed(message: impl Into<String>) -> Failure {
    Failure::new(format!("Task failed: {}", message.into()))
}

/// Text that no program's output and no file will hold.
fn random_mark(controller: &dyn understudy_controller::Controller) -> String {
    format!("U{:016x}{:08x}", controller.random(), controller.random() as u32)
}
