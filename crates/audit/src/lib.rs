//! The findings that need no run. This crate finds the playbooks, roles and task files, and
//! outlines them; the rules are in `insight`, beside their counterparts for a run.

mod discover;
mod outliner;
mod sketch;

use std::sync::Arc;

use itertools::Itertools;
use understudy_controller::Controller;
use understudy_engine::{Job, Options, Refusal};
use understudy_insight::Finding;
use understudy_playbook::Fault;
use understudy_project::{Project, Reaction, Settings};
use understudy_text::path;
use understudy_value::Problem;

use crate::discover::Found;
use crate::outliner::Outliner;

#[derive(Debug)]
pub struct Audit {
    /// By file and line.
    pub findings: Vec<Finding>,
    /// Why something could not be looked at.
    pub problems: Vec<Problem>,
    /// Roles that are named and not installed, which is no fault of what was looked at.
    pub missing_roles: Vec<String>,
    /// How many different tasks were looked at.
    pub tasks: usize,
}

/// Each path is a playbook, a file of tasks, a role, or a folder that holds any of them.
/// The name of an import may call a lookup, so give it a simulated controller.
pub fn audit(controller: Arc<dyn Controller>, paths: &[String]) -> Result<Audit, Refusal> {
    let found = Found::under(&*controller, paths).map_err(Fault::general)?;
    let project = Arc::new(open(controller, &found).map_err(Fault::general)?);
    let options = Options { inventories: vec!["localhost,".to_owned()], ..Options::default() };
    let job = Job::load(project.clone(), options)?;
    let mut outliner = Outliner::new(&project, &job);
    found.playbooks.iter().for_each(|file| outliner.playbook(file));
    found.roles.iter().for_each(|folder| outliner.role(folder, None));
    found.task_files.iter().for_each(|file| outliner.task_file(file));

    let (findings, tasks) = outliner.finish();
    let findings = findings.into_iter().unique_by(Finding::subject);
    // A vault holds only variables that are not ours to read.
    let problems =
        project.take_warnings().into_iter().filter(|it| !it.message.contains("vault secrets"));
    let (missing, problems): (Vec<_>, _) =
        problems.unique().partition(|it| missing_role(it).is_some());
    Ok(Audit {
        findings: findings
            .sorted_by(|one, other| (&one.at, &one.place).cmp(&(&other.at, &other.place)))
            .collect(),
        problems,
        missing_roles: missing.iter().filter_map(missing_role).unique().collect(),
        tasks,
    })
}

/// Without vault passwords, and with every role that was found within reach.
fn open(controller: Arc<dyn Controller>, found: &Found) -> Result<Project, Problem> {
    let mut settings = Settings::load(&*controller)?;
    settings.vault_identity_list.clear();
    (settings.vault_password_file, settings.ask_vault_pass) = (None, false);
    settings.duplicate_dict_key = Reaction::Ignore;
    let folders = found.roles.iter().map(|role| path::dirname(role).to_owned());
    settings.roles_path.extend(folders.unique());
    let project = Project::new(controller, settings)?;
    // What is wrong with the settings is a run's concern.
    project.take_warnings();
    Ok(project)
}

fn missing_role(problem: &Problem) -> Option<String> {
    let (name, _) = problem.message.strip_prefix("The role '")?.split_once("' was not found")?;
    Some(name.to_owned())
}
