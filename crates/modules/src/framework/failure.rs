//! How a module fails.

use understudy_system::Error;
use understudy_value::{Map, Problem, Value, map};

use crate::{Reply, Verdict};

/// By default a module's result, without `changed`, which follows from what it applied.
pub(crate) type Outcome<T = Map> = Result<T, Failure>;

/// A failed reply in the making. `?` makes one from a host's error, and keeps apart those that
/// are no fault of the task: a lost connection, or something not simulated.
#[derive(Clone, Debug)]
pub struct Failure(Box<Reply>);

/// `return fail!("{path} is missing")`
macro_rules! fail {
    ($($message:tt)*) => { Err($crate::Failure::new(format!($($message)*))) };
}
pub(crate) use fail;

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        let result = map! { "changed" => false, "failed" => true, "msg" => message.into() };
        Self(Box::new(Reply { result, ..Reply::default() }))
    }

    /// Ansible could do this, and we cannot.
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(message).judged(Verdict::Unsupported { remedy: None })
    }

    /// The task passed its `timeout`.
    pub fn timed_out(limit: std::time::Duration) -> Self {
        let period = limit.as_secs();
        Self::new(format!("Task failed: Timed out after {period} second(s)."))
            .with("timedout", map! { "period" => period })
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.result.set(key, value);
        self
    }

    pub fn with_all(mut self, keys: Map) -> Self {
        self.0.result.extend(keys);
        self
    }

    pub fn message(&self) -> &str {
        self.0.result.text("msg").unwrap_or_default()
    }

    pub fn verdict(&self) -> &Verdict {
        &self.0.verdict
    }

    fn judged(mut self, verdict: Verdict) -> Self {
        self.0.verdict = verdict;
        self
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::Os { .. } => Self::new(format!("Task failed: Module failed: {message}")),
            Error::NotSimulated { remedy, .. } => {
                let remedy = Some(remedy).filter(|lines| !lines.is_empty());
                Self::new(message).judged(Verdict::Unsupported { remedy })
            }
            Error::Unreachable(_) => {
                let result = map! { "changed" => false, "msg" => message, "unreachable" => true };
                Reply { result, verdict: Verdict::Unreachable, ..Reply::default() }.into()
            }
            _ => Self::new(message),
        }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        let mut failure = Self::new(&problem.message);
        failure.0.problem = Some(problem);
        failure
    }
}

impl From<understudy_text::regex::Error> for Failure {
    fn from(error: understudy_text::regex::Error) -> Self {
        Self::new(format!("Task failed: Module failed: {error}"))
    }
}

impl From<Reply> for Failure {
    fn from(reply: Reply) -> Self {
        Self(Box::new(reply))
    }
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        *failure.0
    }
}

pub(crate) trait OrFail<T> {
    /// Words the host's refusal as the module does. Other errors pass through as they are.
    fn or_fail(self, word: impl FnOnce(&Error) -> Failure) -> Outcome<T>;
}

impl<T> OrFail<T> for Result<T, Error> {
    fn or_fail(self, word: impl FnOnce(&Error) -> Failure) -> Outcome<T> {
        self.map_err(|error| match error {
            Error::Os { .. } | Error::Other(_) => word(&error),
            _ => error.into(),
        })
    }
}
