//! The lesson that is open, and the steps of working through it.

use std::rc::Rc;

use understudy_protocol::{Lesson, Miss, Mode, Project};

use super::{Focus, Opening, Pane, State};
use crate::storage::progress::Progress;

pub(crate) type Misses = Rc<Vec<Option<Miss>>>;

#[derive(Clone)]
pub(crate) struct Study {
    pub lesson: Rc<Lesson>,
    /// Nothing runs until the learner has guessed the grid.
    pub is_predicting: bool,
    /// The project as it was checked, and for each goal what missed.
    pub checked: Option<(Rc<Project>, Misses)>,
    /// While a check's own hosts and flags are shown: the learner's project, and the check's.
    borrowed: Option<(Rc<Project>, Rc<Project>)>,
}

impl Study {
    pub(crate) fn shows_a_check(&self) -> bool {
        self.borrowed.is_some()
    }
}

impl State {
    pub(crate) fn open_lesson(&mut self, lesson: Result<Lesson, String>) {
        let lesson = match lesson {
            Ok(lesson) => Rc::new(lesson),
            Err(cause) => return self.fail_to_open(format!("Could not open the lesson: {cause}")),
        };
        let progress = Progress::of(&lesson.entry.id);
        let is_predicting = lesson.quiz.is_some() && !progress.predicted;
        let project = progress.work().unwrap_or_else(|| lesson.start.clone());
        self.study =
            Some(Study { lesson: lesson.clone(), is_predicting, checked: None, borrowed: None });
        self.study_project(project, lesson.mode, Focus::Telling);
        self.pane = Pane::Lesson;
    }

    /// Puts other files in the workspace, within the same lesson.
    pub(crate) fn study_project(&mut self, project: Project, mode: Mode, focus: Focus) {
        let Some(study) = self.study.take() else { return };
        self.open(Opening {
            title: study.lesson.entry.title.clone().into(),
            project,
            mode,
            focus,
            draft: None,
        });
        self.study = Some(Study { borrowed: None, ..study });
    }

    /// The learner's project, less whatever a check has laid over it.
    pub(crate) fn own_project(&self) -> Rc<Project> {
        let Some((own, shown)) = self.study.as_ref().and_then(|study| study.borrowed.as_ref())
        else {
            return self.project.clone();
        };
        let mut project = Project { command: own.command.clone(), ..Project::clone(&self.project) };
        for path in shown.files.keys().filter(|path| own.files.get(*path) != shown.files.get(*path))
        {
            project.files.remove(path);
            project.files.extend(own.files.get(path).map(|file| (path.clone(), file.clone())));
        }
        Rc::new(project)
    }

    pub(crate) fn show_miss(&mut self, miss: &Miss) {
        let own = self.own_project();
        let focus =
            miss.cell.clone().map_or(Focus::Telling, |(name, host)| Focus::Task { name, host });
        self.study_project(miss.project.clone(), miss.mode, focus);
        let borrowed = (*own != miss.project).then(|| (own, self.project.clone()));
        self.study.iter_mut().for_each(|study| study.borrowed.clone_from(&borrowed));
        self.pane = Pane::Results;
    }

    pub(crate) fn return_to_own_project(&mut self) {
        let mode = self.study.as_ref().map_or(self.mode, |study| study.lesson.mode);
        self.study_project(Project::clone(&self.own_project()), mode, Focus::Telling);
    }

    pub(crate) fn stop_predicting(&mut self) {
        let Some(study) = &mut self.study else { return };
        study.is_predicting = false;
        Progress::update(&study.lesson.entry.id, |progress| progress.predicted = true);
    }

    pub(crate) fn take_verdicts(&mut self, project: Rc<Project>, misses: Vec<Option<Miss>>) {
        let Some(study) = &mut self.study else { return };
        if misses.iter().all(Option::is_none) {
            Progress::update(&study.lesson.entry.id, |progress| progress.done = true);
        }
        study.checked = Some((project, Rc::new(misses)));
    }
}
