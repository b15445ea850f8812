//! What a failure does to its host and to the others, and what is left of it after the batch.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rustc_hash::FxHashSet;
use understudy_trace::{Event, Skip, Status, StepId};
use understudy_value::Span;

use super::Batch;
use super::step::Started;
use super::walk::Walk;
use crate::frame::Frame;
use crate::host::{Flow, Host, State, names};
use crate::run::Abortable;
use crate::task::{Done, Execution};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Task,
    /// What an include names did not load. Ansible counts that as a failure, and writes the host
    /// off, even when a `rescue` follows.
    Include,
    BeyondRescue,
}

impl Batch<'_> {
    /// A host's own failure. Gives whether the recap counts it as rescued.
    pub(super) fn fail(&self, state: &mut State, at: StepId, cause: Cause, walk: &Walk) -> bool {
        state.is_beyond_rescue |= cause == Cause::BeyondRescue;
        state.fail(at);
        let is_plain = cause == Cause::Task && !state.is_beyond_rescue;
        // For a handler, Ansible asks only whether the outermost block has a `rescue` at all.
        let seems_rescued = walk.notifiers.is_some() && walk.frame.top_block_has_rescue();
        let is_rescued = is_plain && (walk.frame.leads_to_rescue() || seems_rescued);
        let has_forced_handlers = self.rules.forces_handlers && !state.notifications.is_empty();
        if !(is_plain && (walk.frame.leads_anywhere() || has_forced_handlers)) {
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
    pub(super) fn fail_the_rest(
        &self,
        at: StepId,
        span: Span,
        failed: &FxHashSet<Arc<str>>,
        times: u8,
    ) {
        let mut culprits = self.hosts.iter().filter(|host| failed.contains(&host.name));
        let is_beyond_rescue = culprits.any(|host| host.state.lock().is_beyond_rescue);
        let mut stranded = Vec::new();
        for host in self.hosts.iter().filter(|it| !it.is_unreachable()) {
            if failed.contains(&host.name) {
                continue;
            }
            let mut state = host.state.lock();
            let was_running = state.flow == Flow::Running;
            state.is_beyond_rescue |= is_beyond_rescue;
            (0..times).for_each(|_| state.fail(at));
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
            self.run.warn(span, difference);
        }
    }

    /// `max_fail_percentage`. Those that are given up may still have a `rescue` or an `always`.
    pub(super) fn check_failure_limit(&self, at: StepId, span: Span, failed: &FxHashSet<Arc<str>>) {
        let Some(limit) = self.rules.max_fail_percentage.filter(|_| !self.rules.is_free) else {
            return;
        };
        let written_off = || self.hosts.iter().filter(|host| host.is_written_off()).count();
        if written_off() as f64 / self.hosts.len() as f64 > limit / 100.0 {
            self.fail_the_rest(at, span, failed, 1);
            self.has_given_up.store(true, Ordering::Relaxed);
            (self.run.emit)(Event::NoHostsLeft);
        }
        let reachable = || self.hosts.iter().filter(|host| !host.is_unreachable());
        if self.has_given_up.load(Ordering::Relaxed) && written_off() >= reachable().count() {
            reachable().for_each(|host| host.set_flow(Flow::Stopped(at)));
            (self.run.emit)(Event::NoHostsLeft);
        }
    }
}

impl State {
    fn fail(&mut self, at: StepId) {
        if matches!(self.flow, Flow::Running | Flow::LeavingRole(_)) {
            self.flow = Flow::Failing(at);
        }
        self.position.failures = self.position.failures.saturating_add(1);
        self.is_forgiven = false;
    }

    /// Ending a failing host leaves it failed, unless a `rescue` was to come.
    fn end_while_failing(&self, at: StepId, ended: StepId, frame: &Frame) -> Flow {
        let was_to_be_rescued = frame.leads_to_rescue() && !self.is_beyond_rescue;
        if was_to_be_rescued { Flow::Ended(ended) } else { Flow::Stopped(at) }
    }
}

/// Takes the host into the `rescue` that follows `body`, if it is due there.
pub(super) fn rescue(host: &Host, body: &Arc<Frame>) -> bool {
    let mut state = host.state.lock();
    let is_due = matches!(state.flow, Flow::Failing(_))
        && !state.is_beyond_rescue
        && state.position.is_within(body)
        && !state.position.passes_rescue_after(body);
    if is_due {
        state.flow = Flow::Running;
    }
    is_due
}

/// Lets the hosts that are failing take part, and then go on failing.
pub(super) fn despite_failures(walk: &Walk, run: impl FnOnce() -> Abortable) -> Abortable {
    let mut failing = Vec::new();
    for host in &walk.hosts {
        if let Flow::Failing(at) = host.flow() {
            host.set_flow(Flow::Running);
            failing.push((host, at));
        }
    }
    run()?;
    for (host, at) in failing {
        let mut state = host.state.lock();
        state.flow = match state.flow {
            flow if state.is_forgiven => flow,
            Flow::Running | Flow::LeavingRole(_) | Flow::Failing(_) => Flow::Failing(at),
            Flow::Ended(ended) => state.end_while_failing(at, ended, &walk.frame),
            flow => flow,
        };
    }
    Ok(())
}

/// `end_host`, `end_batch` and `end_play`.
pub(super) fn end(host: &Host, step: StepId) {
    let mut state = host.state.lock();
    state.flow = match state.flow {
        Flow::Failing(at) => state.end_while_failing(at, step, &state.position.frame),
        flow @ (Flow::Stopped(_) | Flow::Unreachable(_)) => flow,
        _ => Flow::Ended(step),
    };
}

/// `clear_host_errors`. A failed host comes back for the next play, and one that was unreachable
/// at once.
pub(super) fn forgive(host: &Host, step: StepId) {
    let mut state = host.state.lock();
    if state.is_beyond_rescue {
        return;
    }
    (state.written_off, state.is_forgiven) = (None, true);
    state.flow = match state.flow {
        Flow::Unreachable(_) => Flow::Running,
        Flow::Failing(_) if state.position.frame.leads_anywhere() => state.flow,
        Flow::Failing(_) | Flow::Stopped(_) => Flow::Ended(step),
        flow => flow,
    };
}

/// After its batch, a host is either out for good or as good as new.
pub(super) fn settle(host: &Host) {
    let mut state = host.state.lock();
    let written_off = state.written_off.take();
    state.flow = match state.flow {
        Flow::Unreachable(_) => state.flow,
        Flow::Failing(at) | Flow::Stopped(at) => Flow::Stopped(at),
        _ => written_off.map_or(Flow::Running, Flow::Stopped),
    };
    state.is_delisted = state.flow != Flow::Running;
    state.position = Default::default();
    state.roles.clear();
    state.handlers_resume_at = 0;
}
