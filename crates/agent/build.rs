//! Hashes the source that goes into an agent, so that a controller never trusts a stale one.
#![allow(clippy::disallowed_methods, clippy::print_stdout)]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sha1::{Digest, Sha1};

fn main() -> io::Result<()> {
    let mut files = BTreeSet::new();
    add_crate("agent", &mut files)?;
    let mut hasher = Sha1::new();
    for file in files {
        hasher.update(fs::read(file)?);
    }
    println!("cargo::rustc-env=SOURCE_HASH={:.16x}", hasher.finalize());
    Ok(())
}

/// Adds a crate's files, and those of the workspace's crates that it depends on.
fn add_crate(name: &str, files: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    let [manifest, source] = ["Cargo.toml", "src"].map(|it| Path::new("..").join(name).join(it));
    if !files.insert(manifest.clone()) {
        return Ok(());
    }
    println!("cargo::rerun-if-changed={}", manifest.display());
    println!("cargo::rerun-if-changed={}", source.display());
    add_folder(&source, files)?;
    fs::read_to_string(manifest)?
        .lines()
        .take_while(|line| *line != "[dev-dependencies]")
        .filter_map(|line| line.strip_prefix("understudy-")?.split(['.', ' ']).next())
        .try_for_each(|dependency| add_crate(dependency, files))
}

fn add_folder(folder: &Path, files: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            add_folder(&path, files)?;
        } else {
            files.insert(path);
        }
    }
    Ok(())
}
