//! Finding the playbooks, roles and task files under some paths.

use understudy_controller::Controller;
use understudy_text::path;
use understudy_value::{FileName, Problem, Span, yaml};

/// Folders that hold no tasks, or only tests that need a set-up of their own.
const DATA_FOLDERS: [&str; 10] = [
    "defaults",
    "files",
    "group_vars",
    "host_vars",
    "meta",
    "molecule",
    "node_modules",
    "target",
    "templates",
    "vars",
];
const TASK_FOLDERS: [&str; 2] = ["tasks", "handlers"];

/// All paths are absolute.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) playbooks: Vec<String>,
    pub(crate) roles: Vec<String>,
    pub(crate) task_files: Vec<String>,
}

impl Found {
    pub(crate) fn under(controller: &dyn Controller, paths: &[String]) -> Result<Self, Problem> {
        let mut found = Self::default();
        for given in paths {
            let full = path::absolute(&controller.current_dir(), given);
            match controller.entry(&full) {
                Some(entry) if entry.is_dir => found.search(controller, &full),
                Some(_) if is_playbook(controller, &full) => found.playbooks.push(full),
                Some(_) => found.task_files.push(full),
                None => {
                    return Err(Problem::new(Span::default(), format!("'{given}' was not found")));
                }
            }
        }
        Ok(found)
    }

    fn search(&mut self, controller: &dyn Controller, top: &str) {
        let mut pending = vec![(top.to_owned(), TASK_FOLDERS.contains(&path::basename(top)))];
        while let Some((folder, holds_tasks)) = pending.pop() {
            if is_role(controller, &folder) {
                self.roles.push(folder.clone());
            }
            for name in controller.list(&folder).unwrap_or_default() {
                let full = path::join(&folder, &name);
                // Links are not followed: roles often link to themselves for their tests.
                if name.starts_with('.') || controller.link_target(&full).is_some() {
                    continue;
                }
                if controller.is_dir(&full) {
                    if holds_tasks || !DATA_FOLDERS.contains(&&*name) {
                        pending.push((full, holds_tasks || TASK_FOLDERS.contains(&&*name)));
                    }
                } else if matches!(path::splitext(&name).1, ".yml" | ".yaml") {
                    if holds_tasks {
                        self.task_files.push(full);
                    } else if is_playbook(controller, &full) {
                        self.playbooks.push(full);
                    }
                }
            }
        }
    }
}

pub(crate) fn is_role(controller: &dyn Controller, folder: &str) -> bool {
    ["tasks/main.yml", "tasks/main.yaml"]
        .iter()
        .any(|it| controller.is_file(&path::join(folder, it)))
}

/// One whose YAML is broken counts if it looks like one, so that it is reported.
fn is_playbook(controller: &dyn Controller, file: &str) -> bool {
    let is_readable =
        controller.entry(file).is_some_and(|it| (1..=yaml::MAX_BYTES as u64).contains(&it.size));
    let bytes = is_readable.then(|| controller.read(file).ok()).flatten().unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    match yaml::parse(&text, FileName::default(), false) {
        Ok(document) => understudy_playbook::is_playbook(&document),
        Err(_) => text.contains("hosts:"),
    }
}
