//! `meta` tasks, which steer the run and count for nothing in the recap.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use understudy_playbook::Fault;
use understudy_trace::{Absence, Cell, Event, Status};
use understudy_value::{Problem, Value};

use super::step::Started;
use super::walk::Walk;
use super::{Batch, failure};
use crate::host::{Flow, Host, names};
use crate::run::Abortable;
use crate::task::Execution;

/// Each host decides these for itself. For the others, the first host decides for all.
const FOR_EACH_HOST: &[&str] =
    &["noop", "flush_handlers", "end_host", "end_role", "reset_connection"];
const FOR_ALL: &[&str] =
    &["clear_facts", "clear_host_errors", "end_batch", "end_play", "refresh_inventory"];
const UNCONDITIONAL: &[&str] = &["noop", "refresh_inventory", "reset_connection"];

impl Batch<'_> {
    pub(super) fn meta(&self, started: &Started, hosts: &[Arc<Host>], walk: &Walk) -> Abortable {
        let (step, task) = (started.step.id, &started.task);
        let action = Value::from(task.action.subject("free_form")).to_string();
        let is_for_each = self.rules.is_free || FOR_EACH_HOST.contains(&&*action);
        let (deciding, idle) = hosts.split_at(if is_for_each { hosts.len() } else { 1 });
        let mut agreed = Vec::new();
        for (index, host) in deciding.iter().enumerate() {
            // Ansible prints the banner for each host that decides.
            if index == 0 || !self.rules.is_free {
                (self.run.emit)(Event::StepStarted(started.step.clone()));
            }
            self.check_meta(started, &action)?;
            let execution = Execution::new(self.run, &started.stage, task, host)?;
            let outcome = execution.decide(!UNCONDITIONAL.contains(&&*action));
            if let Some((_, problem)) = outcome.error {
                return Err(Fault::general(problem).into());
            } else if outcome.status == Status::Ok {
                agreed.push(host.clone());
            }
            let (host, items, notified_by) = (host.name.clone(), Vec::new(), Vec::new());
            let cell = Cell {
                step,
                host,
                outcome,
                items,
                registered: None,
                ignored: false,
                rescued: false,
                notified_by,
            };
            (self.run.emit)(Event::Finished(Arc::new(cell)));
        }
        self.note_absent(step, walk, None);
        if !idle.is_empty() && self.run.explains() {
            (self.run.emit)(Event::Absent {
                step,
                hosts: names(idle),
                why: Absence::RunOnce { by: hosts[0].name.clone() },
            });
        }
        self.check_failure_limit(step, task.span, &Default::default());
        match agreed.is_empty() {
            true => Ok(()),
            false => self.steer(started, &action, &agreed, walk),
        }
    }

    fn check_meta(&self, started: &Started, action: &str) -> Result<(), Fault> {
        let (task, known) = (&started.task, FOR_EACH_HOST.iter().chain(FOR_ALL));
        let problem = if !known.clone().any(|known| *known == action) {
            Problem::new(task.span, format!("there is no meta action named '{action}'"))
                .suggesting(action, known)
        } else if action == "flush_handlers" && task.heritage.is_handler {
            Problem::new(task.span, "flush_handlers cannot be a handler")
        } else {
            if let Some(guard) =
                task.heritage.when.last().filter(|_| UNCONDITIONAL.contains(&action))
            {
                self.run.warn(
                    guard.clause.span,
                    format!("{action} task does not support when conditional"),
                );
            }
            return Ok(());
        };
        Err(Fault::general(problem))
    }

    fn steer(
        &self,
        started: &Started,
        action: &str,
        agreed: &[Arc<Host>],
        walk: &Walk,
    ) -> Abortable {
        let step = started.step.id;
        match action {
            "flush_handlers" => self.flush_handlers(&walk.only(agreed, &Absence::NotNotified))?,
            "end_role" => agreed.iter().for_each(|host| host.set_flow(Flow::LeavingRole(step))),
            "end_host" => agreed.iter().for_each(|host| failure::end(host, step)),
            "end_batch" | "end_play" => {
                self.hosts.iter().for_each(|host| failure::end(host, step));
                self.play_has_ended.fetch_or(action == "end_play", Ordering::Relaxed);
            }
            "clear_facts" => self.hosts.iter().for_each(|host| {
                host.memory.write().clear_facts(started.task.span, &started.stage)
            }),
            "clear_host_errors" => {
                // A host that failed sits out the rest of this play, and its handlers with it.
                let failed = self.hosts.iter().filter(|it| it.is_lost() && !it.is_unreachable());
                failed.for_each(|host| self.drop_notifications(host));
                self.hosts.iter().for_each(|host| failure::forgive(host, step));
            }
            "reset_connection" => {
                for host in agreed {
                    let target =
                        Execution::new(self.run, &started.stage, &started.task, host)?.target();
                    self.run.transport.reset(&target.map_err(Fault::general)?);
                }
            }
            "refresh_inventory" => self.refresh_inventory()?,
            _ => {}
        }
        self.hosts_changed();
        Ok(())
    }

    fn refresh_inventory(&self) -> Result<(), Fault> {
        let mut inventory = self.run.shared.load_inventory()?;
        inventory.set_playbook_folder(&self.play.folder);
        for change in self.run.inventory_changes.lock().iter() {
            change.apply(&mut inventory, self.play.span).map_err(Fault::general)?;
        }
        *self.run.inventory.write() = Arc::new(inventory);
        Ok(())
    }
}
