//! One run of a job: its plays in order, and the recap.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering};

use parking_lot::{Mutex, RwLock};
use understudy_controller::Controller;
use understudy_inventory::Inventory;
use understudy_modules::Transport;
use understudy_playbook::{Fault, Playbook, Refusal};
use understudy_trace::{Event, StepId, Tally};
use understudy_value::{Map, Problem, Span};

use crate::actions::InventoryChange;
use crate::host::{Host, Hosts};
use crate::job::Shared;
use crate::variables::Stage;
use crate::{Finished, Job, play};

const HOST_FAILED: i32 = 2;
const HOST_UNREACHABLE: i32 = 4;
const INTERRUPTED: i32 = 99;

/// The run stops at once, with no recap.
pub(crate) type Abortable<T = ()> = Result<T, Refusal>;

pub(crate) struct Run<'a> {
    pub(crate) shared: &'a Arc<Shared>,
    pub(crate) transport: &'a dyn Transport,
    pub(crate) emit: &'a (dyn Fn(Event) + Sync),
    pub(crate) hosts: Arc<Hosts>,
    pub(crate) inventory: RwLock<Arc<Inventory>>,
    /// Kept to be made again after `refresh_inventory`.
    pub(crate) inventory_changes: Mutex<Vec<InventoryChange>>,
    /// What `set_stats` has gathered, by host or under `_run`.
    pub(crate) custom_stats: Mutex<Map>,
    /// A task may have written on the controller since the `vars_files` were read.
    pub(crate) has_worked_locally: AtomicBool,
    /// `--start-at-task` has not been met yet.
    pub(crate) awaits_start: AtomicBool,
    /// `--step` is on, and the user has not said to continue.
    pub(crate) asks_each_step: AtomicBool,
    /// Each step's surroundings, in a run that explains.
    stages: Mutex<Vec<Arc<Stage>>>,
    step_count: AtomicU32,
    exit_code: AtomicI32,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        job: &'a Job,
        transport: &'a dyn Transport,
        emit: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        let options = &job.shared.options;
        Self {
            shared: &job.shared,
            transport,
            emit,
            hosts: Arc::default(),
            inventory: RwLock::new(job.inventory.clone()),
            inventory_changes: Mutex::default(),
            custom_stats: Mutex::default(),
            has_worked_locally: false.into(),
            awaits_start: options.start_at_task.is_some().into(),
            asks_each_step: options.step.into(),
            stages: Mutex::default(),
            step_count: AtomicU32::new(0),
            exit_code: AtomicI32::new(0),
        }
    }

    pub(crate) fn finish(self, playbooks: &[Playbook]) -> Finished {
        let exit_code = self.playbooks(playbooks).unwrap_or_else(|refusal| {
            refusal.problems.into_iter().map(Event::Error).for_each(self.emit);
            refusal.exit_code
        });
        Finished::new(exit_code, self.stages.into_inner(), self.hosts)
    }

    fn playbooks(&self, playbooks: &[Playbook]) -> Abortable<i32> {
        for playbook in playbooks {
            for play in &playbook.plays {
                if play::run(self, play)?.is_break() {
                    break;
                }
            }
            self.pass_on_warnings();
            self.recap();
            if let failed @ 1.. = self.exit_code.load(Ordering::Relaxed) {
                return Ok(failed);
            }
        }
        if let (true, Some(name)) =
            (self.awaits_start.load(Ordering::Relaxed), &self.shared.options.start_at_task)
        {
            let problem =
                Problem::new(Span::default(), format!("No matching task \"{name}\" found."));
            (self.emit)(Event::Error(
                problem.with_help("--start-at-task cannot see inside an include"),
            ));
        }
        Ok(0)
    }

    /// The last batch to run decides the exit code, by the state in which it leaves all hosts.
    pub(crate) fn note_outcome(&self, has_given_up: bool) {
        let code = if !has_given_up && self.hosts.any(Host::is_unreachable) {
            HOST_UNREACHABLE
        } else if has_given_up || self.hosts.any(Host::is_lost) {
            HOST_FAILED
        } else {
            0
        };
        self.exit_code.store(code, Ordering::Relaxed);
    }

    fn recap(&self) {
        let tallies = self
            .hosts
            .sorted()
            .into_iter()
            .map(|host| (host.name.clone(), host.state.lock().tally));
        let tallies = tallies.filter(|(_, tally)| *tally != Tally::default()).collect();
        (self.emit)(Event::Recap { tallies, custom: self.custom_stats.lock().clone().into() });
    }

    pub(crate) fn controller(&self) -> &dyn Controller {
        &**self.shared.project.controller()
    }

    /// The inventory with the `group_vars` and `host_vars` that lie beside a play.
    pub(crate) fn inventory_for(&self, playbook_dir: &str) -> Arc<Inventory> {
        let mut inventory = self.inventory.write();
        if inventory.playbook_folder() != Some(playbook_dir) {
            Arc::make_mut(&mut inventory).set_playbook_folder(playbook_dir);
        }
        inventory.clone()
    }

    pub(crate) fn explains(&self) -> bool {
        self.shared.options.explain
    }

    pub(crate) fn warn(&self, span: Span, message: impl Into<String>) {
        (self.emit)(Event::Warning(Problem::new(span, message)));
    }

    /// Reports what reading files and the inventory has had to say.
    pub(crate) fn pass_on_warnings(&self) {
        self.shared.project.take_warnings().into_iter().map(Event::Warning).for_each(self.emit);
    }

    pub(crate) fn next_step(&self) -> StepId {
        StepId(self.step_count.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn remember(&self, stage: &Arc<Stage>) {
        if self.explains() {
            self.stages.lock().push(stage.clone());
        }
    }

    pub(crate) fn check_interrupt(&self) -> Abortable {
        if self.controller().is_interrupted() { Err(interrupted()) } else { Ok(()) }
    }
}

pub(crate) fn interrupted() -> Refusal {
    let problem = Problem::new(Span::default(), "User interrupted execution");
    Fault { problem: Box::new(problem), exit_code: INTERRUPTED }.into()
}
