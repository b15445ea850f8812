//! A sealed world for one run: the controller, the hosts, the clock and chance.

mod controller;
mod project;
mod save;
mod transport;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use understudy_value::{FileName, Problem};

pub use project::{Answers, Project, ProjectFile};
pub use save::{flow, to_yaml};
pub use view::{FileView, HostView};

use crate::description::{Description, Resolve};
use crate::{CONTROLLER, Clock, Host};

const SEED: u64 = 2026;

/// It is the run's `Controller` and its `Transport`.
pub struct Simulation {
    project: Project,
    environment: Vec<(String, String)>,
    assume_ok: bool,
    description: Mutex<Description>,
    state: Mutex<State>,
    files_read: Mutex<BTreeSet<String>>,
    /// How often each prompt has come up.
    prompts: Mutex<BTreeMap<String, usize>>,
}

/// All that a run changes. Clones share what they have in common.
#[derive(Clone, Debug)]
pub struct State {
    /// Those that a task has reached, the controller among them.
    hosts: BTreeMap<String, Host>,
    clock: Clock,
    chance: fastrand::Rng,
    /// The project as the controller was given it.
    given: Arc<BTreeMap<String, ProjectFile>>,
}

impl Simulation {
    /// Every host is a fresh Debian until [`Simulation::load`] says otherwise.
    pub fn new(project: Project, assume_ok: bool) -> Self {
        let chance = fastrand::Rng::with_seed(SEED);
        let state = State {
            hosts: BTreeMap::new(),
            clock: Clock::default(),
            chance,
            given: Arc::new(project.files()),
        };
        let environment = project.environment();
        Self {
            project,
            environment,
            assume_ok,
            description: Mutex::default(),
            state: state.into(),
            files_read: Mutex::default(),
            prompts: Mutex::default(),
        }
    }

    /// Reads `simulation.yml`, and gives its warnings or all its errors. Hosts that were reached
    /// before are forgotten.
    pub fn load(
        &self,
        text: &str,
        file: FileName,
        resolve: Resolve,
    ) -> Result<Vec<Problem>, Vec<Problem>> {
        let (description, warnings) = Description::parse(text, file, resolve)?;
        *self.description.lock() = description;
        self.state.lock().hosts.clear();
        Ok(warnings)
    }

    /// Every path that was opened through the `Controller`.
    pub fn files_read(&self) -> BTreeSet<String> {
        self.files_read.lock().clone()
    }

    pub fn state(&self) -> State {
        self.state.lock().clone()
    }

    /// Goes on from where another run ended. Call it after [`Simulation::load`].
    ///
    /// Files of the project that were edited in between replace the controller's copies.
    pub fn restore(&self, mut state: State) {
        let given = self.state.lock().given.clone();
        if let Some(controller) = state.hosts.get_mut(CONTROLLER) {
            self.project.bring_up_to_date(controller, &state.given);
        }
        state.given = given;
        *self.state.lock() = state;
    }

    /// The host as it is now.
    pub fn host(&self, name: &str) -> Host {
        let reached = self.state.lock().hosts.get(name).cloned();
        reached.unwrap_or_else(|| self.fresh_host(name))
    }

    fn fresh_host(&self, name: &str) -> Host {
        let mut host = self.description.lock().host(name);
        if name == CONTROLLER {
            self.project.furnish(&mut host, &self.environment);
        } else {
            self.project.make_temporary_folders(&mut host);
        }
        host
    }

    /// Lends a host out, with its clock set, and takes it back. `keeps_copy` is for work that
    /// reads the controller's files while it has the controller.
    fn visit<T>(&self, name: &str, keeps_copy: bool, work: impl FnOnce(Host) -> (Host, T)) -> T {
        let taken = (!keeps_copy).then(|| self.state.lock().hosts.remove(name)).flatten();
        let mut host = taken.unwrap_or_else(|| self.host(name));
        host.clock = host.clock.max(self.state.lock().clock);
        host.clock.tick();
        let (host, outcome) = work(host);
        let mut state = self.state.lock();
        state.clock = host.clock;
        state.hosts.insert(name.to_owned(), host);
        outcome
    }
}
