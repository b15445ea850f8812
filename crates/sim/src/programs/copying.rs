//! Programs that take files from one place to another: `cp`, `mv`, `ln` and `install`.

use understudy_system::{Attributes, Errno, Error, FileKind, Machine, Metadata, Result};
use understudy_text::path;

use super::Table;
use super::changing::{new_mode, owner_ids};
use super::printing::last_name;
use crate::files::Node;
use crate::{Options, Process};

pub(super) const PROGRAMS: Table = &[("cp", cp), ("install", install), ("ln", ln), ("mv", mv)];

/// Does the work for each source, with the path that it is to have.
fn each_pair(
    p: &mut Process,
    options: &Options,
    work: fn(&mut Process, &Options, &str, &str) -> Result<()>,
) -> Result<i32> {
    let (sources, target) = match (options.value("t"), &options.operands[..]) {
        (_, []) => return p.usage(1, "missing file operand"),
        (Some(folder), sources) => (sources, folder),
        (None, sources @ [_]) if p.name == "ln" => (sources, "."),
        (None, [only]) => {
            return p.usage(1, format!("missing destination file operand after '{only}'"));
        }
        (None, [sources @ .., target]) => (sources, target.as_str()),
    };
    let found = p.existing(target, !options.has("no-dereference"));
    let is_into =
        !options.has("T") && found.as_ref().is_ok_and(|it| it.kind == FileKind::Directory);
    if !is_into && (sources.len() > 1 || options.has("t")) {
        p.attempt(found.and::<()>(Err(Error::os(Errno::NotADirectory, target))), || {
            format!("target '{target}'")
        })?;
        return Ok(1);
    }
    for source in sources {
        let path = if is_into { path::join(target, last_name(source)) } else { target.to_owned() };
        work(p, options, source, &path)?;
    }
    Ok(p.status)
}

fn complain(p: &mut Process, message: String) -> Result<()> {
    p.status = p.fail(1, message)?;
    Ok(())
}

/// What is at both ends, unless there is nothing to do or it cannot be done.
fn ends(
    p: &mut Process,
    options: &Options,
    from: &str,
    to: &str,
    follow: bool,
) -> Result<Option<(Metadata, Option<Metadata>)>> {
    let source = p.existing(from, follow);
    let Some(source) = p.attempt(source, || format!("cannot stat '{from}'"))? else {
        return Ok(None);
    };
    let is_dir = source.kind == FileKind::Directory;
    if is_dir && p.name == "cp" && !options.has("r") && !options.has("a") {
        return complain(p, format!("-r not specified; omitting directory '{from}'"))
            .map(|()| None);
    }
    let target = match p.existing(to, p.name == "cp" && source.kind != FileKind::Link) {
        Err(error) if error.is(Errno::NotFound) => return Ok(Some((source, None))),
        Err(Error::NotSimulated { .. }) if !options.has("n") => return Ok(Some((source, None))),
        target => p.attempt(target, || format!("cannot stat '{to}'"))?,
    };
    let Some(target) = target else { return Ok(None) };
    let message = match (is_dir, target.kind == FileKind::Directory) {
        (is_dir, _) if options.has("n") && !(is_dir && p.name == "cp") => return Ok(None),
        _ if source.inode == target.inode => format!("'{from}' and '{to}' are the same file"),
        (true, false) => format!("cannot overwrite non-directory '{to}' with directory '{from}'"),
        (false, true) => format!("cannot overwrite directory '{to}' with non-directory"),
        (false, _) if options.has("u") && source.modified <= target.modified => return Ok(None),
        _ => return Ok(Some((source, Some(target)))),
    };
    complain(p, message).map(|()| None)
}

