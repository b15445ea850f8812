//! What one run of a program costs, as GNU time reports it.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::shell::program;
use crate::tools;

pub(super) struct Usage {
    pub(super) status: ExitStatus,
    pub(super) seconds: f64,
    pub(super) cpu_seconds: f64,
    /// At the peak.
    pub(super) megabytes: u64,
}

pub(super) fn install_meter() -> Result<()> {
    ensure!(tools::debian(&[("time", "time")])?, "install GNU time to measure memory");
    Ok(())
}

/// Runs `command`, with the files `stdin`, `stdout` and `stderr` under `scratch` as its streams.
/// One that runs away is ended after a minute of CPU time, or at 4 GB.
pub(super) fn measure(command: &Command, scratch: &Path) -> Result<Usage> {
    let report = scratch.join("usage");
    let mut timed = program("time");
    timed.args(["--quiet", "--format", "%U %S %M", "--output"]).arg(&report);
    timed.args(["prlimit", "--cpu=60", "--data=4000000000", "--core=0"]);
    timed.arg(command.get_program()).args(command.get_args());
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    timed.current_dir(command.get_current_dir().unwrap_or(scratch));
    timed.stdin(File::open(scratch.join("stdin")).map_or_else(|_| Stdio::null(), Stdio::from));
    timed.stdout(File::create(scratch.join("stdout"))?);
    timed.stderr(File::create(scratch.join("stderr"))?);
    let started = Instant::now();
    let status = timed.status()?;
    let seconds = started.elapsed().as_secs_f64();
    let report = fs::read_to_string(report)?;
    let figures: Vec<f64> = report.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let [user, system, kilobytes] = figures.try_into().ok().context("GNU time's report")?;
    Ok(Usage { status, seconds, cpu_seconds: user + system, megabytes: kilobytes as u64 / 1024 })
}
