//! Running one play: its batches, and in each the facts, the three sections and their handlers.

mod accounting;
mod debugger;
mod failure;
mod handlers;
mod includes;
mod meta;
mod opening;
mod prompts;
mod step;
mod walk;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Mutex, RwLock};
use understudy_playbook::{Action, Play, Task};
use understudy_project::Gathering;
use understudy_trace::{Event, StepId, StepKind};
use understudy_value::{Map, Value};

pub(crate) use opening::Opening;

use self::handlers::Handlers;
use self::opening::Rules;
use self::walk::Walk;
use crate::host::{Flow, Host, names};
use crate::run::{Abortable, Run};
use crate::variables::{PlayHosts, PlayView, Stage};

/// One batch of a play, under way.
pub(crate) struct Batch<'a> {
    pub(crate) run: &'a Run<'a>,
    play: &'a Arc<Play>,
    rules: &'a Rules,
    /// The play's hosts, in all its batches.
    everyone: &'a [Arc<Host>],
    hosts: &'a [Arc<Host>],
    view: RwLock<Arc<PlayView>>,
    /// Hosts that `add_host` has made, which Ansible counts in the play though they run nothing.
    added_hosts: Mutex<Vec<Arc<str>>>,
    /// A host has left or joined since the view's lists were made.
    view_is_stale: AtomicBool,
    handlers: RwLock<Handlers>,
    /// Held while the debugger talks.
    terminal: Mutex<()>,
    /// `meta: end_play`.
    play_has_ended: AtomicBool,
    /// `max_fail_percentage` was passed.
    has_given_up: AtomicBool,
}

/// Breaks if the rest of the playbook is not to run.
pub(crate) fn run(run: &Run<'_>, play: &Arc<Play>) -> Abortable<ControlFlow<()>> {
    let inventory = run.inventory_for(&play.folder);
    let unprompted = Stage::before_hosts(run.shared, &inventory, play, None)?;
    let stage = match prompts::ask(run, play, &unprompted)? {
        Some(answers) => Stage::before_hosts(run.shared, &inventory, play, Some(answers))?,
        None => unprompted,
    };
    let stage = Stage { hosts: run.hosts.clone(), ..stage };
    let (opening, rules) = (Opening::of(play, &stage)?, Rules::of(play, &stage)?);
    run.pass_on_warnings();

    let announce = |hosts: &[Arc<Host>]| {
        let (name, check) = (opening.name.clone(), run.shared.options.check);
        let play = understudy_trace::Play {
            name,
            span: play.span,
            hosts: names(hosts),
            check,
            free: rules.is_free,
        };
        (run.emit)(Event::PlayStarted(play));
    };
    let everyone: Vec<_> = opening.hosts.iter().map(|name| run.hosts.named(name)).collect();
    let Some(view) = stage.play.as_deref().filter(|_| !everyone.is_empty()) else {
        announce(&[]);
        (run.emit)(Event::NoHostsMatched);
        return Ok(ControlFlow::Continue(()));
    };
    let view = Arc::new(PlayView { name: opening.name.as_str().into(), ..view.clone() });

    let mut afterwards = ControlFlow::Continue(());
    for hosts in rules.batches(&everyone) {
        announce(hosts);
        let batch = Batch {
            run,
            play,
            rules: &rules,
            everyone: &everyone,
            hosts,
            view: RwLock::new(view.clone()),
            added_hosts: Mutex::default(),
            view_is_stale: true.into(),
            handlers: RwLock::new(Handlers::of(&play.handlers)),
            terminal: Mutex::default(),
            play_has_ended: false.into(),
            has_given_up: false.into(),
        };
        let lost = || hosts.iter().filter(|host| host.is_lost()).count();
        let lost_before = lost();
        batch.run_to_end()?;
        let has_given_up = batch.has_given_up.into_inner();
        run.note_outcome(has_given_up);
        hosts.iter().for_each(|host| failure::settle(host));
        // Ansible counts only the hosts that this batch lost, but against all that it names.
        // So giving up on a batch that held an earlier failure still leaves the later batches to run.
        if lost().saturating_sub(lost_before) == hosts.len() {
            return Ok(ControlFlow::Break(()));
        } else if has_given_up {
            afterwards = ControlFlow::Break(());
        } else if batch.play_has_ended.into_inner() {
            break;
        }
    }
    Ok(afterwards)
}

