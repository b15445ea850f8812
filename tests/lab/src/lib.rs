//! Disposable OpenSSH hosts: Debian in Linux namespaces, with a disk that lives in memory.
//!
//! They contain accidents, not hostile code. A host reaches the package mirror and nothing else.
//! It ends when its [`Lab`] is dropped or the process that started it dies.
//!
//! | Account | Password | sudo |
//! | --- | --- | --- |
//! | `lab` (the default) | | without a password |
//! | `guarded` | [`GUARDED_PASSWORD`] | with the password |
//! | `root` | [`ROOT_PASSWORD`], for `su` | |
//! | `app` | | no |
//! | `busybox` | | no: it sees only busybox |
#![allow(clippy::disallowed_methods)]

mod host;
mod image;
mod link;
mod tether;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use host::Host;
pub use image::available;
pub use link::{Direction, Fault, Link};
use tether::Tethered;

pub const GUARDED_PASSWORD: &str = "guarded-secret";
pub const ROOT_PASSWORD: &str = "root-secret";

/// What to start. Hosts are named `host1`, `host2` and so on.
#[derive(Clone, Debug)]
pub struct Plan {
    pub hosts: usize,
    /// systemd is the first process, and the host comes back from a reboot.
    pub systemd: bool,
    /// dnf, rpm, rpmbuild and createrepo_c are installed.
    pub dnf: bool,
    /// Log in to an account that has busybox and nothing else.
    pub busybox: bool,
    /// Added to each round trip.
    pub delay: Duration,
}

impl Default for Plan {
    fn default() -> Self {
        Self { hosts: 1, systemd: false, dnf: false, busybox: false, delay: Duration::ZERO }
    }
}

pub struct Lab {
    hosts: Vec<Host>,
    folder: PathBuf,
    /// Last, so that the folder goes after the hosts.
    _janitor: Tethered,
}

impl Lab {
    /// Returns once every host accepts connections. The first call on a machine builds the image.
    pub fn start(plan: &Plan) -> Result<Self> {
        available().map_err(anyhow::Error::msg)?;
        ensure!(plan.hosts > 0, "a lab needs at least one host");
        let image = image::ensure(plan.dnf)?;
        let folder = tempfile::Builder::new().prefix("lab-").tempdir()?.keep();
        let janitor = Tethered::spawn(
            Command::new("sh").args(["-c", r#"read -r _; rm -rf "$0""#]).arg(&folder),
        )?;
        fs::write(folder.join("boot.sh"), include_str!("../scripts/boot.sh"))?;
        for key in ["key", "host_key"] {
            let mut keygen = Command::new("ssh-keygen");
            checked(keygen.args(["-qt", "ed25519", "-N", "", "-f"]).arg(folder.join(key)))?;
        }
        let start = |number| Host::start(&format!("host{number}"), &folder, &image, plan);
        let hosts = (1..=plan.hosts).map(start).collect::<Result<_>>()?;
        let lab = Self { hosts, folder, _janitor: janitor };
        lab.write_settings(if plan.busybox { "busybox" } else { "lab" })?;
        lab.hosts.iter().try_for_each(Host::wait_until_up)?;
        Ok(lab)
    }

    pub fn hosts(&self) -> &[Host] {
        &self.hosts
    }

    /// Removed with the lab. It holds `key`, the private key of every account, and `known_hosts`.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// For `ssh -F`. A name that is not one of the hosts leads to the first.
    pub fn ssh_config(&self) -> PathBuf {
        self.folder.join("ssh_config")
    }

    /// Lists the hosts in the group `lab`, with all that is needed to reach them.
    pub fn inventory(&self) -> PathBuf {
        self.folder.join("inventory.ini")
    }

    /// Sends every SSH connection of Ansible or Understudy to this lab, whatever the inventory.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let text = |path: PathBuf| path.display().to_string();
        vec![
            ("ANSIBLE_SSH_COMMON_ARGS", format!("-F {}", text(self.ssh_config()))),
            ("ANSIBLE_SSH_CONTROL_PATH_DIR", text(self.folder.join("cp"))),
            ("LAB_INVENTORY", text(self.inventory())),
            ("LAB_SSH_CONFIG", text(self.ssh_config())),
        ]
    }

    fn write_settings(&self, user: &str) -> Result<()> {
        let folder = self.folder.display();
        let (mut config, mut inventory) = (String::new(), String::from("[lab]\n"));
        for host in &self.hosts {
            let (name, port) = (host.name(), host.link().port());
            writeln!(config, "Host {name}\n    Port {port}")?;
            writeln!(inventory, "{name} ansible_host=127.0.0.1 ansible_port={port}")?;
        }
        // The default key exchange costs several times the processor time of this one.
        writeln!(
            config,
            "Host *\n    HostName 127.0.0.1\n    Port {}\n    User {user}\n    \
             IdentityFile {folder}/key\n    IdentitiesOnly yes\n    HostKeyAlias lab\n    \
             UserKnownHostsFile {folder}/known_hosts\n    KexAlgorithms curve25519-sha256",
            self.hosts[0].link().port()
        )?;
        writeln!(
            inventory,
            "\n[lab:vars]\nansible_user={user}\nansible_python_interpreter=/usr/bin/python3\n\
             ansible_ssh_common_args=-F {folder}/ssh_config"
        )?;
        let host_key = fs::read_to_string(self.folder.join("host_key.pub"))?;
        fs::write(self.folder.join("known_hosts"), format!("lab {host_key}"))?;
        fs::write(self.ssh_config(), config)?;
        Ok(fs::write(self.inventory(), inventory)?)
    }
}

/// A command's output, or its complaint as an error.
fn checked(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {program}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(output.status.success(), "{program} ended with {}:\n{stdout}{stderr}", output.status);
    Ok(stdout.into_owned())
}