fn mv(p: &mut Process) -> Result<i32> {
    let options =
        p.options("f|force n|no-clobber u|update t|target-directory= T|no-target-directory")?;
    each_pair(p, &options, |p, options, from, to| {
        if ends(p, options, from, to, false)?.is_none() {
            return Ok(());
        }
        match p.session.rename(from, to) {
            Err(error) if error.is(Errno::Invalid) => {
                complain(p, format!("cannot move '{from}' to a subdirectory of itself, '{to}'"))
            }
            moved => p.attempt(moved, || format!("cannot move '{from}' to '{to}'")).map(drop),
        }
    })
}

fn cp(p: &mut Process) -> Result<i32> {
    let options = p.options(
        "r|R|recursive a|archive p f|force n|no-clobber u|update L|dereference P|d \
         t|target-directory= T|no-target-directory",
    )?;
    each_pair(p, &options, copy)
}

fn copy(p: &mut Process, options: &Options, from: &str, to: &str) -> Result<()> {
    p.session.spend(1)?;
    let follow = options.has("L") || !["r", "a", "P"].iter().any(|name| options.has(name));
    let Some((source, target)) = ends(p, options, from, to, follow)? else { return Ok(()) };
    let is_done = match source.kind {
        FileKind::Directory => copy_folder(p, options, (from, &source), to, target.is_some())?,
        FileKind::Link => {
            let cleared = target.map_or(Ok(()), |_| p.session.remove(to));
            let linked = cleared.and_then(|()| {
                p.session.symlink(source.link_target.as_deref().unwrap_or_default(), to)
            });
            p.attempt(linked, || format!("cannot create symbolic link '{to}'"))?.is_some()
        }
        _ if target.is_none() && p.existing(to, false).is_ok() => {
            return complain(p, format!("not writing through dangling symlink '{to}'"));
        }
        _ => copy_file(
            p,
            from,
            to,
            target.is_none().then_some(source.mode & 0o777),
            options.has("f"),
        )?,
    };
    if is_done && (options.has("p") || options.has("a")) {
        let owner =
            Attributes { uid: Some(source.uid), gid: Some(source.gid), ..Attributes::default() };
        // Only root can keep the owner, and `cp` does not mind.
        _ = p.session.set_attributes(to, &owner, false);
        let (mode, accessed, modified) =
            (Some(source.mode), Some(source.accessed), Some(source.modified));
        let kept = Attributes { mode, accessed, modified, ..Attributes::default() };
        let kept = p.session.set_attributes(to, &kept, source.kind != FileKind::Link);
        p.attempt(kept, || format!("preserving times for '{to}'"))?;
    }
    Ok(())
}

/// `new_mode` is for a file that is not there yet.
fn copy_file(
    p: &mut Process,
    from: &str,
    to: &str,
    new_mode: Option<u32>,
    force: bool,
) -> Result<bool> {
    let content = p.session.look(|files, caller| files.content(caller, from));
    let Some(content) = p.attempt(content, || format!("cannot open '{from}' for reading"))? else {
        return Ok(false);
    };
    let written = p.session.change(|files, caller| {
        let inode = match files.open_for_writing(caller, to, false) {
            Err(error) if force && new_mode.is_none() && error.is(Errno::PermissionDenied) => {
                files.unlink(caller, to)?;
                let mode = files.node(files.existing(caller, from, true)?).mode & 0o777;
                files.create(caller, to, Node::file([]).mode(mode))?
            }
            Err(error) if error.is(Errno::IsADirectory) => {
                return Err(Error::os(Errno::NotADirectory, to));
            }
            opened => opened?,
        };
        files.set_content(inode, content, caller.now);
        let mode = new_mode.map(|mode| mode & !caller.umask);
        files.set_attributes(caller, to, &Attributes { mode, ..Attributes::default() }, true)
    });
    Ok(p.attempt(written, || format!("cannot create regular file '{to}'"))?.is_some())
}

