//! Projects on their way out of the page, and in.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{CellRef, File, Mode, Project};

/// Asks for what follows the `#` of a link.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub project: Rc<Project>,
    pub mode: Mode,
    pub cell: Option<CellRef>,
}

/// Asks for a Markdown report, with a link.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub share: Share,
    /// The page's address, without a query or a fragment.
    pub site: String,
}

#[derive(Serialize, Deserialize)]
pub struct OpenLink(pub String);

#[derive(Serialize, Deserialize)]
pub struct Opened {
    pub project: Project,
    pub mode: Mode,
    pub cell: Option<CellRef>,
    /// The files are those of a lesson's folder.
    pub is_lesson: bool,
    /// The version that made the link, if it is not this one.
    pub other_version: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Export {
    pub project: Rc<Project>,
    pub mode: Mode,
}

#[derive(Serialize, Deserialize)]
pub struct Zip(#[serde(with = "serde_bytes")] pub Vec<u8>);

/// Asks for a project made of a folder or a zip, with a command line that runs it.
#[derive(Serialize, Deserialize)]
pub enum Import {
    Folder(BTreeMap<String, File>),
    Zip(Zip),
}
