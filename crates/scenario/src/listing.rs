//! What `--list-hosts`, `--list-tasks`, `--list-tags` and `--syntax-check` print.

use std::collections::BTreeSet;

use itertools::Itertools;
use understudy_engine::{Job, ListedPlay, Refusal};
use understudy_report::Text;
use understudy_value::Value;

use crate::Flags;

pub fn listing(job: &Job, flags: &Flags) -> Result<Text, Refusal> {
    let title = |path: &str| format!("\nplaybook: {path}\n");
    if !(flags.list_hosts || flags.list_tasks || flags.list_tags) {
        return Ok(job.playbooks().iter().map(|it| title(&it.path)).collect::<String>().into());
    }
    let mut out = String::new();
    for playbook in job.listing()? {
        out += &title(&playbook.path);
        out.extend(playbook.plays.iter().zip(1..).map(|(it, number)| play(it, number, flags)));
    }
    Ok(out.into())
}

fn play(play: &ListedPlay, number: usize, flags: &Flags) -> String {
    let ListedPlay { name, patterns, tags, hosts, tasks } = play;
    let (pattern, tags_line) = (patterns.join(","), tags.iter().join(","));
    let mut out = format!("\n  play #{number} ({pattern}): {name}\tTAGS: [{tags_line}]\n");
    if flags.list_hosts {
        let patterns: Value = patterns.iter().collect();
        out += &format!("    pattern: {patterns}\n    hosts ({}):\n", hosts.len());
        out.extend(hosts.iter().map(|host| format!("      {host}\n")));
    }
    if flags.list_tasks {
        out += "    tasks:\n";
        for task in tasks {
            out += &format!("      {}\tTAGS: [{}]\n", task.name, task.tags.iter().join(", "));
        }
    }
    if flags.list_tags {
        let all: BTreeSet<_> = tasks.iter().flat_map(|task| &task.tags).collect();
        out += &format!("      TASK TAGS: [{}]\n", all.iter().join(", "));
    }
    out
}
