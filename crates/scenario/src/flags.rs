//! `ansible-playbook`'s command line, and the two flags that a simulation adds to it.

use clap::{ArgAction, Parser};
use serde::{Deserialize, Serialize};
use understudy_text::path;

const CONNECTION: &str = "Connection";
const BECOME: &str = "Privilege escalation";
const VAULT: &str = "Vault";
const LISTING: &str = "Looking without running";
const SIMULATION: &str = "Simulation";

// Python's argparse takes any unambiguous prefix, and lets a later flag replace an earlier one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Parser, Serialize, Deserialize)]
#[command(name = "ansible-playbook", no_binary_name = true)]
#[command(infer_long_args = true, args_override_self = true)]
#[serde(default)]
pub struct Flags {
    /// Playbooks, in the order to run them
    #[arg(required = true, value_name = "PLAYBOOK")]
    pub playbooks: Vec<String>,
    /// An inventory file or folder, or hosts with commas: `web1,web2,`
    #[arg(short, long = "inventory", alias = "inventory-file", value_name = "INVENTORY")]
    pub inventories: Vec<String>,
    /// Variables that beat all others: `key=value`, JSON, YAML or `@file`
    #[arg(short, long, value_name = "VARS")]
    pub extra_vars: Vec<String>,
    /// Only the hosts that also match this pattern
    #[arg(short, long, value_name = "PATTERN")]
    pub limit: Option<String>,
    /// Only the tasks with one of these tags
    #[arg(short, long)]
    pub tags: Vec<String>,
    /// Leave out the tasks with one of these tags
    #[arg(long, value_name = "TAGS")]
    pub skip_tags: Vec<String>,
    /// Predict changes without making them
    #[arg(short = 'C', long)]
    pub check: bool,
    /// Show how files change
    #[arg(short = 'D', long)]
    pub diff: bool,
    /// Print every result; repeat for more detail
    #[arg(short, long = "verbose", action = ArgAction::Count)]
    pub verbosity: u8,
    /// How many hosts to work on at once
    #[arg(short, long, value_parser = clap::value_parser!(u32).range(1..))]
    pub forks: Option<u32>,
    /// Begin at the first task of this name
    #[arg(long, value_name = "NAME")]
    pub start_at_task: Option<String>,
    /// Ask before each task
    #[arg(long)]
    pub step: bool,
    /// Run notified handlers on failed hosts too
    #[arg(long)]
    pub force_handlers: bool,
    /// Has no effect: no facts are kept between runs
    #[arg(long)]
    pub flush_cache: bool,
    /// Folders that hold your own modules, joined by colons
    #[arg(short = 'M', long = "module-path", value_name = "FOLDERS")]
    pub module_paths: Vec<String>,

    /// List each play's hosts
    #[arg(long, help_heading = LISTING)]
    pub list_hosts: bool,
    /// List each play's tasks
    #[arg(long, help_heading = LISTING)]
    pub list_tasks: bool,
    /// List each play's tags
    #[arg(long, help_heading = LISTING)]
    pub list_tags: bool,
    /// Load the playbooks and report what is wrong with them
    #[arg(long, help_heading = LISTING)]
    pub syntax_check: bool,

    /// `ssh` or `local`
    #[arg(short, long, help_heading = CONNECTION)]
    pub connection: Option<String>,
    /// Log in as this user
    #[arg(short, long, help_heading = CONNECTION)]
    pub user: Option<String>,
    /// Log in with this key
    #[arg(long, alias = "key-file", value_name = "FILE", help_heading = CONNECTION)]
    pub private_key: Option<String>,
    /// Ask for the login password
    #[arg(short = 'k', long, help_heading = CONNECTION)]
    pub ask_pass: bool,
    /// Read the login password from this file
    #[arg(long, alias = "conn-pass-file", value_name = "FILE", help_heading = CONNECTION)]
    #[arg(conflicts_with = "ask_pass")]
    pub connection_password_file: Option<String>,
    /// How long to wait for a connection
    #[arg(short = 'T', long, value_name = "SECONDS", help_heading = CONNECTION)]
    pub timeout: Option<u32>,
    /// More arguments for ssh, such as a ProxyCommand
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true, help_heading = CONNECTION)]
    pub ssh_common_args: Option<String>,
    /// More arguments for ssh, after the common ones
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true, help_heading = CONNECTION)]
    pub ssh_extra_args: Option<String>,
    /// Has no effect: files travel over the ssh session
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true, help_heading = CONNECTION)]
    pub scp_extra_args: Option<String>,
    /// Has no effect: files travel over the ssh session
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true, help_heading = CONNECTION)]
    pub sftp_extra_args: Option<String>,

    /// Run tasks as another user
    #[arg(short = 'b', long = "become", help_heading = BECOME)]
    pub escalate: bool,
    /// Which user (root if not given)
    #[arg(long, value_name = "USER", help_heading = BECOME)]
    pub become_user: Option<String>,
    /// By which means (sudo if not given)
    #[arg(long, value_name = "METHOD", help_heading = BECOME)]
    pub become_method: Option<String>,
    /// Ask for the password that it needs
    #[arg(short = 'K', long, help_heading = BECOME)]
    pub ask_become_pass: bool,
    /// Read that password from this file
    #[arg(long, alias = "become-pass-file", value_name = "FILE", help_heading = BECOME)]
    #[arg(conflicts_with = "ask_become_pass")]
    pub become_password_file: Option<String>,

    /// A vault password's label and source: `prod@pass.txt`, `dev@prompt`
    #[arg(long = "vault-id", value_name = "ID", help_heading = VAULT)]
    pub vault_ids: Vec<String>,
    /// Read a vault password from this file
    #[arg(long = "vault-password-file", alias = "vault-pass-file")]
    #[arg(value_name = "FILE", help_heading = VAULT)]
    pub vault_password_files: Vec<String>,
    /// Ask for the vault password
    #[arg(short = 'J', long, alias = "ask-vault-pass", help_heading = VAULT)]
    #[arg(conflicts_with = "vault_password_files")]
    pub ask_vault_password: bool,

    /// The simulated hosts (simulation.yml beside the playbook if not given)
    #[arg(long, value_name = "FILE", help_heading = SIMULATION)]
    pub simulation: Option<String>,
    /// Let what is not simulated pass, with an empty result marked as assumed
    #[arg(long, help_heading = SIMULATION)]
    pub assume_ok: bool,
}

