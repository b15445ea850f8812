//! Why a template gave no result.

use std::fmt;
use std::sync::Arc;

use understudy_value::{Operand, Problem, Span, Value};

use crate::Scope;

/// Cheap to clone, as an undefined value carries one.
#[derive(Clone, Debug)]
pub struct Error(Arc<Details>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// What `default` and `is defined` absorb.
    Undefined,
    /// Bad syntax, or the name of a lookup that does not exist.
    Syntax,
    /// The name of a filter or a test that we do not have.
    UnknownName,
    Failed,
    /// Ansible could do it and we cannot. No playbook may ignore this.
    Unsupported,
    /// The template asked for more work or depth than we allow.
    Limit,
}

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    problem: Problem,
    /// The expression at fault has been found, so those around it add nothing.
    is_placed: bool,
    missing: Option<Missing>,
}

/// Kept so that a suggestion is sought only if the error is reported.
#[derive(Clone, Debug)]
pub(crate) enum Missing {
    Variable(Arc<str>),
    /// A key, and the mapping that lacks it.
    Key(Arc<str>, Value),
}

/// Returns an [`ErrorKind::Failed`] with a formatted message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format!($($message)*)))
    };
}
pub(crate) use fail;

impl Error {
    /// As an explanation shows it.
    pub fn as_operand(&self, has_read_secret: bool) -> Operand {
        let hidden = "an error that may quote a secret";
        Operand::Failed(if has_read_secret { hidden } else { self.message() }.to_owned())
    }

    pub fn new(message: impl Into<String>) -> Self {
        Self::of(ErrorKind::Failed, message)
    }

    pub fn undefined(message: impl Into<String>) -> Self {
        Self::of(ErrorKind::Undefined, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::of(ErrorKind::Unsupported, message)
    }

    pub fn of(kind: ErrorKind, message: impl Into<String>) -> Self {
        let problem = Problem::new(Span::default(), message);
        Self(Arc::new(Details { kind, problem, is_placed: false, missing: None }))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn is_undefined(&self) -> bool {
        self.kind() == ErrorKind::Undefined
    }

    pub fn message(&self) -> &str {
        &self.0.problem.message
    }

    pub fn problem(&self) -> &Problem {
        &self.0.problem
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.edited(|details| details.problem.help = Some(help.into()))
    }

    /// Says where it happened, unless that is known already.
    pub fn at(self, span: Span) -> Self {
        if self.0.problem.span.is_known() {
            return self;
        }
        self.edited(|details| {
            details.problem.span = span;
            details.is_placed = true;
        })
    }

    pub(crate) fn is_placed(&self) -> bool {
        self.0.is_placed
    }

    /// Puts `context` before the message, unless the fault lies in another template.
    pub fn within(self, context: impl fmt::Display) -> Self {
        if self.is_placed() || self.kind() != ErrorKind::Failed {
            return self;
        }
        self.prefixed(context).edited(|details| details.is_placed = true)
    }

    pub(crate) fn prefixed(self, context: impl fmt::Display) -> Self {
        self.edited(|it| it.problem.message = format!("{context}: {}", it.problem.message))
    }

    pub(crate) fn lacking(self, missing: Missing) -> Self {
        self.edited(|details| details.missing = Some(missing))
    }

    pub(crate) fn missing(&self) -> Option<&Missing> {
        self.0.missing.as_ref()
    }

    pub(crate) fn suggesting<S: AsRef<str>>(
        self,
        written: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        self.edited(|it| it.problem = it.problem.clone().suggesting(written, known))
    }

    pub(crate) fn with_suggestion(self, scope: &dyn Scope) -> Self {
        match self.missing().cloned() {
            Some(Missing::Variable(name)) => {
                let globals = crate::global_names().map(Arc::from);
                self.suggesting(&name, scope.names().into_iter().chain(globals))
            }
            Some(Missing::Key(name, owner)) => {
                let keys = owner.as_map().into_iter().flat_map(|map| map.keys());
                self.suggesting(&name, keys.filter_map(Value::as_str))
            }
            None => self,
        }
    }

    fn edited(mut self, edit: impl FnOnce(&mut Details)) -> Self {
        edit(Arc::make_mut(&mut self.0));
        self
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let is_placed = problem.span.is_known();
        Self(Arc::new(Details { kind: ErrorKind::Failed, problem, is_placed, missing: None }))
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Arc::unwrap_or_clone(error.0).problem
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.problem.fmt(f)
    }
}

impl std::error::Error for Error {}
