//! The command line. One file a command.

mod audit;
mod capture;
mod completions;
mod coverage;
mod doc;
mod explain;
mod lesson;
mod run;
mod serve;
mod share;
mod simulate;
mod unpack;

use std::sync::LazyLock;

use clap::{Parser, Subcommand};
use understudy_engine::ANSIBLE_VERSION;

use crate::console::Console;
use crate::failure::Exit;

static VERSION: LazyLock<String> = LazyLock::new(|| {
    format!("{} (matches ansible-core {ANSIBLE_VERSION})", env!("CARGO_PKG_VERSION"))
});

/// Runs Ansible playbooks on simulated hosts or real ones, and says why each thing happened
#[derive(Parser)]
#[command(name = "understudy", version = VERSION.as_str(), propagate_version = true)]
#[command(after_help = "Start with: understudy simulate -i inventory.ini site.yml")]
#[command(infer_long_args = true, args_override_self = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run playbooks on real hosts, as ansible-playbook does
    Run(run::Arguments),
    /// Run playbooks on simulated hosts: nothing real is touched
    Simulate(simulate::Arguments),
    /// Say why a task did what it did, or where a value came from (simulated)
    Explain(explain::Arguments),
    /// Compare a check run with a real run from the same state (simulated)
    Coverage(coverage::Arguments),
    /// Find the traps that need no run, in playbooks and roles
    Audit(audit::Arguments),
    /// Read real hosts, change nothing, and print a simulation.yml of what the playbook touches
    Capture(capture::Arguments),
    /// Print a link that holds the playbook and the files that it can reach
    Share(share::Arguments),
    /// Open the playground from this machine, with your project if you name a playbook
    Serve(serve::Arguments),
    /// Write a link's files into a folder
    Unpack(unpack::Arguments),
    /// Show a module's parameters, and its support for check mode and diff mode
    Doc(doc::Arguments),
    /// Prove a lesson, or make a link to it
    #[command(subcommand)]
    Lesson(lesson::Arguments),
    /// Print a completion script for your shell
    Completions(completions::Arguments),
}

impl Command {
    pub(crate) fn run(self, console: &Console) -> Exit {
        match self {
            Self::Run(arguments) => run::main(arguments, console),
            Self::Simulate(arguments) => simulate::main(arguments, console),
            Self::Explain(arguments) => explain::main(arguments, console),
            Self::Coverage(arguments) => coverage::main(arguments, console),
            Self::Audit(arguments) => audit::main(&arguments, console),
            Self::Capture(arguments) => capture::main(arguments, console),
            Self::Serve(arguments) => serve::main(arguments, console),
            Self::Share(arguments) => share::main(arguments, console),
            Self::Unpack(arguments) => unpack::main(&arguments, console),
            Self::Doc(arguments) => doc::main(&arguments, console),
            Self::Lesson(arguments) => lesson::main(&arguments, console),
            Self::Completions(arguments) => completions::main(&arguments, console),
        }
    }
}
