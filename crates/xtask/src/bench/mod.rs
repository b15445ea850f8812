//! Benchmarks. Each prints a Markdown table, and wants a quiet machine.

mod hosts;
mod runners;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum Bench {
    /// Understudy and its peers on disposable SSH hosts, which need root
    Hosts {
        /// Leave out Mitogen and ansible-core
        #[arg(long)]
        quick: bool,
    },
}

pub(crate) fn run(bench: &Bench) -> Result<()> {
    match bench {
        Bench::Hosts { quick } => hosts::run(*quick),
    }
}