fn copy_folder(
    p: &mut Process,
    options: &Options,
    (from, source): (&str, &Metadata),
    to: &str,
    exists: bool,
) -> Result<bool> {
    let [real_from, real_to] = [from, to]
        .map(|path| p.session.look(|files, by| files.real_path(by, path)).unwrap_or_default());
    if real_to.starts_with(&format!("{real_from}/")) {
        return Err(p.unsupported("of a folder into itself"));
    }
    if !exists {
        let made = p.session.change(|files, by| {
            files.create(by, to, Node::directory().mode(source.mode & 0o1777 | 0o700))
        });
        if p.attempt(made, || format!("cannot create directory '{to}'"))?.is_none() {
            return Ok(false);
        }
    }
    let entries = p.session.list(from);
    for (name, _) in p.attempt(entries, || format!("cannot access '{from}'"))?.unwrap_or_default() {
        p.session.descend()?;
        let copied = copy(p, options, &path::join(from, &name), &path::join(to, &name));
        p.session.limits.depth -= 1;
        copied?;
    }
    if !exists {
        let mode = Some(p.existing(to, true)?.mode & (source.mode | !0o700));
        p.session.set_attributes(to, &Attributes { mode, ..Attributes::default() }, true)?;
    }
    Ok(true)
}

fn ln(p: &mut Process) -> Result<i32> {
    let options =
        p.options("s|symbolic f|force no-dereference|n t|target-directory= T|no-target-directory")?;
    each_pair(p, &options, |p, options, from, to| {
        let is_symbolic = options.has("s");
        let source = p.existing(from, false);
        let old = p.existing(to, false).ok().filter(|_| options.has("f"));
        if !is_symbolic {
            match p.attempt(source.clone(), || format!("failed to access '{from}'"))? {
                Some(found) if found.kind == FileKind::Directory => {
                    return complain(p, format!("{from}: hard link not allowed for directory"));
                }
                Some(_) => {}
                None => return Ok(()),
            }
        }
        let removed = match old {
            Some(old) if old.kind == FileKind::Directory => {
                return complain(p, format!("{to}: cannot overwrite directory"));
            }
            Some(old)
                if old.kind != FileKind::Link && path::normalize(from) == path::normalize(to) =>
            {
                return complain(p, format!("'{from}' and '{to}' are the same file"));
            }
            Some(_) => p.session.remove(to),
            None => Ok(()),
        };
        let linked = removed.and_then(|()| {
            if is_symbolic { p.session.symlink(from, to) } else { p.session.hard_link(from, to) }
        });
        let exists = linked.as_ref().is_err_and(|error| error.is(Errno::Exists));
        let label = || match (is_symbolic, exists) {
            (true, _) => format!("failed to create symbolic link '{to}'"),
            (_, true) => format!("failed to create hard link '{to}'"),
            _ => format!("failed to create hard link '{to}' => '{from}'"),
        };
        p.attempt(linked, label).map(drop)
    })
}

fn install(p: &mut Process) -> Result<i32> {
    let options = p.options("d|directory D m|mode= o|owner= g|group= t|target-directory= T")?;
    if options.has("d") {
        for path in &options.operands {
            p.session.create_dir_all(path)?;
            p.session.set_attributes(path, &installed(p, &options)?, true)?;
        }
        return p.finish(&options);
    }
    if let Some(last) = options.operands.last().filter(|_| options.has("D")) {
        p.session.create_dir_all(options.value("t").unwrap_or(path::dirname(last)))?;
    }
    each_pair(p, &options, |p, options, from, to| {
        let Some((_, target)) = ends(p, options, from, to, true)? else { return Ok(()) };
        target.map_or(Ok(()), |_| p.session.remove(to))?;
        if copy_file(p, from, to, Some(0o600), false)? {
            p.session.set_attributes(to, &installed(p, options)?, true)?;
        }
        Ok(())
    })
}

fn installed(p: &Process, options: &Options) -> Result<Attributes> {
    let mode = new_mode(options.value("m").unwrap_or("755"), 0, false, 0);
    let owner = owner_ids(p, options.value("o").unwrap_or_default(), options.value("g"))
        .ok()
        .filter(|_| mode.is_some());
    Ok(Attributes { mode, ..owner.ok_or_else(|| p.unsupported(&p.args.join(" ")))? })
}
