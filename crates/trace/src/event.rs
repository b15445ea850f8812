//! What happens, in the order that it happens.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_value::{Problem, Span, Value};

use crate::{Absence, Attempt, Cell, Step, StepId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// Once for each `serial` batch.
    PlayStarted(Play),
    NoHostsMatched,
    /// Every host has failed, or too many have.
    NoHostsLeft,
    /// Under the free strategy, each host starts a step of its own.
    StepStarted(Arc<Step>),
    /// An `until` was false, and the task will be tried again.
    Retrying {
        step: StepId,
        host: Arc<str>,
        retries_left: u64,
        attempt: Arc<Attempt>,
    },
    /// One item of a loop. The host's `Finished` follows its last item.
    ItemFinished {
        step: StepId,
        host: Arc<str>,
        attempt: Arc<Attempt>,
    },
    Finished(Arc<Cell>),
    /// Hosts of the play that have no result for a step. Only in a run that explains.
    Absent {
        step: StepId,
        hosts: Vec<Arc<str>>,
        why: Absence,
    },
    /// A dynamic include loaded a file, or the role of that name.
    Included {
        step: StepId,
        name: String,
        hosts: Vec<Arc<str>>,
        label: Option<Value>,
    },
    Notified {
        step: StepId,
        host: Arc<str>,
        handler: String,
        handler_span: Span,
    },
    /// The play ended for a failed host while a notified handler was still waiting.
    HandlerLost {
        host: Arc<str>,
        handler: String,
        handler_span: Span,
        notified_by: Vec<StepId>,
    },
    /// Text that Ansible prints by itself, such as `pause`'s.
    Notice(String),
    Warning(Problem),
    Deprecation(Problem),
    /// A fault outside any task's result.
    Error(Problem),
    /// Sorted by host. `custom` is what `set_stats` gathered.
    Recap {
        tallies: Vec<(Arc<str>, Tally)>,
        custom: Value,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Play {
    pub name: String,
    pub span: Span,
    pub hosts: Vec<Arc<str>>,
    pub check: bool,
    /// Hosts go at their own pace: the `free` and `host_pinned` strategies.
    pub free: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub ok: u32,
    pub changed: u32,
    pub unreachable: u32,
    pub failed: u32,
    pub skipped: u32,
    pub rescued: u32,
    pub ignored: u32,
}
