//! `file`

use std::collections::BTreeSet;

use understudy_system::{Attributes, Errno, FileKind};
use understudy_text::path;

use super::describe::state;
use super::times::Times;
use super::{ATTRIBUTES, Change, Wanted, links, make_dirs, paths, through_link};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "file",
    summary: "Make, remove or touch a file, a folder or a link, and set its attributes",
    diff_mode: Support::Partial,
    parameters: &[
        path("path", "The file").required().aliases(&["dest", "name"]),
        text("state", "What it should be; by default, what it is").choices(&[
            "absent",
            "directory",
            "file",
            "hard",
            "link",
            "touch",
        ]),
        path("src", "What a link points to"),
        flag("force", "Link to a missing file, or over one").default("false"),
        flag("follow", "Give attributes to what a link points to").default("true"),
        flag("recurse", "Give attributes to all that a folder holds").default("false"),
        text("access_time", "A time, now or preserve"),
        text("access_time_format", "How access_time is written").default("%Y%m%d%H%M.%S"),
        text("modification_time", "A time, now or preserve"),
        text("modification_time_format", "How modification_time is written")
            .default("%Y%m%d%H%M.%S"),
    ],
    shared: &[ATTRIBUTES],
    run: Some(run),
    ..Module::DEFAULT
};

/// One call, and the diff that it builds up.
pub(super) struct Job<'a> {
    pub(super) path: String,
    pub(super) src: Option<&'a str>,
    pub(super) force: bool,
    pub(super) follow: bool,
    pub(super) change: Change,
    wanted: Wanted<'a>,
    times: Times,
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (mut path, src) = (args.str("path").to_owned(), args.filled("src"));
    let asked = args.text("state");
    if let Some(src) = src.filter(|_| !matches!(asked, Some("link" | "absent")))
        && host.is_dir(&path)?
    {
        path = path::join(&path, path::basename(src));
    }
    let entry = host.entry(&path);
    if entry.as_ref().is_err_and(|error| error.is(Errno::PermissionDenied)) {
        host.warn(format!("Insufficient permissions to access {path}. Treating as absent"));
    }
    let found = state(entry.or_else(paths::hidden)?.as_ref());
    let wanted_state = asked.unwrap_or(match found {
        "absent" if args.is("recurse") => "directory",
        "absent" => "file",
        found => found,
    });
    if args.is("recurse") && wanted_state != "directory" {
        return Err(
            Failure::new("recurse option requires state to be 'directory'").with("path", path)
        );
    }
    if src.is_some() && !matches!(wanted_state, "link" | "hard") {
        return Err(
            Failure::new("src option requires state to be 'link' or 'hard'").with("path", path)
        );
    }
    let wanted = Wanted::of(args);
    if host.is_check() && wanted_state != "absent" {
        warn_of_missing_accounts(host, &wanted)?;
    }
    let times = Times::of(args, host, if wanted_state == "touch" { "now" } else { "preserve" })?;
    let (force, follow, change) = (args.is("force"), args.is("follow"), Change::at(&path));
    let mut job = Job { path, src, force, follow, change, wanted, times };
    if found != wanted_state {
        job.change.note("state", found, wanted_state);
    }
    let result = match wanted_state {
        "absent" => job.remove(host, found),
        "directory" => job.directory(host, args.is("recurse")),
        "touch" => job.touch(host, found),
        "link" => links::symbolic(&mut job, host, found),
        "hard" => links::hard(&mut job, host, found),
        _ => job.file(host),
    }?;
    if !(found == "absent"
        && (wanted_state == "absent" || wanted_state == "touch" && host.is_check()))
    {
        host.set_diff(job.change.into_diff());
    }
    Ok(result)
}

fn warn_of_missing_accounts(host: &mut Host, wanted: &Wanted) -> Outcome<()> {
    for (kind, name) in [("user", wanted.owner), ("group", wanted.group)] {
        let Some(name) = name.filter(|name| name.parse::<u32>().is_err()) else { continue };
        if if kind == "user" { host.user(name)?.is_none() } else { host.group(name)?.is_none() } {
            host.warn(format!(
                "failed to look up {kind} {name}. Create {kind} up to this point in real play"
            ));
        }
    }
    Ok(())
}

