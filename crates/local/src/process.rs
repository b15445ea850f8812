//! Running a program to its end.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use parking_lot::RwLock;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};
use understudy_system::{Command, Output};

/// How long the pipes may be silent before we look whether the program has ended.
const QUIET: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
/// How long what a program left running may go on talking into its pipes.
const AFTERLIFE: Duration = Duration::from_secs(1);

static FORKING: RwLock<()> = RwLock::new(());

/// A child that another thread is starting holds our open files for a moment, and a file that
/// is open for writing cannot be run.
pub(crate) fn wait_for_forks() {
    drop(FORKING.write());
}

pub(crate) fn run(command: &Command, folder: &Path) -> io::Result<Output> {
    let deadline = command.timeout.and_then(|limit| Instant::now().checked_add(limit));
    let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
    let mut child = spawn(command, folder)?;
    let mut pipes = Pipes::of(&mut child, command.stdin.as_deref().unwrap_or_default())?;
    let mut ended = None;
    while pipes.are_open() && !is_late() {
        pipes.exchange()?;
        // A daemon that it started may keep the pipes open for ever.
        match ended {
            None => ended = child.try_wait()?.map(|_| Instant::now()),
            Some(time) if time.elapsed() > AFTERLIFE => break,
            Some(_) => {}
        }
    }
    while deadline.is_some() && !is_late() && child.try_wait()?.is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    let timed_out = is_late() && child.try_wait()?.is_none();
    if timed_out {
        kill_process_group(Pid::from_child(&child), Signal::KILL)?;
    }
    let status = child.wait()?;
    let rc = status.code().or(status.signal().map(|signal| -signal)).unwrap_or(-1);
    let [(_, stdout), (_, stderr)] = pipes.outputs;
    Ok(Output { rc, stdout, stderr, timed_out })
}

fn spawn(command: &Command, folder: &Path) -> io::Result<Child> {
    let (program, arguments) = command.argv.split_first().ok_or(ErrorKind::NotFound)?;
    let mut process = std::process::Command::new(program);
    process
        .args(arguments)
        .envs(command.environment.iter().map(|(name, value)| (name, value)))
        .current_dir(folder)
        .stdin(if command.stdin.is_some() { Stdio::piped() } else { Stdio::null() })
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    // Otherwise it stays in ours, where Ctrl-C reaches it.
    if command.timeout.is_some() {
        process.process_group(0);
    }
    let _forking = FORKING.read();
    process.spawn()
}

/// A child's three streams, served together so that none fills up and blocks it.
struct Pipes<'a> {
    input: Option<File>,
    unsent: &'a [u8],
    outputs: [(Option<File>, Vec<u8>); 2],
}

impl<'a> Pipes<'a> {
    fn of(child: &mut Child, unsent: &'a [u8]) -> io::Result<Self> {
        let input = child.stdin.take().map(OwnedFd::from).map(File::from);
        if let Some(input) = &input {
            rustix::io::ioctl_fionbio(input, true)?;
        }
        let outputs =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        Ok(Self { input, unsent, outputs: outputs.map(|pipe| (pipe.map(File::from), Vec::new())) })
    }

    fn are_open(&self) -> bool {
        self.input.is_some() || self.outputs.iter().any(|(pipe, _)| pipe.is_some())
    }

    /// Moves what is ready.
    fn exchange(&mut self) -> io::Result<()> {
        let outputs = self.outputs.iter().filter_map(|(pipe, _)| pipe.as_ref());
        let mut waiting: Vec<_> = outputs.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        waiting.extend(self.input.iter().map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        if rustix::io::retry_on_intr(|| poll(&mut waiting, Some(&QUIET)))? == 0 {
            return Ok(());
        }
        let ready: Vec<_> = waiting.iter().map(|pipe| !pipe.revents().is_empty()).collect();
        let mut ready = ready.into_iter();
        let mut buffer = [0; 1 << 16];
        for (slot, bytes) in &mut self.outputs {
            if let Some(pipe) = slot
                && ready.next() == Some(true)
            {
                match pipe.read(&mut buffer)? {
                    0 => *slot = None,
                    count => bytes.extend_from_slice(&buffer[..count]),
                }
            }
        }
        if let Some(pipe) = &mut self.input
            && ready.next() == Some(true)
        {
            match pipe.write(self.unsent) {
                Ok(count) if count < self.unsent.len() => self.unsent = &self.unsent[count..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // All of it is sent, or the program wants no more.
                _ => self.input = None,
            }
        }
        Ok(())
    }
}
