//! The root file systems that hosts start from, built once and kept in the user's cache.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::checked;

/// Raise it when `image.sh` changes what an image holds.
const VERSION: u32 = 1;

/// Whether hosts can start here, and if not, why.
pub fn available() -> Result<(), String> {
    if !rustix::process::geteuid().is_root() {
        return Err("disposable hosts need root".into());
    }
    for (program, package) in
        [("debootstrap", "debootstrap"), ("ssh", "openssh-client"), ("ip", "iproute2")]
    {
        checked(Command::new("sh").args(["-c", "command -v $0", program]))
            .map_err(|_| format!("disposable hosts need {program}: install {package}"))?;
    }
    checked(Command::new("unshare").args(["--mount", "--net", "--pid", "--fork", "true"]))
        .map(drop)
        .map_err(|error| format!("disposable hosts need Linux namespaces: {error}"))
}

pub(crate) fn ensure(dnf: bool) -> Result<PathBuf> {
    let cache = env::home_dir().context("no home folder")?.join(".cache/understudy/lab");
    fs::create_dir_all(&cache)?;
    let base = build(&cache, "base", None)?;
    if dnf { build(&cache, "dnf", Some(&base)) } else { Ok(base) }
}

/// The `host:port` that the image installs packages from.
pub(crate) fn mirror(image: &Path) -> Result<String> {
    let sources = fs::read_to_string(image.join("etc/apt/sources.list"))?;
    let authority = sources.split('/').nth(2).context("the image names no package mirror")?;
    Ok(if authority.contains(':') { authority.into() } else { format!("{authority}:80") })
}

#[allow(clippy::print_stderr)]
fn build(cache: &Path, name: &str, parent: Option<&Path>) -> Result<PathBuf> {
    let image = cache.join(format!("{name}-{VERSION}"));
    let lock = File::create(image.with_extension("lock"))?;
    lock.lock()?;
    if !image.exists() {
        eprintln!("Building {}. This happens once and takes a few minutes.", image.display());
        let script = include_str!("../scripts/image.sh");
        let mut unshare = Command::new("unshare");
        unshare.args(["--mount", "--uts", "sh", "-c", script, "image.sh", name]);
        checked(unshare.arg(&image).args(parent))?;
    }
    Ok(image)
}
