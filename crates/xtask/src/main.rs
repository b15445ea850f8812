//! `cargo xtask`: every job of development, each of which first installs what it lacks.
#![allow(clippy::disallowed_methods, clippy::print_stderr, clippy::print_stdout)]

mod agents;
mod bench;
mod build;
mod differ;
mod dist;
mod lint;
mod record;
mod shell;
mod test;
mod tools;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the playground, serve it and open it
    Serve {
        #[arg(long, default_value_t = 8080)]
        port: u16,
        /// Do not open a browser
        #[arg(long)]
        no_open: bool,
    },
    /// Build the release binary into target/release and the site into dist/
    Build,
    /// Pack the binary, the agents, the site and shell completions into target/dist
    Dist,
    /// Run the tests: all that this machine can, or the suites named
    Test { suites: Vec<test::Suite> },
    /// Time it
    #[command(subcommand)]
    Bench(bench::Bench),
    /// Compare with ansible-core on generated input
    #[command(subcommand)]
    Differ(differ::Differ),
    /// Check formatting, lints and types in every language
    Lint,
    /// Write what ansible-core does with each case into it, as its expected output
    Record {
        /// Case files, or folders of them
        #[arg(required = true)]
        cases: Vec<PathBuf>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Serve { port, no_open } => build::serve(port, !no_open),
        Task::Build => build::release().map(drop),
        Task::Test { suites } => test::run(&suites),
        Task::Bench(bench) => bench::run(&bench),
        Task::Differ(differ) => differ::run(&differ),
        Task::Dist => dist::run(),
        Task::Lint => lint::run(),
        Task::Record { cases } => record::run(&cases),
    }
}
