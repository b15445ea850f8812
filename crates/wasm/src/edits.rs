//! What the page's forms do to the project's files.

use itertools::Itertools;
use understudy_protocol::{Apply, Edit, Mode, Project, Section};
use understudy_scenario::Scenario;
use understudy_sim::presets;
use understudy_value::{FileName, Map, Value, yaml};

use crate::projects::{to_project, to_scenario};
use crate::session::Last;

type Edited = Result<(), String>;

pub(crate) fn apply(
    last: Option<&Last>,
    Apply { project, edit }: Apply,
) -> Result<Project, String> {
    let mut scenario = to_scenario(&project, Mode::Run)?;
    let flags = scenario.flags.clone();
    match edit {
        Edit::AddFile { path } => {
            scenario.files.entry(path).or_default();
            Ok(())
        }
        Edit::AddGroup { group } => {
            scenario.add_group(&group, &[1, 2].map(|n| format!("{group}{n}")))
        }
        Edit::AddHost { like } => add_host(&mut scenario, last, like),
        Edit::RemoveHost { host } => scenario.remove_host(&host),
        Edit::SetOs { host, os } => scenario.set_host_key(&host, &["os"], Some(os.into())),
        Edit::SetReachable { host, reachable } => {
            scenario.set_host_key(&host, &["unreachable"], Some((!reachable).into()))
        }
        Edit::SetRecord { host, section, name, fields } => {
            set_record(&mut scenario, &host, section, &name, fields)
        }
        Edit::RemoveRecord { host, section: Section::Commands, name } => {
            scenario.set_command(&host, &name, None)
        }
        Edit::RemoveRecord { host, section, name } => {
            scenario.set_host_key(&host, &[section.key(), &name], None)
        }
        Edit::Script(script) => scenario.add_remedy(&script.lines),
        Edit::WrapTasks { path } => wrap_tasks(&mut scenario, &path),
    }?;
    // The command line stays as it was typed, unless the edit had to add to it.
    let typed = (scenario.flags == flags).then(|| project.command.clone());
    let edited = to_project(scenario);
    Ok(Project { command: typed.unwrap_or(edited.command), files: edited.files })
}

/// The playbook that holds tasks where it should hold plays.
pub(crate) fn bare_tasks(project: &Project) -> Option<String> {
    let scenario = to_scenario(project, Mode::Run).ok()?;
    let is_task = |entry: &Value| {
        let mut keys =
            entry.as_map().into_iter().flat_map(|map| map.keys()).filter_map(Value::as_str);
        let acts = |key: &str| {
            key == "block"
                || !key.ends_with("import_playbook") && understudy_modules::find(key).is_some()
        };
        entry.get("hosts").is_none() && entry.get("tasks").is_none() && keys.any(acts)
    };
    let holds_tasks = |path: &&String| {
        // A long playbook that has just been refused is not worth parsing again.
        let names_hosts = |line: &str| line.starts_with("- hosts:") || line.starts_with("  hosts:");
        let text = scenario.text(path).filter(|text| !text.lines().any(names_hosts));
        let entries = text.and_then(|text| yaml::parse(text, FileName::default(), false).ok());
        entries.is_some_and(|entries| {
            entries.as_list().and_then(<[Value]>::first).is_some_and(is_task)
        })
    };
    scenario.flags.playbooks.iter().find(holds_tasks).cloned()
}

fn wrap_tasks(scenario: &mut Scenario, path: &str) -> Edited {
    let text = scenario.text(path).ok_or_else(|| format!("{path} is not text"))?;
    let lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .filter(|line| !matches!(line.trim_end(), "---" | "..."));
    let tasks = lines
        .map(|line| if line.is_empty() { String::new() } else { format!("    {line}") })
        .join("\n");
    let play = format!("- hosts: all\n  become: true\n  tasks:\n{tasks}\n");
    scenario.files.insert(path.to_owned(), play.as_str().into());
    if scenario.flags.inventories.is_empty() {
        scenario.files.entry("inventory.ini".to_owned()).or_insert("[web]\nweb1\nweb2\n".into());
        scenario.flags.inventories.push("inventory.ini".to_owned());
    }
    Ok(())
}

/// A new host joins the groups of the last one, so that the plays reach it, but starts fresh.
fn add_host(scenario: &mut Scenario, last: Option<&Last>, like: Option<String>) -> Edited {
    let hosts: Vec<&str> = last
        .iter()
        .flat_map(|last| last.shown.rehearsal.job.inventory().hosts())
        .map(|host| &**host)
        .collect();
    let model = like.as_deref().or(hosts.last().copied());
    let stem = model.unwrap_or("host").trim_end_matches(|c: char| c.is_ascii_digit());
    let mut names = (1..).map(|number| format!("{stem}{number}"));
    let name = names.find(|name| !hosts.contains(&name.as_str())).unwrap_or_default();
    scenario.add_host(&name, model)?;
    if like.is_none() { scenario.set_host_key(&name, &[], None) } else { Ok(()) }
}

fn set_record(
    scenario: &mut Scenario,
    host: &str,
    section: Section,
    name: &str,
    fields: Vec<(String, String)>,
) -> Edited {
    let fields = fields.into_iter().map(|(heading, text)| Ok((typed(&heading, text)?, heading)));
    let fields: Vec<(Value, String)> = fields.collect::<Result<_, String>>()?;
    let first = fields.first().map(|(value, _)| value.clone());
    let path = [section.key(), name];
    match section {
        Section::Facts => {
            match first.as_ref().and_then(|value| preset_for(name, value.as_str()?)) {
                Some(os) => {
                    scenario.set_host_key(host, &path, None)?;
                    scenario.set_host_key(host, &["os"], Some(os.into()))
                }
                None => {
                    scenario.set_host_key(host, &path, Some(first.unwrap_or_else(|| "".into())))
                }
            }
        }
        Section::Packages => {
            scenario.set_host_key(host, &path, Some(first.unwrap_or_else(|| "present".into())))
        }
        Section::Commands => {
            let fields = fields.into_iter().map(|(value, heading)| (heading, value)).collect();
            scenario.set_command(host, name, Some(fields))
        }
        _ if fields.is_empty() => scenario.set_host_key(host, &path, Some(Map::new().into())),
        _ => fields.into_iter().try_for_each(|(value, heading)| {
            scenario.set_host_key(host, &[section.key(), name, &heading], Some(value))
        }),
    }
}

/// Some fields are always text, as `1.10` and `0644` must stay as typed. The rest are YAML.
fn typed(heading: &str, text: String) -> Result<Value, String> {
    match heading {
        "groups" => {
            Ok(text.split([',', ' ']).filter(|group| !group.is_empty()).map(Value::from).collect())
        }
        "value" | "enabled" | "rc" => {
            yaml::parse(&text, FileName::default(), false).map_err(|problem| problem.message)
        }
        _ => Ok(text.into()),
    }
}

/// Naming another family or distribution changes the machine, and not only what it reports.
fn preset_for(fact: &str, value: &str) -> Option<&'static str> {
    let distribution = match (fact.trim_start_matches("ansible_"), value.to_lowercase()) {
        ("os_family", family) if family == "redhat" => "rocky".to_owned(),
        ("os_family" | "distribution", name) => name,
        _ => return None,
    };
    presets::NAMES.iter().copied().find(|preset| preset.split('-').next() == Some(&distribution))
}
