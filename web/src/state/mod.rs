//! Everything that the page shows, and the steps by which it changes.

mod project;
mod results;
mod selection;
mod study;

use std::rc::Rc;

use understudy_protocol::{CellRef, Mode, Project, Run, Section};
use yew::{AttrValue, Reducible};

pub(crate) use self::results::{Broken, Grid, Results};
pub(crate) use self::selection::{Focus, Reveal};
pub(crate) use self::study::Misses;
use self::study::Study;
use crate::storage::drafts::Draft;

#[derive(Clone, Default)]
pub(crate) struct State {
    /// Counts every change, so that two states are quick to tell apart.
    pub changes: u64,
    /// Counts the projects opened. It is 0 until the first.
    pub opened: u32,
    pub title: AttrValue,
    pub project: Rc<Project>,
    pub mode: Mode,
    /// The runs that "Run again" has put before this one.
    pub earlier: Vec<Rc<Project>>,
    /// Where edits are kept, if anywhere.
    pub draft: Option<Rc<Draft>>,
    pub edited: bool,
    pub study: Option<Study>,
    /// The last thing to start a run was an edit, and not a change of mode or project.
    after_edit: bool,

    pub results: Results,
    pub selection: Option<CellRef>,
    /// The key of the selected row, by which the next run finds it again.
    selected_key: Option<u32>,
    /// What to select once the project has run.
    focus: Option<Focus>,

    /// The file in the editor.
    pub file: AttrValue,
    pub reveal: Reveal,
    pub pane: Pane,
    pub panel: Panel,
    pub aspect: Aspect,
    /// The variable that the inspector traces.
    pub variable: Option<String>,
    pub host_view: HostView,
    pub notice: Option<Notice>,
}

/// A project to put in the workspace.
pub(crate) struct Opening {
    pub title: AttrValue,
    pub project: Project,
    pub mode: Mode,
    pub focus: Focus,
    pub draft: Option<Draft>,
}

/// What a phone shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Pane {
    Lesson,
    Source,
    #[default]
    Results,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Panel {
    #[default]
    Grid,
    Output,
    Hosts,
    Findings,
}

/// The inspector's tabs.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Aspect {
    #[default]
    Why,
    Result,
    Arguments,
    Variables,
    Diff,
}

/// Which host's card is open, and on what.
#[derive(Clone, Default)]
pub(crate) struct HostView {
    pub host: Option<String>,
    pub section: Section,
    pub after: bool,
    pub filter: String,
    /// A link has led here, so the record that it names is to take the focus.
    pub is_sought: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Notice {
    pub text: AttrValue,
    /// A fault stays until it is dismissed.
    pub is_fault: bool,
}

pub(crate) struct Change(Box<dyn FnOnce(&mut State)>);

impl Change {
    pub(crate) fn new(change: impl FnOnce(&mut State) + 'static) -> Self {
        Self(Box::new(change))
    }
}

impl Reducible for State {
    type Action = Change;

    fn reduce(self: Rc<Self>, change: Change) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        state.changes += 1;
        change.0(&mut state);
        Rc::new(state)
    }
}

impl State {
    pub(crate) fn open(&mut self, opening: Opening) {
        let Opening { title, project, mode, focus, draft } = opening;
        *self = Self {
            changes: self.changes,
            opened: self.opened + 1,
            title,
            file: project::first_file(&project),
            project: Rc::new(project),
            mode,
            draft: draft.map(Rc::new),
            results: Results { revision: self.results.revision, ..Results::default() },
            focus: Some(focus),
            pane: if self.pane == Pane::Lesson { Pane::Results } else { self.pane },
            ..Self::default()
        };
    }

    /// The run that the results should show, with the project's number: a new project always runs.
    pub(crate) fn run(&self) -> Option<(u32, Run)> {
        let run = Run {
            project: self.project.clone(),
            mode: self.mode,
            earlier: self.earlier.clone(),
            after_edit: self.after_edit,
        };
        (self.opened > 0 && !self.is_predicting()).then_some((self.opened, run))
    }

    pub(crate) fn is_predicting(&self) -> bool {
        self.study.as_ref().is_some_and(|study| study.is_predicting)
    }

    /// Says why, over whatever was open, or else over the usual start.
    pub(crate) fn fail_to_open(&mut self, why: String) {
        if self.opened == 0 {
            self.open(crate::app::home());
        }
        self.complain(why);
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.after_edit = false;
    }

    pub(crate) fn run_again(&mut self) {
        self.earlier.push(self.project.clone());
        self.after_edit = false;
    }

    pub(crate) fn reset_hosts(&mut self) {
        self.earlier.clear();
        self.after_edit = false;
    }

    pub(crate) fn inform(&mut self, text: impl Into<AttrValue>) {
        self.notice = Some(Notice { text: text.into(), is_fault: false });
    }

    pub(crate) fn complain(&mut self, text: impl Into<AttrValue>) {
        self.notice = Some(Notice { text: text.into(), is_fault: true });
    }
}