impl Job<'_> {
    fn remove(&mut self, host: &mut Host, found: &str) -> Outcome {
        let path = &self.path;
        if found == "directory" && host.request.diff {
            let (folders, files): (Vec<_>, Vec<_>) =
                paths::walk(host, path)?.into_iter().partition(|(it, entry)| match entry.kind {
                    FileKind::Link => host.is_dir(it).unwrap_or(false),
                    kind => kind == FileKind::Directory,
                });
            let names = |entries: Vec<_>| entries.into_iter().map(|(it, _)| it).collect::<Value>();
            let content = map! { "directories" => names(folders), "files" => names(files) };
            self.change.before.set("path_content", content);
        }
        if found != "absent" {
            host.apply(|system| system.remove(path)).or_fail(|error| {
                let step = if found == "directory" { "rmtree" } else { "unlinking" };
                Failure::new(format!("{step} failed: {error}")).with("path", path)
            })?;
        }
        Ok(map! { "path" => path, "state" => "absent" })
    }

    fn file(&mut self, host: &mut Host) -> Outcome {
        let found = self.look_through_link(host, "file")?;
        let path = self.path.clone();
        if !matches!(found, "file" | "hard") {
            let failure = Failure::new(format!("file ({path}) is {found}, cannot continue"));
            return Err(failure.with("path", path).with("state", found));
        }
        self.finish(host)?;
        Ok(map! { "path" => path })
    }

    fn directory(&mut self, host: &mut Host, recurse: bool) -> Outcome {
        let found = self.look_through_link(host, "directory")?;
        let path = self.path.clone();
        match found {
            "directory" => self.finish(host)?,
            "absent" if host.is_check() => host.changed = true,
            "absent" if path.is_empty() => return fail!("the path is empty"),
            "absent" => {
                let made = make_dirs(host, &path, &self.wanted);
                self.change.add(made.map_err(|failure| failure.with("path", &path))?);
                self.set_times(host)?;
            }
            _ => {
                let failure = Failure::new(format!("{path} already exists as a {found}"));
                return Err(failure.with("path", path));
            }
        }
        if recurse && found == "directory" {
            self.spread(host)?;
        }
        Ok(map! { "path" => path })
    }

    fn touch(&mut self, host: &mut Host, found: &str) -> Outcome {
        let path = self.path.clone();
        if found == "absent" {
            host.apply(|system| system.write(&path, &mut std::io::empty(), &Attributes::default()))
                .or_fail(|error| {
                    let failure = Failure::new("Error, could not touch target.");
                    failure.with("path", &path).with("details", error.to_string())
                })?;
        }
        if found == "link" && self.follow && !host.is_check() && !host.exists(&path)? {
            return Err(Failure::new("Error, could not touch target.").with("path", path));
        }
        if let Err(failure) = self.finish(host) {
            if found == "absent" {
                host.apply(|system| system.remove(&path))?;
            }
            return Err(failure);
        }
        Ok(map! { "dest" => path })
    }

    /// With `follow`, the job moves to where a link points. Gives the state of what is there.
    fn look_through_link(&mut self, host: &Host, wanted_state: &str) -> Outcome<&'static str> {
        if self.follow && state(host.entry(&self.path).or_else(paths::hidden)?.as_ref()) == "link" {
            self.path = through_link(host, &self.path)?;
            self.change = Change::at(&self.path);
        }
        let found = state(host.entry(&self.path).or_else(paths::hidden)?.as_ref());
        if found != wanted_state {
            self.change.note("state", found, wanted_state);
        }
        Ok(found)
    }

    /// Gives the path its attributes and times, if it is there to take them.
    pub(super) fn finish(&mut self, host: &mut Host) -> Outcome<()> {
        if self.wanted.is_empty() {
            return self.set_times(host);
        }
        let found = if self.follow { host.target(&self.path) } else { host.entry(&self.path) }?;
        if let Some(found) = found {
            self.change.add(self.wanted.apply_to(host, &self.path, &found)?);
        }
        self.set_times(host)
    }

    fn set_times(&mut self, host: &mut Host) -> Outcome<()> {
        if self.times.is_empty() {
            return Ok(());
        }
        let found = if self.follow { host.target(&self.path) } else { host.entry(&self.path) }?;
        if let Some(found) = found {
            self.change.add(self.times.apply(host, &self.path, &found)?);
        }
        Ok(())
    }

    /// Gives the attributes to everything below, and with `follow` to what links there lead to.
    fn spread(&self, host: &mut Host) -> Outcome<()> {
        let mut pending = vec![self.path.clone()];
        let mut visited = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            for (name, entry) in host.system().list(&folder)? {
                let path = path::join(&folder, &name);
                let is_followed = self.follow && entry.kind == FileKind::Link;
                let target = if is_followed { host.target(&path)? } else { None };
                for found in [Some(entry), target].into_iter().flatten() {
                    let is_dir = found.kind == FileKind::Directory;
                    if is_dir && visited.insert((found.device, found.inode)) {
                        pending.push(path.clone());
                    }
                    self.wanted.apply_to(host, &path, &found)?;
                    self.times.apply(host, &path, &found)?;
                }
            }
        }
        Ok(())
    }
}
