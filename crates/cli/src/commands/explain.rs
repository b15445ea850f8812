//! `understudy explain`

use itertools::Itertools;
use serde::Serialize;
use understudy_insight::{Explanation, Finding, Place, Row, Run, VariableView, WriteView};
use understudy_report::{Style, Text};
use understudy_scenario::{Flags, Recording};
use understudy_value::{Problem, Span, closest};

use super::simulate::{record, simulator, without_listings};
use crate::console::Console;
use crate::failure::{Exit, Failure};
use crate::view;

#[derive(clap::Args)]
#[command(mut_args = without_listings)]
pub(crate) struct Arguments {
    /// The host to ask about; needless if the run has only one
    #[arg(long)]
    host: Option<String>,
    /// A task's name, a part of it, or its FILE:LINE; without one, every task gets a line
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// A variable to trace: at that task, or else at each task that reads it
    #[arg(long, value_name = "NAME")]
    var: Option<String>,
    /// Print data in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Serialize)]
struct Answer {
    host: String,
    tasks: Vec<Explanation>,
    variables: Vec<Sighting>,
    findings: Vec<Finding>,
}

/// A variable as one task sees it.
#[derive(Serialize)]
struct Sighting {
    /// An index into the answer's tasks.
    #[serde(skip)]
    index: usize,
    task: String,
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    variable: VariableView,
    history: Vec<WriteView>,
}

pub(crate) fn main(arguments: Arguments, console: &Console) -> Exit {
    let Arguments { host, task, var, json, flags } = arguments;
    let recording = record(&simulator(flags)?, console)?;
    let run = &recording.run;
    let host = choose_host(run, host)?;
    let rows = choose_rows(run, &host, task.as_deref())?;
    let mut tasks = rows.iter().filter_map(|row| run.explain(row.step.id, &host)).collect_vec();
    // `probe.rc` is a part of the variable `probe`.
    let var = var.as_deref().and_then(|path| path.split(['.', '[']).next());
    if let (Some(name), None) = (var, &task) {
        tasks = readers(tasks, name);
    }
    let variables = match (var, &task) {
        (None, None) => Vec::new(),
        _ => sightings(&recording, &tasks, var),
    };
    let mut findings = run.findings();
    findings.retain(|finding| {
        finding.host.as_ref() == Some(&host) && tasks.iter().any(|it| Some(it.step) == finding.step)
    });
    let answer = Answer { host, tasks, variables, findings };
    match (json, var, task) {
        (true, ..) => console.json(&answer),
        (_, Some(_), _) => console.out(variables_text(&answer)),
        (_, None, Some(_)) => console.out(tasks_text(&answer)),
        (_, None, None) => console.out(overview_text(&answer)),
    }
    Ok(0)
}

fn choose_host(run: &Run, wanted: Option<String>) -> Result<String, Failure> {
    let hosts = run.plays().iter().flat_map(|play| &play.hosts).unique().collect_vec();
    let message = match (&wanted, hosts.as_slice()) {
        (_, []) => return Err(Failure::new("no play matched any host")),
        (None, [only]) => return Ok(only.to_string()),
        (Some(name), _) if hosts.iter().any(|host| ***host == **name) => return Ok(name.clone()),
        (Some(name), _) => format!("no play ran on a host named '{name}'"),
        (None, _) => "choose a host with --host".to_owned(),
    };
    let more = if hosts.len() > 10 { ", ..." } else { "" };
    let help = format!("the hosts are {}{more}", hosts.iter().take(10).join(", "));
    let problem = Problem::new(Span::default(), message).with_help(help);
    Err(problem.suggesting(&wanted.unwrap_or_default(), hosts).into())
}

/// The tasks that match best: by whole name or position, and failing that by a part of the name.
fn choose_rows<'a>(
    run: &'a Run,
    host: &str,
    wanted: Option<&str>,
) -> Result<Vec<&'a Row>, Failure> {
    let rows = || run.rows().iter().filter(|row| row.entries.contains_key(host));
    let Some(wanted) = wanted else { return Ok(rows().collect()) };
    let is_exact = |row: &&Row| {
        let name = &row.step.name;
        let without_role = name.split_once(" : ").map_or("", |(_, name)| name);
        [name, without_role, &run.place(row.step.span).to_string()].contains(&wanted)
    };
    let has_part = |row: &&Row| row.step.name.to_lowercase().contains(&wanted.to_lowercase());
    let matches = [rows().filter(is_exact).collect_vec(), rows().filter(has_part).collect_vec()];
    matches.into_iter().find(|rows| !rows.is_empty()).ok_or_else(|| {
        Problem::new(Span::default(), format!("no task named '{wanted}' came up for {host}"))
            .with_help("leave out --task to list them; an include that no host takes loads none")
            .suggesting(wanted, rows().map(|row| &row.step.name))
            .into()
    })
}

