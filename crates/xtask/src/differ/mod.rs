//! Looking for disagreement: generated input, run through both ansible-core and our binary.

mod expressions;
mod plays;

use anyhow::Result;
use clap::{Args, Subcommand};
use understudy_case::{Case, on_disk};

use crate::shell::{Run, command, target_folder};

#[derive(Subcommand)]
pub(crate) enum Differ {
    /// Templates: operators, filters, tests, methods and statements
    Expressions(Sample),
    /// Plays: blocks, includes, roles, failures, handlers and tags on several hosts
    Plays(Sample),
}

#[derive(Args)]
pub(crate) struct Sample {
    /// The same seed gives the same input
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 1000)]
    count: usize,
}

pub(crate) fn run(differ: &Differ) -> Result<()> {
    command("cargo build --quiet --package understudy").run()?;
    match differ {
        Differ::Expressions(sample) => expressions::run(sample),
        Differ::Plays(sample) => plays::run(sample),
    }
}

/// What `understudy simulate` makes of a case.
fn our_run(case: &Case) -> Result<understudy_case::Run> {
    let binary = target_folder()?.join("debug/understudy");
    Ok(on_disk::run(case, &[binary.as_os_str(), "simulate".as_ref()], &[])?)
}
