//! Finding the playbooks, roles and task files under some paths.

use understudy_controller::Controller;
use understudy_text::path;
use understudy_value::{Problem, Span};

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

/// By its lines, so that one whose YAML is broken is reported rather than passed over.
fn is_playbook(controller: &dyn Controller, file: &str) -> bool {
    let bytes = controller.read(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.trim_start_matches('\u{feff}').lines();
    let mut lines = lines.filter(|line| !matches!(line.trim().chars().next(), None | Some('#')));
    let Some(first) = lines.find(|line| !line.starts_with("---")) else { return false };
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-', '[', '{']).len();
    let has_key = |line: &str| {
        let entry = line[indent(line)..].trim_start_matches("ansible.builtin.");
        entry.starts_with("hosts:") || entry.starts_with("import_playbook:")
    };
    // A lone dash has its first key on the next line.
    let second = if first.trim() == "-" { lines.next().unwrap_or(first) } else { first };
    first.trim_start().starts_with(['-', '['])
        && [second].into_iter().chain(lines).any(|it| indent(it) == indent(second) && has_key(it))
}
