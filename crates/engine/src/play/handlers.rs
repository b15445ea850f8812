//! Notifying handlers, and running those that are due.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use understudy_playbook::{Fault, Node, Task};
use understudy_trace::{Absence, Event, StepId, StepKind};
use understudy_value::{Problem, Value};

use super::Batch;
use super::walk::Walk;
use crate::host::Host;
use crate::run::Abortable;
use crate::templating::Services;
use crate::variables::Variables;

/// A play's handlers, in the order that they run.
#[derive(Default)]
pub(super) struct Handlers(Vec<Arc<Handler>>);

struct Handler {
    task: Arc<Task>,
    /// Handlers written side by side share one. Of two with one name, the first in the latest
    /// group wins.
    group: usize,
    /// Templated when first needed, without a host.
    name: OnceLock<Option<String>>,
    has_run: OnceLock<()>,
}

impl Handlers {
    pub(super) fn of(nodes: &[Node]) -> Self {
        let mut handlers = Self::default();
        handlers.extend(nodes);
        handlers
    }

    pub(super) fn extend(&mut self, nodes: &[Node]) {
        let mut group = self.0.len();
        for node in nodes {
            match node {
                Node::Task(task) => {
                    self.0.push(Arc::new(Handler {
                        task: task.clone(),
                        group,
                        name: OnceLock::new(),
                        has_run: OnceLock::new(),
                    }));
                }
                Node::Block(understudy_playbook::Block { body, .. }) | Node::Role(_, body) => {
                    self.extend(body);
                    group = self.0.len();
                }
            }
        }
    }
}

