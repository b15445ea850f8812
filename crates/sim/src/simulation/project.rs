//! Where the project's files come from, and how the simulated controller gets them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use understudy_controller::{Controller, Entry};
use understudy_text::path;

use crate::Host;
use crate::files::{Content, Node};
use crate::names::PATH;

/// How much of a real project the controller's modules and shell can see. The rest is unknown to
/// them, though the run itself still reads it.
const MAX_COPIED_ENTRIES: usize = 5_000;
const MAX_COPIED_BYTES: u64 = 32 << 20;

#[derive(Clone)]
pub enum Project {
    /// Only these files, by path from `folder`, which is absolute.
    InMemory {
        folder: String,
        files: BTreeMap<String, ProjectFile>,
        environment: Vec<(String, String)>,
    },
    /// Real files and the real environment, only ever read. `folders` are the playbooks'.
    OnDisk { controller: Arc<dyn Controller>, folders: Vec<String>, answers: Answers },
}

/// What the user typed at each prompt, so that another run of the project need not ask again.
pub type Answers = Arc<Mutex<BTreeMap<String, Vec<Option<String>>>>>;

#[derive(Clone, Debug, PartialEq)]
pub struct ProjectFile {
    pub content: Arc<Vec<u8>>,
    pub executable: bool,
}

impl Project {
    pub(super) fn folder(&self) -> String {
        match self {
            Self::InMemory { folder, .. } => folder.clone(),
            Self::OnDisk { controller, .. } => controller.current_dir(),
        }
    }

    /// Where local tasks run: beside the playbook.
    pub(super) fn working_folder(&self) -> String {
        match self {
            Self::OnDisk { folders, .. } if !folders.is_empty() => {
                path::absolute(&self.folder(), &folders[0])
            }
            _ => self.folder(),
        }
    }

    pub(super) fn disk(&self) -> Option<&dyn Controller> {
        if let Self::OnDisk { controller, .. } = self { Some(&**controller) } else { None }
    }

    pub(super) fn environment(&self) -> Vec<(String, String)> {
        let given = match self {
            Self::InMemory { environment, .. } => environment,
            Self::OnDisk { controller, .. } => return controller.environment().to_vec(),
        };
        let usual =
            [("HOME", "/home/ansible"), ("USER", "ansible"), ("PATH", PATH), ("LANG", "C.UTF-8")];
        let missing =
            usual.into_iter().filter(|(name, _)| given.iter().all(|(key, _)| key != name));
        given
            .iter()
            .cloned()
            .chain(missing.map(|(name, value)| (name.into(), value.into())))
            .collect()
    }

    /// Gives the controller the project and a home, both the login user's.
    pub(super) fn furnish(&self, host: &mut Host, environment: &[(String, String)]) {
        let home = environment.iter().find(|(name, _)| name == "HOME").map(|(_, home)| home);
        let mut owned = Owned::by_login(host);
        home.into_iter().for_each(|home| owned.folder(home));
        owned.folder(&self.folder());
        match self {
            Self::InMemory { folder, files, .. } => {
                for (name, ProjectFile { content, executable }) in files {
                    let path = path::absolute(folder, name);
                    owned.folder(path::dirname(&path));
                    let mode = if *executable { 0o755 } else { 0o644 };
                    owned.put(&path, Node::new(Content::Bytes(content.clone())).mode(mode));
                }
            }
            Self::OnDisk { controller, folders, .. } => {
                let tops = folders.iter().map(|folder| path::absolute(&self.folder(), folder));
                owned.copy(&**controller, tops.chain([self.folder()]).collect());
            }
        }
    }

    /// Those held in memory.
    pub(super) fn files(&self) -> BTreeMap<String, ProjectFile> {
        match self {
            Self::InMemory { files, .. } => files.clone(),
            Self::OnDisk { .. } => BTreeMap::new(),
        }
    }

    /// Repeats on the controller the edits made since it was given the `earlier` files.
    pub(super) fn bring_up_to_date(
        &self,
        host: &mut Host,
        earlier: &BTreeMap<String, ProjectFile>,
    ) {
        let (folder, mut files) = (self.folder(), self.files());
        for deleted in earlier.keys().filter(|name| !files.contains_key(*name)) {
            host.files.put_absent(&path::absolute(&folder, deleted));
        }
        files.retain(|name, file| earlier.get(name) != Some(file));
        Self::InMemory { folder, files, environment: Vec::new() }.furnish(host, &[]);
    }

