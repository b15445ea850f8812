//! The course, and a teacher's own lessons.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use understudy_insight::Mark;

use crate::{Mode, Project};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListLessons;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LessonEntry {
    pub id: String,
    pub chapter: String,
    pub title: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum LessonSource {
    /// By its id.
    Course(String),
    /// A lesson's folder, which came in a link.
    Given(Rc<Project>),
}

#[derive(Serialize, Deserialize)]
pub struct OpenLesson(pub LessonSource);

#[derive(Serialize, Deserialize)]
pub struct Lesson {
    pub source: LessonSource,
    pub entry: LessonEntry,
    pub text: Vec<Markup>,
    pub hints: Vec<String>,
    pub goals: Vec<String>,
    pub start: Project,
    pub solution: Option<Project>,
    pub mode: Mode,
    /// The grid of `start`, if the learner is to predict it.
    pub quiz: Option<Quiz>,
    /// Every lesson of its course, in order. Empty for a lesson that came in a link.
    pub course: Vec<LessonEntry>,
}

impl Lesson {
    pub fn index(&self) -> Option<usize> {
        self.course.iter().position(|entry| *entry == self.entry)
    }

    /// The lesson that many after it.
    pub fn neighbour(&self, step: isize) -> Option<&LessonEntry> {
        self.course.get(self.index()?.checked_add_signed(step)?)
    }
}

/// Markdown, reduced to what is safe to show: it has no HTML, no images and no scripts.
#[derive(Serialize, Deserialize)]
pub enum Markup {
    Text(String),
    Code(String),
    Element(Element, Vec<Markup>),
}

#[derive(Serialize, Deserialize)]
pub enum Element {
    Paragraph,
    Heading,
    Quote,
    Listing,
    List {
        is_numbered: bool,
    },
    Item,
    Emphasis,
    Strong,
    /// To an `http` or `https` address.
    Link(String),
    Plain,
}

#[derive(Serialize, Deserialize)]
pub struct Quiz {
    pub hosts: Vec<String>,
    /// Each task, with an answer for each host.
    pub rows: Vec<(String, Vec<QuizCell>)>,
}

#[derive(Serialize, Deserialize)]
pub struct QuizCell {
    /// `Ok`, `Changed`, `Skipped`, `Failed`, or `NotStarted` for no result at all.
    pub answer: Mark,
    pub why: String,
}

#[derive(Serialize, Deserialize)]
pub struct JudgeLesson {
    pub source: LessonSource,
    pub project: Rc<Project>,
}

/// Why a goal is not met, and the run in which to see it.
#[derive(Serialize, Deserialize)]
pub struct Miss {
    pub why: String,
    pub project: Project,
    pub mode: Mode,
    /// The task and the host.
    pub cell: Option<(String, String)>,
}
