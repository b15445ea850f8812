//! The files of a real host's twin, of which only some were read.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Caller, Content, FileSystem, Inode};

/// What was asked of a twin that it did not know.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Exists(String),
    Entries(String),
    Content(String),
}

/// They are made from `users` and `groups`, or are the same everywhere.
const CERTAIN: [&str; 3] = ["/etc/passwd", "/etc/group", "/dev/null"];

impl FileSystem {
    /// From now on, all that is here or missing is unknown until it is put here again.
    pub(crate) fn become_twin(&mut self) {
        (self.questions, self.doubted) = (Some(Arc::default()), Arc::default());
        for (path, inode) in self.walk().into_iter().chain([(String::new(), Inode::ROOT)]) {
            let node = self.node_mut(inode);
            node.unverified = !path.is_empty() && !CERTAIN.contains(&path.as_str());
            if let Content::Directory(folder) = &mut node.content {
                folder.partial = true;
            }
        }
    }

    pub(crate) fn is_twin(&self) -> bool {
        self.questions.is_some()
    }

    pub fn questions(&self) -> BTreeSet<Question> {
        self.questions.as_ref().map(|questions| questions.lock().clone()).unwrap_or_default()
    }

    pub(super) fn note(&self, caller: &Caller, question: impl FnOnce() -> Question) {
        if let Some(questions) = self.questions.as_ref().filter(|_| !caller.trusts) {
            questions.lock().insert(question());
        }
    }
}
