//! Finding and making paths on a host.

use std::cell::RefCell;

use understudy_system::{Errno, Error, FileKind, Metadata, Result};
use understudy_text::{glob, path};

use super::{Change, Wanted};
use crate::framework::*;

/// Whether anything fits a glob, which starts from `folder` if it is relative.
pub(crate) fn any_matches(host: &Host, folder: &str, pattern: &str) -> Result<bool> {
    // What this user cannot see is not there; what the simulator does not know is an error.
    let trouble = RefCell::new(None);
    let note = |error| {
        if !matches!(error, Error::Os { .. }) {
            *trouble.borrow_mut() = Some(error);
        }
    };
    let list = |dir: &str| {
        let entries = host.system().list(&path::join(folder, dir)).map_err(note);
        entries.unwrap_or_default().into_iter().map(|(name, _)| name).collect()
    };
    let exists =
        |it: &str| matches!(host.entry(&path::join(folder, it)).map_err(note), Ok(Some(_)));
    let is_found = !glob::expand(pattern, list, exists).is_empty();
    trouble.into_inner().filter(|_| !is_found).map_or(Ok(is_found), Err)
}

pub(crate) fn can_enter(host: &Host, folder: &str) -> Result<bool> {
    // An ACL may allow what the mode does not, so only trying tells.
    host.is_dir(&path::join(folder, "."))
}

/// The path itself, unless it is a link: then its [`real_path`].
pub(crate) fn through_link(host: &Host, path: &str) -> Result<String> {
    let is_link = host.entry(path)?.is_some_and(|entry| entry.kind == FileKind::Link);
    if is_link { real_path(host, path) } else { Ok(path.to_owned()) }
}

/// Absolute, and with every link resolved, as far as they lead.
pub(crate) fn real_path(host: &Host, start: &str) -> Result<String> {
    let start = path::join(&host.system().identity().current_dir, start);
    path::real(&start, |it| Ok(host.entry(it).or_else(hidden)?.and_then(|entry| entry.link_target)))
}

/// What this user may not look at is not there, as far as Python's tests of a path can tell.
pub(super) fn hidden<T>(error: Error) -> Result<Option<T>> {
    if matches!(error, Error::Os { .. }) { Ok(None) } else { Err(error) }
}

/// Makes a folder and those above it, and gives `wanted` to each one that it makes.
pub(crate) fn make_dirs(host: &mut Host, folder: &str, wanted: &Wanted) -> Outcome<Change> {
    let mut missing = Vec::new();
    let mut next = folder.trim_end_matches('/');
    while !matches!(next.trim_matches('/'), "") && !host.exists(next)? {
        missing.push(next);
        next = path::dirname(next);
    }
    let mut change = Change::default();
    for folder in missing.into_iter().rev() {
        match host.apply(|system| system.create_dir(folder)) {
            // Another host's task may share this file system.
            Err(error) if error.is(Errno::Exists) && host.is_dir(folder)? => {}
            made => drop(made.or_fail(|error| {
                Failure::new(format!("There was an issue creating {folder} as requested: {error}"))
            })?),
        }
        change = wanted.apply(host, folder)?;
    }
    Ok(change)
}

/// Everything under a folder, each folder before its content, with links not followed.
pub(crate) fn walk(host: &Host, top: &str) -> Result<Vec<(String, Metadata)>> {
    let mut found = Vec::new();
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        for (name, entry) in host.system().list(&folder)? {
            let path = path::join(&folder, &name);
            if entry.kind == FileKind::Directory {
                pending.push(path.clone());
            }
            found.push((path, entry));
        }
    }
    Ok(found)
}
