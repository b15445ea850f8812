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
