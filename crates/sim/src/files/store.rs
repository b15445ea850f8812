//! The table of nodes, and the ways in that ask no permission: for presets and `simulation.yml`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Caller, Content, Node, Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inode(usize);

impl Inode {
    pub const ROOT: Self = Self(0);

    pub(super) fn number(self) -> u64 {
        self.0 as u64 + 2
    }
}

/// Clones share their nodes until one of them writes.
#[derive(Clone, Debug)]
pub struct FileSystem {
    nodes: Arc<Vec<Arc<Node>>>,
    /// How names and nodes stood before they were first touched, while a watch is on.
    watch: Option<Watch>,
    /// Only a twin has them. Its clones share them.
    pub(super) questions: Option<Arc<Mutex<BTreeSet<Question>>>>,
    /// In the system's folders, a name that starts with one of these may exist unbeknown to us.
    pub(crate) doubted: Arc<[String]>,
}

#[derive(Clone, Debug, Default)]
struct Watch {
    known_nodes: usize,
    names: BTreeMap<(Inode, String), Option<Inode>>,
    nodes: BTreeMap<Inode, Summary>,
}

/// Mode, owner, group and, for all but a folder, time and content.
type Summary = (u32, u32, u32, Option<(f64, Content)>);

fn summary(node: &Node) -> Summary {
    (node.mode, node.uid, node.gid, (!node.is_dir()).then(|| (node.modified, node.content.clone())))
}

impl Default for FileSystem {
    fn default() -> Self {
        Self {
            nodes: Arc::new(vec![Arc::new(Node::directory())]),
            watch: None,
            doubted: Arc::default(),
            questions: None,
        }
    }
}

impl FileSystem {
    pub fn node(&self, inode: Inode) -> &Node {
        &self.nodes[inode.0]
    }

    /// What an absolute path leads to, through links.
    pub fn get(&self, path: &str) -> Option<&Node> {
        Some(self.node(self.find(&Caller::ROOT, path, true).ok()??))
    }

    /// What is at an absolute path, be it a link.
    pub fn get_unfollowed(&self, path: &str) -> Option<&Node> {
        Some(self.node(self.find(&Caller::ROOT, path, false).ok()??))
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        str::from_utf8(self.get(path)?.bytes()?).ok()
    }

    /// Every path but the root's, each folder before what it holds.
    pub fn walk(&self) -> Vec<(String, Inode)> {
        let (mut found, mut pending) = (Vec::new(), vec![(String::new(), Inode::ROOT)]);
        while let Some((path, inode)) = pending.pop() {
            let entries = self.node(inode).as_directory().into_iter().flat_map(|it| it.entries());
            let inside: Vec<_> =
                entries.map(|(name, inode)| (format!("{path}/{name}"), inode)).collect();
            pending.extend(inside.into_iter().rev());
            found.extend((inode != Inode::ROOT).then_some((path, inode)));
        }
        found
    }

    /// Puts a node at an absolute path, making the folders above it and replacing what is in the
    /// way. A folder put over a folder keeps its entries.
    pub fn put(&mut self, path: &str, node: Node) {
        let (parent, name) = self.make_way(path);
        let present = if name.is_empty() { Some(parent) } else { self.child(parent, name) };
        match (present, &node.content) {
            (Some(inode), Content::Directory(new)) if self.node(inode).is_dir() => {
                let old = self.node_mut(inode);
                (old.mode, old.uid, old.gid, old.unverified) =
                    (node.mode, node.uid, node.gid, false);
                if let Content::Directory(old) = &mut old.content {
                    old.partial = new.partial;
                }
                if !new.partial {
                    self.drop_unverified(inode);
                }
            }
            _ if name.is_empty() => {}
            _ => drop(self.add(parent, name, node)),
        }
    }

    /// Removes whatever is at an absolute path, and remembers that nothing is there. A program
    /// that is known to be absent is "not found", where any other would be not simulated.
    pub fn put_absent(&mut self, path: &str) {
        let (parent, name) = self.make_way(path);
        if !name.is_empty() {
            self.set_name(parent, name, None);
        }
    }

