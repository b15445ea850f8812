//! The `ssh` command for a host.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::process::{Command, Stdio};

use sha1::{Digest, Sha1};
use understudy_controller::Controller;
use understudy_modules::Failure;
use understudy_text::path;

use super::{Settings, words};
use crate::unreachable;

pub(super) const DEFAULT_TIMEOUT: u16 = 10;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Ssh {
    pub(super) user: Option<String>,
    pub(super) password: Option<String>,
    /// In seconds.
    pub(super) timeout: u16,
    pub(super) retries: u16,
    program: String,
    options: Vec<String>,
    address: String,
    /// For the socket of the shared connection, unless the user's options place it or want none.
    control: Option<(String, Option<String>)>,
}

impl Ssh {
    pub(super) fn new(
        host: &str,
        settings: &Settings,
        controller: &dyn Controller,
    ) -> Result<Self, Failure> {
        let address = settings.filled("ansible_host").unwrap_or_else(|| host.to_owned());
        if address.starts_with('-') {
            return Err(unreachable(format!("'{address}' is not a host name")));
        }
        let mut ssh = Self {
            user: settings.filled("ansible_user"),
            password: settings.filled("ansible_password"),
            timeout: settings.number("ansible_ssh_timeout")?.unwrap_or(DEFAULT_TIMEOUT),
            retries: settings.number("ansible_ssh_retries")?.unwrap_or(0),
            program: settings.filled("ansible_ssh_executable").unwrap_or_else(|| "ssh".into()),
            options: Vec::new(),
            address,
            control: None,
        };
        ssh.options = ssh.options_from(settings)?;
        let mentions = |word| ssh.options.iter().any(|it| it.to_lowercase().contains(word));
        if mentions("controlpersist") && !mentions("controlpath") {
            let folder = settings.filled("ansible_control_path_dir").map(|folder| {
                path::expand_user(&folder, |user| {
                    controller.env("HOME").filter(|_| user.is_empty())
                })
            });
            ssh.control = folder.map(|folder| (folder, settings.filled("ansible_control_path")));
        }
        Ok(ssh)
    }

    /// In Ansible's order, which matters: `ssh` keeps the first value that it is given.
    fn options_from(&self, settings: &Settings) -> Result<Vec<String>, Failure> {
        let given = |name| words(name, &settings.text(name).unwrap_or_default());
        let mut options = given("ansible_ssh_args")?;
        let mut add = |flag: &str, value: Option<String>| {
            options.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
        };
        let unchecked = settings.flag("ansible_host_key_checking")? == Some(false);
        add("-o", unchecked.then(|| "StrictHostKeyChecking=no".into()));
        add("-p", settings.number("ansible_port")?.map(|port| port.to_string()));
        add("-i", settings.filled("ansible_ssh_private_key_file"));
        for method in ["KbdInteractive", "Password"] {
            add("-o", self.password.is_none().then(|| format!("{method}Authentication=no")));
        }
        add("-l", self.user.clone());
        add("-o", Some(format!("ConnectTimeout={}", self.timeout)));
        options.extend(given("ansible_ssh_common_args")?);
        options.extend(given("ansible_ssh_extra_args")?);
        // A host that hangs is given up on after six times the timeout.
        let interval = format!("ServerAliveInterval={}", self.timeout);
        for option in [&interval, "ServerAliveCountMax=5", "NumberOfPasswordPrompts=1"] {
            options.extend(["-o".to_owned(), option.to_owned()]);
        }
        Ok(options)
    }

    pub(super) fn command(&self, line: &str, terminal: bool) -> io::Result<Command> {
        let mut command = self.base()?;
        command.args(if terminal { &["-tt", "-e", "none"][..] } else { &["-T"] });
        command.args([&self.address, line]);
        Ok(command)
    }

    pub(super) fn stop_sharing(&self) {
        if let Ok(mut command) = self.base() {
            // It fails if there is no shared connection, which is the aim.
            let _ = command.args(["-O", "stop", &self.address]).stderr(Stdio::null()).output();
        }
    }

    pub(super) fn program(&self) -> &str {
        &self.program
    }

    fn base(&self) -> io::Result<Command> {
        let mut command = Command::new(&self.program);
        command.args(&self.options);
        if let Some((folder, pattern)) = &self.control {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            let socket = match pattern {
                Some(pattern) => pattern.replace("%(directory)s", folder).replace("%%", "%"),
                None => format!("{}/{}", folder.replace('%', "%%"), self.socket_name()),
            };
            command.args(["-S", &socket]);
        }
        Ok(command)
    }

    /// From every option, so that one address behind two jump hosts is two connections.
    fn socket_name(&self) -> String {
        let digest = Sha1::new().chain_update(self.options.join("\0")).chain_update(&self.address);
        hex::encode(&digest.finalize()[..8])
    }
}
