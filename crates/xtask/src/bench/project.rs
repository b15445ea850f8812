//! A generated project: `site.yml`, `inventory.ini` and whatever else it is given.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;

#[derive(Default)]
pub(super) struct Project(BTreeMap<String, String>);

impl Project {
    /// One play on one host. `tasks` are lines that start with `- `, or go on with one that does.
    pub(super) fn of_tasks(tasks: &str) -> Self {
        let tasks: String = tasks.lines().map(|line| format!("  {line}\n")).collect();
        Self::default()
            .with("site.yml", format!("- hosts: all\n  gather_facts: false\n  tasks:\n{tasks}"))
            .with("inventory.ini", "web0\n")
    }

    pub(super) fn with(mut self, path: impl Into<String>, text: impl Into<String>) -> Self {
        self.0.insert(path.into(), text.into());
        self
    }

    pub(super) fn replacing(mut self, old: &str, new: &str) -> Self {
        self.0.values_mut().for_each(|text| *text = text.replace(old, new));
        self
    }

    /// Replaces the folder.
    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        for (path, text) in &self.0 {
            let file = folder.join(path);
            fs::create_dir_all(file.parent().unwrap_or(folder))?;
            fs::write(file, text)?;
        }
        Ok(())
    }
}

/// The texts for 0, 1, 2 and so on, end to end.
pub(super) fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}