/// The tasks that read a variable. If none does, the last that the host reached.
fn readers(mut tasks: Vec<Explanation>, name: &str) -> Vec<Explanation> {
    let reads = |task: &Explanation| task.reads.iter().any(|read| read == name);
    if tasks.iter().any(reads) {
        tasks.retain(reads);
        return tasks;
    }
    Vec::from_iter(tasks.into_iter().rfind(|task| task.outcome.status.is_some()))
}

fn sightings(recording: &Recording, tasks: &[Explanation], wanted: Option<&str>) -> Vec<Sighting> {
    let mut found = Vec::new();
    for (index, task) in tasks.iter().enumerate() {
        let names =
            wanted.map_or_else(|| task.reads.iter().map(String::as_str).collect(), |it| vec![it]);
        let views =
            names.into_iter().filter_map(|name| recording.variable(task.step, &task.host, name));
        let mut views = views.collect_vec();
        if wanted.is_none() {
            keep_telling(&mut views, task);
        }
        for view in views.iter_mut().filter(|view| view.definitions.is_empty()) {
            let near = closest(&view.name, recording.finished.names(task.step, &task.host));
            view.reasons.extend(near.map(|name| format!("Did you mean `{name}`?")));
        }
        found.extend(views.into_iter().map(|variable| Sighting {
            index,
            task: task.task.clone(),
            place: task.place.clone(),
            history: recording.history(&task.host, &variable.name),
            variable,
        }));
    }
    found
}

/// Drops what Ansible sets itself, and what another variable's chain shows already.
fn keep_telling(views: &mut Vec<VariableView>, task: &Explanation) {
    fn gather(view: &VariableView, names: &mut Vec<String>) {
        for read in &view.reads {
            names.push(read.name.clone());
            gather(read, names);
        }
    }
    let mut shown = Vec::from_iter(task.registered.clone());
    views.retain(|view| {
        let is_magic = view.definitions.first().is_some_and(|winner| winner.level.is_none());
        let is_item = view.definitions.is_empty() && !task.items.is_empty();
        let is_new = !is_magic && !is_item && !shown.contains(&view.name);
        gather(view, &mut shown);
        is_new
    });
}

fn overview_text(answer: &Answer) -> Text {
    let mut out = Text::default();
    answer.tasks.iter().for_each(|task| _ = out.append(view::explanation::brief(task)));
    out.append(view::findings::by_rule(&answer.findings));
    out.line(Style::Faint, "\nAdd --task NAME for a task in full, or --var NAME for a variable.");
    out
}

fn tasks_text(answer: &Answer) -> Text {
    let mut out = Text::default();
    for (index, task) in answer.tasks.iter().enumerate() {
        out.plain(if index == 0 { "" } else { "\n" }).append(view::explanation::full(task));
        let sightings = answer.variables.iter().filter(|sighting| sighting.index == index);
        for (position, Sighting { variable, history, .. }) in sightings.enumerate() {
            if position == 0 {
                out.line(Style::Strong, "\n  Variables");
            }
            out.append(view::variable::provenance(variable, 4));
            if history.len() > 1 {
                out.append(view::variable::history(&variable.name, history, 6));
            }
        }
    }
    out.append(view::findings::by_rule(&answer.findings));
    out
}

fn variables_text(answer: &Answer) -> Text {
    let mut out = Text::default();
    for alike in answer.variables.chunk_by(|one, next| one.variable == next.variable) {
        let [first, rest @ ..] = alike else { continue };
        out.plain(if out.is_empty() { "At " } else { "\nAt " }).push(Style::Strong, &first.task);
        out.plain(format!(" on {}  ", answer.host)).push(Style::Place, first.place.to_string());
        let more =
            if rest.is_empty() { String::new() } else { format!("  and {} more", rest.len()) };
        out.line(Style::Faint, more).append(view::variable::provenance(&first.variable, 2));
        out.append(view::variable::whole(&first.variable));
    }
    if let Some(last) = answer.variables.last().filter(|last| !last.history.is_empty()) {
        out.plain("\n").append(view::variable::history(&last.variable.name, &last.history, 0));
    }
    out
}
