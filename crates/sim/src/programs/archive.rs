//! What `tar` and `unzip` share: the members of an archive, and putting them on a host.

use understudy_system::{Attributes, FileKind, Machine, Result};
use understudy_text::{glob, path};

use crate::Process;

#[derive(Clone, Debug, Default)]
pub(super) struct Member {
    /// A folder's ends with a slash.
    pub name: String,
    pub body: Body,
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
    pub modified: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Body {
    #[default]
    Directory,
    File(Vec<u8>),
    Link(String),
    HardLink(String),
}

impl Member {
    /// Whether a pattern names it, or a folder above it.
    pub(super) fn is_under(&self, pattern: &str) -> bool {
        let pattern = pattern.trim_end_matches('/');
        glob::matches(pattern, &self.name) || glob::matches(&format!("{pattern}/*"), &self.name)
    }
}

/// Folders get their attributes last, when nothing more is written into them. A name that
/// climbs out of the current folder is passed over.
pub(super) fn unpack(p: &mut Process, members: &[Member], keeps_owners: bool) -> Result<()> {
    let members: Vec<_> =
        members.iter().filter(|it| path::parts(&it.name).all(|part| part != "..")).collect();
    let place = |member: &Member| format!("./{}", member.name.trim_matches('/'));
    let attributes = |member: &Member| Attributes {
        mode: Some(member.mode),
        uid: keeps_owners.then_some(member.uid),
        gid: keeps_owners.then_some(member.gid),
        accessed: None,
        modified: Some(member.modified as f64),
    };
    for member in &members {
        let path = place(member);
        p.session.spend(1)?;
        p.session.create_dir_all(path::dirname(&path))?;
        if p.session.metadata(&path, false)?.is_some_and(|old| old.kind != FileKind::Directory) {
            p.session.remove(&path)?;
        }
        match &member.body {
            Body::Directory => p.session.create_dir_all(&path)?,
            Body::File(bytes) => {
                p.session.write(&path, &mut bytes.as_slice(), &attributes(member))?
            }
            Body::Link(target) => p.session.symlink(target, &path)?,
            Body::HardLink(target) => p.session.hard_link(target, &path)?,
        }
    }
    let mut folders = members.iter().rev().filter(|member| member.body == Body::Directory);
    folders
        .try_for_each(|member| p.session.set_attributes(&place(member), &attributes(member), true))
}
