//! The release archive for this machine's platform.

use std::env::consts::{ARCH, OS};
use std::fs;

use anyhow::{Context, Result};

use crate::build;
use crate::shell::{Run, command, program, root, target_folder};

const COMPLETIONS: [(&str, &str); 3] =
    [("bash", "understudy.bash"), ("zsh", "_understudy"), ("fish", "understudy.fish")];
const COPIED: [&str; 4] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"];

pub(crate) fn run() -> Result<()> {
    let programs = build::release()?;
    let name = format!("understudy-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let output = target_folder()?.join("dist");
    let folder = output.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(folder.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        fs::write(
            folder.join("completions").join(file),
            program(&programs[0]).args(["completions", shell]).read()? + "\n",
        )?;
    }
    command("cp -R").args(programs).args(COPIED).arg(&folder).run()?;
    command("cp -R").arg(root().join("dist")).arg(folder.join("site")).run()?;
    let archive = output.join(format!("{name}.tar.gz"));
    command("tar -czf").arg(&archive).arg("-C").arg(&output).arg(&name).run()?;
    let size = fs::metadata(&archive).context("tar made no archive")?.len();
    eprintln!("\nThe archive is {} ({:.1} MB).", archive.display(), size as f64 / 1e6);
    Ok(())
}