impl Batch<'_> {
    fn run_to_end(&self) -> Abortable {
        let controller = self.run.controller();
        if self.rules.is_free && controller.is_concurrent() && self.run.shared.width > 1 {
            let abort = Mutex::new(Ok(()));
            controller.in_parallel(self.hosts.len(), self.run.shared.width, &|index| {
                if let Err(refusal) = self.sections(&Walk::new(&self.hosts[index..=index])) {
                    *abort.lock() = Err(refusal);
                }
            });
            abort.into_inner()?;
        } else {
            // Keeping in step is one of the orders that the free strategy allows.
            self.sections(&Walk::new(self.hosts))?;
        }
        self.hosts.iter().for_each(|host| self.drop_notifications(host));
        Ok(())
    }

    fn sections(&self, walk: &Walk) -> Abortable {
        self.gather_facts(walk)?;
        if let Some(check) = &self.rules.argument_check {
            self.task(check, StepKind::Implicit, walk)?;
        }
        for section in &self.play.sections {
            if self.rules.forces_handlers {
                let entering = walk.running();
                self.nested(section, entering.clone())?;
                failure::despite_failures(&entering, || self.implicit_flush(&entering))?;
            } else {
                self.nodes(section, walk)?;
                self.implicit_flush(walk)?;
            }
        }
        self.note_unnotified_handlers(walk);
        Ok(())
    }

    /// The flush is a task tagged `always`, so `--skip-tags always` drops it, and
    /// `max_fail_percentage` is tested after it.
    fn implicit_flush(&self, walk: &Walk) -> Abortable {
        let mut heritage = self.play.heritage.clone();
        heritage.tag_always();
        let is_notified = |host: &Arc<Host>| {
            let state = host.state.lock();
            state.flow == Flow::Running
                && (!state.notifications.is_empty() || !state.due_handlers.is_empty())
        };
        if !self.run.shared.tags.selects(&heritage.tags) || !walk.hosts.iter().any(is_notified) {
            return Ok(());
        }
        if let Some(at) = self.hosts.iter().find_map(|host| host.state.lock().written_off) {
            self.check_failure_limit(at, self.play.span, &Default::default());
        }
        self.flush_handlers(walk)
    }

    fn gather_facts(&self, walk: &Walk) -> Abortable {
        let gathering = self.run.shared.project.settings().gathering;
        if !self.rules.gathers_facts.unwrap_or(gathering != Gathering::Explicit) {
            return Ok(());
        }
        let hosts = walk
            .hosts
            .iter()
            .filter(|host| gathering != Gathering::Smart || !host.memory.read().has_gathered());
        let walk = Walk::new(&hosts.cloned().collect::<Vec<_>>());
        let passed = ["gather_subset", "gather_timeout", "fact_path"];
        let args: Map =
            passed.into_iter().filter_map(|name| Some((name, self.play.keyword(name)?))).collect();
        let task = Task::implicit(
            Some("Gathering Facts"),
            Action::new("gather_facts", args),
            self.play.heritage_of_set_up(),
            self.play.span,
        );
        self.task(&Arc::new(task), StepKind::Implicit, &walk)
    }

    /// The surroundings as they are now.
    fn stage(&self, task: Option<&Arc<Task>>, step: StepId) -> Stage {
        if self.view_is_stale.swap(false, Ordering::Relaxed) {
            let added = self.added_hosts.lock();
            let list =
                |hosts: &[Arc<Host>], keep: fn(&Host) -> bool, added: &[Arc<str>]| -> Value {
                    hosts
                        .iter()
                        .filter(|host| keep(host))
                        .map(|host| &host.name)
                        .chain(added)
                        .cloned()
                        .collect()
                };
            Arc::make_mut(&mut self.view.write()).hosts = Some(PlayHosts {
                all: list(self.everyone, |_| true, &added),
                remaining: list(self.everyone, Host::is_in_play, &added),
                batch: list(self.hosts, Host::is_in_play, &[]),
                failed: list(self.hosts, Host::is_written_off, &[]),
            });
        }
        Stage {
            shared: self.run.shared.clone(),
            inventory: self.run.inventory.read().clone(),
            hosts: self.run.hosts.clone(),
            playbook_dir: self.play.folder.clone(),
            play: Some(self.view.read().clone()),
            task: task.cloned(),
            step,
        }
    }

    fn hosts_changed(&self) {
        self.view_is_stale.store(true, Ordering::Relaxed);
    }
}
