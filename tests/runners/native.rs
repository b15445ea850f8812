//! Runs each case through the binary in every way that suits it, as the test `WAY::FOLDER/NAME`.
#![allow(clippy::disallowed_methods, clippy::print_stderr)]

mod hosts;

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use libtest_mimic::{Arguments, Trial};
use understudy_case::{Case, DISPOSABLE_HOST, DNF, REAL_HOST, on_disk};
use understudy_lab::{Lab, Plan};

static BINARY: LazyLock<Result<String>> =
    LazyLock::new(|| env::var("UNDERSTUDY").or_else(|_| build()));
/// Cases that write only under their own root share a host.
static SHARED_LAB: LazyLock<Result<Lab>> = LazyLock::new(|| Lab::start(&Plan::default()));
static BUSYBOX_LAB: LazyLock<Result<Lab>> =
    LazyLock::new(|| Lab::start(&Plan { busybox: true, ..Plan::default() }));

#[derive(Clone, Copy)]
enum Way {
    Simulate,
    Local,
    Agent,
    Sh,
    Busybox,
}

const WAYS: [(&str, Way); 5] = [
    ("simulate", Way::Simulate),
    ("local", Way::Local),
    ("ssh-agent", Way::Agent),
    ("ssh-sh", Way::Sh),
    ("ssh-busybox", Way::Busybox),
];

fn main() -> Result<ExitCode> {
    let lab = understudy_lab::available();
    if let Err(cause) = &lab {
        ensure!(env::var_os("CI").is_none(), "CI must run the cases over SSH, but {cause}");
        eprintln!("The cases over SSH are not run: {cause}");
    }
    let mut trials = Vec::new();
    for (file, case) in on_disk::find(Path::new("cases"))? {
        let name = file.strip_prefix("cases")?.with_extension("");
        for (label, way) in WAYS.into_iter().filter(|(_, way)| way.suits(&name, &case)) {
            let case = case.clone();
            let run = move || way.check(&case).map_err(|error| format!("{error:#}").into());
            let trial = Trial::test(format!("{label}::{}", name.display()), run);
            trials.push(
                trial.with_ignored_flag(!matches!(way, Way::Simulate | Way::Local) && lab.is_err()),
            );
        }
    }
    let real = hosts::trials(|| Ok(shared(&BINARY)?.as_str()));
    trials.extend(real.map(|trial| trial.with_ignored_flag(lab.is_err())));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

impl Way {
    fn suits(self, name: &Path, case: &Case) -> bool {
        match self {
            Self::Simulate => !case.needs(REAL_HOST),
            Self::Local => !case.needs(DISPOSABLE_HOST),
            Self::Agent | Self::Sh => case.needs(DISPOSABLE_HOST) || !case.needs(REAL_HOST),
            Self::Busybox => {
                name.starts_with("modules")
                    && !case.needs(DISPOSABLE_HOST)
                    && !case.needs(REAL_HOST)
            }
        }
    }

    fn check(self, case: &Case) -> Result<()> {
        let binary = shared(&BINARY)?.as_str();
        let run = match self {
            Self::Simulate => on_disk::run(case, &[binary, "simulate"], &[])?,
            Self::Local => on_disk::run(case, &[binary, "run", "-c", "local"], &[])?,
            Self::Busybox => {
                on_disk::run(case, &[binary, "run"], &shared(&BUSYBOX_LAB)?.environment())?
            }
            Self::Agent | Self::Sh => {
                let fresh = case.needs(DISPOSABLE_HOST).then(|| {
                    Lab::start(&Plan { systemd: true, dnf: case.needs(DNF), ..Plan::default() })
                });
                let mut environment =
                    shared(fresh.as_ref().unwrap_or_else(|| &SHARED_LAB))?.environment();
                environment.push((
                    "UNDERSTUDY_AGENT",
                    if matches!(self, Self::Agent) { "true" } else { "false" }.into(),
                ));
                on_disk::run(case, &[binary, "run"], &environment)?
            }
        };
        case.check(&run).map_err(|difference| anyhow!(difference))
    }
}

fn shared<T>(result: &Result<T>) -> Result<&T> {
    result.as_ref().map_err(|error| anyhow!("{error:#}"))
}

/// Cargo gives a test only the binaries of its own package.
fn build() -> Result<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--message-format=json-render-diagnostics", "--package", "understudy"]);
    let output = cargo.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the binary does not build");
    let messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let executables =
        messages.flatten().filter_map(|message| Some(message["executable"].as_str()?.to_owned()));
    executables.last().context("Cargo built no binary")
}
