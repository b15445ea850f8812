//! Running the host's own tools, and reading what they print.

use std::borrow::Cow;

use crate::{Command, Identity, Output};

impl Command {
    /// A program whose output will be parsed: untranslated, and looked for in `sbin` too, which
    /// an ordinary user's `PATH` leaves out.
    pub fn tool<S: Into<String>>(identity: &Identity, argv: impl IntoIterator<Item = S>) -> Self {
        let path = identity.environment.iter().rfind(|(name, _)| name == "PATH");
        let path = path.map_or("/usr/local/bin:/usr/bin:/bin", |(_, path)| path);
        Self::new(argv)
            .with_env("PATH", &format!("{path}:/sbin:/usr/sbin:/usr/local/sbin"))
            .with_env("LC_ALL", "C")
    }

    /// For a tool that runs other people's scripts, which may take their encoding from it.
    pub fn in_utf8(self) -> Self {
        self.with_env("LC_ALL", "C.UTF-8").with_env("LANGUAGE", "C")
    }

    pub fn with_env(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    pub fn with_stdin(self, input: impl Into<Vec<u8>>) -> Self {
        Self { stdin: Some(input.into()), ..self }
    }
}

impl Output {
    pub fn success(stdout: impl Into<Vec<u8>>) -> Self {
        Self { stdout: stdout.into(), ..Self::default() }
    }

    pub fn failure(rc: i32, stderr: impl Into<Vec<u8>>) -> Self {
        Self { rc, stderr: stderr.into(), ..Self::default() }
    }

    pub fn out(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    pub fn err(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stderr)
    }
}
