//! Something wrong with the user's input.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Span;

/// A cause and its place. Whether it is an error or a warning is up to whoever holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    pub message: String,
    pub span: Span,
    /// What to do about it.
    pub help: Option<String>,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds "did you mean", if `written` looks like a misspelling of a known name.
    pub fn suggesting<S: AsRef<str>>(
        self,
        written: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        match closest(written, known) {
            Some(name) => self.with_help(format!("did you mean '{}'?", name.as_ref())),
            None => self,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.span.is_known() {
            write!(f, "{}: ", self.span)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

/// The known name nearest to `written`, if it is near enough to be a slip of the hand.
pub fn closest<S: AsRef<str>>(written: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let tolerance = (written.len() / 3).clamp(1, 3);
    known
        .into_iter()
        .filter(|name| name.as_ref().len().abs_diff(written.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(written, name.as_ref()), name))
        .filter(|(distance, _)| (1..=tolerance).contains(distance))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}
