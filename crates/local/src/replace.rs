//! Replacing a file so that no reader sees it half made.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_OMIT};
use understudy_system::Attributes;
use xattr::FileExt;

use crate::identity::IDENTITY;
use crate::process;

pub(crate) fn replace(path: &Path, content: &mut dyn Read, wanted: &Attributes) -> io::Result<()> {
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    // The errors of `tempfile` lose their number.
    fs::metadata(folder)?;
    // Only its owner can read the draft until it has the attributes that it will keep.
    let mut draft = tempfile::Builder::new().prefix(".understudy-").tempfile_in(folder)?;
    io::copy(content, draft.as_file_mut())?;
    let old = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file);
    if let Some(old) = &old {
        inherit(draft.as_file(), path, old)?;
    }
    let kept = old.map_or(0o666 & !IDENTITY.umask, |old| old.mode() & 0o7777);
    let wanted = Attributes { mode: Some(wanted.mode.unwrap_or(kept)), ..*wanted };
    set_attributes(draft.path(), &wanted, true)?;
    let closed = draft.into_temp_path();
    process::wait_for_forks();
    Ok(closed.persist(path)?)
}

/// Takes the old file's owner, ACLs and labels, as far as this user may give them.
fn inherit(draft: &File, path: &Path, old: &fs::Metadata) -> io::Result<()> {
    let if_allowed = |result: io::Result<()>| match result {
        Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied) => Ok(()),
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported) => Ok(()),
        other => other,
    };
    if_allowed(fchown(draft, None, Some(old.gid())))?;
    if_allowed(fchown(draft, Some(old.uid()), None))?;
    // Capabilities are granted to content, and the kernel too drops them when it is rewritten.
    for name in xattr::list(path).into_iter().flatten().filter(|name| name != "security.capability")
    {
        if let Ok(Some(value)) = xattr::get(path, &name) {
            if_allowed(draft.set_xattr(&name, &value))?;
        }
    }
    Ok(())
}

pub(crate) fn set_attributes(path: &Path, wanted: &Attributes, follow: bool) -> io::Result<()> {
    // The owner goes first, because changing it clears setuid.
    match (wanted.uid, wanted.gid) {
        (None, None) => {}
        (uid, gid) if follow => std::os::unix::fs::chown(path, uid, gid)?,
        (uid, gid) => std::os::unix::fs::lchown(path, uid, gid)?,
    }
    if let Some(mode) = wanted.mode.filter(|_| follow || !path.is_symlink()) {
        fs::set_permissions(path, Permissions::from_mode(mode))?;
    }
    if wanted.accessed.or(wanted.modified).is_some() {
        let times = Timestamps {
            last_access: timespec(wanted.accessed),
            last_modification: timespec(wanted.modified),
        };
        let flags = if follow { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW };
        rustix::fs::utimensat(CWD, path, &times, flags)?;
    }
    Ok(())
}

fn timespec(seconds: Option<f64>) -> Timespec {
    seconds.map_or(Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT }, |seconds| Timespec {
        tv_sec: seconds.floor() as _,
        tv_nsec: ((seconds - seconds.floor()) * 1e9) as _,
    })
}
