//! How far the learner has come, under a key for each lesson.
//!
//! Every later release must open what this one writes: see tests/browser/fixtures/progress-v1.json.

use gloo::storage::{LocalStorage, Storage};
use serde::{Deserialize, Serialize};
use understudy_protocol::{Mode, Project};

use super::drafts::Stored;
use super::is_available;

const PREFIX: &str = "understudy.lesson.";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub done: bool,
    pub predicted: bool,
    /// In the form of a draft, which carries the version.
    work: Option<Stored>,
}

impl Progress {
    pub(crate) fn of(lesson: &str) -> Self {
        is_available()
            .then(|| LocalStorage::get(format!("{PREFIX}{lesson}")).ok())
            .flatten()
            .unwrap_or_default()
    }

    pub(crate) fn work(self) -> Option<Project> {
        self.work?.into_project()
    }

    pub(crate) fn keep_work(&mut self, project: &Project, mode: Mode) {
        self.work = Some(Stored::new("", project, mode));
    }

    /// Tells whether the browser kept it.
    pub(crate) fn update(lesson: &str, change: impl FnOnce(&mut Self)) -> bool {
        let mut progress = Self::of(lesson);
        change(&mut progress);
        is_available() && LocalStorage::set(format!("{PREFIX}{lesson}"), progress).is_ok()
    }
}
