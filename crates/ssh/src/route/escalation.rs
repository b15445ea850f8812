//! What `sudo` and `su` are given, and what they say.

use understudy_modules::{Become, Failure};
use understudy_text::shell::join;
use understudy_text::short_name;

use super::words;
use crate::failed;

pub(super) struct Escalation<'a> {
    settings: &'a Become,
    is_sudo: bool,
    /// The one that sudo is told to use.
    prompt: String,
}

impl<'a> Escalation<'a> {
    pub(super) fn new(settings: &'a Become, mark: &str) -> Result<Self, Failure> {
        let is_sudo = match short_name(&settings.method) {
            "sudo" => true,
            "su" => false,
            other => {
                return Err(Failure::unsupported(format!(
                    "Understudy does not have the become method '{other}': it has 'sudo' and 'su'"
                )));
            }
        };
        if settings.user.starts_with('-') {
            return Err(failed(format!("'{}' is not a user name", settings.user)));
        }
        Ok(Self {
            settings,
            is_sudo,
            prompt: format!("[sudo via understudy, key={mark}] password:"),
        })
    }

    /// A command that runs a line of `sh` as the user.
    pub(super) fn around(&self, line: &str) -> Result<String, Failure> {
        let Become { user, exe, flags, .. } = self.settings;
        let default_flags = if self.is_sudo { "-H -S -n" } else { "" };
        let mut flags = words("become_flags", flags.as_deref().unwrap_or(default_flags))?;
        let shell = ["/bin/sh", "-c", line].map(String::from);
        if !self.is_sudo {
            flags.extend([user.clone(), "-c".into(), join(shell)]);
        } else {
            if self.password().is_some() {
                flags = flags.into_iter().filter_map(allowing_a_prompt).collect();
                flags.extend(["-S".into(), "-p".into(), self.prompt.clone()]);
            }
            flags.extend(["-u".into(), user.clone()].into_iter().chain(shell));
        }
        // Left unquoted, as in Ansible, for the common `become_exe: sudo su -`.
        let program = exe.as_deref().filter(|exe| !exe.is_empty()).unwrap_or(self.name());
        Ok(format!("{program} {}", join(flags)))
    }

    pub(super) fn password(&self) -> Option<&str> {
        self.settings.password.as_deref().filter(|password| !password.is_empty())
    }

    /// Whether what was said last asks for the password. su's prompt is in the host's language.
    pub(super) fn is_prompt(&self, said: &str) -> bool {
        let unfinished = said.rsplit('\n').next().unwrap_or_default().trim_end();
        if self.is_sudo {
            return unfinished.ends_with(&self.prompt) || unfinished.starts_with("[sudo] ");
        }
        unfinished.ends_with([':', '：']) && !unfinished.ends_with("su:")
    }

    pub(super) fn wants_terminal(said: &str) -> bool {
        ["must have a tty", "must be run from a terminal", "must be a tty"]
            .iter()
            .any(|complaint| said.contains(complaint))
    }

    /// `problem` is `Missing` or `Incorrect`.
    pub(super) fn password_failure(&self, problem: &str) -> Failure {
        failed(format!("{problem} {} password", self.name()))
    }

    /// Why it ended without running anything.
    pub(super) fn refusal(&self, said: &str) -> Failure {
        if said.contains("a password is required") {
            return self.password_failure("Missing");
        }
        if ["Authentication failure", "incorrect password"].iter().any(|it| said.contains(it)) {
            return self.password_failure("Incorrect");
        }
        // sudo may quote the whole command that it would not run.
        let said = said.split(" '/bin/sh -c").next().unwrap_or_default().trim();
        let said =
            self.password().map_or(said.to_owned(), |secret| said.replace(secret, "********"));
        failed(format!("Could not become {} with {}: {said}", self.settings.user, self.name()))
    }

    fn name(&self) -> &'static str {
        if self.is_sudo { "sudo" } else { "su" }
    }
}

/// A flag of sudo's without the `n` that forbids a prompt.
fn allowing_a_prompt(flag: String) -> Option<String> {
    match flag.strip_prefix('-') {
        Some("n" | "-non-interactive") => None,
        Some(letters) if letters.chars().all(|letter| "AbEHiknPSs".contains(letter)) => {
            Some(flag.replace('n', ""))
        }
        _ => Some(flag),
    }
}
