//! Adding hosts, groups and variables, while loading or during a run.

use std::sync::Arc;

use understudy_project::{GroupNames, Project};
use understudy_value::{Map, Problem, Span, Value};

use crate::{ALL, Group, GroupId, Host, HostId, Inventory, UNGROUPED};

pub(crate) const MAX_HOSTS: usize = 100_000;
const MAX_GROUPS: usize = 20_000;

impl Inventory {
    pub fn empty(project: Arc<Project>) -> Self {
        let mut inventory = Self {
            project,
            hosts: Default::default(),
            groups: ["all", "ungrouped"]
                .into_iter()
                .map(|name| (name.into(), Group::new()))
                .collect(),
            sources: Vec::new(),
            folders: Vec::new(),
            playbook_folder: None,
            limit: Vec::new(),
            derived: Arc::default(),
        };
        inventory.link(ALL, UNGROUPED);
        inventory
    }

    /// The inventory as the variable `groups` tells it, with no children or variables, and with
    /// the hosts in the order of `all`. The `inventory_hostnames` lookup searches this.
    pub fn flattened(&self) -> &Self {
        self.derived.flattened.get_or_init(|| {
            let mut flat = Self::empty(self.project.clone());
            for (group, name) in self.groups.keys().enumerate() {
                flat.groups.entry(name.clone()).or_insert_with(Group::new);
                for host in self.members(group).iter() {
                    let entry = flat.hosts.entry(self.host_name(*host).clone());
                    let host = entry.index();
                    entry.or_default();
                    flat.join(host, group);
                }
            }
            flat
        })
    }

    /// What `add_host` does. Tells whether anything changed.
    pub fn add_host<S: AsRef<str>>(
        &mut self,
        name: &str,
        groups: &[S],
        vars: &Map,
        span: Span,
    ) -> Result<bool, Problem> {
        self.derived = Arc::default();
        let mut changed = !self.contains(name);
        let host = self.host(name, span)?;
        if changed {
            self.join(host, ALL);
            self.set_host_vars(
                host,
                ["inventory_file", "inventory_dir"].map(|key| (key.into(), Value::null())),
            );
        }
        let before = self.hosts[host].vars.clone();
        self.set_host_vars(host, vars.clone());
        changed |= before != self.hosts[host].vars;
        for name in groups {
            let group = self.group(name.as_ref(), span)?;
            changed |= self.join(host, group);
            self.adopt(group);
        }
        if self.is_ungrouped(host) {
            self.join(host, UNGROUPED);
        }
        Ok(changed)
    }

    /// What `group_by` does. Tells whether anything changed.
    pub fn add_group<S: AsRef<str>>(
        &mut self,
        name: &str,
        parents: &[S],
        host: &str,
        span: Span,
    ) -> Result<bool, Problem> {
        self.derived = Arc::default();
        let mut changed = !self.has_group(name);
        let group = self.group(name, span)?;
        for parent in parents {
            let parent = self.group(parent.as_ref(), span)?;
            changed |= self.add_child(parent, group, span)?;
            self.adopt(parent);
        }
        self.adopt(group);
        let host = self.host(host, span)?;
        Ok(self.join(host, group) || changed)
    }

    /// Finds the host, or adds it.
    pub(crate) fn host(&mut self, name: &str, span: Span) -> Result<HostId, Problem> {
        match self.hosts.get_index_of(name) {
            Some(host) => Ok(host),
            None if name.is_empty() => Err(Problem::new(span, "a host's name cannot be empty")),
            None if self.hosts.len() >= MAX_HOSTS => Err(too_many(span, MAX_HOSTS, "hosts")),
            None => Ok(self.hosts.insert_full(name.into(), Host { span, ..Host::default() }).0),
        }
    }