    /// Takes back a [`FileSystem::put_absent`].
    pub(crate) fn forget_absence(&mut self, path: &str) {
        let (parent, name) = self.make_way(path);
        if self.child(parent, name).is_none()
            && let Content::Directory(folder) = &mut self.node_mut(parent).content
        {
            folder.entries.remove(name);
        }
    }

    /// Starts noting what changes.
    pub(crate) fn watch(&mut self) {
        self.watch = Some(Watch { known_nodes: self.nodes.len(), ..Watch::default() });
    }

    /// Ends the watch. A file that came and went is no change.
    pub(crate) fn changed_under_watch(&mut self) -> bool {
        let Watch { names, nodes, .. } = self.watch.take().unwrap_or_default();
        names.iter().any(|((parent, name), before)| self.child(*parent, name) != *before)
            || nodes.iter().any(|(inode, before)| summary(self.node(*inode)) != *before)
    }

    fn drop_unverified(&mut self, folder: Inode) {
        let entries = self.node(folder).as_directory().into_iter().flat_map(|it| it.entries());
        let unverified = entries.filter(|(_, inode)| self.node(*inode).unverified);
        for name in Vec::from_iter(unverified.map(|(name, _)| name.to_owned())) {
            self.set_name(folder, &name, None);
        }
    }

    fn make_way<'p>(&mut self, path: &'p str) -> (Inode, &'p str) {
        let mut names: Vec<_> =
            path.split('/').filter(|n| !matches!(*n, "" | "." | "..")).collect();
        let last = names.pop().unwrap_or_default();
        let (mut parent, mut so_far) = (Inode::ROOT, String::new());
        for name in names {
            so_far.extend(["/", name]);
            let found = self.find(&Caller::ROOT, &so_far, true);
            parent = match found {
                Ok(Some(inode)) if self.node(inode).is_dir() => inode,
                // Below what is unknown, a folder may have been there already, with anything in it.
                Err(_) => self.add(parent, name, Node::unknown_directory()),
                Ok(_) => self.add(parent, name, Node::directory()),
            };
        }
        (parent, last)
    }

    pub(super) fn child(&self, parent: Inode, name: &str) -> Option<Inode> {
        self.node(parent).as_directory()?.get(name)
    }

    pub(super) fn node_mut(&mut self, inode: Inode) -> &mut Node {
        if let Some(watch) = self.watch.as_mut().filter(|watch| inode.0 < watch.known_nodes) {
            watch.nodes.entry(inode).or_insert_with(|| summary(&self.nodes[inode.0]));
        }
        Arc::make_mut(&mut Arc::make_mut(&mut self.nodes)[inode.0])
    }

    pub(super) fn add(&mut self, parent: Inode, name: &str, node: Node) -> Inode {
        let inode = Inode(self.nodes.len());
        Arc::make_mut(&mut self.nodes).push(Arc::new(Node { links: 0, unverified: false, ..node }));
        self.set_name(parent, name, Some(inode));
        inode
    }

    /// Points a name at a node, or at nothing, and keeps the counts of links right.
    pub(super) fn set_name(&mut self, parent: Inode, name: &str, new: Option<Inode>) {
        let old = self.child(parent, name);
        if let Some(watch) = self.watch.as_mut().filter(|watch| parent.0 < watch.known_nodes) {
            watch.names.entry((parent, name.to_owned())).or_insert(old);
        }
        let [gained, lost] = [new, old].map(|inode| inode.is_some_and(|i| self.node(i).is_dir()));
        if let Content::Directory(folder) = &mut self.node_mut(parent).content {
            folder.entries.insert(name.into(), new);
            folder.subfolders = folder.subfolders + u64::from(gained) - u64::from(lost);
        }
        if let Some(new) = new {
            self.node_mut(new).links += 1;
        }
        if let Some(old) = old {
            let node = self.node_mut(old);
            node.links -= 1;
            if let (0, Content::Bytes(bytes)) = (node.links, &mut node.content) {
                *bytes = Arc::default();
            }
        }
    }
}
