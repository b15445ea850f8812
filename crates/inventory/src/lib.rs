//! Hosts, groups, their variables, and the patterns that choose among them.
//!
//! Warnings go to the project: see [`Project::take_warnings`].

mod address;
mod edit;
mod layers;
mod pattern;
mod source;

use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use parking_lot::RwLock;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use understudy_project::Project;
use understudy_value::{Map, Span, Value};

pub use crate::address::{short_name, split_port};
pub use understudy_trace::Layer;

const LOCAL_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

/// Positions in [`Inventory::hosts`] and [`Inventory::groups`].
type HostId = usize;
type GroupId = usize;
type Ids = IndexSet<usize, FxBuildHasher>;

const ALL: GroupId = 0;
const UNGROUPED: GroupId = 1;

#[derive(Clone)]
pub struct Inventory {
    project: Arc<Project>,
    hosts: IndexMap<Arc<str>, Host, FxBuildHasher>,
    groups: IndexMap<Arc<str>, Group, FxBuildHasher>,
    sources: Vec<String>,
    /// The folders whose `group_vars` and `host_vars` belong to the inventory.
    folders: Vec<String>,
    playbook_folder: Option<String>,
    limit: Vec<String>,
    /// Replaced at every change.
    derived: Arc<Derived>,
}

#[derive(Clone, Default)]
struct Host {
    span: Span,
    groups: Ids,
    vars: Arc<Map>,
}

#[derive(Clone)]
struct Group {
    hosts: Ids,
    children: Ids,
    parents: Ids,
    priority: i64,
    vars: Arc<Map>,
}

#[derive(Default)]
struct Derived {
    groups: OnceLock<Value>,
    flattened: OnceLock<Inventory>,
    depths: OnceLock<Vec<usize>>,
    members: RwLock<FxHashMap<GroupId, Arc<[HostId]>>>,
    group_names: RwLock<FxHashMap<HostId, Value>>,
    layers: RwLock<FxHashMap<Arc<str>, Arc<[Layer]>>>,
    group_files: RwLock<FxHashMap<String, Arc<[Arc<Map>]>>>,
    within_limit: OnceLock<FxHashSet<Arc<str>>>,
}

impl Inventory {
    /// Every host in the order first named. The implicit localhost is not one.
    pub fn hosts(&self) -> impl ExactSizeIterator<Item = &Arc<str>> {
        self.hosts.keys()
    }

    pub fn contains(&self, host: &str) -> bool {
        self.hosts.contains_key(host)
    }

    pub fn has_group(&self, group: &str) -> bool {
        self.groups.contains_key(group)
    }

    /// The host that a name stands for. `localhost` and its addresses always stand for one.
    pub fn resolve(&self, name: &str) -> Option<Arc<str>> {
        if let Some((name, _)) = self.hosts.get_key_value(name) {
            return Some(name.clone());
        }
        LOCAL_NAMES.contains(&name).then(|| {
            let listed = LOCAL_NAMES.iter().filter_map(|name| self.hosts.get_index_of(*name)).min();
            listed.map_or_else(|| name.into(), |host| self.host_name(host).clone())
        })
    }

    /// `ansible_inventory_sources`
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// The variable `groups`.
    pub fn groups(&self) -> &Value {
        self.derived.groups.get_or_init(|| {
            let names = |group| {
                self.members(group)
                    .iter()
                    .map(|host| self.host_name(*host).clone())
                    .collect::<Value>()
            };
            self.groups
                .keys()
                .enumerate()
                .map(|(group, name)| (name.clone(), names(group)))
                .collect::<Map>()
                .into()
        })
    }

    /// The variable `group_names`.
    pub fn group_names(&self, host: &str) -> Value {
        let Some(host) = self.hosts.get_index_of(host) else { return Vec::<Value>::new().into() };
        if let Some(names) = self.derived.group_names.read().get(&host) {
            return names.clone();
        }
        let mut names: Vec<_> =
            self.groups_of(host).map(|group| self.group_name(group).clone()).collect();
        names.sort();
        self.derived.group_names.write().entry(host).or_insert(names.into()).clone()
    }

    fn host_name(&self, host: HostId) -> &Arc<str> {
        self.hosts.get_index(host).expect("a host id").0
    }

    fn group_name(&self, group: GroupId) -> &Arc<str> {
        self.groups.get_index(group).expect("a group id").0
    }

    /// A group's own hosts, then its children's, then theirs.
    fn members(&self, group: GroupId) -> Arc<[HostId]> {
        if let Some(members) = self.derived.members.read().get(&group) {
            return members.clone();
        }
        let mut members = Ids::default();
        for group in self.walk([group], |group| &group.children) {
            let hosts = self.groups[group].hosts.iter();
            members.extend(hosts.filter(|host| group != UNGROUPED || self.is_ungrouped(**host)));
        }
        self.derived.members.write().entry(group).or_insert(members.into_iter().collect()).clone()
    }

    /// A host's groups and all those above them, `all` aside.
    fn groups_of(&self, host: HostId) -> impl Iterator<Item = GroupId> {
        let own = self.hosts[host].groups.iter().copied();
        let own = own.filter(|group| *group != UNGROUPED || self.is_ungrouped(host));
        self.walk(own, |group| &group.parents).into_iter().filter(|group| *group != ALL)
    }

    fn is_ungrouped(&self, host: HostId) -> bool {
        self.hosts[host].groups.iter().all(|group| matches!(*group, ALL | UNGROUPED))
    }

    /// The groups that can be reached from `start`, nearest first.
    fn walk(&self, start: impl IntoIterator<Item = GroupId>, next: fn(&Group) -> &Ids) -> Ids {
        let mut reached: Ids = start.into_iter().collect();
        let mut visited = 0;
        while let Some(group) = reached.get_index(visited).copied() {
            reached.extend(next(&self.groups[group]));
            visited += 1;
        }
        reached
    }
}
