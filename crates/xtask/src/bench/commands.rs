//! Times every command on projects of the usual size, and of ten times that.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::jobs::{self, ORDINARY};
use super::project::Project;
use super::runners;
use super::usage::{self, Usage};
use crate::shell::{program, target_folder};

/// A name, and the project at so many times its usual size.
type Job = (&'static str, fn(usize) -> Project);

const JOBS: [Job; 5] = [
    ("500 hosts", |times| jobs::repeated(500 * times, ORDINARY, 4)),
    ("200 tasks", |times| jobs::repeated(2, ORDINARY, 200 * times)),
    ("1,000 items", |times| jobs::looped(1000 * times)),
    ("1 MB of variables", jobs::variables),
    ("10,000 lines", |times| jobs::edited(10_000 * times)),
];

/// `unpack` reads the link that `share` has just printed.
const ON_PROJECTS: [&str; 13] = [
    "simulate",
    "simulate -v",
    "simulate --diff",
    "simulate --check",
    "simulate --json",
    "simulate --list-tasks",
    "explain --host web0",
    "coverage",
    "audit",
    "share",
    "unpack",
    "capture -c local",
    "run -c local",
];
const ON_NOTHING: [&str; 4] = ["--help", "doc copy", "doc --markdown", "lesson check web/lessons"];

pub(crate) fn run() -> Result<()> {
    usage::install_meter()?;
    let (binary, scratch) = (runners::understudy_binary()?, target_folder()?.join("bench"));
    let folders = |job: usize| [1, 10].map(|times| (times, scratch.join(format!("{job}x{times}"))));
    for (index, (_, make)) in JOBS.iter().enumerate() {
        for (times, folder) in folders(index) {
            // What `run` writes must stay in the project.
            make(times).replacing("/tmp/", "./").write(&folder)?;
        }
    }
    println!("\nCPU seconds at the usual size, and at ten times that.\n");
    println!("| Command | {} | Most memory |", JOBS.map(|(name, _)| name).join(" | "));
    println!("{}|", "| --- ".repeat(JOBS.len() + 2));
    for words in ON_PROJECTS {
        let (mut cells, mut megabytes) = (String::new(), 0);
        for index in 0..JOBS.len() {
            // Each host would have this machine's packages and accounts read all over again.
            if words.starts_with("capture") && index == 0 {
                cells += "not timed | ";
                continue;
            }
            let [small, large] = folders(index).map(|(_, folder)| measure(&binary, words, &folder));
            let (small, large) = (small?, large?);
            cells += &format!("{:.2}, {:.2} | ", small.cpu_seconds, large.cpu_seconds);
            megabytes = megabytes.max(large.megabytes);
        }
        println!("| `{words}` | {cells}{megabytes} MB |");
    }
    println!();
    for words in ON_NOTHING {
        let usage = usage::measure(program(&binary).args(words.split(' ')), &scratch)?;
        ensure!(usage.status.success(), "`{words}` failed");
        println!("`{words}`: {:.2} s", usage.cpu_seconds);
    }
    Ok(())
}

fn measure(binary: &Path, words: &str, folder: &Path) -> Result<Usage> {
    let mut command = program(binary);
    command.args(words.split(' ')).current_dir(folder);
    match words {
        "audit" => command.arg("site.yml"),
        "unpack" => command.args(["-", "unpacked"]),
        _ => command.args(["-i", "inventory.ini", "site.yml"]),
    };
    if words == "unpack" {
        fs::rename(folder.join("stdout"), folder.join("stdin"))?;
    }
    let usage = usage::measure(&command, folder)?;
    // Check mode fails on a file that an earlier task has only promised.
    let is_expected = words.ends_with("--check") && usage.status.code() == Some(2);
    ensure!(usage.status.success() || is_expected, "`{words}` failed in {}", folder.display());
    Ok(usage)
}
