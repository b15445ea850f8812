//! Files in Ansible's words.

use understudy_system::{FileKind, Metadata};

use crate::framework::*;

/// Ansible adds a file's attributes to any result that has a `path` or a `dest`.
pub(crate) fn describe_path(host: &Host, result: &mut Map) {
    let Some(path) = result.text("path").or(result.text("dest")) else { return };
    let (Ok(Some(entry)), Ok(Some(_))) = (host.entry(path), host.target(path)) else { return };
    let (uid, gid) = (entry.uid, entry.gid);
    result.extend(map! {
        "uid" => uid,
        "gid" => gid,
        "owner" => user_name(host, uid).unwrap_or_else(|| uid.to_string()),
        "group" => group_name(host, gid).unwrap_or_else(|| gid.to_string()),
        "mode" => octal(entry.mode),
        "state" => state(Some(&entry)),
        "size" => entry.size,
    });
}

pub(crate) fn user_name(host: &Host, uid: u32) -> Option<String> {
    let identity = host.system().identity();
    if uid == identity.uid {
        return Some(identity.user.clone());
    }
    Some(host.user(&uid.to_string()).ok()??.name)
}

pub(crate) fn group_name(host: &Host, gid: u32) -> Option<String> {
    Some(host.group(&gid.to_string()).ok()??.name)
}

pub(crate) fn octal(mode: u32) -> String {
    format!("0{mode:03o}")
}

/// As `file` has it for `state`.
pub(crate) fn state(entry: Option<&Metadata>) -> &'static str {
    match entry {
        None => "absent",
        Some(Metadata { kind: FileKind::Link, .. }) => "link",
        Some(Metadata { kind: FileKind::Directory, .. }) => "directory",
        Some(Metadata { links: 2.., .. }) => "hard",
        Some(_) => "file",
    }
}

/// What `stat` and `find` both say of a file.
pub(super) fn details(host: &Host, path: &str, found: &Metadata) -> Map {
    let mut details = map! {
        "path" => path, "mode" => format!("{:04o}", found.mode), "size" => found.size,
        "uid" => found.uid, "gid" => found.gid,
        "inode" => found.inode, "dev" => found.device, "nlink" => found.links,
        "atime" => found.accessed, "mtime" => found.modified, "ctime" => found.changed,
        "blocks" => found.blocks, "disk_usage_bytes" => found.blocks.saturating_mul(512),
    };
    let kinds = [
        ("isdir", FileKind::Directory),
        ("ischr", FileKind::CharDevice),
        ("isblk", FileKind::BlockDevice),
        ("isreg", FileKind::File),
        ("isfifo", FileKind::Fifo),
        ("islnk", FileKind::Link),
        ("issock", FileKind::Socket),
    ];
    for (key, kind) in kinds {
        details.set(key, found.kind == kind);
    }
    let bits = "xoth woth roth xgrp wgrp rgrp xusr wusr rusr".split(' ').zip(0..);
    for (key, bit) in bits.chain([("isgid", 10), ("isuid", 11)]) {
        details.set(key, found.mode >> bit & 1 == 1);
    }
    for (key, name) in
        [("pw_name", user_name(host, found.uid)), ("gr_name", group_name(host, found.gid))]
    {
        details.extend(name.map(|name| (key.into(), name.into())));
    }
    details
}

/// Whether this user may read (4), write (2) or run (1) a file, going by its mode.
pub(super) fn may(host: &Host, access: u32, found: &Metadata) -> bool {
    let identity = host.system().identity();
    let shift = match found {
        _ if identity.uid == 0 => {
            return access != 1 || found.kind == FileKind::Directory || found.mode & 0o111 != 0;
        }
        Metadata { uid, .. } if *uid == identity.uid => 6,
        Metadata { gid, .. } if *gid == identity.gid || identity.groups.contains(gid) => 3,
        _ => 0,
    };
    found.mode >> shift & access != 0
}
