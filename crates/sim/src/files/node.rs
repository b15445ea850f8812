//! One file, folder or link.

use std::collections::BTreeMap;
use std::sync::Arc;

use understudy_system::{FileKind, Metadata};

use super::Inode;
use crate::Clock;

/// What a fresh host's files have as their age, in seconds.
const AGE_OF_IMAGE: f64 = 30.0 * 86_400.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub content: Content,
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
    pub accessed: f64,
    pub modified: f64,
    pub changed: f64,
    /// How many names it has.
    pub(super) links: u64,
    /// The preset has it, and nobody has looked whether the real host does.
    pub(crate) unverified: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Bytes(Arc<Vec<u8>>),
    /// A file that exists, though nobody has said what it holds. `checksum` is its SHA-1.
    Unknown {
        size: Option<u64>,
        checksum: Option<String>,
    },
    Directory(Directory),
    Link(String),
    /// `/dev/null`.
    Null,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Directory {
    /// `None` marks a name that is known to be absent.
    pub(super) entries: BTreeMap<Arc<str>, Option<Inode>>,
    /// It may hold more than `entries`.
    pub partial: bool,
    pub(super) subfolders: u64,
}

impl Node {
    /// Owned by root, and older than the run.
    pub fn new(content: Content) -> Self {
        let mode = match content {
            Content::Directory(_) => 0o755,
            Content::Link(_) => 0o777,
            _ => 0o644,
        };
        let time = Clock::default().timestamp() - AGE_OF_IMAGE;
        Self {
            content,
            mode,
            uid: 0,
            gid: 0,
            accessed: time,
            modified: time,
            changed: time,
            links: 0,
            unverified: false,
        }
    }

    pub fn file(bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(Content::Bytes(Arc::new(bytes.into())))
    }

    pub fn unknown_file() -> Self {
        Self::new(Content::Unknown { size: None, checksum: None })
    }

    /// Running it runs the simulated program of the same name, if there is one.
    pub fn program() -> Self {
        Self::unknown_file().mode(0o755)
    }

    pub fn directory() -> Self {
        Self::new(Content::Directory(Directory::default()))
    }

    /// A folder that may hold more than is put in it.
    pub fn unknown_directory() -> Self {
        Self::new(Content::Directory(Directory { partial: true, ..Directory::default() }))
    }

    pub fn link(target: &str) -> Self {
        Self::new(Content::Link(target.to_owned()))
    }

    pub fn mode(self, mode: u32) -> Self {
        Self { mode, ..self }
    }

    pub fn owner(self, uid: u32, gid: u32) -> Self {
        Self { uid, gid, ..self }
    }

    pub fn dated(self, time: f64) -> Self {
        Self { accessed: time, modified: time, changed: time, ..self }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        if let Content::Bytes(bytes) = &self.content { Some(bytes) } else { None }
    }

    pub fn as_directory(&self) -> Option<&Directory> {
        if let Content::Directory(directory) = &self.content { Some(directory) } else { None }
    }

    pub fn is_dir(&self) -> bool {
        self.as_directory().is_some()
    }

    /// Alike but for their times, and the entries of a folder.
    pub fn is_like(&self, other: &Self) -> bool {
        let same_content = match (self.as_directory(), other.as_directory()) {
            (Some(a), Some(b)) => a.partial == b.partial,
            _ => self.content == other.content,
        };
        same_content
            && self.unverified == other.unverified
            && (self.mode, self.uid, self.gid) == (other.mode, other.uid, other.gid)
    }

    pub fn metadata(&self, inode: Inode) -> Metadata {
        let (kind, size, link_target) = match &self.content {
            Content::Bytes(bytes) => (FileKind::File, bytes.len() as u64, None),
            Content::Unknown { size, .. } => (FileKind::File, size.unwrap_or(4096), None),
            Content::Directory(_) => (FileKind::Directory, 4096, None),
            Content::Link(target) => (FileKind::Link, target.len() as u64, Some(target.clone())),
            Content::Null => (FileKind::CharDevice, 0, None),
        };
        Metadata {
            kind,
            mode: self.mode,
            uid: self.uid,
            gid: self.gid,
            size,
            inode: inode.number(),
            device: 2049,
            links: self.as_directory().map_or(self.links, |folder| folder.subfolders + 2),
            blocks: if kind == FileKind::Link { 0 } else { size.div_ceil(4096) * 8 },
            block_size: 4096,
            device_type: if kind == FileKind::CharDevice { 259 } else { 0 },
            accessed: self.accessed,
            modified: self.modified,
            changed: self.changed,
            link_target,
        }
    }
}

impl Directory {
    /// Sorted by name.
    pub fn entries(&self) -> impl Iterator<Item = (&str, Inode)> {
        self.entries.iter().filter_map(|(name, inode)| Some((&**name, (*inode)?)))
    }

    /// The names that are known to be absent.
    pub fn absent(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(|(_, inode)| inode.is_none()).map(|(name, _)| &**name)
    }

    pub fn get(&self, name: &str) -> Option<Inode> {
        *self.entries.get(name)?
    }
}
