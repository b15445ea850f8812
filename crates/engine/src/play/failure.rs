//! What a failure does to its host and to the others, and what is left of it after the batch.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rustc_hash::FxHashSet;
use understudy_trace::{Event, Skip, Status, StepId};

use super::Batch;
use super::step::Started;
use super::walk::Walk;
use crate::host::{Flow, Host, State, names};
use crate::run::Abortable;
use crate::task::{Done, Execution};

impl Batch<'_> {
    /// A host's own failure. Gives whether the recap counts it as rescued.
    pub(super) fn fail(
        &self,
        state: &mut State,
        at: StepId,
        can_be_rescued: bool,
        walk: &Walk,
    ) -> bool {
        state.fail(at, can_be_rescued);
        // For a handler, Ansible asks only whether the outermost block has a `rescue` at all.
        let seems_rescued = walk.notifiers.is_some() && walk.frame.top_block_has_rescue();
        let is_rescued = can_be_rescued && (walk.frame.leads_to_rescue() || seems_rescued);
        let has_forced_handlers = self.rules.forces_handlers && !state.notifications.is_empty();
        if !(walk.frame.leads_anywhere() && can_be_rescued || has_forced_handlers) {
            state.written_off.get_or_insert(at);
        }
        state.tally.rescued += u32::from(is_rescued);
        state.tally.failed += u32::from(!is_rescued);
        state.is_delisted |= !is_rescued;
        self.hosts_changed();
        is_rescued
    }

    /// Whether a task with `any_errors_fatal` stops the others. It does unless `ignore_errors` held
    /// on every host, which it never does for an empty loop. `ignore_unreachable` is no help.
    pub(super) fn is_fatal(&self, started: &Started, results: &[Done]) -> Abortable<bool> {
        if !results.iter().any(|done| done.outcome.status.is_failure()) {
            return Ok(false);
        }
        for done in results {
            let execution = Execution::new(self.run, &started.stage, &started.task, &done.host)?;
            let ignores = match done.outcome.status {
                Status::Failed => done.is_ignored,
                _ if matches!(done.outcome.skip, Some(Skip::EmptyLoop)) => false,
                _ => execution.flag_for_all("ignore_errors"),
            };
            if !ignores {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Fails the hosts that have not failed in this task, though the recap does not say so.
    pub(super) fn fail_the_rest(&self, started: &Started, failed: &FxHashSet<Arc<str>>, times: u8) {
        let at = started.step.id;
        let mut stranded = Vec::new();
        for host in self.hosts.iter().filter(|it| !it.is_unreachable()) {
            if failed.contains(&host.name) {
                continue;
            }
            let mut state = host.state.lock();
            let was_running = state.flow == Flow::Running;
            (0..times).for_each(|_| state.fail(at, true));
            state.written_off.get_or_insert(at);
            state.is_delisted = true;
            if was_running && state.position.has_missed_a_rescue() {
                stranded.push(host);
            }
        }
        self.hosts_changed();
        if !stranded.is_empty() {
            let hosts = names(stranded).join(", ");
            let difference = format!(
                "this failure also fails {hosts}. Ansible would send them back, out of step, to \
                 the `rescue` of a block that they had finished; here they do not go back"
            );
            self.run.warn(started.task.span, difference);
        }
    }

    /// `max_fail_percentage`. Those that are given up may still have a `rescue` or an `always`.
    pub(super) fn check_failure_limit(&self, started: &Started, failed: &FxHashSet<Arc<str>>) {
        let Some(limit) = self.rules.max_fail_percentage.filter(|_| !self.rules.is_free) else {
            return;
        };
        let written_off = || self.hosts.iter().filter(|host| host.is_written_off()).count();
        if written_off() as f64 / self.hosts.len() as f64 > limit / 100.0 {
            self.fail_the_rest(started, failed, 1);
            self.has_given_up.store(true, Ordering::Relaxed);
            (self.run.emit)(Event::NoHostsLeft);
        }
        let reachable = || self.hosts.iter().filter(|host| !host.is_unreachable());
        if self.has_given_up.load(Ordering::Relaxed) && written_off() >= reachable().count() {
            reachable().for_each(|host| host.set_flow(Flow::Stopped(started.step.id)));
            (self.run.emit)(Event::NoHostsLeft);
        }
    }
}

impl State {
    pub(super) fn fail(&mut self, at: StepId, can_be_rescued: bool) {
        if matches!(self.flow, Flow::Running | Flow::LeavingRole(_)) {
            self.flow = Flow::Failing { at, can_be_rescued };
        }
        self.position.failures = self.position.failures.saturating_add(1);
        self.is_forgiven = false;
    }
}

/// `end_host`, `end_batch` and `end_play`. A failure stands unless a `rescue` was to come.
pub(super) fn end(host: &Host, step: StepId) {
    let mut state = host.state.lock();
    state.flow = match state.flow {
        Flow::Failing { at, .. } if !state.position.frame.leads_to_rescue() => Flow::Stopped(at),
        flow @ (Flow::Stopped(_) | Flow::Unreachable(_)) => flow,
        _ => Flow::Ended(step),
    };
}

/// `clear_host_errors`. A failed host comes back for the next play, and one that was unreachable
/// at once.
pub(super) fn forgive(host: &Host, step: StepId) {
    let mut state = host.state.lock();
    (state.written_off, state.is_forgiven) = (None, true);
    state.flow = match state.flow {
        Flow::Unreachable(_) => Flow::Running,
        Flow::Failing { .. } if state.position.frame.leads_anywhere() => state.flow,
        Flow::Failing { .. } | Flow::Stopped(_) => Flow::Ended(step),
        flow => flow,
    };
}

/// After its batch, a host is either out for good or as good as new.
pub(super) fn settle(host: &Host) {
    let mut state = host.state.lock();
    let written_off = state.written_off.take();
    state.flow = match state.flow {
        Flow::Unreachable(_) => state.flow,
        Flow::Failing { at, .. } | Flow::Stopped(at) => Flow::Stopped(at),
        _ => written_off.map_or(Flow::Running, Flow::Stopped),
    };
    state.is_delisted = state.flow != Flow::Running;
    state.position = Default::default();
    state.roles.clear();
}
