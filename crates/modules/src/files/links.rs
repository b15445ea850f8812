//! `file` with `state: link` or `state: hard`.

use understudy_system::{Metadata, Result, System};
use understudy_text::path;

use super::file::Job;
use crate::framework::*;

pub(super) fn symbolic(job: &mut Job, host: &mut Host, found: &str) -> Outcome {
    let path = job.path.clone();
    let current = host.entry(&path)?.and_then(|entry| entry.link_target);
    let is_followed = job.follow && host.exists(&path)?;
    let src = job.src.map(str::to_owned).or(current.clone().filter(|_| is_followed));
    let refuse = |message: String| Err(Failure::new(message).with("path", &path));
    let Some(src) = src else {
        if found != "link" {
            return fail!("src is required for creating new symlinks");
        }
        finish(job, host)?;
        return Ok(map! { "dest" => path, "src" => Value::null() });
    };
    let target = path::join(if found == "directory" { &path } else { path::dirname(&path) }, &src);
    if !job.force && !host.exists(&target)? {
        let message = format!(
            "src file does not exist, use 'force=yes' if you really want to create the link: {target}"
        );
        return Err(Failure::new(message).with("path", &path).with("src", src));
    }
    if !job.force && !matches!(found, "absent" | "link") {
        return refuse(format!("refusing to convert from {found} to symlink for {path}"));
    }
    if found == "directory" && !host.system().list(&path)?.is_empty() {
        return refuse(format!("the directory {path} is not empty, refusing to convert it"));
    }
    if current.as_ref() != Some(&src) {
        if let Some(current) = current {
            job.change.note("src", current, &src);
        }
        put(host, &path, found, |system, at| system.symlink(&src, at))?;
    }
    finish(job, host)?;
    Ok(map! { "dest" => path, "src" => src })
}

fn finish(job: &mut Job, host: &mut Host) -> Outcome<()> {
    match host.target(&job.path)? {
        None if host.is_check() => {}
        None if job.follow => host.warn(
            "Cannot set fs attributes on a non-existent symlink target. \
             follow should be set to False to avoid this.",
        ),
        _ => job.finish(host)?,
    }
    Ok(())
}

pub(super) fn hard(job: &mut Job, host: &mut Host, found: &str) -> Outcome {
    let path = job.path.clone();
    let result = map! { "dest" => &path, "src" => job.src };
    let refuse = |message: &str| Err(Failure::new(message).with_all(result.clone()));
    let Some(src) = job.src else {
        if found != "hard" {
            return fail!("src is required for creating new hardlinks");
        }
        job.finish(host)?;
        return Ok(result);
    };
    let identity = |entry: Metadata| (entry.device, entry.inode);
    let Some(source) = host.target(src)?.map(identity) else { return refuse("src does not exist") };
    let is_linked = match host.entry(&path)? {
        Some(Metadata { link_target: Some(current), .. }) => {
            let is_same = current == src;
            if !is_same {
                job.change.note("src", current, src);
            }
            is_same
        }
        entry => entry.map(identity) == Some(source),
    };
    match found {
        _ if is_linked => {}
        "hard" if !job.force => {
            return refuse("Cannot link, different hard link exists at destination");
        }
        "file" | "directory" if !job.force => {
            return refuse(&format!("Cannot link, {found} exists at destination"));
        }
        "directory" => return refuse("Error while replacing: the destination is a directory"),
        _ => put(host, &path, found, |system, at| system.hard_link(src, at))?,
    }
    job.finish(host)?;
    Ok(result)
}

/// Makes a link at `path`. One that replaces something is made beside it and moved over it, so
/// that the path is never missing.
pub(super) fn put(
    host: &mut Host,
    path: &str,
    found: &str,
    link: impl FnOnce(&mut dyn System, &str) -> Result<()>,
) -> Outcome<()> {
    let linked = host.apply(|system| {
        if found == "directory" {
            system.remove(path)?;
        }
        if matches!(found, "absent" | "directory") {
            return link(system, path);
        }
        let name = format!(".{}.tmp", system.now().timestamp_micros());
        let draft = path::join(path::dirname(path), &name);
        link(system, &draft)?;
        system.rename(&draft, path).or_else(|error| system.remove(&draft).and(Err(error)))
    });
    linked
        .map(drop)
        .or_fail(|error| Failure::new(format!("Error while linking: {error}")).with("path", path))
}
