//! Finding each tool, or installing it into ~/.cache/understudy.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{Run, command, find_program, path_with, program, root};

pub(crate) const WASM: &str = "wasm32-unknown-unknown";
pub(crate) const REFERENCE: &str = "ansible-core==2.21.3";
/// The community package that goes with it.
const COMMUNITY: &str = "ansible==14.5.0";
const RUFF: &str = "ruff==0.17.8";
const TRUNK_VERSION: &str = "0.21.14";
/// A release for which conda-forge has the wasm target.
const CONDA_RUST_VERSION: &str = "1.96.0";

pub(crate) fn cache() -> Result<PathBuf> {
    Ok(env::home_dir().context("there is no home folder")?.join(".cache/understudy"))
}

/// A `PATH` on which Cargo can build for wasm, and Trunk and wasm-bindgen are found.
pub(crate) fn wasm_path() -> Result<OsString> {
    let mut folders = vec![wasm_bindgen()?];
    folders.extend(wasm_rust()?);
    if !folders.iter().any(|folder| folder.join("trunk").exists())
        && find_program("trunk").is_none()
    {
        folders.push(trunk()?);
    }
    path_with(&folders)
}

/// The folder of a second Rust, if the usual one cannot get the wasm target.
fn wasm_rust() -> Result<Option<PathBuf>> {
    let libraries = command("rustc --print target-libdir --target").arg(WASM).read()?;
    if Path::new(&libraries).exists() {
        return Ok(None);
    }
    if !cache()?.join("rust/bin/cargo").exists() {
        eprintln!("Rust's wasm target is missing. Asking rustup for it.");
        if command("rustup target add").arg(WASM).run().is_ok() {
            return Ok(None);
        }
    }
    let packages =
        format!("rust={CONDA_RUST_VERSION} rust-std-{WASM}={CONDA_RUST_VERSION} trunk binaryen");
    installed("rust", "cargo", |folder| conda(folder, &packages)).map(Some)
}

fn trunk() -> Result<PathBuf> {
    installed("trunk", "trunk", |folder| {
        conda(folder, "trunk binaryen").or_else(|_| cargo_install(folder, "trunk", TRUNK_VERSION))
    })
}

/// The program's version must be the library's.
fn wasm_bindgen() -> Result<PathBuf> {
    let package = command("cargo pkgid wasm-bindgen").read()?;
    let (_, version) = package.rsplit_once('@').context("Cargo.lock has no wasm-bindgen")?;
    let install = |folder: &Path| cargo_install(folder, "wasm-bindgen-cli", version);
    installed(&format!("wasm-bindgen-{version}"), "wasm-bindgen", install)
}

pub(crate) fn npm_packages() -> Result<()> {
    let modified =
        |file: &str| fs::metadata(root().join(file)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        ensure!(debian(&[("npm", "npm")])?, "the playground needs Node.js 20 or later, with npm");
        eprintln!("Installing the playground's npm packages.");
        command("npm ci --no-audit --no-fund --prefer-offline").run()?;
    }
    Ok(())
}

/// The folder of ansible-playbook, and of the Python that runs it.
pub(crate) fn reference() -> Result<PathBuf> {
    installed("reference", "ansible-playbook", |folder| {
        match ["python3.13", "python3.12", "python3.14"]
            .into_iter()
            .find(|name| program(name).arg("-V").read().is_ok())
        {
            Some(python) => program(python).args(["-m", "venv"]).arg(folder).run()?,
            None => conda(folder, "python=3.13 pip")?,
        }
        pip_install(folder, &[REFERENCE, "jmespath", "netaddr", "passlib"])
    })
}

/// The folder of the collections that some of our modules come from.
pub(crate) fn collections() -> Result<PathBuf> {
    let folder = cache()?.join("collections");
    if !folder.join("ansible_collections/community/general").exists() {
        eprintln!("Installing {COMMUNITY} into {}. This happens once.", folder.display());
        let mut pip = program(reference()?.join("python"));
        pip.args(["-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", COMMUNITY]);
        pip.arg("--target").arg(&folder).run()?;
    }
    Ok(folder)
}

pub(crate) fn ruff() -> Result<PathBuf> {
    let folder = installed(&RUFF.replace("==", "-"), "ruff", |folder| {
        command("python3 -m venv").arg(folder).run()?;
        pip_install(folder, &[RUFF])
    })?;
    Ok(folder.join("ruff"))
}

/// Whether all the programs are there, after root on Debian has installed the missing ones.
pub(crate) fn debian(programs_and_packages: &[(&str, &str)]) -> Result<bool> {
    let missing =
        programs_and_packages.iter().filter(|(program, _)| find_program(program).is_none());
    let packages: Vec<_> = missing.map(|(_, package)| *package).collect();
    if packages.is_empty() || find_program("apt-get").is_none() || command("id -u").read()? != "0" {
        return Ok(packages.is_empty());
    }
    eprintln!("Installing the Debian packages {}.", packages.join(", "));
    command("apt-get update -qq").run()?;
    command("apt-get install -qq --no-install-recommends")
        .args(packages)
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()?;
    Ok(true)
}

/// The `bin` folder of a tool in the cache, which `install` makes if the program is not in it.
pub(crate) fn installed(
    name: &str,
    program: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let folder = cache()?.join(name);
    if !folder.join("bin").join(program).exists() {
        eprintln!(
            "Installing {name} into {}. This happens once, and may take minutes.",
            folder.display()
        );
        install(&folder).with_context(|| format!("cannot install {name}"))?;
    }
    Ok(folder.join("bin"))
}

pub(crate) fn conda(folder: &Path, packages: &str) -> Result<()> {
    let Some(client) = ["micromamba", "mamba", "conda"].into_iter().find_map(find_program) else {
        bail!("{packages} can come from conda-forge, but that needs micromamba, mamba or conda");
    };
    let options = [
        "create",
        "--yes",
        "--quiet",
        "--override-channels",
        "--channel",
        "conda-forge",
        "--prefix",
    ];
    program(client).args(options).arg(folder).args(packages.split(' ')).run()
}

fn cargo_install(folder: &Path, name: &str, version: &str) -> Result<()> {
    command("cargo install --locked").args([name, "--version", version, "--root"]).arg(folder).run()
}

pub(crate) fn pip_install(folder: &Path, packages: &[&str]) -> Result<()> {
    program(folder.join("bin/python"))
        .args(["-m", "pip", "install", "--quiet"])
        .args(packages)
        .run()
}
