//! Positions as the user sees them.

use std::fmt;

use serde::{Deserialize, Serialize};
use understudy_value::Span;

/// `Display` gives `file:line`, which editors can open.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// From the folder that the run started in, if it is inside it. Or a label, as in a [`Span`].
    pub file: String,
    /// From 1, or 0 for a file as a whole.
    pub line: u32,
    pub column: u32,
}

/// A sentence, and the line that it is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    pub place: Option<Place>,
}

impl Place {
    pub fn new(span: Span, folder: &str) -> Self {
        Self { file: span.file.relative_to(folder).into(), line: span.line, column: span.column }
    }

    pub(crate) fn known(span: Span, folder: &str) -> Option<Self> {
        span.is_known().then(|| Self::new(span, folder))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self { text, place: None }
    }
}

impl From<&str> for Note {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
