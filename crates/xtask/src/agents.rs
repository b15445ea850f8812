//! Building the static Linux agents, which the binary looks for beside itself.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{Run, command, path_with, program, target_folder};
use crate::tools;

pub(crate) const ARCHITECTURES: [&str; 2] = ["x86_64", "aarch64"];
/// A release for which conda-forge has the library of each architecture.
const CONDA_RUST_VERSION: &str = "1.94.0";

/// Builds each agent that this machine can. Without one, its hosts are served more slowly.
pub(crate) fn build_all() -> Result<Vec<PathBuf>> {
    let built = ARCHITECTURES.map(|architecture| {
        build(architecture).inspect_err(|error| eprintln!("No agent for {architecture}: {error:#}"))
    });
    let strict = std::env::var_os("CI").is_some();
    built.into_iter().filter(|agent| strict || agent.is_ok()).collect()
}

/// Leaves `understudy-agent-ARCHITECTURE` in target/release.
pub(crate) fn build(architecture: &str) -> Result<PathBuf> {
    let (mut cargo, target) = with_musl(architecture).or_else(|_| with_glibc(architecture))?;
    cargo.args("build --locked --profile agent --package understudy-agent --target".split(' '));
    cargo.arg(&target).env("RUSTFLAGS", "-C target-feature=+crt-static").run()?;
    let folder = target_folder()?;
    let agent = folder.join(format!("release/understudy-agent-{architecture}"));
    fs::create_dir_all(folder.join("release"))?;
    fs::copy(folder.join(target).join("agent/understudy-agent"), &agent)?;
    Ok(agent)
}

/// Rust brings its own musl and linker, so this needs nothing else.
fn with_musl(architecture: &str) -> Result<(Command, String)> {
    let target = format!("{architecture}-unknown-linux-musl");
    if !has_target(&target)? {
        command("rustup target add").arg(&target).read()?;
    }
    let mut cargo = command("cargo");
    cargo.env(linker_variable(&target), "rust-lld");
    Ok((cargo, target))
}

fn with_glibc(architecture: &str) -> Result<(Command, String)> {
    let target = format!("{architecture}-unknown-linux-gnu");
    if (std::env::consts::OS, std::env::consts::ARCH) == ("linux", architecture) {
        return Ok((command("cargo"), target));
    }
    let linker = format!("{architecture}-linux-gnu-gcc");
    let compiler = format!("gcc-{}-linux-gnu", architecture.replace('_', "-"));
    let library =
        format!("libc6-dev-{}-cross", if architecture == "aarch64" { "arm64" } else { "amd64" });
    ensure!(tools::debian(&[(&linker, &compiler), (&linker, &library)])?, "it needs {linker}");
    let packages = format!("rust={CONDA_RUST_VERSION} rust-std-{target}={CONDA_RUST_VERSION}");
    let install = |folder: &Path| tools::conda(folder, &packages);
    let rust = tools::installed(&format!("rust-{architecture}"), "cargo", install)?;
    let mut cargo = program(rust.join("cargo"));
    cargo.env("PATH", path_with(&[rust])?).env(linker_variable(&target), linker);
    Ok((cargo, target))
}

fn has_target(target: &str) -> Result<bool> {
    Ok(Path::new(&command("rustc --print target-libdir --target").arg(target).read()?).exists())
}

fn linker_variable(target: &str) -> String {
    format!("CARGO_TARGET_{}_LINKER", target.to_uppercase().replace('-', "_"))
}
