//! What a result does to its host and to the recap.

use std::sync::Arc;

use understudy_trace::{Basis, Cell, Event, Status, Write};
use understudy_value::{Map, Span, Value, map};

use super::Batch;
use super::failure::Cause;
use super::includes::Inclusion;
use super::step::Started;
use super::walk::Walk;
use crate::actions::{self};
use crate::host::{Flow, Host};
use crate::run::Abortable;
use crate::task::{Done, Effect};
use crate::variables::{Stage, Stored};

impl Batch<'_> {
    /// Counts and reports one host's result.
    pub(super) fn account(
        &self,
        started: &Started,
        mut done: Done,
        walk: &Walk,
    ) -> Abortable<Done> {
        let (task, step, host) = (&started.task, started.step.id, done.host.clone());
        let status = done.outcome.status;
        if status == Status::Changed {
            done.notify.iter().try_for_each(|topic| self.notify(&host, topic, step, walk))?;
        }
        let is_unsupported = matches!(done.outcome.basis, Basis::Unsupported { .. });
        let cause = if is_unsupported { Cause::BeyondRescue } else { Cause::Task };
        let mut rescued = false;

        let mut state = host.state.lock();
        let has_changed =
            u32::from(done.outcome.result.get("changed").is_some_and(Value::is_truthy));
        match status {
            Status::Skipped => state.tally.skipped += 1,
            // An include counts once for each file that it loads.
            Status::Ok | Status::Changed if task.action.is_dynamic_include() => {}
            Status::Failed if !done.is_ignored => {
                rescued = self.fail(&mut state, step, cause, walk)
            }
            Status::Unreachable if !done.is_ignored => {
                state.tally.unreachable += 1;
                state.flow = Flow::Unreachable(step);
                self.hosts_changed();
            }
            _ => {
                state.tally.ok += 1;
                state.tally.changed += has_changed;
                state.tally.ignored += u32::from(status.is_failure());
            }
        }
        if let Some(used) = task
            .heritage
            .role
            .as_ref()
            .filter(|_| !matches!(status, Status::Skipped | Status::Unreachable))
        {
            state.roles.entry(used.role.clone()).or_default();
        }
        let notified_by = walk
            .notifiers
            .as_ref()
            .and_then(|notifiers| notifiers.get(&host.name))
            .cloned()
            .unwrap_or_default();
        drop(state);

        if rescued {
            let failure = map! { "ansible_failed_task" => done.failed_task(task), "ansible_failed_result" => &done.outcome.result };
            done.effects.push(Effect::Store {
                stored: Stored::Set,
                on: Some(host.name.clone()),
                vars: failure,
            });
        }
        let reported = understudy_trace::Attempt {
            detail: done.outcome.detail.take(),
            ..done.outcome.clone()
        };
        (self.run.emit)(Event::Finished(Arc::new(Cell {
            step,
            host: host.name.clone(),
            outcome: reported,
            items: std::mem::take(&mut done.items),
            registered: task.register.first().map(|register| register.name.clone()),
            ignored: done.is_ignored && status.is_failure(),
            rescued,
            notified_by,
        })));
        Ok(done)
    }

    /// Stores what the results set. Under `run_once`, every host of the batch gets it.
    pub(super) fn apply(
        &self,
        started: &Started,
        results: Vec<Done>,
        run_once: bool,
    ) -> Vec<Inclusion> {
        let (stage, span) = (&*started.stage, started.task.span);
        let mut inclusions = Vec::new();
        for done in results {
            let receivers = if run_once { self.hosts } else { std::slice::from_ref(&done.host) };
            for effect in done.effects {
                match effect {
                    Effect::Store { stored, on: Some(delegate), vars } => {
                        store(&self.run.hosts.named(&delegate), stored, &vars, span, stage)
                    }
                    Effect::Store { stored, on: None, vars } => {
                        receivers.iter().for_each(|host| store(host, stored, &vars, span, stage))
                    }
                    Effect::NewHost(name) => {
                        self.added_hosts.lock().push(name);
                        self.hosts_changed();
                    }
                    Effect::Stats(stats) => {
                        actions::record_stats(&mut self.run.custom_stats.lock(), &stats, receivers)
                    }
                    Effect::Include(request) => {
                        inclusions.push(Inclusion { host: done.host.clone(), request })
                    }
                }
            }
            for (register, value) in started.task.register.iter().zip(done.registered) {
                let write = Write {
                    step: stage.step,
                    span: register.span,
                    registered: Some(done.outcome.status),
                    value,
                };
                receivers.iter().for_each(|host| {
                    host.memory.write().store(Stored::Set, &register.name, write.clone(), stage)
                });
            }
        }
        inclusions
    }
}

fn store(host: &Host, stored: Stored, vars: &Map, task: Span, stage: &Stage) {
    let mut memory = host.memory.write();
    if stored == Stored::Facts {
        return memory.add_facts(vars, task, stage);
    }
    for (name, value) in vars {
        let write = Write {
            step: stage.step,
            span: name.span.or(task),
            registered: None,
            value: value.clone(),
        };
        memory.store(stored, name.as_str().unwrap_or_default(), write, stage);
    }
}
