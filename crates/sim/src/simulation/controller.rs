//! The simulated controller. It may read the real disk, and keeps all that it writes in memory.

use std::collections::BTreeSet;
use std::io::{self, Cursor, ErrorKind, Read};
use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use understudy_controller::{Controller, Entry, Ran};
use understudy_system::{Attributes, Command, Errno, Error, Identity, Machine};
use understudy_text::path;

use super::{Project, Simulation};
use crate::files::{Caller, FileSystem};
use crate::{CONTROLLER, Clock, Host, Session};

impl Controller for Simulation {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let path = self.absolute(path);
        self.files_read.lock().insert(path.clone());
        match self.disk_for(&path) {
            Some(disk) => disk.open(&path),
            None => {
                let bytes = self.look(|files| files.read(&Caller::ROOT, &path)).map_err(to_io)?;
                Ok(Box::new(Cursor::new(bytes.to_vec())))
            }
        }
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        let path = self.absolute(path);
        if let Some(disk) = self.disk_for(&path) {
            return disk.entry(&path);
        }
        self.look(|files| {
            let inode = files.find(&Caller::ROOT, &path, true).ok()??;
            let node = files.node(inode);
            let size = node.metadata(inode).size;
            Some(Entry {
                is_dir: node.is_dir(),
                size,
                mode: node.mode,
                modified: node.modified as i64,
            })
        })
    }

    fn link_target(&self, path: &str) -> Option<String> {
        let path = self.absolute(path);
        match self.disk_for(&path) {
            Some(disk) => disk.link_target(&path),
            None => self.look(|files| {
                let inode = files.find(&Caller::ROOT, &path, false).ok()??;
                files.node(inode).metadata(inode).link_target
            }),
        }
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        let path = self.absolute(path);
        let simulated = || self.look(|files| files.list(&Caller::ROOT, &path)).map_err(to_io);
        let mut names = match self.project.disk().filter(|disk| disk.is_dir(&path)) {
            Some(disk) if !self.has_controller() => return disk.list(&path),
            Some(disk) => BTreeSet::from_iter(disk.list(&path)?),
            None if self.disk_for(&path).is_some() => {
                return Err(to_io(Error::os(Errno::NotFound, &path)));
            }
            None => return Ok(simulated()?.into_iter().map(|(name, _)| name).collect()),
        };
        self.look(|files| {
            let folder = files.get(&path).and_then(|node| node.as_directory());
            for (name, inode) in folder.iter().flat_map(|folder| folder.entries()) {
                if files.node(inode).changed >= Clock::default().timestamp() {
                    names.insert(name.to_owned());
                }
            }
            folder
                .iter()
                .flat_map(|folder| folder.absent())
                .for_each(|name| _ = names.remove(name));
        });
        Ok(names.into_iter().collect())
    }

    fn write(&self, path: &str, content: &mut dyn Read, mode: Option<u32>) -> io::Result<()> {
        let path = path::normalize(&self.absolute(path));
        self.on_controller(|session| {
            session.create_dir_all(path::dirname(&path))?;
            session.write(&path, content, &Attributes { mode, ..Attributes::default() })
        })
    }

    fn current_dir(&self) -> String {
        self.project.folder()
    }

    fn environment(&self) -> &[(String, String)] {
        &self.environment
    }

    fn run(&self, argv: &[&str], folder: &str) -> io::Result<Ran> {
        let command =
            Command { current_dir: Some(folder.to_owned()), ..Command::new(argv.iter().copied()) };
        let output = self.on_controller(|session| session.run(&command))?;
        Ok(Ran { rc: output.rc, stdout: output.stdout, stderr: output.stderr })
    }

    fn now(&self) -> DateTime<FixedOffset> {
        self.state.lock().clock.now()
    }

    fn sleep(&self, duration: Duration) {
        self.state.lock().clock.advance(duration);
    }

    fn random(&self) -> u64 {
        self.state.lock().chance.u64(..)
    }

    fn prompt(&self, question: &str, echo: bool) -> Option<String> {
        let Project::OnDisk { controller, answers, .. } = &self.project else { return None };
        let count =
            *self.prompts.lock().entry(question.to_owned()).and_modify(|it| *it += 1).or_default();
        let mut answers = answers.lock();
        let given = answers.entry(question.to_owned()).or_default();
        if given.len() <= count {
            given.push(controller.prompt(question, echo));
        }
        given.get(count)?.clone()
    }

    /// One at a time, though on the clock each `width` of them start together.
    fn in_parallel(&self, count: usize, width: usize, job: &(dyn Fn(usize) + Sync)) {
        for first in (0..count).step_by(width.max(1)) {
            let start = self.state.lock().clock;
            let mut end = start;
            for index in (first..count).take(width.max(1)) {
                job(index);
                end = end.max(std::mem::replace(&mut self.state.lock().clock, start));
            }
            self.state.lock().clock = end;
        }
    }

    fn is_interrupted(&self) -> bool {
        self.project.disk().is_some_and(Controller::is_interrupted)
    }
}

