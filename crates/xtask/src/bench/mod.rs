//! Benchmarks. Each prints a Markdown table, and wants a quiet machine.

mod hosts;
mod python;
mod runners;

use anyhow::Result;
use clap::Subcommand;

use crate::shell::{Run, command};

#[derive(Subcommand)]
pub(crate) enum Bench {
    /// Understudy and its peers on disposable SSH hosts, which need root
    Hosts {
        /// Leave out Mitogen and ansible-core
        #[arg(long)]
        quick: bool,
    },
    /// Understudy and Mitogen on modules in Python, on disposable SSH hosts
    Python,
    /// The playground in Chromium: how soon its grid shows, and how much there is to download
    Page,
}

pub(crate) fn run(bench: &Bench) -> Result<()> {
    match bench {
        Bench::Hosts { quick } => hosts::run(*quick),
        Bench::Python => python::run(),
        Bench::Page => {
            crate::build::trunk("build --release")?.run()?;
            command("node tests/browser/bench.js").run()
        }
    }
}
