//! This machine as the controller.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use chrono::{DateTime, FixedOffset, Local};
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
use signal_hook::consts::{SIGINT, SIGTERM};
use understudy_controller::{Controller, Entry, Ran};
use understudy_system::{Attributes, Command};

use crate::identity::IDENTITY;
use crate::{process, replace};

/// Templates and includes nest. Only the pages that get used cost memory.
const STACK_SIZE: usize = 64 << 20;
/// Ansible's exit status for an interrupted run.
const INTERRUPTED: i32 = 99;

#[derive(Clone, Debug, Default)]
pub struct LocalController {
    interrupted: Arc<AtomicBool>,
}

impl LocalController {
    /// From now on Ctrl-C asks the run to stop, and a second one ends the process.
    pub fn catch_interrupts(&self) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM] {
            let flag = &self.interrupted;
            signal_hook::flag::register_conditional_shutdown(signal, INTERRUPTED, flag.clone())?;
            signal_hook::flag::register(signal, flag.clone())?;
        }
        Ok(())
    }

    /// A line from the terminal, or `None` at Ctrl-C.
    fn answer(&self) -> Option<String> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let stdin = io::stdin();
        let moment = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
        while poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&moment)).unwrap_or(0) == 0 {
            if self.is_interrupted() {
                return None;
            }
        }
        stdin.lines().next()?.ok()
    }
}

impl Controller for LocalController {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn entry(&self, path: &str) -> Option<Entry> {
        let found = fs::metadata(path).ok()?;
        let mode = found.mode() & 0o7777;
        Some(Entry { is_dir: found.is_dir(), size: found.size(), mode, modified: found.mtime() })
    }

    fn link_target(&self, path: &str) -> Option<String> {
        Some(fs::read_link(path).ok()?.display().to_string())
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        let names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name().display().to_string()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        Ok(names)
    }

    fn write(&self, path: &str, content: &mut dyn Read, mode: Option<u32>) -> io::Result<()> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
            return io::copy(content, &mut fs::File::options().write(true).open(path)?).map(drop);
        }
        let mut folders = fs::DirBuilder::new();
        folders.recursive(true).mode(if mode == Some(0o600) { 0o700 } else { 0o777 });
        path.parent().map(|parent| folders.create(parent)).transpose()?;
        replace::replace(&path, content, &Attributes { mode, ..Attributes::default() })
    }

    fn current_dir(&self) -> String {
        IDENTITY.current_dir.clone()
    }

    fn environment(&self) -> &[(String, String)] {
        &IDENTITY.environment
    }

    fn run(&self, argv: &[&str], folder: &str) -> io::Result<Ran> {
        let output = process::run(&Command::new(argv.iter().copied()), Path::new(folder))?;
        Ok(Ran { rc: output.rc, stdout: output.stdout, stderr: output.stderr })
    }

    fn now(&self) -> DateTime<FixedOffset> {
        Local::now().fixed_offset()
    }

    fn offset_at(&self, time: i64) -> i32 {
        let then = DateTime::from_timestamp(time, 0).unwrap_or_default();
        then.with_timezone(&Local).offset().local_minus_utc()
    }

    fn sleep(&self, duration: Duration) {
        let start = Instant::now();
        while let Some(left) = duration.checked_sub(start.elapsed())
            && !self.is_interrupted()
        {
            thread::sleep(left.min(Duration::from_millis(100)));
        }
    }

    fn random(&self) -> u64 {
        getrandom::u64().expect("passwords must not be made without the system's randomness")
    }

    fn prompt(&self, question: &str, echo: bool) -> Option<String> {
        let stdin = io::stdin();
        let usual = stdin.is_terminal().then(|| tcgetattr(&stdin).ok())??;
        let mut asking = usual.clone();
        asking.local_modes.set(LocalModes::ECHO, echo);
        asking.local_modes.insert(LocalModes::ECHONL);
        tcsetattr(&stdin, OptionalActions::Now, &asking).ok()?;
        let answer = io::stderr().write_all(question.as_bytes()).ok().and_then(|()| self.answer());
        tcsetattr(&stdin, OptionalActions::Now, &usual).ok()?;
        answer
    }

    fn in_parallel(&self, count: usize, width: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let work = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            indices.take_while(|index| *index < count).for_each(job);
        };
        thread::scope(|scope| {
            for _ in 1..width.min(count) {
                // Short of threads, those that did start do all the work.
                if thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).is_err()
                {
                    break;
                }
            }
            work();
        });
    }

    fn is_concurrent(&self) -> bool {
        true
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}
