//! Offers to make the role, the file or the group that a pasted playbook lacks.
//!
//! A problem is only text, so it is known by its wording. tests/browser/pasting.test.js holds each.

use itertools::Itertools;
use understudy_protocol::{Edit, Offer, Project};
use understudy_text::path;
use understudy_value::Problem;

pub(crate) fn supplying<'a>(
    project: &Project,
    problems: impl IntoIterator<Item = &'a Problem>,
) -> Vec<Offer> {
    let offer = |problem: &Problem| {
        let (label, edit) = match missing_group(&problem.message) {
            Some(group) => {
                (format!("Add the group {group}"), Edit::AddGroup { group: group.to_owned() })
            }
            None => {
                let path = in_project(project, &missing_file(&problem.message)?)?;
                (format!("Create {path}"), Edit::AddFile { path })
            }
        };
        Some(Offer { span: problem.span, label, edit })
    };
    problems.into_iter().filter_map(offer).unique_by(|it| (it.span, it.label.clone())).collect()
}

fn missing_group(message: &str) -> Option<&str> {
    let pattern = message.strip_prefix("Could not match supplied host pattern, ignoring: ")?;
    let is_name = pattern.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    (is_name && pattern != "all").then_some(pattern)
}

/// The first place where it was looked for.
pub(crate) fn missing_file(message: &str) -> Option<String> {
    if let Some(rest) = message.strip_prefix("The role '") {
        let (role, folders) = rest.split_once("' was not found in: ")?;
        return Some(format!("{}/{role}/tasks/main.yml", folders.split(':').next()?));
    }
    let file = match message.split_once("\nSearched in:\n\t") {
        Some((_, places)) => places.lines().next(),
        None => message.strip_prefix("the file '")?.strip_suffix("' could not be found"),
    };
    file.map(str::to_owned)
}

/// The path from the project's top, if a new file can go there.
fn in_project(project: &Project, full: &str) -> Option<String> {
    let full = path::normalize(full);
    let path = full.strip_prefix(Project::ROOT)?.strip_prefix('/')?;
    project.obstacle_to(path).is_none().then(|| path.to_owned())
}
