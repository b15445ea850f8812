//! What a simulated program is given.

use understudy_system::{Error, Result};

use crate::programs::Program;
use crate::streams::Streams;
use crate::{Options, Session, not_simulated};

pub struct Process<'a> {
    pub session: &'a mut Session,
    /// As it was called, without its folder.
    pub name: &'a str,
    pub args: &'a [String],
    pub(crate) streams: &'a Streams,
    /// The first write that failed. It is reported when the program ends.
    failure: Option<Error>,
}

impl<'a> Process<'a> {
    /// An `Error::Os` that the program does not handle is printed, and its status is 1.
    pub(crate) fn run(
        program: Program,
        session: &'a mut Session,
        name: &'a str,
        args: &'a [String],
        streams: &'a Streams,
    ) -> Result<i32> {
        let mut process = Self { session, name, args, streams, failure: None };
        let outcome = program(&mut process);
        match process.failure.take().map_or(outcome, Err) {
            Err(Error::Os { errno, path }) => process.fail(1, format!("{path}: {errno}")),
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
        self.eprintln(format!("{}: {}", self.name, message.as_ref()));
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
