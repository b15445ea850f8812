//! Why a host could not do what was asked.

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    /// Worded as Python's `OSError`, which playbooks match on.
    #[error("[Errno {}] {errno}: '{path}'", *errno as u8)]
    Os { errno: Errno, path: String },
    #[error("{0}")]
    Other(String),
    /// The simulator does not know; `remedy` holds the lines to add to `simulation.yml`.
    #[error("{what} is not simulated")]
    NotSimulated { what: String, remedy: String },
    #[error("{0}")]
    Unreachable(String),
}

impl Error {
    pub fn os(errno: Errno, path: &str) -> Self {
        Self::Os { errno, path: path.to_owned() }
    }

    pub fn is(&self, wanted: Errno) -> bool {
        matches!(self, Self::Os { errno, .. } if *errno == wanted)
    }
}

/// Numbered as on Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Errno {
    #[error("Operation not permitted")]
    NotPermitted = 1,
    #[error("No such file or directory")]
    NotFound = 2,
    #[error("Exec format error")]
    NotExecutable = 8,
    #[error("Permission denied")]
    PermissionDenied = 13,
    #[error("File exists")]
    Exists = 17,
    #[error("Not a directory")]
    NotADirectory = 20,
    #[error("Is a directory")]
    IsADirectory = 21,
    #[error("Invalid argument")]
    Invalid = 22,
    #[error("No space left on device")]
    NoSpace = 28,
    #[error("Read-only file system")]
    ReadOnly = 30,
    #[error("Directory not empty")]
    NotEmpty = 39,
    #[error("Too many levels of symbolic links")]
    LinkLoop = 40,
}
