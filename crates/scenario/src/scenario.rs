//! Everything that decides what a simulated run does.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use understudy_text::{ini, path};

use crate::Flags;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scenario {
    /// By path from the top of the project, which is also the folder that the run starts in.
    pub files: BTreeMap<String, File>,
    pub flags: Flags,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub content: Vec<u8>,
    pub executable: bool,
}

impl Scenario {
    pub fn text(&self, path: &str) -> Option<&str> {
        str::from_utf8(&self.files.get(path)?.content).ok()
    }

    /// The file of this name, or those in the folder of this name.
    pub(crate) fn files_under(&self, name: &str) -> impl Iterator<Item = &str> {
        let folder = path::normalize(name) + "/";
        self.files
            .keys()
            .map(String::as_str)
            .filter(move |file| format!("{file}/").starts_with(&folder))
    }

    /// Those on the command line, or else those in `ansible.cfg`.
    pub(crate) fn inventory_sources(&self) -> Vec<String> {
        let configured = || {
            let document =
                ini::Document::parse(self.text("ansible.cfg")?, ini::Syntax::default()).ok()?;
            let list = document.get("defaults", "inventory")?.value.as_ref()?;
            Some(list.split(',').map(|source| source.trim().to_owned()).collect())
        };
        if self.flags.inventories.is_empty() {
            configured().unwrap_or_default()
        } else {
            self.flags.inventories.clone()
        }
    }
}

impl From<&str> for File {
    fn from(text: &str) -> Self {
        Self { content: text.into(), executable: false }
    }
}
