//! Walking the tree of blocks and roles with a set of hosts.
//!
//! Ansible keeps hosts in step, so its order is that of the tree: a host that has failed, or that
//! did not take an include, just sits out the nodes in between.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use understudy_playbook::{Block, Node, Role};
use understudy_trace::{Absence, StepId, StepKind};

use super::{Batch, failure};
use crate::frame::{Ahead, Frame, Position};
use crate::host::{Flow, Host};
use crate::run::Abortable;

/// The hosts that have come this way.
#[derive(Clone, Default)]
pub(super) struct Walk {
    pub(super) hosts: Vec<Arc<Host>>,
    /// Those that have not, and why. Kept only in a run that explains.
    pub(super) absent: Vec<(Arc<Host>, Absence)>,
    pub(super) frame: Arc<Frame>,
    /// Inside a handler: the steps that notified it, by host.
    pub(super) notifiers: Option<Arc<FxHashMap<Arc<str>, Vec<StepId>>>>,
    /// Hosts that have run this role before. They still run the roles that it imports.
    pub(super) repeating: Vec<Arc<Host>>,
}

impl Walk {
    pub(super) fn new(hosts: &[Arc<Host>]) -> Self {
        Self { hosts: hosts.to_vec(), ..Self::default() }
    }

    /// Without the hosts that have already dropped out, which nothing inside may bring back.
    /// After `end_role`, Ansible resumes at the end of any role, even one that this role imports.
    pub(super) fn running(&self) -> Self {
        self.without(|host| match host.flow() {
            Flow::LeavingRole(_) => None,
            flow => flow.absence(),
        })
    }

    pub(super) fn without(&self, absence: impl Fn(&Host) -> Option<Absence>) -> Self {
        let mut inner = self.clone();
        inner.hosts.clear();
        for host in &self.hosts {
            match absence(host) {
                Some(why) => inner.absent.push((host.clone(), why)),
                None => inner.hosts.push(host.clone()),
            }
        }
        inner
    }

    /// The hosts take a task here.
    pub(super) fn arrive(&self, hosts: &[Arc<Host>]) {
        for host in hosts {
            host.state.lock().position = Position { frame: self.frame.clone(), failures: 0 };
        }
    }

    /// As [`Walk::only`] for some of its own hosts, but without going through the others.
    pub(super) fn narrowed(&self, hosts: &[Arc<Host>]) -> Self {
        Self {
            frame: self.frame.clone(),
            notifiers: self.notifiers.clone(),
            repeating: self.repeating.clone(),
            ..Self::new(hosts)
        }
    }

    pub(super) fn only(&self, wanted: &[Arc<Host>], otherwise: &Absence) -> Self {
        let wanted: FxHashSet<&str> = wanted.iter().map(|host| &*host.name).collect();
        self.without(|host| {
            (!wanted.contains(&*host.name))
                .then(|| host.flow().absence().unwrap_or_else(|| otherwise.clone()))
        })
    }
}

impl Batch<'_> {
    pub(super) fn nodes(&self, nodes: &[Node], walk: &Walk) -> Abortable {
        if walk.hosts.is_empty() && !self.run.explains() {
            return Ok(());
        }
        nodes.iter().try_for_each(|node| match node {
            Node::Task(task) => {
                let kind = match task.heritage.is_handler {
                    true => StepKind::Handler,
                    false if task.is_implicit => StepKind::Implicit,
                    false => StepKind::Task,
                };
                if walk.repeating.is_empty() || task.heritage.is_handler {
                    return self.task(task, kind, walk);
                }
                let repeating: FxHashSet<&str> =
                    walk.repeating.iter().map(|host| &*host.name).collect();
                self.task(
                    task,
                    kind,
                    &walk.without(|host| {
                        repeating.contains(&*host.name).then_some(Absence::RoleAlreadyRan)
                    }),
                )
            }
            Node::Block(block) => self.block(block, walk),
            Node::Role(role, body) => self.role(role, body, walk),
        })
    }

    /// The tasks of a file or a role, or those of a block that has no other section.
    pub(super) fn nested(&self, nodes: &[Node], outer: Walk) -> Abortable {
        let frame = outer.frame.inner(Ahead::default(), false);
        self.section(nodes, outer, &frame)
    }

    fn section(&self, nodes: &[Node], walk: Walk, frame: &Arc<Frame>) -> Abortable {
        self.nodes(nodes, &Walk { frame: frame.clone(), ..walk })?;
        frame.close();
        Ok(())
    }

    fn block(&self, block: &Block, outer: &Walk) -> Abortable {
        let (rescue, always) = (self.has_work(&block.rescue), self.has_work(&block.always));
        if block.rescue.is_empty() && block.always.is_empty() {
            return self.nested(&block.body, outer.clone());
        }
        let walk = outer.running();
        let frame = |ahead| outer.frame.inner(ahead, rescue);
        let in_body = frame(Ahead { rescue, always });
        self.section(&block.body, walk.clone(), &in_body)?;

        let rescued = walk.without(|host| match rescue && failure::rescue(host, &in_body) {
            true => None,
            false => host.flow().absence().or(Some(Absence::NothingToRescue)),
        });
        let in_rescue = frame(Ahead { rescue: false, always });
        self.section(&block.rescue, rescued, &in_rescue)?;

        let cleaning = walk.without(|host| {
            let state = host.state.lock();
            let position = &state.position;
            let leads_here = |frame: &Arc<Frame>| {
                position.is_within(frame) && !position.passes_always_after(frame)
            };
            let is_due = [&in_body, &in_rescue].into_iter().any(leads_here);
            state.flow.absence().filter(|_| matches!(state.flow, Flow::Failing(_)) && !is_due)
        });
        failure::despite_failures(&cleaning, || {
            self.section(&block.always, cleaning.clone(), &frame(Ahead::default()))
        })
    }

    /// Tags can empty a `rescue`, which then rescues nothing.
    fn has_work(&self, nodes: &[Node]) -> bool {
        nodes.iter().any(|node| match node {
            Node::Task(task) => self.run.shared.tags.selects_task(task),
            Node::Block(Block { body, rescue, always }) => {
                [body, rescue, always].into_iter().any(|part| self.has_work(part))
            }
            // Ansible ends each role with a hidden task that no tag leaves out.
            Node::Role(..) => true,
        })
    }

    fn role(&self, role: &Arc<Role>, body: &[Node], outer: &Walk) -> Abortable {
        let has_run = |host: &&Arc<Host>| host.state.lock().roles.get(role) == Some(&true);
        let mut walk = outer.running();
        walk.repeating = walk
            .hosts
            .iter()
            .filter(|host| !role.allow_duplicates && has_run(host))
            .cloned()
            .collect();
        self.nodes(body, &walk)?;
        for host in &walk.hosts {
            let mut state = host.state.lock();
            if matches!(state.flow, Flow::Running | Flow::LeavingRole(_)) {
                // Ansible's hidden last task takes the host out of the role's blocks.
                let frame = outer.frame.inner(Ahead::default(), false);
                frame.close();
                (state.flow, state.position) = (Flow::Running, Position { frame, failures: 0 });
                state.roles.entry(role.clone()).and_modify(|is_complete| *is_complete = true);
            }
        }
        Ok(())
    }
}
