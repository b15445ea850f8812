//! A host as plain data, for showing.

use serde::{Deserialize, Serialize};
use understudy_system::FileKind;
use understudy_value::Map;

use super::Simulation;
use crate::files::{Content, Inode};
use crate::{Host, setup};

const MAX_SHOWN_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostView {
    pub name: String,
    pub os: String,
    pub reachable: bool,
    /// `facts`, `packages`, `services`, `users` and the rest, as `simulation.yml` has them.
    pub state: Map,
    /// The scripted ones, as written.
    pub commands: Vec<Map>,
    pub modules: Vec<Map>,
    /// A folder comes before what it holds.
    pub files: Vec<FileView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileView {
    pub path: String,
    pub kind: FileKind,
    pub mode: u32,
    pub owner: String,
    pub group: String,
    /// `None` for a folder, and if it is not known.
    pub size: Option<u64>,
    /// A link's target, or a file's content if that is known, short and text.
    pub text: Option<String>,
    /// A fresh host of this OS has just the same.
    pub is_preset: bool,
}

impl Simulation {
    /// The host as it is now: call it before and after a run.
    pub fn view(&self, name: &str) -> HostView {
        let (host, (os, preset)) = (self.host(name), self.preset_of(name));
        let file = |(path, inode): (String, Inode)| {
            let is_preset = preset
                .files
                .get_unfollowed(&path)
                .is_some_and(|it| it.is_like(host.files.node(inode)));
            file_view(&host, path, inode, is_preset)
        };
        HostView {
            name: name.to_owned(),
            os,
            reachable: !host.unreachable,
            state: setup::describe(&host),
            commands: host.scripts.commands.iter().map(|script| script.keys.clone()).collect(),
            modules: host.scripts.modules.iter().map(|script| script.keys.clone()).collect(),
            files: host
                .files
                .walk()
                .into_iter()
                .filter(|(_, it)| !host.files.node(*it).unverified)
                .map(file)
                .collect(),
        }
    }

    /// The name of the host's preset.
    pub fn os_of(&self, name: &str) -> String {
        self.description.lock().os_of(name)
    }

    pub(super) fn preset_of(&self, name: &str) -> (String, Host) {
        let mut description = self.description.lock();
        let os = description.os_of(name);
        let mut preset = description.preset(&os).unwrap_or_default();
        description.christen(&mut preset, name);
        (os, preset)
    }
}

fn file_view(host: &Host, path: String, inode: Inode, is_preset: bool) -> FileView {
    let node = host.files.node(inode);
    let metadata = node.metadata(inode);
    let shown = node.bytes().filter(|bytes| bytes.len() <= MAX_SHOWN_BYTES);
    let has_size =
        !matches!(node.content, Content::Directory(_) | Content::Unknown { size: None, .. });
    FileView {
        path,
        kind: metadata.kind,
        mode: node.mode,
        owner: host.user_label(node.uid),
        group: host.group_label(node.gid),
        size: has_size.then_some(metadata.size),
        text: metadata.link_target.or_else(|| String::from_utf8(shown?.to_vec()).ok()),
        is_preset,
    }
}
