//! The parts that the running program plays for itself: agent, and `ssh`'s password prompt.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;

use crate::route::askpass;

pub(crate) const AGENT_FLAG: &str = "--serve-as-agent";

static PROGRAM: OnceLock<Option<PathBuf>> = OnceLock::new();

/// Call it first in `main`, and exit with the code if there is one.
pub fn serve_as_helper() -> Option<ExitCode> {
    let argument = env::args_os().nth(1).unwrap_or_default();
    let outcome = if argument == AGENT_FLAG {
        understudy_agent::serve()
    } else if let Some(socket) = env::var_os(askpass::SOCKET_VARIABLE) {
        askpass::answer(&argument.to_string_lossy(), Path::new(&socket))
    } else {
        PROGRAM.get_or_init(|| env::current_exe().and_then(std::fs::canonicalize).ok());
        return None;
    };
    Some(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The running program, if it has shown that it will play those parts.
pub(crate) fn program() -> Option<&'static Path> {
    PROGRAM.get()?.as_deref()
}
