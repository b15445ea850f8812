//! Everything that decides what a simulated run does.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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

impl From<&str> for File {
    fn from(text: &str) -> Self {
        Self { content: text.into(), executable: false }
    }
}
