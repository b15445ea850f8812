//! Benchmarks. Each prints a Markdown table, and wants a quiet machine.

mod commands;
mod controller;
mod hosts;
mod jobs;
mod limits;
mod project;
mod python;
mod runners;
mod usage;

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Subcommand;

use crate::shell::{Run, command};

/// A figure is the median of as many runs as start within this time, up to `MOST_RUNS`.
const TIME_A_FIGURE: Duration = Duration::from_secs(14);
const MOST_RUNS: usize = 9;

#[derive(Subcommand)]
pub(crate) enum Bench {
    /// Templating and simulating: against volant, and at ten times the size
    Controller,
    /// Every command, at the usual size and at ten times that
    Commands,
    /// How soon, and within how much memory, input past each limit is refused
    Limits {
        /// Only those whose name holds this
        #[arg(default_value = "")]
        only: String,
    },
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
        Bench::Controller => controller::run(),
        Bench::Commands => commands::run(),
        Bench::Limits { only } => limits::run(only),
        Bench::Hosts { quick } => hosts::run(*quick),
        Bench::Python => python::run(),
        Bench::Page => {
            crate::build::trunk("build --release")?.run()?;
            command("node tests/browser/bench.js").run()
        }
    }
}

fn median(mut run: impl FnMut() -> Result<f64>) -> Result<f64> {
    let (started, mut figures) = (Instant::now(), Vec::new());
    while figures.len() < MOST_RUNS && started.elapsed() < TIME_A_FIGURE {
        figures.push(run()?);
    }
    figures.sort_by(f64::total_cmp);
    Ok(figures[(figures.len() - 1) / 2])
}
