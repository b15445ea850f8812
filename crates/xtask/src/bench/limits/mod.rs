//! Goes past each limit in docs/limits.md. The projects stay in `target/limits`.

mod overruns;

use std::fs;

use anyhow::{Result, ensure};

use super::{runners, usage};
use crate::shell::{program, target_folder};

const MOST_SECONDS: f64 = 2.0;
const MOST_MEGABYTES: u64 = 1024;

pub(crate) fn run(only: &str) -> Result<()> {
    usage::install_meter()?;
    let (binary, target) = (runners::understudy_binary()?, target_folder()?);
    let scratch = target.join("bench");
    fs::create_dir_all(&scratch)?;
    let mut faults = Vec::new();
    println!("| Limit | CPU time | Memory | Message |\n| --- | --- | --- | --- |");
    for (name, words, make) in overruns::ALL.iter().filter(|(name, ..)| name.contains(only)) {
        let folder = target.join("limits").join(name);
        make().write(&folder)?;
        let mut command = program(&binary);
        command.arg(if name.starts_with("share") { "share" } else { "simulate" });
        command.args(["-i", "inventory.ini", "site.yml"]).current_dir(&folder);
        let usage = usage::measure(&command, &scratch)?;
        let said = fs::read_to_string(scratch.join("stderr"))?
            + &fs::read_to_string(scratch.join("stdout"))?;
        let message = said.lines().find(|line| line.contains(words));
        let (seconds, megabytes) = (usage.cpu_seconds, usage.megabytes);
        println!("| {name} | {seconds:.2} s | {megabytes} MB | {:.160} |", message.unwrap_or(""));
        if message.is_none() || !matches!(usage.status.code(), Some(1..=5)) {
            faults.push(format!("{name} was not refused with \"{words}\": {}", usage.status));
        } else if seconds >= MOST_SECONDS || megabytes > MOST_MEGABYTES {
            faults.push(format!("{name} took more than {MOST_SECONDS} s or {MOST_MEGABYTES} MB"));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
