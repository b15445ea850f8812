//! Running programs from the workspace's root, saying which.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// Cargo names the folder at run time; one compiled in could be that of another checkout.
pub(crate) fn root() -> PathBuf {
    let manifest = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    manifest
        .and_then(|folder| Some(folder.parent()?.parent()?.to_owned()))
        .unwrap_or_else(|| ".".into())
}

/// Where Cargo leaves what it builds.
pub(crate) fn target_folder() -> Result<PathBuf> {
    let metadata = command("cargo metadata --no-deps --format-version 1").read()?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    Ok(metadata["target_directory"].as_str().context("Cargo names no target folder")?.into())
}

/// A program and its first arguments, parted at spaces.
pub(crate) fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = program(words.next().unwrap_or_default());
    command.args(words);
    command
}

pub(crate) fn program(path: impl AsRef<Path>) -> Command {
    let mut command = Command::new(path.as_ref());
    command.current_dir(root());
    command
}

pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

/// `PATH`, with these folders first.
pub(crate) fn path_with(folders: &[PathBuf]) -> Result<OsString> {
    let usual = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(folders.iter().cloned().chain(env::split_paths(&usual)))?)
}

pub(crate) trait Run {
    /// Shows the command and its output.
    fn run(&mut self) -> Result<()>;
    /// Quietly gives the command's output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let (line, start) = (describe(self), Instant::now());
        eprintln!("\n$ {line}");
        let status = self.status().with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` ended with {status}");
        eprintln!("({} s)", start.elapsed().as_secs());
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let line = describe(self);
        let output =
            self.stdin(Stdio::null()).output().with_context(|| format!("cannot start `{line}`"))?;
        ensure!(
            output.status.success(),
            "`{line}` failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
