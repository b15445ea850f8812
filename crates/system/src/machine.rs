//! Files, programs and time: the ground that everything else on a real host is built from.

use std::io::{Read, Write};
use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};

use crate::Result;

/// Relative paths start from [`Identity::current_dir`].
///
/// Over plain `sh` each call is a round trip, so calls are few and coarse.
pub trait Machine {
    fn identity(&self) -> &Identity;

    /// Holds for every program started until the next call, under what its [`Command`] says.
    fn set_context(&mut self, context: Context);

    /// `None` if nothing is there.
    fn metadata(&self, path: &str, follow: bool) -> Result<Option<Metadata>>;

    fn read_into(&self, path: &str, sink: &mut dyn Write) -> Result<()>;

    fn read(&self, path: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_into(path, &mut bytes)?;
        Ok(bytes)
    }

    /// For a reader that sets the pace, such as a transfer to the controller.
    fn open(&self, path: &str) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(std::io::Cursor::new(self.read(path)?)))
    }

    /// The SHA-1 of a file in hex, computed where the file is.
    fn checksum(&self, path: &str) -> Result<String>;

    /// A folder's entries, sorted by name, with links not followed.
    fn list(&self, path: &str) -> Result<Vec<(String, Metadata)>>;

    /// Runs a program that the caller knows to change nothing.
    fn query(&self, command: &Command) -> Result<Output>;

    /// Makes a folder that only this user can read, for [`Machine::write_scratch`].
    /// It is removed when the session ends.
    fn scratch_dir(&self) -> Result<String>;

    /// Writes a file of that name in the scratch folder and returns its path.
    fn write_scratch(&self, name: &str, content: &mut dyn Read, mode: u32) -> Result<String>;

    /// Local time.
    fn now(&self) -> DateTime<FixedOffset>;

    fn sleep(&self, duration: Duration);

    fn run(&mut self, command: &Command) -> Result<Output>;

    /// Starts a program that outlives the session. Its streams are the files `STEM.in`, `STEM.out`
    /// and `STEM.err`, and `STEM.rc` appears with its status when it has ended: 137 if it was
    /// killed for passing its `timeout`.
    fn start(&mut self, command: &Command, stem: &str) -> Result<()> {
        let limit = command.timeout.unwrap_or_default().as_secs().to_string();
        let launcher = ["/bin/sh", "-c", include_str!("start.sh"), stem, &limit].map(String::from);
        let argv = [launcher.as_slice(), &command.argv].concat();
        match self.run(&Command { argv, timeout: None, ..command.clone() })? {
            output if output.rc == 0 => Ok(()),
            output => Err(crate::Error::Other(output.err().into_owned())),
        }
    }

    /// Replaces a file atomically, or creates it. What `attributes` leaves out is kept from the
    /// old file (ACLs and labels too), or follows the umask. No reader sees it half made.
    fn write(&mut self, path: &str, content: &mut dyn Read, attributes: &Attributes) -> Result<()>;

    /// As [`Machine::write`], with the content of another file on the same host.
    fn copy(&mut self, from: &str, to: &str, attributes: &Attributes) -> Result<()> {
        let content = self.read(from)?;
        self.write(to, &mut content.as_slice(), attributes)
    }

    fn create_dir(&mut self, path: &str) -> Result<()>;

    /// Removes a file, a link or a whole tree.
    fn remove(&mut self, path: &str) -> Result<()>;

    fn rename(&mut self, from: &str, to: &str) -> Result<()>;

    fn symlink(&mut self, target: &str, path: &str) -> Result<()>;

    fn hard_link(&mut self, target: &str, path: &str) -> Result<()>;

    fn set_attributes(&mut self, path: &str, attributes: &Attributes, follow: bool) -> Result<()>;
}

/// A task's `environment` and `timeout`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Context {
    pub environment: Vec<(String, String)>,
    pub timeout: Option<Duration>,
}

impl Context {
    /// The command as it must run in this context.
    pub fn applied_to(&self, command: &Command) -> Command {
        let mut environment = [self.environment.as_slice(), &command.environment].concat();
        // A command may add to the task's PATH, but not replace it.
        if let [(_, first), .., (_, last)] =
            &mut environment.iter_mut().filter(|(name, _)| name == "PATH").collect::<Vec<_>>()[..]
        {
            *last = format!("{first}:{last}");
        }
        Command {
            environment,
            timeout: [self.timeout, command.timeout].into_iter().flatten().min(),
            ..command.clone()
        }
    }
}

/// Who the session is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub user: String,
    pub uid: u32,
    pub gid: u32,
    pub groups: Vec<u32>,
    pub home: String,
    pub current_dir: String,
    pub umask: u32,
    pub environment: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    File,
    Directory,
    Link,
    CharDevice,
    BlockDevice,
    Fifo,
    Socket,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metadata {
    pub kind: FileKind,
    /// Permission bits, with setuid, setgid and sticky.
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
    pub size: u64,
    pub inode: u64,
    pub device: u64,
    pub links: u64,
    /// Of 512 bytes, in use.
    pub blocks: u64,
    pub block_size: u64,
    /// Which device it is, if it is one.
    pub device_type: u64,
    /// Seconds since the epoch.
    pub accessed: f64,
    pub modified: f64,
    pub changed: f64,
    pub link_target: Option<String>,
}

/// `None` leaves an attribute alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes {
    pub mode: Option<u32>,
    pub uid: Option<u32>,
    pub gid: Option<u32>,
    pub accessed: Option<f64>,
    pub modified: Option<f64>,
}

/// A program and its arguments, never parsed by a shell. One that cannot start is an `Error::Os`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    pub argv: Vec<String>,
    pub current_dir: Option<String>,
    /// Added to the session's own.
    pub environment: Vec<(String, String)>,
    pub stdin: Option<Vec<u8>>,
    pub timeout: Option<Duration>,
}

impl Command {
    pub fn new<S: Into<String>>(argv: impl IntoIterator<Item = S>) -> Self {
        Self { argv: argv.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    /// Negative if a signal ended it.
    pub rc: i32,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// It was killed for passing its `timeout`.
    pub timed_out: bool,
}
