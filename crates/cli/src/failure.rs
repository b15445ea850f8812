//! Why a command could not do its job.

use std::io;
use std::sync::Arc;

use understudy_controller::Controller;
use understudy_engine::Refusal;
use understudy_local::LocalController;
use understudy_report::{Severity, Sources};
use understudy_value::{Problem, Span};

use crate::console::Console;

/// What a command gives: its exit code.
pub(crate) type Exit = Result<u8, Failure>;

pub(crate) struct Failure {
    refusal: Refusal,
    /// Where the files are that the problems point into, if not on disk.
    files: Option<Arc<dyn Controller>>,
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Problem::new(Span::default(), message).into()
    }

    pub(crate) fn within(refusal: Refusal, files: Arc<dyn Controller>) -> Self {
        Self { refusal, files: Some(files) }
    }

    /// Prints the problems, and gives the exit code.
    pub(crate) fn report(self, console: &Console) -> u8 {
        let files = self.files.unwrap_or_else(|| Arc::new(LocalController::default()));
        let mut sources = Sources::new(files);
        for warning in &self.refusal.warnings {
            console.err(sources.problem(Severity::Warning, warning));
        }
        for problem in &self.refusal.problems {
            console.err(sources.problem(Severity::Error, problem));
        }
        self.refusal.exit_code as u8
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, files: None }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Refusal::new(vec![problem], 1).into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string())
    }
}