    /// A project in a temporary folder is a test's, which will write beside it. So every host has
    /// the folders above such a project, empty.
    pub(super) fn make_temporary_folders(&self, host: &mut Host) {
        let folder = self.folder();
        let parent = path::dirname(&folder);
        let named = self.disk().and_then(|disk| disk.env("TMPDIR"));
        let is_inside = |top: &str| parent.starts_with(&format!("{}/", top.trim_end_matches('/')));
        if ["/tmp", "/var/tmp"].into_iter().chain(named).any(is_inside) && !host.files.is_twin() {
            Owned::by_login(host).folder(parent);
        }
    }
}

/// Puts things on a host as its login user's.
struct Owned<'a> {
    host: &'a mut Host,
    uid: u32,
    gid: u32,
}

impl<'a> Owned<'a> {
    fn by_login(host: &'a mut Host) -> Self {
        let login = host.identity_of(&host.login).unwrap_or_default();
        Self { host, uid: login.uid, gid: login.gid }
    }

    fn put(&mut self, path: &str, node: Node) {
        self.host.files.put(path, node.owner(self.uid, self.gid));
    }

    /// Makes what is missing of it. One that only root could enter is handed over.
    fn folder(&mut self, folder: &str) {
        let mut so_far = String::new();
        for part in path::parts(folder) {
            so_far.extend(["/", part]);
            if self
                .host
                .files
                .get(&so_far)
                .is_none_or(|node| node.mode & 0o001 == 0 && node.uid != self.uid)
            {
                let is_twin = self.host.files.is_twin();
                self.put(
                    &so_far,
                    if is_twin { Node::unknown_directory() } else { Node::directory() },
                );
            }
        }
    }

    /// Nearest first, so that a large project loses its deepest files.
    fn copy(&mut self, disk: &dyn Controller, tops: Vec<String>) {
        let (mut entries, mut bytes) = (0, 0);
        tops.iter().for_each(|top| self.folder(top));
        let mut pending = VecDeque::from(tops);
        let mut seen = std::collections::BTreeSet::new();
        while let Some(folder) = pending.pop_front() {
            if !seen.insert(folder.clone()) {
                continue;
            }
            let is_wanted = entries < MAX_COPIED_ENTRIES && path::basename(&folder) != ".git";
            let names = is_wanted.then(|| disk.list(&folder).ok()).flatten();
            let names = names.filter(|names| names.len() <= MAX_COPIED_ENTRIES);
            let mode = disk.entry(&folder).map_or(0o755, |entry| entry.mode);
            self.put(
                &folder,
                if names.is_some() { Node::directory() } else { Node::unknown_directory() }
                    .mode(mode),
            );
            for path in names.iter().flatten().map(|name| path::join(&folder, name)) {
                entries += 1;
                match (disk.link_target(&path), disk.entry(&path)) {
                    // The system's own files stay the preset's.
                    _ if folder == "/" && self.host.files.get(&path).is_some() => {}
                    (Some(target), _) => self.put(&path, Node::link(&target)),
                    (None, Some(entry)) if entry.is_dir => pending.push_back(path),
                    (None, Some(entry)) => self.put(&path, copied(disk, &path, entry, &mut bytes)),
                    (None, None) => {}
                }
            }
        }
    }
}

fn copied(disk: &dyn Controller, path: &str, entry: Entry, total: &mut u64) -> Node {
    let fits = entry.size <= (MAX_COPIED_BYTES - *total) / 8;
    // A pipe or a device has no size, and reading it might never end.
    let content = if entry.size == 0 {
        Some(Vec::new())
    } else {
        fits.then(|| disk.read(path).ok()).flatten()
    };
    *total += if fits { entry.size } else { 0 };
    let unknown = || Node::new(Content::Unknown { size: Some(entry.size), checksum: None });
    let mut node = content.map_or_else(unknown, Node::file).mode(entry.mode);
    node.modified = entry.modified as f64;
    node
}
