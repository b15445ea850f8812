//! Running the host's own tools from a module.

use understudy_system::{Command, Errno, Error, Output};

use super::{Failure, Host, OrFail, Outcome};

impl Host<'_> {
    /// A program whose output will be read: see [`Command::tool`].
    pub(crate) fn tool<S: Into<String>>(&self, argv: impl IntoIterator<Item = S>) -> Command {
        let command = Command::tool(self.system().identity(), argv);
        match self.request.environment.iter().rfind(|(name, _)| name == "PATH") {
            Some((name, path)) => command.with_env(name, &format!("{path}:/sbin:/usr/sbin")),
            None => command,
        }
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
}

fn missing(command: &Command, error: &Error) -> Failure {
    match command.argv.first() {
        Some(program) if error.is(Errno::NotFound) => {
            Failure::new(format!("Failed to find required executable \"{program}\""))
        }
        _ => error.clone().into(),
    }
}

impl Failure {
    /// Adds a program's `rc`, `stdout` and `stderr`.
    pub(crate) fn with_output(self, output: &Output) -> Self {
        self.with("rc", output.rc).with("stdout", output.out()).with("stderr", output.err())
    }
}
