//! Starting a program: finding it on `PATH`, and running its script or its simulation.

use understudy_system::{Command, Errno, Error, Output, Result};
use understudy_text::shell::interpreter;

use crate::description::command_line;
use crate::files::{Access, Caller, Content};
use crate::session::Limits;
use crate::streams::{Stream, Streams};
use crate::{Process, Session, not_simulated, programs, quoted};

/// How deep programs, functions and compound commands may nest.
const MAX_DEPTH: usize = 64;
const KILLED: i32 = -9;

impl Session {
    pub(crate) fn run_to_end(&mut self, command: &Command) -> Result<Output> {
        let streams = Streams::default()
            .with(0, Stream::pipe(command.stdin.clone().unwrap_or_default()))
            .with(1, Stream::pipe([]))
            .with(2, Stream::pipe([]));
        let deadline = command.timeout.map(|timeout| {
            let mut clock = self.host().clock;
            clock.advance(timeout);
            clock
        });
        let outer = self.limits;
        self.limits = Limits { steps: 0, deadline, ..outer };
        let status = self.forked(|session| {
            command.environment.iter().for_each(|(name, value)| session.set_env(name, value));
            command.current_dir.iter().try_for_each(|folder| session.change_dir(folder))?;
            session.launch(&command.argv, &streams)
        });
        let timed_out = self.is_overdue();
        self.limits = outer;
        let rc = match deadline.filter(|_| timed_out) {
            Some(deadline) => {
                self.host_mut().clock = deadline;
                KILLED
            }
            None => status?,
        };
        let (stdout, stderr) = (streams.get(1).read_all(), streams.get(2).read_all());
        Ok(Output { rc, stdout, stderr, timed_out })
    }

    /// An `Error::Os` means that the program could not start.
    pub(crate) fn launch(&mut self, argv: &[String], streams: &Streams) -> Result<i32> {
        let outcome = self.nested(|session| session.forked(|session| session.exec(argv, streams)));
        match (outcome, &self.assumed) {
            (Err(Error::NotSimulated { .. }), Some(assumed)) => {
                assumed.set(true);
                Ok(0)
            }
            (Err(Error::NotSimulated { what, remedy }), None) if remedy.is_empty() => {
                let pattern = quoted(&command_line(argv));
                Err(not_simulated(
                    what,
                    format!("commands:\n  - {{ match: {pattern}, stdout: \"\", rc: 0 }}"),
                ))
            }
            (outcome, _) => outcome,
        }
    }

    pub(crate) fn nested<T, E: From<Error>>(
        &mut self,
        work: impl FnOnce(&mut Self) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        self.descend()?;
        let outcome = work(self);
        self.limits.depth -= 1;
        outcome
    }

    /// The caller takes one from `limits.depth` when it is done.
    pub(crate) fn descend(&mut self) -> Result<()> {
        self.spend(1)?;
        if self.limits.depth >= MAX_DEPTH {
            return Err(not_simulated(format!("nesting deeper than {MAX_DEPTH}"), ""));
        }
        self.limits.depth += 1;
        Ok(())
    }

    fn exec(&mut self, argv: &[String], streams: &Streams) -> Result<i32> {
        let (called, args) = argv.split_first().ok_or_else(|| Error::os(Errno::NotFound, ""))?;
        if let Some(script) = self.host_mut().scripted_command(argv) {
            streams.get(1).write(self, script.text("stdout").as_bytes())?;
            streams.get(2).write(self, script.text("stderr").as_bytes())?;
            return Ok(script.text("rc").parse().unwrap_or(0));
        }
        let unknown = || not_simulated(format!("the program `{called}`"), "");
        let path = match self.locate(called)? {
            Some(path) => path,
            None if self.is_known_missing(called) => {
                return Err(Error::os(Errno::NotFound, called));
            }
            None => return Err(unknown()),
        };
        let (real, content) = self.look(|files, caller| {
            let caller = &caller.trusting();
            let node = files.node(files.allowed(caller, &path, Access::Execute)?);
            if node.is_dir() {
                return Err(Error::os(Errno::PermissionDenied, called));
            }
            Ok((files.real_path(caller, &path)?, node.content.clone()))
        })?;
        if let Content::Bytes(script) = content {
            let mut argv = interpreter(&script).ok_or(Error::os(Errno::NotExecutable, called))?;
            argv.push(path);
            argv.extend_from_slice(args);
            return self.launch(&argv, streams);
        }
        let [name, real_name] = [called, &real].map(|path| path.rsplit('/').next().unwrap_or(path));
        let version = self.host().version_text(name, args);
        if let Some(text) = version {
            let mut process = Process::new(self, called, args, streams);
            match text.strip_prefix("2>") {
                Some(text) => process.eprintln(text),
                None => process.println(text),
            }
            return process.run(|_| Ok(0));
        }
        let program = programs::find(real_name).or(programs::find(name)).ok_or_else(unknown)?;
        Process::new(self, called, args, streams).run(program)
    }

    /// What `which` prints.
    pub(crate) fn which(&self, name: &str) -> Result<Option<String>> {
        match self.locate(name)? {
            None if self.host().has_scripted_program(name) => Ok(Some(format!("/usr/bin/{name}"))),
            None if !self.is_known_missing(name) => {
                let remedy = format!(
                    "files:\n  {}: {{ state: absent }}",
                    quoted(&format!("/usr/bin/{name}"))
                );
                Err(not_simulated(format!("whether the host has `{name}`"), remedy))
            }
            found => Ok(found),
        }
    }

    /// The file that a command's name stands for.
    pub(crate) fn locate(&self, name: &str) -> Result<Option<String>> {
        self.look(|files, caller| {
            if name.contains('/') {
                let trusted = files.find(&caller.trusting(), name, true).ok().flatten();
                let found =
                    trusted.map_or_else(|| files.find(caller, name, true), |it| Ok(Some(it)));
                return Ok(found?.map(|_| name.to_owned()));
            }
            let search = |caller: &Caller| {
                self.candidates(name).into_iter().find(|path| {
                    let found = files.allowed(caller, path, Access::Execute);
                    found.is_ok_and(|inode| !files.node(inode).is_dir())
                })
            };
            // A twin has the programs of its packages. Any other is a question for the real host.
            Ok(search(&caller.trusting()).or_else(|| search(caller)))
        })
    }

    /// No simulator knows every program, so one that is merely not there may well be on the real host.
    pub(crate) fn is_known_missing(&self, name: &str) -> bool {
        let absent = |path: &String| self.look(|files, caller| files.is_known_absent(caller, path));
        name.is_empty() || self.candidates(name).iter().any(absent)
    }

    fn candidates(&self, name: &str) -> Vec<String> {
        if name.contains('/') {
            return vec![name.to_owned()];
        }
        let folders = self.env("PATH").unwrap_or("/usr/bin:/bin").split(':');
        folders
            .map(|folder| format!("{}/{name}", if folder.is_empty() { "." } else { folder }))
            .collect()
    }

    pub(crate) fn change_dir(&mut self, folder: &str) -> Result<()> {
        self.identity.current_dir = self.look(|files, caller| {
            if !files.node(files.existing(caller, folder, true)?).is_dir() {
                return Err(Error::os(Errno::NotADirectory, folder));
            }
            files.allowed(caller, folder, Access::Execute)?;
            files.real_path(caller, folder)
        })?;
        Ok(())
    }
}
