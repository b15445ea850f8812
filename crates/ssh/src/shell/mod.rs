//! A host that offers nothing but a POSIX `sh` and its usual utilities.
//!
//! Each call sends a few words to one long-lived shell, which has been given `prelude.sh`.

mod describe;
mod download;
mod machine;
mod program;
#[cfg(test)]
mod tests;
mod write;

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::sync::Arc;

use understudy_controller::Controller;
use understudy_modules::Failure;
use understudy_system::{Context, Errno, Error, Result};
use understudy_text::shell::quote;

use crate::helper::AGENT_FLAG;
use crate::{Channel, failed, random_mark};
use describe::Introduction;

pub(crate) struct Shell {
    channel: RefCell<Channel>,
    /// Why the channel can no longer be used.
    fault: RefCell<Option<io::Error>>,
    mark: String,
    controller: Arc<dyn Controller>,
    host: Introduction,
    context: Context,
    drafts: Cell<u64>,
}

/// What follows a call's output.
struct Ending {
    status: i32,
    note: Vec<u8>,
}

impl Shell {
    pub(crate) fn start(
        channel: Channel,
        controller: Arc<dyn Controller>,
    ) -> std::result::Result<Self, Failure> {
        let mark = random_mark(&*controller);
        let lines = include_str!("prelude.sh").lines().map(str::trim_start);
        let prelude: Vec<_> = lines.filter(|line| !line.starts_with('#')).collect();
        let script = format!("_u_mark={mark}\n{}\n_u_identity", prelude.join("\n"));
        let (host, context, fault, drafts) = Default::default();
        let channel = RefCell::new(channel);
        let mut shell = Self { channel, fault, mark, controller, host, context, drafts };
        let answer = shell.text(&script, "")?;
        shell.host = Introduction::parse(&answer, shell.controller.now())
            .ok_or_else(|| failed("The host's id, umask, date or uname is not POSIX's"))?;
        Ok(shell)
    }

    /// `uname -sm`
    pub(crate) fn platform(&self) -> &str {
        &self.host.platform
    }

    pub(crate) fn channel(&mut self) -> &mut Channel {
        self.channel.get_mut()
    }

    pub(crate) fn take_fault(&mut self) -> Option<io::Error> {
        self.fault.take()
    }

    /// Replaces the shell with the agent, whose silence will tell if this failed.
    pub(crate) fn become_agent(self, path: &str) -> Channel {
        let _ =
            self.send(format!("{{ _u_restore; exec {} {AGENT_FLAG}; }}\n", quote(path)).as_bytes());
        self.channel.into_inner()
    }

    /// Runs a script and gives what it printed, which if it fails is taken to be about `path`.
    pub(crate) fn text(&self, script: &str, path: &str) -> Result<String> {
        let mut output = Vec::new();
        let ending =
            self.call(&format!("{{ {script}\n}} </dev/null 2>&1; _u_end $?"), &mut output)?;
        if ending.status == 0 { Ok(lossy(&output)) } else { Err(explain(&output, path)) }
    }

    /// Streams the output of one command, kept apart from its complaints.
    fn stream(&self, command: &str, sink: &mut dyn Write) -> Result<Ending> {
        self.call(&format!("_u_apart </dev/null {command}; _u_end $? \"$_u_note\""), sink)
    }

    fn call(&self, script: &str, sink: &mut dyn Write) -> Result<Ending> {
        if script.contains('\0') {
            return Err(Error::Other("embedded null byte".into()));
        }
        // In braces, a script that a lost connection cuts short is a syntax error and never runs.
        self.send(format!("{{ {script}\n}}\n").as_bytes())?;
        self.receive(sink)
    }

    fn send(&self, bytes: &[u8]) -> Result<()> {
        self.with_channel(|channel| channel.write_all(bytes))
    }

    fn receive(&self, sink: &mut dyn Write) -> Result<Ending> {
        let mut sink = Patient { sink, error: None };
        let ending = self.with_channel(|channel| {
            let (mut status, mut note) = (Vec::new(), Vec::new());
            channel.copy_until(format!("\n{}", self.mark).as_bytes(), &mut sink)?;
            channel.copy_until(b" ", &mut status)?;
            channel.copy_until(format!("\n{}.\n", self.mark).as_bytes(), &mut note)?;
            Ok(Ending { status: lossy(&status).parse().map_err(io::Error::other)?, note })
        })?;
        sink.error.map_or(Ok(ending), |error| Err(Error::Other(error.to_string())))
    }

    fn with_channel<T>(&self, act: impl FnOnce(&mut Channel) -> io::Result<T>) -> Result<T> {
        let mut fault = self.fault.borrow_mut();
        if fault.is_none() {
            match act(&mut self.channel.borrow_mut()) {
                Ok(value) => return Ok(value),
                Err(error) => *fault = Some(error),
            }
        }
        Err(Error::Unreachable(crate::LOST_BEFORE.into()))
    }
}

/// Goes on accepting bytes after its sink has failed, so that the answer is read to its end.
struct Patient<'a> {
    sink: &'a mut dyn Write,
    error: Option<io::Error>,
}

impl Write for Patient<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.error.is_none() {
            self.error = self.sink.write_all(bytes).err();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A path as a word that no utility takes for an option.
fn word(path: &str) -> String {
    let prefix = if path.is_empty() || path.starts_with('/') { "" } else { "./" };
    format!("{prefix}{}", quote(path))
}

/// Commands that print these bytes. `printf` is built in, so they are on no command line.
fn printing(bytes: &[u8]) -> String {
    let mut script = String::from("printf '");
    for &byte in bytes {
        if byte == b' ' || byte.is_ascii_graphic() && !br"%'\-".contains(&byte) {
            script.push(byte.into());
        } else {
            let digits = [byte >> 6, byte >> 3 & 7, byte & 7].map(|digit| char::from(b'0' + digit));
            script.push('\\');
            script.extend(digits);
        }
    }
    script + "'"
}

/// Utilities end a complaint with the C library's words for the error.
fn explain(complaint: &[u8], path: &str) -> Error {
    use Errno::*;
    let complaint = lossy(complaint);
    let standard = [
        NotPermitted,
        NotFound,
        NotExecutable,
        PermissionDenied,
        Exists,
        NotADirectory,
        IsADirectory,
        Invalid,
        NoSpace,
        ReadOnly,
        NotEmpty,
        LinkLoop,
    ];
    let others = [
        (LinkLoop, "Symbolic link loop"),
        (NotFound, "Directory nonexistent"),
        (NotFound, "No such file"),
        (NotFound, "no such file"),
        (NotPermitted, "hard link not allowed for directory"),
    ];
    standard
        .into_iter()
        .map(|errno| (errno, errno.to_string()))
        .chain(others.map(|(errno, words)| (errno, words.to_owned())))
        .find(|(_, words)| complaint.trim_end().ends_with(words))
        .map_or_else(|| Error::Other(complaint.trim().to_owned()), |(it, _)| Error::os(it, path))
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