    /// Finds the group, or adds it.
    pub(crate) fn group(&mut self, written: &str, span: Span) -> Result<GroupId, Problem> {
        let name = self.settled_name(written);
        match self.groups.get_index_of(name.as_str()) {
            Some(group) => return Ok(group),
            None if name.is_empty() => {
                return Err(Problem::new(span, "a group's name cannot be empty"));
            }
            None if self.groups.len() >= MAX_GROUPS => {
                return Err(too_many(span, MAX_GROUPS, "groups"));
            }
            None => {}
        }
        let policy = self.project.settings().force_valid_group_names;
        if matches!(policy, GroupNames::Warn | GroupNames::WarnAndReplace)
            && as_identifier(written) != written
        {
            let verb = if policy == GroupNames::Warn { "but not replaced" } else { "and replaced" };
            let message = format!("Invalid characters were found in group names {verb}");
            self.project.warn(Problem::new(Span::default(), message));
        }
        Ok(self.groups.insert_full(name.into(), Group::new()).0)
    }

    /// The name that a group goes by, under `force_valid_group_names`.
    pub(crate) fn settled_name(&self, written: &str) -> String {
        match self.project.settings().force_valid_group_names {
            GroupNames::Warn | GroupNames::Keep => written.to_owned(),
            GroupNames::WarnAndReplace | GroupNames::Replace => as_identifier(written),
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.hosts.len() >= MAX_HOSTS || self.groups.len() >= MAX_GROUPS
    }

    pub(crate) fn join(&mut self, host: HostId, group: GroupId) -> bool {
        self.groups[group].hosts.insert(host);
        self.hosts[host].groups.insert(group)
    }

    pub(crate) fn add_child(
        &mut self,
        parent: GroupId,
        child: GroupId,
        span: Span,
    ) -> Result<bool, Problem> {
        // Without the first test, reading a long chain of groups would climb it at each link.
        let is_ancestor = !self.groups[child].children.is_empty()
            && self.walk([parent], |group| &group.parents).contains(&child);
        if child == ALL || child == parent || is_ancestor {
            let (parent, child) = (self.group_name(parent), self.group_name(child));
            let message = format!(
                "the group '{child}' cannot be a child of '{parent}': it would contain itself"
            );
            return Err(Problem::new(span, message));
        }
        Ok(self.link(parent, child))
    }

    /// Puts a group that has no parent under `all`.
    pub(crate) fn adopt(&mut self, group: GroupId) {
        if group != ALL && self.groups[group].parents.is_empty() {
            self.link(ALL, group);
        }
    }

    fn link(&mut self, parent: GroupId, child: GroupId) -> bool {
        self.groups[child].parents.insert(parent);
        self.groups[parent].children.insert(child)
    }

    pub(crate) fn set_host_vars(
        &mut self,
        host: HostId,
        vars: impl IntoIterator<Item = (Value, Value)>,
    ) {
        let behaviour = self.project.settings().hash_behaviour;
        let own = Arc::make_mut(&mut self.hosts[host].vars);
        vars.into_iter().for_each(|(key, value)| behaviour.set(own, key, value));
    }

    pub(crate) fn set_group_var(
        &mut self,
        group: GroupId,
        key: Value,
        value: Value,
    ) -> Result<(), Problem> {
        let group = &mut self.groups[group];
        if key.as_str() == Some("ansible_group_priority") {
            let priority =
                value.as_float().map(|n| n as i64).or_else(|| value.as_str()?.trim().parse().ok());
            group.priority = priority.ok_or_else(|| {
                Problem::new(value.span, "ansible_group_priority must be a whole number")
            })?;
        } else {
            self.project.settings().hash_behaviour.set(Arc::make_mut(&mut group.vars), key, value);
        }
        Ok(())
    }
}

impl Group {
    fn new() -> Self {
        let (hosts, children, parents, vars) = Default::default();
        Self { hosts, children, parents, priority: 1, vars }
    }
}

fn as_identifier(name: &str) -> String {
    let fits = |at: usize, c: char| c.is_alphabetic() || (at > 0 && c.is_numeric());
    name.char_indices().map(|(at, c)| if fits(at, c) { c } else { '_' }).collect()
}

pub(crate) fn too_many(span: Span, limit: usize, what: &str) -> Problem {
    Problem::new(span, format!("the inventory has more than the limit of {limit} {what}"))
}
