//! Walking the tree of blocks and roles with a set of hosts.
//!
//! Ansible keeps hosts in step, so its order is that of the tree: a host that has failed, or that
//! did not take an include, just sits out the nodes in between.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use understudy_playbook::{Block, Node, Role};
use understudy_trace::{Absence, StepId, StepKind};

use super::Batch;
use crate::host::{Flow, Host, Twice};
use crate::run::Abortable;

/// The hosts that have come this way.
#[derive(Clone, Default)]
pub(super) struct Walk {
    pub(super) hosts: Vec<Arc<Host>>,
    /// Those that have not, and why. Kept only in a run that explains.
    pub(super) absent: Vec<(Arc<Host>, Absence)>,
    /// A failure here goes to a `rescue`.
    pub(super) has_rescue: bool,
    /// A failure here still leaves an `always` to run.
    pub(super) has_cleanup: bool,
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
    pub(super) fn running(&self) -> Self {
        self.without(|host| host.flow().absence())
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

    fn block(&self, block: &Block, outer: &Walk) -> Abortable {
        if block.rescue.is_empty() && block.always.is_empty() {
            self.nodes(&block.body, outer)?;
            outer.hosts.iter().for_each(|host| _ = passes_over(host));
            return Ok(());
        }
        let mut walk = outer.running();
        let has_rescue = self.has_work(&block.rescue);
        walk.has_cleanup |= self.has_work(&block.always);
        self.nodes(
            &block.body,
            &Walk { has_rescue: has_rescue || outer.has_rescue, ..walk.clone() },
        )?;

        let rescued = walk.without(|host| match host.flow() {
            Flow::Failing { can_be_rescued: true, .. } if has_rescue && !passes_over(host) => None,
            flow => flow.absence().or(Some(Absence::NothingToRescue)),
        });
        for host in &rescued.hosts {
            let mut state = host.state.lock();
            state.flow = Flow::Running;
            if state.failed_twice.is_none() {
                (state.failed_at, state.is_out) = (None, false);
            }
            self.hosts_changed();
        }
        self.nodes(&block.rescue, &rescued)?;

        walk.has_cleanup = outer.has_cleanup;
        if self.has_work(&block.always) {
            walk = walk.without(|host| passes_over(host).then(|| host.flow().absence()).flatten());
        }
        self.despite_failures(&walk, |walk| self.nodes(&block.always, walk))
    }

    /// Lets the hosts that are failing take part, and then go on failing.
    pub(super) fn despite_failures(
        &self,
        walk: &Walk,
        run: impl FnOnce(&Walk) -> Abortable,
    ) -> Abortable {
        let flows = walk.hosts.iter().map(|host| (host, host.flow()));
        let failing: Vec<_> =
            flows.filter(|(_, flow)| matches!(flow, Flow::Failing { .. })).collect();
        failing.iter().for_each(|(host, _)| host.set_flow(Flow::Running));
        run(walk)?;
        for (host, flow) in failing {
            let was_cleared = host.state.lock().failed_at.is_none() && !walk.has_rescue;
            if !was_cleared
                && matches!(host.flow(), Flow::Running | Flow::Failing { can_be_rescued: true, .. })
            {
                host.set_flow(flow);
            }
        }
        Ok(())
    }

    /// Tags can empty a `rescue`, which then rescues nothing.
    fn has_work(&self, nodes: &[Node]) -> bool {
        nodes.iter().any(|node| match node {
            Node::Task(task) => self.is_selected(task),
            Node::Block(Block { body, rescue, always }) => {
                [body, rescue, always].into_iter().any(|part| self.has_work(part))
            }
            // Ansible ends each role with a hidden task that no tag leaves out.
            Node::Role(..) => true,
        })
    }

    fn role(&self, role: &Arc<Role>, body: &[Node], outer: &Walk) -> Abortable {
        let is_same = |other: &Arc<Role>| other.identity == role.identity;
        let has_run = |host: &&Arc<Host>| {
            host.state
                .lock()
                .roles
                .iter()
                .any(|(other, is_complete)| *is_complete && is_same(other))
        };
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
                state.flow = Flow::Running;
                state
                    .roles
                    .iter_mut()
                    .filter(|(other, _)| is_same(other))
                    .for_each(|(_, is_complete)| *is_complete = true);
            }
        }
        Ok(())
    }
}

/// True once for a host that was failed twice.
fn passes_over(host: &Host) -> bool {
    let mut state = host.state.lock();
    let is_pending = state.failed_twice == Some(Twice::Pending);
    state.failed_twice = state.failed_twice.and(Some(Twice::Spent));
    is_pending
}
