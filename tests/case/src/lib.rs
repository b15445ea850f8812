//! A conformance case: a small project, its arguments, and what ansible-core printed for it.
//! tests/README.md describes the format.

mod digest;
#[cfg(unix)]
pub mod on_disk;

use understudy_text::shell;

const EXPECTED: &str = "-- expected --\n";

/// The case depends on a real program, or on the controller and the host sharing their files.
pub const REAL_HOST: &str = "real-host";
/// The case changes packages, accounts or services, so it never runs on this machine.
pub const DISPOSABLE_HOST: &str = "disposable-host";
/// That host also has dnf and the tools that build packages for it.
pub const DNF: &str = "dnf";

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// Each name with its text. One that starts with `#!` is executable.
    pub files: Vec<(String, String)>,
    pub expected: String,
    /// Everything before the expected output.
    source: String,
    arguments: Vec<String>,
    environment: Vec<String>,
    needs: Vec<String>,
    mentions: Vec<String>,
    hides: Vec<String>,
}

/// What a run of a case gave, and where it took place.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: i32,
    pub project: String,
    pub root: String,
}

impl Case {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (source, expected) = text.split_once(EXPECTED).unwrap_or((text, ""));
        let mut case =
            Self { source: source.to_owned(), expected: expected.to_owned(), ..Self::default() };
        for line in source.split_inclusive('\n') {
            let name = line.strip_prefix("-- ").and_then(|line| line.strip_suffix(" --\n"));
            match (name, case.files.last_mut()) {
                (Some(name), _) => case.files.push((name.to_owned(), String::new())),
                (None, Some((_, text))) => text.push_str(line),
                (None, None) => case.read_header(line.trim())?,
            }
        }
        match case
            .needs
            .iter()
            .find(|need| ![REAL_HOST, DISPOSABLE_HOST, DNF].contains(&need.as_str()))
        {
            Some(need) => Err(format!("no such need: {need}")),
            None => Ok(case),
        }
    }

    fn read_header(&mut self, line: &str) -> Result<(), String> {
        let (field, words) = match line.split_once(' ') {
            _ if line.is_empty() || line.starts_with('#') => return Ok(()),
            Some(("$", words)) => (&mut self.arguments, words),
            Some(("env:", words)) => (&mut self.environment, words),
            Some(("needs:", words)) => (&mut self.needs, words),
            Some(("mentions:", words)) => (&mut self.mentions, words),
            Some(("hides:", words)) => (&mut self.hides, words),
            _ => return Err(format!("no such header line: {line}")),
        };
        field.extend(shell::split(words).map_err(|error| format!("{error}: {line}"))?);
        Ok(())
    }

    pub fn needs(&self, need: &str) -> bool {
        self.needs.iter().any(|own| own == need)
    }

    /// `root` is a path that does not exist yet: the only place where a case writes.
    pub fn arguments(&self, root: &str) -> Vec<String> {
        [&["-e".to_owned(), format!("root={root}")], &self.arguments[..]].concat()
    }

    pub fn environment(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.environment.iter().filter_map(|pair| pair.split_once('='));
        [("ANSIBLE_NOCOLOR", "1"), ("LC_ALL", "C.UTF-8")].into_iter().chain(own)
    }

    /// The run, reduced to what must equal [`Case::expected`].
    pub fn digest(&self, run: &Run) -> String {
        let stdout = run.stdout.replace(&run.project, "<project>").replace(&run.root, "<root>");
        let is_listing = self.arguments.iter().any(|argument| argument.starts_with("--list-"));
        let mut lines = if is_listing { digest::listing(&stdout) } else { digest::plays(&stdout) };
        lines.push(format!("exit {}", run.exit_code));
        let is_said = |word: &&String| run.stdout.contains(*word) || run.stderr.contains(*word);
        lines.extend(
            self.mentions
                .iter()
                .filter(|word| !is_said(word))
                .map(|word| format!("never mentions '{word}'")),
        );
        lines.extend(self.hides.iter().filter(is_said).map(|word| format!("leaks '{word}'")));
        lines.join("\n") + "\n"
    }

    /// Fails with the difference from what was expected, and with all that the run printed.
    pub fn check(&self, run: &Run) -> Result<(), String> {
        let actual = self.digest(run);
        if actual == self.expected {
            return Ok(());
        }
        let diff = similar::TextDiff::from_lines(&self.expected, &actual);
        let diff = diff.unified_diff().context_radius(2).header("expected", "actual").to_string();
        Err(format!("{diff}\nThe run printed:\n{}{}", run.stdout, run.stderr))
    }

    /// The case's file, with this run as its expected output.
    pub fn recorded(&self, run: &Run) -> String {
        format!("{}{EXPECTED}{}", self.source, self.digest(run))
    }
}