impl Flags {
    /// Where `simulation.yml` is, or would be.
    pub fn simulation_path(&self) -> String {
        let folder = self.playbooks.first().map_or("", |playbook| path::dirname(playbook));
        let beside = || path::normalize(&path::join(folder, "simulation.yml"));
        self.simulation.as_deref().map_or_else(beside, path::normalize)
    }

    /// Reads the words after `ansible-playbook`. The error is ready to show.
    pub fn from_arguments<S: Into<String>>(
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Self, String> {
        Self::try_parse_from(arguments.into_iter().map(Into::<String>::into))
            .map_err(|error| error.to_string())
    }

    /// Words that [`Flags::from_arguments`] reads back as these flags.
    pub fn to_arguments(&self) -> Vec<String> {
        let mut words = Vec::new();
        for (flag, values) in self.values() {
            for value in values {
                match (value.starts_with('-'), flag.starts_with("--")) {
                    (false, _) => words.extend([flag.to_owned(), value]),
                    (true, true) => words.push(format!("{flag}={value}")),
                    (true, false) => words.push(format!("{flag}{value}")),
                }
            }
        }
        words.extend(self.switches().filter(|(_, on)| *on).map(|(flag, _)| flag.to_owned()));
        if self.verbosity > 0 {
            words.push(format!("-{}", "v".repeat(self.verbosity.into())));
        }
        if self.playbooks.iter().any(|playbook| playbook.starts_with('-')) {
            words.push("--".to_owned());
        }
        words.extend(self.playbooks.iter().cloned());
        words
    }

    /// Whether to look at the playbooks without running them.
    pub fn only_lists(&self) -> bool {
        self.list_hosts || self.list_tasks || self.list_tags || self.syntax_check
    }

    fn values(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let text = |value: &Option<String>| Vec::from_iter(value.clone());
        let number = |value: Option<u32>| Vec::from_iter(value.map(|number| number.to_string()));
        [
            ("-i", self.inventories.clone()),
            ("-e", self.extra_vars.clone()),
            ("--limit", text(&self.limit)),
            ("--tags", self.tags.clone()),
            ("--skip-tags", self.skip_tags.clone()),
            ("--forks", number(self.forks)),
            ("--start-at-task", text(&self.start_at_task)),
            ("--module-path", self.module_paths.clone()),
            ("-c", text(&self.connection)),
            ("--user", text(&self.user)),
            ("--private-key", text(&self.private_key)),
            ("--connection-password-file", text(&self.connection_password_file)),
            ("--timeout", number(self.timeout)),
            ("--ssh-common-args", text(&self.ssh_common_args)),
            ("--ssh-extra-args", text(&self.ssh_extra_args)),
            ("--scp-extra-args", text(&self.scp_extra_args)),
            ("--sftp-extra-args", text(&self.sftp_extra_args)),
            ("--become-user", text(&self.become_user)),
            ("--become-method", text(&self.become_method)),
            ("--become-password-file", text(&self.become_password_file)),
            ("--vault-id", self.vault_ids.clone()),
            ("--vault-password-file", self.vault_password_files.clone()),
            ("--simulation", text(&self.simulation)),
        ]
        .into_iter()
    }

    fn switches(&self) -> impl Iterator<Item = (&'static str, bool)> {
        [
            ("--check", self.check),
            ("--diff", self.diff),
            ("--step", self.step),
            ("--force-handlers", self.force_handlers),
            ("--flush-cache", self.flush_cache),
            ("--list-hosts", self.list_hosts),
            ("--list-tasks", self.list_tasks),
            ("--list-tags", self.list_tags),
            ("--syntax-check", self.syntax_check),
            ("--ask-pass", self.ask_pass),
            ("--become", self.escalate),
            ("--ask-become-pass", self.ask_become_pass),
            ("--ask-vault-password", self.ask_vault_password),
            ("--assume-ok", self.assume_ok),
        ]
        .into_iter()
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_flag_survives_being_written_out() {
        for argument in Flags::command().get_arguments() {
            let Some(long) = argument.get_long() else { continue };
            let value = if argument.get_action().takes_values() { "=7" } else { "" };
            let flags = Flags::from_arguments([format!("--{long}{value}"), "a.yml".into()]);
            assert_eq!(Flags::from_arguments(flags.clone().unwrap().to_arguments()), flags);
        }
    }

    #[test]
    fn values_and_playbooks_may_start_with_a_dash() {
        let words = ["-i-x", "--ssh-common-args=-o A=b", "--", "-a.yml"];
        assert_eq!(Flags::from_arguments(words).unwrap().to_arguments(), words);
    }

    #[test]
    fn flags_may_be_shortened_and_repeated() {
        let flags = Flags::from_arguments(["-l", "a", "a.yml", "--lim", "b", "-vv", "-v"]).unwrap();
        assert_eq!((flags.limit.as_deref(), flags.verbosity), (Some("b"), 3));
    }
}
