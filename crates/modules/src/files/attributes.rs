//! The owner, group and mode that a task asks for.

use understudy_system::{Attributes, Errno, FileKind, Metadata};

use super::Mode;
use super::describe::octal;
use super::labels::Labels;
use crate::framework::*;

pub(crate) const ATTRIBUTES: &[Parameter] = &[
    text("owner", "The user who owns it, by name or id"),
    text("group", "The group that owns it, by name or id"),
    raw("mode", "Its permissions, such as '0644' or u=rw,go=r"),
    text("attributes", "Flags for chattr, such as +i").aliases(&["attr"]),
    text("seuser", "The user in its SELinux label"),
    text("serole", "The role in its SELinux label"),
    text("setype", "The type in its SELinux label"),
    text("selevel", "The level in its SELinux label"),
    flag("unsafe_writes", "Write in place if it cannot be replaced atomically").default("false"),
];

/// The default asks for nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted<'a> {
    pub(crate) owner: Option<&'a str>,
    pub(crate) group: Option<&'a str>,
    pub(crate) mode: Option<Mode>,
    pub(crate) labels: Labels<'a>,
}

/// The attributes that differ, as a diff shows them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    pub(crate) before: Map,
    pub(crate) after: Map,
}

impl Change {
    /// The start of `file`'s diff.
    pub(crate) fn at(path: &str) -> Self {
        Self { before: map! { "path" => path }, after: map! { "path" => path } }
    }

    pub(crate) fn note(&mut self, key: &str, before: impl Into<Value>, after: impl Into<Value>) {
        self.before.set(key, before);
        self.after.set(key, after);
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.before.extend(other.before);
        self.after.extend(other.after);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.after.is_empty()
    }

    pub(crate) fn into_diff(self) -> Map {
        map! { "before" => self.before, "after" => self.after }
    }
}

impl<'a> Wanted<'a> {
    /// From the parameters in [`ATTRIBUTES`].
    pub(crate) fn of(args: &'a Args) -> Self {
        Self {
            owner: args.text("owner"),
            group: args.text("group"),
            mode: args.get("mode").map(Mode::of),
            labels: Labels::of(args),
        }
    }

    pub(crate) fn with_mode(&self, mode: Option<Mode>) -> Self {
        Self { mode, ..self.clone() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.owner.or(self.group).is_none() && self.mode.is_none() && self.labels.is_empty()
    }

    /// Gives them to what `path` leads to. In check mode a path that is not there yet is left be.
    pub(crate) fn apply(&self, host: &mut Host, path: &str) -> Outcome<Change> {
        if self.is_empty() {
            return Ok(Change::default());
        }
        match host.target(path)? {
            Some(found) => self.apply_to(host, path, &found),
            None if host.is_check() => Ok(Change::default()),
            None => Err(understudy_system::Error::os(Errno::NotFound, path).into()),
        }
    }

    /// Gives them to the file described, which is a link only if the link itself is meant.
    pub(crate) fn apply_to(&self, host: &mut Host, path: &str, old: &Metadata) -> Outcome<Change> {
        let is_link = old.kind == FileKind::Link;
        let wanted = self.resolve(host, old).map_err(|failure| failure.with("path", path))?;
        let mut change = difference(old, &wanted);
        let differs = |key| change.after.contains_key(key);
        let attributes = Attributes {
            uid: wanted.uid.filter(|_| differs("owner")),
            gid: wanted.gid.filter(|_| differs("group")),
            // A link has no mode to change, though Ansible predicts that it has. A new owner
            // clears setuid, so a mode that is already right is set again.
            mode: wanted.mode.filter(|_| !change.is_empty() && (!is_link || host.is_check())),
            ..wanted
        };
        if attributes != Attributes::default() {
            host.apply(|system| system.set_attributes(path, &attributes, !is_link))
                .or_fail(|error| refusal(&attributes, error).with("path", path))?;
        }
        change.add(self.labels.apply(host, path)?);
        Ok(change)
    }

    /// In numbers, for a file that is now as described.
    pub(super) fn resolve(&self, host: &Host, old: &Metadata) -> Outcome<Attributes> {
        Ok(Attributes {
            uid: self.owner.map(|name| uid(host, name)).transpose()?,
            gid: self.group.map(|name| gid(host, name)).transpose()?,
            mode: self.mode_for(host, old)?,
            ..Attributes::default()
        })
    }

    pub(super) fn mode_for(&self, host: &Host, old: &Metadata) -> Outcome<Option<u32>> {
        let (is_dir, umask) = (old.kind == FileKind::Directory, host.system().identity().umask);
        self.mode.as_ref().map(|mode| mode.applied_to(old.mode, is_dir, umask)).transpose()
    }
}

pub(super) fn difference(old: &Metadata, wanted: &Attributes) -> Change {
    let mut change = Change::default();
    if let Some(uid) = wanted.uid.filter(|uid| *uid != old.uid) {
        change.note("owner", old.uid, uid);
    }
    if let Some(gid) = wanted.gid.filter(|gid| *gid != old.gid) {
        change.note("group", old.gid, gid);
    }
    if let Some(mode) = wanted.mode.filter(|mode| *mode != old.mode) {
        change.note("mode", octal(old.mode), octal(mode));
    }
    change
}

pub(super) fn refusal(attributes: &Attributes, error: &understudy_system::Error) -> Failure {
    let program = match attributes {
        Attributes { uid: Some(_), .. } => "chown",
        Attributes { gid: Some(_), .. } => "chgrp",
        _ => "chmod",
    };
    Failure::new(format!("{program} failed")).with("details", error.to_string())
}

fn uid(host: &Host, name: &str) -> Outcome<u32> {
    let identity = host.system().identity();
    match name.parse() {
        Ok(uid) => Ok(uid),
        Err(_) if name == identity.user => Ok(identity.uid),
        Err(_) => match host.user(name)? {
            Some(user) => Ok(user.uid),
            None => fail!("chown failed: failed to look up user {name}"),
        },
    }
}

fn gid(host: &Host, name: &str) -> Outcome<u32> {
    match name.parse() {
        Ok(gid) => Ok(gid),
        Err(_) => match host.group(name)? {
            Some(group) => Ok(group.gid),
            None => fail!("chgrp failed: failed to look up group {name}"),
        },
    }
}
