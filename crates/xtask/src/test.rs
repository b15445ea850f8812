//! Running every test that this machine can, and saying which it cannot.

use std::env;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::shell::{Run, command, find_program, program, target_folder};
use crate::{build, tools};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Suite {
    /// Each crate's tests, and the cases: simulated, local and over SSH
    Native,
    /// The cases in Chromium
    Wasm,
    /// The playground in Chromium
    Page,
}

pub(crate) fn run(suites: &[Suite]) -> Result<()> {
    let wanted = |suite| suites.is_empty() || suites.contains(&suite);
    let mut left_out = Vec::new();
    if wanted(Suite::Native) {
        tools::debian(&[
            ("debootstrap", "debootstrap"),
            ("ssh", "openssh-client"),
            ("ip", "iproute2"),
        ])?;
        if understudy_lab::available().is_ok() {
            tools::reference()?;
            tools::collections()?;
        }
        left_out.extend(
            understudy_lab::available().err().map(|cause| format!("the tests over SSH: {cause}")),
        );
    }
    let needs_browser = wanted(Suite::Wasm) || wanted(Suite::Page);
    let has_browser = needs_browser
        && tools::debian(&[("chromium", "chromium"), ("chromedriver", "chromium-driver")])?;
    if needs_browser && !has_browser {
        left_out
            .push("the tests in a browser: they need chromium and chromedriver on PATH".to_owned());
    }
    ensure!(
        left_out.is_empty() || env::var_os("CI").is_none(),
        "CI must run {}",
        left_out.join("; and ")
    );

    if wanted(Suite::Native) || wanted(Suite::Page) {
        command("cargo build --locked --workspace --bins --tests").run()?;
    }
    let binary = target_folder()?.join("debug/understudy");
    if wanted(Suite::Native) {
        command("cargo test --locked --workspace --no-fail-fast --quiet")
            .env("UNDERSTUDY", &binary)
            .run()?;
        program(&binary).args(["lesson", "check", "web/lessons"]).run()?;
    }
    if has_browser && wanted(Suite::Wasm) {
        cases_in_browser()?;
    }
    if has_browser && wanted(Suite::Page) {
        build::trunk("build --release")?.run()?;
        command("npm test").env("UNDERSTUDY", &binary).run()?;
    }
    eprintln!("\nThe tests passed.");
    left_out.iter().for_each(|tests| eprintln!("Not run: {tests}"));
    Ok(())
}

fn cases_in_browser() -> Result<()> {
    command("cargo test --locked --package understudy-tests --test wasm --target")
        .arg(tools::WASM)
        .env("PATH", tools::wasm_path()?)
        .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", "wasm-bindgen-test-runner")
        .env("WASM_BINDGEN_TEST_TIMEOUT", "600")
        .envs(find_program("chromedriver").map(|driver| ("CHROMEDRIVER", driver)))
        .run()
}
