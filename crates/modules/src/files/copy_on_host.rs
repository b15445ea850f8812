//! `copy` with `remote_src`.

use std::collections::BTreeSet;

use understudy_system::{Attributes, Errno, FileKind, Metadata};
use understudy_text::path;

use super::install::{Installer, holds, md5sum};
use super::{Mode, Source, Wanted, Writer, copy_tree, make_dirs, paths, through_link};
use crate::framework::*;

pub(super) fn run(args: &Args, host: &mut Host) -> Outcome {
    let (src, mut dest) = (args.str("src"), args.str("dest").to_owned());
    let Some(source) = host.target(src).or_else(paths::hidden)? else {
        return fail!("Source {src} not found");
    };
    let installer = Installer::new(args, src, Some(source.mode));
    if source.kind == FileKind::Directory {
        return folder(args, host, &installer.writer.wanted);
    }
    let checksum =
        host.system().checksum(src).or_fail(|error| match error.is(Errno::PermissionDenied) {
            true => Failure::new(format!("Source {src} not readable")),
            false => error.clone().into(),
        })?;
    installer.verify(&checksum)?;
    if dest.ends_with('/') && host.is_check() && !host.exists(&dest)? {
        let message = format!("dest directory {} would be created", path::dirname(&dest));
        return Ok(map! { "changed" => true, "msg" => message, "src" => src });
    }
    if dest.ends_with('/') || host.is_dir(&dest)? {
        make_dirs(host, &dest, &Installer::for_folders(args))?;
        dest = path::join(&dest, path::basename(src));
    }
    if args.is("follow") {
        dest = through_link(host, &dest)?;
    }
    let mut result = map! { "dest" => &dest, "src" => src };
    if !args.is("force") && host.exists(&dest)? {
        result.set("msg", "file already exists");
        return Ok(result);
    }
    let parent = path::dirname(&dest);
    if !(parent.is_empty() || host.exists(parent)?) {
        return fail!("Destination directory {parent} does not exist");
    }
    result.extend(map! { "checksum" => &checksum, "md5sum" => md5sum(host, src) });
    match host.entry(&dest)? {
        Some(old) if holds(host, &dest, &old, source.size, &checksum)? => {
            installer.writer.wanted.apply_to(host, &dest, &old)?;
        }
        _ => {
            let backup = installer.writer.write(host, &dest, Source::Path(src))?.backup;
            result.extend(backup.map(|name| ("backup_file".into(), name.into())));
        }
    }
    Ok(result)
}

/// Ansible gives `mode` only to the path that it reports, and the owner to everything.
fn folder(args: &Args, host: &mut Host, wanted: &Wanted) -> Outcome {
    let (src, dest) = (args.str("src"), args.str("dest"));
    let top = path::join(dest, path::basename(src));
    let reported = if host.is_dir(dest)? { top.clone() } else { dest.to_owned() };
    let mut result = map! { "dest" => &reported, "src" => src };
    if !args.is("force") && host.exists(&reported)? {
        result.set("msg", "file already exists");
        return Ok(result);
    }
    make_dirs(host, path::dirname(top.trim_end_matches('/')), &Wanted::default())?;
    mirror(args, host, src, &top)?;
    let mode = args.get("directory_mode").map(Mode::of).or(wanted.mode.clone());
    wanted.with_mode(mode).apply(host, &reported)?;
    result.extend(map! { "checksum" => Value::null(), "md5sum" => Value::null() });
    Ok(result)
}

fn mirror(args: &Args, host: &mut Host, src: &str, top: &str) -> Outcome<()> {
    let owned = Wanted::of(args).with_mode(None);
    // All is listed first, because the copy may lie inside the original.
    for (name, entry) in contents(host, src, args.is("local_follow"))? {
        let (from, to) = (path::join(src, &name), path::join(top, &name));
        let like_source = owned.with_mode(Some(Mode::Exact(entry.mode)));
        match (&entry.link_target, host.entry(&to)?) {
            (Some(target), _) => copy_tree::link(args, host, &to, target)?,
            (None, None) if entry.kind == FileKind::Directory => {
                // Its owner must be able to fill it.
                make_dirs(host, &to, &owned.with_mode(Some(Mode::Exact(entry.mode | 0o700))))?;
            }
            (None, Some(old))
                if entry.kind == FileKind::Directory
                    || holds(host, &to, &old, entry.size, &host.system().checksum(&from)?)? =>
            {
                owned.apply_to(host, &to, &old)?;
            }
            _ if entry.kind != FileKind::File => return fail!("{from} is not a regular file"),
            (None, old) => {
                let wanted = if old.is_some() { owned.clone() } else { like_source };
                Writer { wanted, ..Writer::default() }.write(host, &to, Source::Path(&from))?;
                if old.is_none() {
                    let times =
                        Attributes { modified: Some(entry.modified), ..Attributes::default() };
                    host.apply(|system| system.set_attributes(&to, &times, true))?;
                }
            }
        }
    }
    Ok(())
}

/// A folder and everything in it, by relative name, each folder before what it holds.
fn contents(host: &Host, top: &str, follow: bool) -> Outcome<Vec<(String, Metadata)>> {
    let mut found: Vec<_> = host.target(top)?.map(|it| (String::new(), it)).into_iter().collect();
    let mut followed = BTreeSet::new();
    let mut next = 0;
    while let Some((folder, entry)) = found.get(next).cloned() {
        next += 1;
        if entry.kind != FileKind::Directory {
            continue;
        }
        for (name, entry) in host.system().list(&path::join(top, &folder))? {
            let name = path::join(&folder, &name);
            // Each link is followed once, so one that leads back cannot go round for ever.
            let is_followed = follow
                && entry.kind == FileKind::Link
                && followed.insert((entry.device, entry.inode));
            let target = if is_followed { host.target(&path::join(top, &name))? } else { None };
            found.push((name, target.unwrap_or(entry)));
        }
    }
    Ok(found)
}