impl Simulation {
    fn absolute(&self, path: &str) -> String {
        path::join(&self.project.folder(), path)
    }

    fn has_controller(&self) -> bool {
        self.state.lock().hosts.contains_key(CONTROLLER)
    }

    fn look<T>(&self, look: impl FnOnce(&FileSystem) -> T) -> T {
        let mut state = self.state.lock();
        if !state.hosts.contains_key(CONTROLLER) {
            state.hosts.insert(CONTROLLER.to_owned(), self.fresh_host(CONTROLLER));
        }
        look(&state.hosts[CONTROLLER].files)
    }

    /// The real disk, unless the run has written or removed what is at this path.
    fn disk_for(&self, path: &str) -> Option<&dyn Controller> {
        let disk = self.project.disk()?;
        let is_touched = |files: &FileSystem| match files.get(path) {
            Some(node) => {
                node.changed >= Clock::default().timestamp() || {
                    // It may have moved here inside a folder.
                    let parent = files.get(path::dirname(path));
                    parent.is_some_and(|it| it.changed >= Clock::default().timestamp())
                        && disk.entry(path).is_none()
                }
            }
            None => {
                let above = path.match_indices('/').filter_map(|(index, _)| path.get(..index));
                above.chain([path]).any(|path| files.is_known_absent(&Caller::ROOT, path))
            }
        };
        (!self.has_controller() || !self.look(is_touched)).then_some(disk)
    }

    /// The user who started the run, with their environment and the simulated `PATH`.
    pub(super) fn controller_identity(&self, host: &Host) -> Identity {
        let mut identity = host.identity_of(&host.login).unwrap_or_default();
        let given = self.environment.iter().filter(|(name, _)| name != "PATH" && name != "TMPDIR");
        identity.environment.retain(|(name, _)| name == "PATH" || self.env(name).is_none());
        identity.environment.extend(given.cloned());
        identity.home = self.env("HOME").map_or(identity.home, str::to_owned);
        identity.current_dir = self.project.working_folder();
        identity
    }

    fn on_controller<T>(
        &self,
        work: impl FnOnce(&mut Session) -> understudy_system::Result<T>,
    ) -> io::Result<T> {
        let outcome = self.visit(CONTROLLER, false, |host| {
            let identity = self.controller_identity(&host);
            let mut session = Session::new(host, identity);
            let outcome = work(&mut session);
            (session.end(), outcome)
        });
        outcome.map_err(to_io)
    }
}

fn to_io(error: Error) -> io::Error {
    let kind = match &error {
        Error::NotSimulated { remedy, .. } => {
            let lines = super::transport::under_host(CONTROLLER, remedy);
            return io::Error::new(
                ErrorKind::Unsupported,
                format!("{error}. Add to simulation.yml:\n{lines}"),
            );
        }
        Error::Os { errno: Errno::NotFound, .. } => ErrorKind::NotFound,
        Error::Os { errno: Errno::PermissionDenied, .. } => ErrorKind::PermissionDenied,
        Error::Os { errno: Errno::IsADirectory, .. } => ErrorKind::IsADirectory,
        Error::Os { errno: Errno::NotADirectory, .. } => ErrorKind::NotADirectory,
        _ => ErrorKind::Other,
    };
    match error {
        Error::Os { errno, .. } => io::Error::new(kind, errno),
        error => io::Error::new(kind, error),
    }
}
