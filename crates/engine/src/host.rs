//! A host's state during a run.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;
use understudy_playbook::Role;
use understudy_trace::{Absence, StepId, Tally};

use crate::frame::Position;
use crate::variables::Memory;

pub(crate) struct Host {
    pub(crate) name: Arc<str>,
    pub(crate) memory: RwLock<Memory>,
    pub(crate) state: Mutex<State>,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub(crate) flow: Flow,
    pub(crate) tally: Tally,
    pub(crate) position: Position,
    /// It has left `ansible_play_hosts`, to which no rescue brings it back.
    pub(crate) is_delisted: bool,
    /// The failure in this batch that keeps it out of later plays, even if a `rescue` lets it
    /// finish this one. It is what `max_fail_percentage` counts.
    pub(crate) written_off: Option<StepId>,
    /// It met something that we lack, which nothing may rescue, end or clear.
    pub(crate) is_beyond_rescue: bool,
    /// `clear_host_errors` has come since it last failed.
    pub(crate) is_forgiven: bool,
    /// Topics and handler names, with the step that sent each, until the next flush.
    pub(crate) notifications: Vec<(String, StepId)>,
    /// Handlers that are due, by their place in the play's list.
    pub(crate) due_handlers: FxHashMap<usize, Vec<StepId>>,
    /// After a handler fails, the next flush takes up the list from the one that follows it.
    pub(crate) handlers_resume_at: usize,
    /// Roles of which a task has run in this play, and whether they have been run to the end.
    pub(crate) roles: FxHashMap<Arc<Role>, bool>,
}

/// Whether a host takes the next task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Flow {
    #[default]
    Running,
    /// On its way out through the enclosing blocks.
    Failing(StepId),
    /// `meta: end_role`.
    LeavingRole(StepId),
    /// Out of this play without having failed.
    Ended(StepId),
    /// It failed in an earlier play, or cannot go on to an `always`.
    Stopped(StepId),
    Unreachable(StepId),
}

impl Flow {
    pub(crate) fn absence(self) -> Option<Absence> {
        match self {
            Self::Running => None,
            Self::Failing(at) | Self::Stopped(at) | Self::Unreachable(at) => {
                Some(Absence::HostFailed { at })
            }
            Self::LeavingRole(at) => Some(Absence::RoleEnded { at }),
            Self::Ended(at) => Some(Absence::Ended { at }),
        }
    }
}

impl Host {
    pub(crate) fn flow(&self) -> Flow {
        self.state.lock().flow
    }

    pub(crate) fn set_flow(&self, flow: Flow) {
        self.state.lock().flow = flow;
    }

    pub(crate) fn is_running(&self) -> bool {
        self.flow() == Flow::Running
    }

    pub(crate) fn is_unreachable(&self) -> bool {
        matches!(self.flow(), Flow::Unreachable(_))
    }

    /// Failed or unreachable.
    pub(crate) fn is_lost(&self) -> bool {
        matches!(self.flow(), Flow::Failing(_) | Flow::Stopped(_) | Flow::Unreachable(_))
    }

    pub(crate) fn is_written_off(&self) -> bool {
        self.state.lock().written_off.is_some()
    }

    /// Whether it counts among `ansible_play_hosts`.
    pub(crate) fn is_in_play(&self) -> bool {
        let state = self.state.lock();
        !state.is_delisted && !matches!(state.flow, Flow::Ended(_) | Flow::Unreachable(_))
    }
}

/// Every host that the run has met, by name.
#[derive(Default)]
pub(crate) struct Hosts(RwLock<FxHashMap<Arc<str>, Arc<Host>>>);

impl Hosts {
    pub(crate) fn named(&self, name: &str) -> Arc<Host> {
        if let Some(host) = self.0.read().get(name) {
            return host.clone();
        }
        let name: Arc<str> = name.into();
        let new = || {
            Arc::new(Host {
                name: name.clone(),
                memory: RwLock::default(),
                state: Mutex::default(),
            })
        };
        self.0.write().entry(name.clone()).or_insert_with(new).clone()
    }

    pub(crate) fn any(&self, test: fn(&Host) -> bool) -> bool {
        self.0.read().values().any(|host| test(host))
    }

    pub(crate) fn sorted(&self) -> Vec<Arc<Host>> {
        let mut hosts: Vec<_> = self.0.read().values().cloned().collect();
        hosts.sort_by(|a, b| a.name.cmp(&b.name));
        hosts
    }
}

pub(crate) fn names<'a>(hosts: impl IntoIterator<Item = &'a Arc<Host>>) -> Vec<Arc<str>> {
    hosts.into_iter().map(|host| host.name.clone()).collect()
}
