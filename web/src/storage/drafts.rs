//! Drafts, each under a key of its own in local storage.
//!
//! Every later release must open what this one writes. To change [`Stored`], raise [`VERSION`],
//! keep reading the old form, and add a fixture beside tests/browser/fixtures/draft-v1.json.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use gloo::storage::errors::StorageError;
use gloo::storage::{LocalStorage, SessionStorage, Storage};
use serde::{Deserialize, Serialize};
use understudy_protocol::{Content, File, Mode, Project};

use super::is_available;
use crate::state::{Focus, Opening};

const VERSION: u32 = 1;
const PREFIX: &str = "understudy.draft.";
/// In session storage: the key of the draft that this tab is working on.
const THIS_TAB: &str = "understudy.open-draft";

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    version: u32,
    title: String,
    /// Milliseconds since 1970.
    saved: f64,
    command: String,
    mode: Mode,
    files: BTreeMap<String, StoredFile>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredFile {
    content: String,
    #[serde(default)]
    base64: bool,
    #[serde(default)]
    executable: bool,
}

/// This tab's hold on a draft.
pub(crate) struct Draft {
    key: RefCell<String>,
    /// When the copy that this tab last saw was saved.
    seen: Cell<Option<f64>>,
}

pub(crate) struct Listed {
    pub key: String,
    pub title: String,
    pub saved: f64,
}

impl Draft {
    pub(crate) fn unsaved() -> Self {
        Self { key: RefCell::new(fresh_key()), seen: Cell::new(None) }
    }

    pub(crate) fn is_saved(&self) -> bool {
        self.seen.get().is_some()
    }

    pub(crate) fn has_key(&self, key: &str) -> bool {
        *self.key.borrow() == key
    }

    /// If another tab has written to the draft meanwhile, this one carries on in a copy.
    pub(crate) fn save(
        &self,
        title: &str,
        project: &Project,
        mode: Mode,
    ) -> Result<(), StorageError> {
        if !is_available() {
            return Err(StorageError::KeyNotFound(PREFIX.to_owned()));
        }
        let stored = Stored::new(title, project, mode);
        let current = read(&self.key.borrow());
        if !current.as_ref().is_some_and(|current| current.has_content_of(&stored)) {
            if current.is_some_and(|current| Some(current.saved) != self.seen.get()) {
                self.key.replace(fresh_key());
            }
            LocalStorage::set(&*self.key.borrow(), &stored)?;
            self.seen.set(Some(stored.saved));
        }
        SessionStorage::set(THIS_TAB, &*self.key.borrow())
    }
}

/// The newest first.
pub(crate) fn list() -> Vec<Listed> {
    if !is_available() {
        return Vec::new();
    }
    let keys =
        (0..LocalStorage::length()).filter_map(|index| LocalStorage::raw().key(index).ok()?);
    let mut drafts: Vec<Listed> = keys
        .filter(|key| key.starts_with(PREFIX))
        .filter_map(|key| {
            read(&key).map(|Stored { title, saved, .. }| Listed { key, title, saved })
        })
        .collect();
    drafts.sort_unstable_by(|a, b| b.saved.total_cmp(&a.saved));
    drafts
}

/// The draft that this tab had before a reload, or else the newest.
pub(crate) fn latest() -> Option<Opening> {
    let own = is_available().then(|| SessionStorage::get::<String>(THIS_TAB).ok()).flatten();
    own.and_then(|key| open(&key)).or_else(|| open(&list().first()?.key))
}

pub(crate) fn open(key: &str) -> Option<Opening> {
    let stored = read(key)?;
    let (title, mode, saved) = (stored.title.clone().into(), stored.mode, stored.saved);
    Some(Opening {
        title,
        project: stored.into_project()?,
        mode,
        focus: Focus::Telling,
        draft: Some(Draft { key: RefCell::new(key.to_owned()), seen: Cell::new(Some(saved)) }),
    })
}

pub(crate) fn delete(key: &str) {
    LocalStorage::delete(key);
}

/// A draft from a newer release is left as it is, and unlisted.
fn read(key: &str) -> Option<Stored> {
    LocalStorage::get::<Stored>(key).ok().filter(|stored| stored.version == VERSION)
}

fn fresh_key() -> String {
    format!("{PREFIX}{:x}", js_sys::Math::random().to_bits())
}

impl Stored {
    pub(super) fn new(title: &str, project: &Project, mode: Mode) -> Self {
        let files = project.files.iter().map(|(path, file)| (path.clone(), StoredFile::new(file)));
        Self {
            version: VERSION,
            title: title.to_owned(),
            saved: js_sys::Date::now(),
            command: project.command.clone(),
            mode,
            files: files.collect(),
        }
    }

    pub(super) fn into_project(self) -> Option<Project> {
        let files = self.files.into_iter().map(|(path, file)| Some((path, file.into_file()?)));
        Some(Project { files: files.collect::<Option<_>>()?, command: self.command })
    }

    fn has_content_of(&self, other: &Self) -> bool {
        (&self.command, self.mode, &self.files) == (&other.command, other.mode, &other.files)
    }
}

impl StoredFile {
    fn new(file: &File) -> Self {
        let (content, base64) = match &file.content {
            Content::Text(text) => (text.to_string(), false),
            Content::Binary(bytes) => (BASE64_STANDARD.encode(&***bytes), true),
        };
        Self { content, base64, executable: file.executable }
    }

    fn into_file(self) -> Option<File> {
        let bytes = match self.base64 {
            true => BASE64_STANDARD.decode(self.content).ok()?,
            false => self.content.into_bytes(),
        };
        Some(File::new(bytes, self.executable))
    }
}
