//! Formatting, lints and types, for every language in the repository.

use anyhow::{Result, ensure};

use crate::shell::{Run, command, program};
use crate::tools::{self, WASM};

pub(crate) fn run() -> Result<()> {
    let checks = [rust, rust_for_wasm, web, shell, python];
    let failures: Vec<_> =
        checks.iter().filter_map(|check| check().err()).map(|error| format!("{error:#}")).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

fn rust() -> Result<()> {
    command("cargo fmt --all --check").run()?;
    command("cargo clippy --locked --workspace --all-targets -- -D warnings").run()
}

fn rust_for_wasm() -> Result<()> {
    let path = tools::wasm_path()?;
    let packages = "-p understudy-web -p understudy-wasm -p understudy-tests --bins --test wasm";
    command(&format!("cargo clippy --locked --target {WASM} {packages} -- -D warnings"))
        .env("PATH", path)
        .run()
}

fn web() -> Result<()> {
    tools::npm_packages()?;
    command("npm run lint").run()?;
    command("npm run typecheck").run()
}

fn shell() -> Result<()> {
    ensure!(
        tools::debian(&[("shellcheck", "shellcheck")])?,
        "install shellcheck to check the shell scripts"
    );
    command("shellcheck").args(command("git ls-files *.sh .ci/run").read()?.lines()).run()
}

fn python() -> Result<()> {
    program(tools::ruff()?).args(["check", "--no-cache"]).run()
}