impl Batch<'_> {
    pub(super) fn notify(
        &self,
        host: &Host,
        topic: &Value,
        step: StepId,
        walk: &Walk,
    ) -> Abortable {
        let name = topic.to_string();
        let found = self.handlers_of(&name);
        if found.is_empty() {
            let handlers = self.handlers.read();
            let known = handlers.0.iter().filter_map(|handler| handler.name.get()?.as_deref());
            let problem =
                Problem::new(topic.span, format!("no handler is named '{name}' or listens for it"))
                    .suggesting(&name, known);
            if self.run.shared.project.settings().error_on_missing_handler {
                return Err(Fault::general(problem).into());
            }
            (self.run.emit)(Event::Warning(problem));
        }
        for (_, handler) in &found {
            let (handler_span, handler) = (handler.task.span, self.title_of(handler));
            (self.run.emit)(Event::Notified {
                step,
                host: host.name.clone(),
                handler,
                handler_span,
            });
        }
        host.state.lock().notifications.push((name, step));
        // A handler's notification counts in the flush that is under way.
        if walk.notifiers.is_some() {
            self.settle_notifications(host);
        }
        Ok(())
    }

    pub(super) fn flush_handlers(&self, walk: &Walk) -> Abortable {
        let walk = walk.running();
        walk.hosts.iter().for_each(|host| self.settle_notifications(host));
        let is_anything_due =
            walk.hosts.iter().any(|host| !host.state.lock().due_handlers.is_empty());
        let handlers = if is_anything_due { self.handlers.read().0.clone() } else { Vec::new() };
        for (index, handler) in handlers.iter().enumerate() {
            let is_due = |host: &Host| {
                let state = host.state.lock();
                index >= state.handlers_resume_at && state.due_handlers.contains_key(&index)
            };
            let mut due = walk.without(|host| {
                host.flow().absence().or((!is_due(host)).then_some(Absence::NotNotified))
            });
            if due.hosts.is_empty() {
                continue;
            }
            // Taken first, so that a handler that notifies itself is due again at the next flush.
            let take = |host: &Arc<Host>| {
                Some((host.name.clone(), host.state.lock().due_handlers.remove(&index)?))
            };
            due.notifiers = Some(Arc::new(due.hosts.iter().filter_map(take).collect()));
            due.repeating.clear();
            handler.has_run.get_or_init(|| ());
            self.task(&handler.task, StepKind::Handler, &due)?;
            for host in due.hosts.iter().filter(|host| !host.is_running()) {
                host.state.lock().handlers_resume_at = index + 1;
            }
        }
        for host in walk.hosts.iter().filter(|host| host.is_running()) {
            host.state.lock().handlers_resume_at = 0;
        }
        Ok(())
    }

    /// Gives each handler that never ran a row, at the end of the play.
    pub(super) fn note_unnotified_handlers(&self, walk: &Walk) {
        let handlers = self.handlers.read().0.clone();
        for handler in handlers.iter().filter(|handler| handler.has_run.get().is_none()) {
            self.note_unreached(&handler.task, StepKind::Handler, walk, Some(Absence::NotNotified));
        }
    }

    /// Notifications do not outlive the play.
    pub(super) fn drop_notifications(&self, host: &Host) {
        self.settle_notifications(host);
        let mut due: Vec<_> = host.state.lock().due_handlers.drain().collect();
        due.sort();
        for (index, notified_by) in due.into_iter().filter(|_| host.is_lost()) {
            let handler = self.handlers.read().0[index].clone();
            let (handler_span, handler) = (handler.task.span, self.title_of(&handler));
            (self.run.emit)(Event::HandlerLost {
                host: host.name.clone(),
                handler,
                handler_span,
                notified_by,
            });
        }
    }

    /// Names become handlers only at the flush, by when an included role may have replaced one.
    fn settle_notifications(&self, host: &Host) {
        let notifications = std::mem::take(&mut host.state.lock().notifications);
        for (name, step) in notifications {
            for (index, _) in self.handlers_of(&name) {
                host.state.lock().due_handlers.entry(index).or_default().push(step);
            }
        }
    }

    /// The one handler of that name, and every listener, counting those of one name once.
    fn handlers_of(&self, topic: &str) -> Vec<(usize, Arc<Handler>)> {
        let mut handlers: Vec<_> = self.handlers.read().0.iter().cloned().enumerate().collect();
        handlers.sort_by_key(|(_, handler)| std::cmp::Reverse(handler.group));
        let is_named = |handler: &Handler| {
            let Some(name) = self.name_of(handler) else { return false };
            let role = handler.task.heritage.role.as_ref().map(|used| &used.role);
            let prefix = topic.strip_suffix(name).and_then(|rest| rest.strip_suffix(" : "));
            topic == name
                || role.is_some_and(|role| {
                    prefix == Some(&role.name) || prefix == Some(&role.full_name())
                })
        };
        let mut found: Vec<_> =
            handlers.iter().find(|(_, handler)| is_named(handler)).cloned().into_iter().collect();
        let mut seen = FxHashSet::default();
        for (index, handler) in &handlers {
            let listens = handler.task.listen.iter().any(|listened| listened.to_string() == topic);
            if listens
                && self.name_of(handler).is_none_or(|name| seen.insert(name))
                && found.iter().all(|(known, _)| known != index)
            {
                found.push((*index, handler.clone()));
            }
        }
        found
    }

    fn name_of<'h>(&self, handler: &'h Handler) -> Option<&'h str> {
        let template = || {
            let written = handler.task.name.as_ref()?;
            let stage = self.stage(Some(&handler.task), StepId(u32::MAX));
            match Services::new(&stage).templar(&Variables::of_play(&stage)).resolve(written) {
                Ok(name) => Some(name.to_string()),
                Err(error) if handler.task.listen.is_empty() => {
                    self.run.warn(
                        written.span,
                        format!(
                            "nothing can notify this handler, whose name needs a host: {}",
                            error.message()
                        ),
                    );
                    None
                }
                Err(_) => None,
            }
        };
        handler.name.get_or_init(template).as_deref()
    }

    fn title_of(&self, handler: &Handler) -> String {
        handler.task.title(self.name_of(handler))
    }
}
