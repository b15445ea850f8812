//! What the core may ask of the machine that runs it: the only way to files, the environment,
//! the clock, randomness and threads. A simulation answers all of it without touching anything.

use std::convert::Infallible;
use std::io::{self, Read};
use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use understudy_text::path;

/// Paths are absolute, or relative to [`Controller::current_dir`].
pub trait Controller: Send + Sync {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>>;

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// What `path` leads to, through links. `None` if it leads nowhere.
    fn entry(&self, path: &str) -> Option<Entry>;

    fn link_target(&self, path: &str) -> Option<String>;

    /// The names in a folder, sorted.
    fn list(&self, path: &str) -> io::Result<Vec<String>>;

    /// Replaces a file whole, making its folders if need be: private ones for the mode 0600.
    fn write(&self, path: &str, content: &mut dyn Read, mode: Option<u32>) -> io::Result<()>;

    fn current_dir(&self) -> String;

    fn environment(&self) -> &[(String, String)];

    fn env(&self, name: &str) -> Option<&str> {
        self.environment().iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Runs a program to its end. [`io::ErrorKind::Unsupported`] means that it is not simulated.
    fn run(&self, argv: &[&str], folder: &str) -> io::Result<Ran>;

    /// Local time.
    fn now(&self) -> DateTime<FixedOffset>;

    /// Seconds east of UTC at a time in seconds since the epoch, which daylight saving can change.
    fn offset_at(&self, _time: i64) -> i32 {
        self.now().offset().local_minus_utc()
    }

    fn sleep(&self, duration: Duration);

    fn random(&self) -> u64;

    /// Asks the user. `None` if there is nobody to ask.
    fn prompt(&self, question: &str, echo: bool) -> Option<String>;

    /// Calls `job` with each of `0..count`, started in order and at most `width` at a time.
    fn in_parallel(&self, count: usize, width: usize, job: &(dyn Fn(usize) + Sync));

    /// Whether jobs given to [`Controller::in_parallel`] really overlap.
    fn is_concurrent(&self) -> bool {
        false
    }

    /// Whether the user has asked the run to stop.
    fn is_interrupted(&self) -> bool;

    /// With every link resolved, as far as it leads.
    fn real_path(&self, path: &str) -> String {
        let path = path::join(&self.current_dir(), path);
        let Ok(real) = path::real(&path, |it| Ok::<_, Infallible>(self.link_target(it)));
        real
    }

    /// With a leading `~` or `~user` replaced, if there is such a user.
    fn expand_user(&self, path: &str) -> String {
        path::expand_user(path, |user| {
            if user.is_empty() {
                return self.env("HOME").map(str::to_owned);
            }
            let accounts = String::from_utf8(self.read("/etc/passwd").ok()?).ok()?;
            let account = accounts.lines().find(|line| line.split(':').next() == Some(user))?;
            account.split(':').nth(5).map(str::to_owned)
        })
    }

    fn is_file(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|entry| !entry.is_dir)
    }

    fn is_dir(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|entry| entry.is_dir)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub is_dir: bool,
    pub size: u64,
    /// Permission bits.
    pub mode: u32,
    /// Seconds since the epoch.
    pub modified: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ran {
    pub rc: i32,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}
