//! Running the host's own tools from a module.

use understudy_system::{Command, Errno, Error, Output};

use super::{Failure, Host, Map, OrFail, Outcome, map};

impl Host<'_> {
    /// A program whose output will be read: see [`Command::tool`].
    pub(crate) fn tool<S: Into<String>>(&self, argv: impl IntoIterator<Item = S>) -> Command {
        Command::tool(self.system().identity(), argv)
    }

    /// The path of a program, looked for as [`Host::tool`] does.
    pub(crate) fn which(&self, name: &str) -> Outcome<Option<String>> {
        let folders = self.env("PATH").unwrap_or("/usr/bin:/bin").split(':').chain([
            "/usr/sbin",
            "/sbin",
            "/usr/local/sbin",
        ]);
        let mut unknown = None;
        for path in folders.map(|folder| understudy_text::path::join(folder, name)) {
            match self.exists(&path) {
                Ok(true) => return Ok(Some(path)),
                Ok(false) => {}
                Err(error) => unknown = Some(error),
            }
        }
        unknown.map_or(Ok(None), |error| Err(error.into()))
    }

    /// The text of a file of settings, or `None` if there is no such file.
    pub(crate) fn text(&self, path: &str) -> Outcome<Option<String>> {
        match self.system().read(path) {
            Err(error) if error.is(Errno::NotFound) => Ok(None),
            content => String::from_utf8(content?)
                .map(Some)
                .map_err(|_| Failure::new(format!("{path} is not UTF-8 text"))),
        }
    }

    pub(crate) fn text_or_empty(&self, path: &str) -> Outcome<String> {
        self.text(path).map(Option::unwrap_or_default)
    }

    /// Runs a program that changes nothing.
    pub(crate) fn ask(&self, command: &Command) -> Outcome<Output> {
        self.system().query(command).or_fail(|error| missing(command, error))
    }

    /// Runs a program as a change. Check mode gets an empty success.
    pub(crate) fn tell(&mut self, command: &Command) -> Outcome<Output> {
        let output = self.apply(|system| system.run(command));
        Ok(output.or_fail(|error| missing(command, error))?.unwrap_or_default())
    }

    /// [`Host::ask`], of a [`Host::tool`].
    pub(crate) fn consult<S: Into<String>>(
        &self,
        argv: impl IntoIterator<Item = S>,
    ) -> Outcome<Output> {
        self.ask(&self.tool(argv))
    }

    /// As [`Host::tell`], for a program that must succeed.
    pub(crate) fn insist(&mut self, command: Command) -> Outcome<Output> {
        succeeded(self.tell(&command)?)
    }
}

pub(crate) fn succeeded(output: Output) -> Outcome<Output> {
    match output.rc {
        0 => Ok(output),
        _ => Err(Failure::new(output.err().trim_end()).with_output(&output)),
    }
}

pub(crate) fn streams(output: &Output) -> Map {
    map! { "stdout" => output.out(), "stderr" => output.err() }
}

pub(crate) fn missing_program(name: &str) -> Failure {
    Failure::new(format!("Failed to find required executable \"{name}\""))
}

fn missing(command: &Command, error: &Error) -> Failure {
    match command.argv.first() {
        Some(program) if error.is(Errno::NotFound) => missing_program(program),
        _ => error.clone().into(),
    }
}

impl Failure {
    /// Adds a program's `rc`, `stdout` and `stderr`.
    pub(crate) fn with_output(self, output: &Output) -> Self {
        self.with("rc", output.rc).with_all(streams(output))
    }
}
