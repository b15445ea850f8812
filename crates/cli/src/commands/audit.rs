//! `understudy audit`

use std::sync::Arc;

use serde::Serialize;
use understudy_audit::{Audit, audit};
use understudy_insight::{Finding, Note, Place, count};
use understudy_local::LocalController;
use understudy_report::{Severity, Sources, Style};
use understudy_scenario::{Flags, Simulator};

use crate::console::Console;
use crate::failure::{Exit, Failure};
use crate::view;

const FOUND: u8 = 1;
/// Ansible's exit code for a playbook that does not load.
const UNREADABLE: u8 = 4;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Playbooks, task files, roles, or folders that hold them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<String>,
    /// Leave out this rule's findings
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_names())]
    skip: Vec<String>,
    /// Print data in place of text
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Data<'a> {
    tasks: usize,
    findings: &'a [Finding],
    problems: Vec<Note>,
    missing_roles: &'a [String],
}

pub(crate) fn main(arguments: &Arguments, console: &Console) -> Exit {
    let files = Simulator::on_disk(Arc::new(LocalController::default()), Flags::default()).files();
    let Audit { mut findings, problems, missing_roles, tasks } =
        audit(files.clone(), &arguments.paths)?;
    findings.retain(|finding| !arguments.skip.iter().any(|name| name == finding.rule.name()));
    if tasks == 0 && problems.is_empty() && missing_roles.is_empty() {
        return Err(Failure::new(format!("no tasks were found in {}", arguments.paths.join(", "))));
    }
    if arguments.json {
        let place = |span| Some(Place::new(span, &files.current_dir()));
        let notes =
            problems.iter().map(|it| Note { text: it.message.clone(), place: place(it.span) });
        console.json(&Data {
            tasks,
            findings: &findings,
            problems: notes.collect(),
            missing_roles: &missing_roles,
        });
    } else {
        let mut sources = Sources::new(files);
        problems.iter().for_each(|it| console.err(sources.problem(Severity::Warning, it)));
        let mut text = view::findings::by_rule(&findings);
        let total = format!("{} in {}.", count(findings.len(), "finding"), count(tasks, "task"));
        text.plain(if findings.is_empty() { "" } else { "\n" }).line(Style::Strong, total);
        if !problems.is_empty() {
            let unread = count(problems.len(), "part");
            text.line(Style::Warning, format!("{unread} could not be loaded: see the warnings."));
        }
        if !missing_roles.is_empty() {
            let names = missing_roles.join(", ");
            text.line(Style::Faint, format!("Not installed, and so not looked at: {names}."));
        }
        console.out(text);
    }
    Ok(match (findings.is_empty(), problems.is_empty()) {
        (false, _) => FOUND,
        (true, false) => UNREADABLE,
        (true, true) => 0,
    })
}

fn rule_names() -> [&'static str; 8] {
    understudy_insight::Rule::ALL.map(understudy_insight::Rule::name)
}
