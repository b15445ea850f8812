//! Disposable hosts for trying things by hand.
#![allow(clippy::disallowed_methods, clippy::print_stdout)]

use std::process::{self, ExitCode};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, Parser};
use understudy_lab::{Lab, Plan};

/// Starts disposable SSH hosts. In the environment that it sets, Ansible and Understudy send every
/// SSH connection to them, $LAB_INVENTORY lists them, and `ssh -F $LAB_SSH_CONFIG host1` logs in.
#[derive(Parser)]
enum Cli {
    /// Run a command, then remove the hosts
    With {
        #[command(flatten)]
        options: Options,
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
    /// Print the environment for a shell to source, and keep the hosts until $LAB_PID is killed
    Up {
        #[command(flatten)]
        options: Options,
        /// Remove the hosts after this long in any case
        #[arg(long, default_value_t = 60)]
        minutes: u32,
    },
}

#[derive(Args)]
struct Options {
    /// How many: host1, host2 and so on
    #[arg(long, default_value_t = 1)]
    hosts: usize,
    /// Boot systemd
    #[arg(long)]
    systemd: bool,
    /// Have dnf, rpm, rpmbuild and createrepo_c installed
    #[arg(long)]
    dnf: bool,
    /// Log in to an account that has only busybox
    #[arg(long)]
    busybox: bool,
    /// Milliseconds to add to each round trip
    #[arg(long, default_value_t = 0)]
    delay: u64,
}

fn main() -> Result<ExitCode> {
    match Cli::parse() {
        Cli::With { options, command } => {
            let lab = options.start()?;
            let status = process::Command::new(&command[0])
                .args(&command[1..])
                .envs(lab.environment())
                .status()
                .with_context(|| format!("cannot start {}", command[0]))?;
            Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
        }
        Cli::Up { options, minutes } => {
            let lab = options.start()?;
            for (name, value) in lab.environment() {
                println!("export {name}='{value}'");
            }
            println!("export LAB_PID={}", process::id());
            thread::sleep(Duration::from_secs(60) * minutes);
            Ok(ExitCode::SUCCESS)
        }
    }
}

impl Options {
    fn start(self) -> Result<Lab> {
        let Self { hosts, systemd, dnf, busybox, delay } = self;
        Lab::start(&Plan { hosts, systemd, dnf, busybox, delay: Duration::from_millis(delay) })
    }
}
