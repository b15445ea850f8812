//! Changes to the project's files and command line.

use std::collections::BTreeMap;
use std::rc::Rc;

use understudy_protocol::{File, Project, is_within};
use yew::AttrValue;

use super::State;

impl State {
    pub(crate) fn project_mut(&mut self) -> &mut Project {
        self.edited = true;
        self.after_edit = true;
        Rc::make_mut(&mut self.project)
    }

    /// Takes what the worker made of a form's edit. Forms say how hosts start, so they start anew.
    pub(crate) fn take_edit(&mut self, edited: Result<Project, String>) {
        match edited {
            Ok(project) => {
                let change = first_change(&self.project, &project);
                self.earlier.clear();
                *self.project_mut() = project;
                if let Some((path, line)) = change {
                    self.show_place(&path, line, 1, false);
                }
            }
            Err(cause) => self.complain(cause),
        }
    }

    pub(crate) fn add_file(&mut self, path: &str) {
        match check_path(&self.project, path) {
            Ok(()) => {
                self.project_mut().write(path, "");
                self.show_place(path, 1, 1, true);
            }
            Err(cause) => self.complain(cause),
        }
    }

    /// Adds files from the user's disk. None replaces a file of the project without a word.
    pub(crate) fn add_files(&mut self, files: BTreeMap<String, File>) {
        for (path, file) in files {
            let is_new = check_path(&self.project, &path).is_ok();
            if is_new || gloo::dialogs::confirm(&format!("Replace {path}?")) {
                self.project_mut().files.insert(path.clone(), file);
                self.file = path.into();
            }
        }
    }

    /// Moves a file or a folder.
    pub(crate) fn rename(&mut self, old: &str, new: &str) {
        let moved = |path: &str| format!("{new}{}", path.strip_prefix(old).unwrap_or(path));
        let mut project = (*self.project).clone();
        let files: Vec<_> = project.files.extract_if(.., |path, _| is_within(path, old)).collect();
        for (path, file) in files {
            if let Err(cause) = check_path(&project, &moved(&path)) {
                return self.complain(cause);
            }
            project.files.insert(moved(&path), file);
        }
        let words = project.command.split(' ');
        let words = words.map(|word| if is_within(word, old) { moved(word) } else { word.into() });
        project.command = words.collect::<Vec<_>>().join(" ");
        *self.project_mut() = project;
        if is_within(&self.file, old) {
            self.file = moved(&self.file).into();
        }
    }

    /// Deletes a file or a folder.
    pub(crate) fn delete(&mut self, target: &str) {
        self.project_mut().files.retain(|path, _| !is_within(path, target));
        if is_within(&self.file, target) {
            self.file = first_file(&self.project);
        }
    }
}

/// The playbook, which people write last or first on a command line, or else any file.
pub(super) fn first_file(project: &Project) -> AttrValue {
    let words: Vec<&str> = project.command.split_whitespace().collect();
    let is_value = |index: usize| words[..index].last().is_some_and(|flag| *flag == "-i");
    let named = (0..words.len()).filter(|index| !is_value(*index)).map(|index| words[index]);
    let mut candidates = named.chain(project.files.keys().map(String::as_str));
    candidates.find(|path| project.files.contains_key(*path)).unwrap_or_default().to_owned().into()
}

/// The file and the line where two projects first differ.
fn first_change(old: &Project, new: &Project) -> Option<(String, u32)> {
    let (path, _) = new.files.iter().find(|(path, file)| old.files.get(*path) != Some(file))?;
    let before = old.text(path).map_or("", |text| text).lines();
    let same = before.zip(new.text(path)?.lines()).take_while(|(old, new)| old == new).count();
    Some((path.clone(), u32::try_from(same + 1).ok()?))
}

fn check_path(project: &Project, path: &str) -> Result<(), String> {
    if path.split('/').any(|part| matches!(part, "" | "." | "..")) || path.contains('\\') {
        return Err(format!("“{path}” is not a path inside the project, like group_vars/web.yml."));
    }
    match project.obstacle_to(path) {
        Some(other) => Err(format!("There is already a file at {other}.")),
        None => Ok(()),
    }
}
