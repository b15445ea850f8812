//! Building the binary and the site.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, command, target_folder};
use crate::{agents, tools};

/// Gives the binary and the agents.
pub(crate) fn release() -> Result<Vec<PathBuf>> {
    trunk("build --release")?.run()?;
    command("cargo build --release --locked --bin understudy").run()?;
    let (binary, agents) = (target_folder()?.join("release/understudy"), agents::build_all()?);
    eprintln!("\nThe binary is {}, and the site is in dist/.", binary.display());
    Ok([vec![binary], agents].concat())
}

pub(crate) fn serve(port: u16, open: bool) -> Result<()> {
    trunk(&format!("serve --release --port {port}"))?.args(open.then_some("--open")).run()
}

pub(crate) fn trunk(arguments: &str) -> Result<Command> {
    tools::npm_packages()?;
    let mut trunk = command(&format!("trunk {arguments}"));
    // Trunk would run the Cargo that started us, which may lack the wasm target.
    trunk.env("PATH", tools::wasm_path()?).env_remove("CARGO");
    Ok(trunk)
}
