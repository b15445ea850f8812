//! One task across the hosts that have reached it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use understudy_playbook::Task;
use understudy_text::glob;
use understudy_trace::{Absence, Event, Status, Step, StepId, StepKind};
use understudy_value::Value;

use super::Batch;
use super::includes::Included;
use super::walk::Walk;
use crate::host::{Flow, Host};
use crate::run::Abortable;
use crate::task::{Debugging, Done, Execution};
use crate::variables::Stage;

/// A step that has been announced.
pub(super) struct Started {
    pub(super) step: Arc<Step>,
    pub(super) stage: Arc<Stage>,
    pub(super) task: Arc<Task>,
}

impl Batch<'_> {
    pub(super) fn task(&self, task: &Arc<Task>, kind: StepKind, walk: &Walk) -> Abortable {
        // Includes recur through here, and a browser's stack is small. Unlike `inline(never)`, a
        // call through a pointer also keeps wasm-opt from moving the step's locals into this frame.
        let step: fn(_, _, _, _) -> _ = Self::step;
        match std::hint::black_box(step)(self, task, kind, walk)? {
            Some((include, loaded)) => self.include(include, &loaded, walk),
            None => Ok(()),
        }
    }

    /// Gives what the task has included, which has yet to run.
    fn step(
        &self,
        task: &Arc<Task>,
        kind: StepKind,
        walk: &Walk,
    ) -> Abortable<Option<(StepId, Vec<Included>)>> {
        self.run.check_interrupt()?;
        let hosts: Vec<_> = walk.hosts.iter().filter(|host| host.is_running()).cloned().collect();
        let left_out = if !self.run.shared.tags.selects_task(task) {
            Some(Absence::Tags)
        } else {
            hosts.first().and_then(|_| self.passed_over(task, kind))
        };
        let Some(first) = hosts.first().filter(|_| left_out.is_none()) else {
            self.note_unreached(task, kind, walk, left_out);
            return Ok(None);
        };

        if self.run.has_worked_locally.swap(false, Ordering::Relaxed)
            && self.play.keyword("vars_files").is_some()
        {
            let stage = self.stage(None, StepId(u32::MAX));
            stage.read_vars_files(Arc::make_mut(&mut self.view.write()))?;
        }
        let stage = Arc::new(self.stage(Some(task), self.run.next_step()));
        let leader = Execution::new(self.run, &stage, task, first)?;
        let started = Started {
            step: self.describe(task, kind, &stage, Some(&leader)),
            stage: stage.clone(),
            task: task.clone(),
        };
        walk.arrive(&hosts);
        if task.action.is("meta") {
            return self.meta(&started, &hosts, walk).map(|()| None);
        }
        (self.run.emit)(Event::StepStarted(started.step.clone()));
        self.note_absent(started.step.id, walk, None);

        let run_once = leader.flag_for_all("run_once") && !self.rules.is_free;
        let is_fatal = !self.rules.is_free && (run_once || leader.flag_for_all("any_errors_fatal"));
        let runs_on_one = run_once || task.action.is("add_host") || task.action.is("pause");
        let (active, idle) = hosts.split_at(if runs_on_one { 1 } else { hosts.len() });
        if !idle.is_empty() && self.run.explains() {
            let why = Absence::RunOnce { by: first.name.clone() };
            (self.run.emit)(Event::Absent {
                step: started.step.id,
                hosts: crate::host::names(idle),
                why,
            });
        }

        let results = self.execute(&started, active, walk)?;
        self.run.pass_on_warnings();
        let stops_all = is_fatal && self.is_fatal(&started, &results)?;
        let reported = results.iter().filter(|done| done.outcome.status == Status::Failed);
        let mut failed: FxHashSet<_> = reported.map(|done| done.host.name.clone()).collect();
        // A `run_once` task that fails has failed for every host, and is fatal besides.
        let times = 1 + u8::from(run_once && !failed.is_empty());
        let inclusions = self.apply(&started, results, run_once);
        let included = self.load(&started, inclusions, walk)?;
        let failing = active.iter().filter(|host| matches!(host.flow(), Flow::Failing(_)));
        let failing = crate::host::names(failing);
        let stops_all = stops_all || is_fatal && !failing.is_empty();
        failed.extend(failing);
        if stops_all {
            self.fail_the_rest(started.step.id, task.span, &failed, times);
        }
        self.check_failure_limit(started.step.id, task.span, &failed);
        Ok(Some((started.step.id, included)))
    }

    /// Results are reported as they come, but stored only when all are in, so that what one host
    /// reads of another does not depend on which was quicker.
    fn execute(&self, started: &Started, hosts: &[Arc<Host>], walk: &Walk) -> Abortable<Vec<Done>> {
        let on_host = |host: &Arc<Host>| -> Abortable<Done> {
            self.run.check_interrupt()?;
            let execution = Execution::new(self.run, &started.stage, &started.task, host)?;
            match self.debugging(&execution) {
                Debugging::Never => self.account(started, execution.run(), walk),
                when => self.with_debugger(started, &execution, when, walk),
            }
        };
        let waits = !started.step.controller_only || !started.task.retry.until.is_empty();
        if !waits || hosts.len() == 1 {
            return hosts.iter().map(on_host).collect();
        }
        let throttle =
            Execution::new(self.run, &started.stage, &started.task, &hosts[0])?.throttle();
        let width =
            throttle.map_or(self.run.shared.width, |throttle| throttle.min(self.run.shared.width));
        let slots: Vec<_> = hosts.iter().map(|_| Mutex::new(None)).collect();
        self.run.controller().in_parallel(hosts.len(), width, &|index| {
            *slots[index].lock() = Some(on_host(&hosts[index]))
        });
        slots.into_iter().filter_map(Mutex::into_inner).collect()
    }

    /// By `--start-at-task` or `--step`.
    fn passed_over(&self, task: &Task, kind: StepKind) -> Option<Absence> {
        let run = self.run;
        if let Some(wanted) = run
            .shared
            .options
            .start_at_task
            .as_ref()
            .filter(|_| run.awaits_start.load(Ordering::Relaxed))
        {
            let own = task.name.as_ref().map(Value::to_string);
            let is_start = own
                .into_iter()
                .chain([task.written_title()])
                .any(|name| name == *wanted || glob::matches(wanted, &name));
            if task.action.is("gather_facts") && kind == StepKind::Implicit {
                return None;
            } else if !is_start {
                return Some(Absence::BeforeStartTask);
            }
            run.awaits_start.store(false, Ordering::Relaxed);
        }
        if !run.asks_each_step.load(Ordering::Relaxed) {
            return None;
        }
        let question =
            format!("Perform task: TASK: {} (N)o/(y)es/(c)ontinue: ", task.written_title());
        let answer = run.controller().prompt(&question, true).unwrap_or_default().to_lowercase();
        let goes_on = matches!(answer.trim(), "c" | "continue");
        run.asks_each_step.store(!goes_on, Ordering::Relaxed);
        (!goes_on && !matches!(answer.trim(), "y" | "yes")).then_some(Absence::Declined)
    }

    /// `leader` is the task on the first host to run it.
    fn describe(
        &self,
        task: &Task,
        kind: StepKind,
        stage: &Arc<Stage>,
        leader: Option<&Execution<'_>>,
    ) -> Arc<Step> {
        self.run.remember(stage);
        let action =
            leader.and_then(Execution::action).unwrap_or_else(|| task.action.written.to_string());
        Arc::new(Step {
            id: stage.step,
            name: leader.map_or_else(|| task.written_title(), Execution::title),
            action: action.trim_start_matches("ansible.builtin.").into(),
            kind,
            span: task.span,
            path: task.heritage.path.clone(),
            tags: task.heritage.tags.clone(),
            announced: leader.is_some(),
            controller_only: task.action.module.is_some_and(|module| module.is_run_by_engine()),
        })
    }

    /// Gives a task that no host runs a row of its own. `for_the_rest` is why the hosts that
    /// came this far do not run it.
    pub(super) fn note_unreached(
        &self,
        task: &Arc<Task>,
        kind: StepKind,
        walk: &Walk,
        for_the_rest: Option<Absence>,
    ) {
        if self.run.explains() {
            let stage = Arc::new(self.stage(Some(task), self.run.next_step()));
            (self.run.emit)(Event::StepStarted(self.describe(task, kind, &stage, None)));
            self.note_absent(stage.step, walk, for_the_rest);
        }
    }

    pub(super) fn note_absent(&self, step: StepId, walk: &Walk, for_the_rest: Option<Absence>) {
        if !self.run.explains() {
            return;
        }
        let stopped = walk
            .hosts
            .iter()
            .filter_map(|host| Some((host, host.flow().absence().or(for_the_rest.clone())?)));
        let mut groups: Vec<(Absence, Vec<Arc<str>>)> = Vec::new();
        for (host, why) in walk.absent.iter().map(|(host, why)| (host, why.clone())).chain(stopped)
        {
            match groups.iter_mut().find(|(known, _)| *known == why) {
                Some((_, hosts)) => hosts.push(host.name.clone()),
                None => groups.push((why, vec![host.name.clone()])),
            }
        }
        groups
            .into_iter()
            .for_each(|(why, hosts)| (self.run.emit)(Event::Absent { step, hosts, why }));
    }
}
