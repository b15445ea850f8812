//! What the user has written.

use std::collections::BTreeMap;
use std::rc::Rc;

use include_dir::{Dir, DirEntry};
use serde::{Deserialize, Serialize};
use understudy_value::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Project {
    /// By path from the top of the project.
    pub files: BTreeMap<String, File>,
    /// What follows `ansible-playbook`, as typed.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub content: Content,
    pub executable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Text(Rc<str>),
    Binary(Rc<serde_bytes::ByteBuf>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Run,
    Check,
    /// A check run beside a real one.
    Compare,
}

impl Project {
    /// Where the simulated controller keeps the project.
    pub const ROOT: &str = "/home/ansible/project";

    pub fn text(&self, path: &str) -> Option<&Rc<str>> {
        match &self.files.get(path)?.content {
            Content::Text(text) => Some(text),
            Content::Binary(_) => None,
        }
    }

    /// The file that is at `path`, above it or inside it.
    pub fn obstacle_to(&self, path: &str) -> Option<&String> {
        self.files.keys().find(|other| is_within(other, path) || is_within(path, other))
    }

    pub fn write(&mut self, path: &str, text: &str) {
        let executable = self.files.get(path).is_some_and(|file| file.executable);
        self.files
            .insert(path.to_owned(), File { content: Content::Text(text.into()), executable });
    }
}

impl File {
    pub fn new(bytes: Vec<u8>, executable: bool) -> Self {
        let content = match String::from_utf8(bytes) {
            Ok(text) => Content::Text(text.into()),
            Err(error) => Content::Binary(Rc::new(error.into_bytes().into())),
        };
        Self { content, executable }
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Text(text) => text.as_bytes(),
            Content::Binary(bytes) => bytes,
        }
    }
}

/// Whether `path` is `target` or lies inside it.
pub fn is_within(path: &str, target: &str) -> bool {
    path.strip_prefix(target).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A position's file, as a key of [`Project::files`] if it is one of them.
pub fn path_of(span: Span) -> &'static str {
    span.file.relative_to(Project::ROOT)
}

/// The files of a folder that is built into the page or the worker, by path from its top.
pub fn files_in(top: &Dir<'_>) -> BTreeMap<String, File> {
    let mut files = BTreeMap::new();
    let mut entries: Vec<_> = top.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        if let (DirEntry::File(file), Ok(path)) = (entry, entry.path().strip_prefix(top.path())) {
            files.insert(path.to_string_lossy().into(), File::new(file.contents().into(), false));
        }
    }
    files
}
