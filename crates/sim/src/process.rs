//! What a simulated program is given.

use understudy_system::{Error, FileKind, Machine, Metadata, Result};
use understudy_text::path;

use crate::programs::Program;
use crate::streams::{Streams, descriptor_named};
use crate::{Options, Session, not_simulated};

pub struct Process<'a> {
    pub session: &'a mut Session,
    /// How its messages begin.
    pub called: &'a str,
    /// As it was called, without its folder.
    pub name: &'a str,
    pub args: &'a [String],
    /// 1 once a [`Process::attempt`] has failed.
    pub status: i32,
    pub(crate) streams: &'a Streams,
    /// The first write that failed. It is reported when the program ends.
    pub(crate) failure: Option<Error>,
}

impl<'a> Process<'a> {
    pub(crate) fn new(
        session: &'a mut Session,
        called: &'a str,
        args: &'a [String],
        streams: &'a Streams,
    ) -> Self {
        Self {
            session,
            called,
            name: path::basename(called),
            args,
            status: 0,
            streams,
            failure: None,
        }
    }

    /// An `Error::Os` that the program does not handle is printed, and its status is 1.
    pub(crate) fn run(mut self, program: Program) -> Result<i32> {
        let outcome = program(&mut self);
        match self.failure.take().map_or(outcome, Err) {
            Err(Error::Os { errno, path }) => self.fail(1, format!("{path}: {errno}")),
            outcome => outcome,
        }
    }

    /// Reads the arguments as GNU programs do. See [`Options::parse`].
    pub fn options(&self, known: &str) -> Result<Options> {
        Options::parse(known, self.args).map_err(|option| self.unsupported(&option))
    }

    /// For an option, a subcommand or a feature that is not implemented.
    pub fn unsupported(&self, what: &str) -> Error {
        not_simulated(format!("`{} {what}`", self.name), "")
    }

    pub fn read_stdin(&mut self) -> Vec<u8> {
        self.streams.get(0).read_all()
    }

    /// A file, or standard input for `-`.
    pub fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        let bytes = match descriptor_named(path).or((path == "-").then_some(0)) {
            Some(descriptor) => self.streams.get(descriptor).read_all(),
            None if path.starts_with("/dev/") && self.session.metadata(path, true)?.is_none() => {
                return Err(self.unsupported(path));
            }
            None => self.session.read(path)?,
        };
        self.session.spend(bytes.len() as u64 / 256)?;
        Ok(bytes)
    }

    pub fn read_text(&mut self, path: &str) -> Result<String> {
        String::from_utf8(self.read(path)?).map_err(|_| self.unsupported("on what is not UTF-8"))
    }

    /// Writes in place, as a redirection does.
    pub fn write_file(&mut self, path: &str, bytes: &[u8], append: bool) -> Result<()> {
        self.session.spend(bytes.len() as u64 / 256)?;
        self.session.change(|files, caller| {
            let inode = files.open_for_writing(caller, path, append)?;
            files.append(inode, bytes, caller.now)
        })
    }

    pub fn existing(&self, path: &str, follow: bool) -> Result<Metadata> {
        self.session.look(|files, caller| {
            files.existing(caller, path, follow).map(|inode| files.node(inode).metadata(inode))
        })
    }

    pub fn is_dir(&self, path: &str) -> Result<bool> {
        match self.existing(path, true) {
            Err(Error::Os { .. }) => Ok(false),
            found => Ok(found?.kind == FileKind::Directory),
        }
    }

    /// An option's value that counts something.
    pub fn number(&self, text: &str) -> Result<usize> {
        text.parse().map_err(|_| self.unsupported(&format!("with the count {text}")))
    }

    /// If the system refused, prints `name: label: cause` and lets the program go on.
    pub fn attempt<T>(
        &mut self,
        outcome: Result<T>,
        label: impl FnOnce() -> String,
    ) -> Result<Option<T>> {
        let Err(Error::Os { errno, .. }) = outcome else { return outcome.map(Some) };
        self.status = self.fail(1, format!("{}: {errno}", label()))?;
        Ok(None)
    }

    /// [`Process::fail`], for a mistake in the arguments.
    pub fn usage(&mut self, status: i32, message: impl AsRef<str>) -> Result<i32> {
        self.fail(status, message)?;
        self.eprintln(format!("Try '{} --help' for more information.", self.called));
        Ok(status)
    }

    /// The status of a program that needs at least one operand.
    pub fn finish(&mut self, options: &Options) -> Result<i32> {
        if options.operands.is_empty() { self.usage(1, "missing operand") } else { Ok(self.status) }
    }

    pub fn print(&mut self, bytes: impl AsRef<[u8]>) {
        self.write(1, bytes.as_ref());
    }

    pub fn println(&mut self, bytes: impl AsRef<[u8]>) {
        self.print(bytes);
        self.print("\n");
    }

    pub fn eprintln(&mut self, text: impl AsRef<str>) {
        self.write(2, format!("{}\n", text.as_ref()).as_bytes());
    }

    /// Prints `name: message` on standard error, and gives `status` to return.
    pub fn fail(&mut self, status: i32, message: impl AsRef<str>) -> Result<i32> {
        self.eprintln(format!("{}: {}", self.called, message.as_ref()));
        Ok(status)
    }

    /// Runs another program on the same streams.
    pub fn spawn(&mut self, argv: &[String]) -> Result<i32> {
        self.session.launch(argv, self.streams)
    }

    fn write(&mut self, descriptor: i32, bytes: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.streams.get(descriptor).write(self.session, bytes).err();
        }
    }
}
