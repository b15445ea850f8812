//! What the worker has said of the latest run.

use std::rc::Rc;

use understudy_protocol::{Cell, CellRef, Column, Offer, Progress, Row, Summary};
use understudy_value::Problem;

use super::State;
use crate::engine::{Halt, Update};

#[derive(Clone, Default)]
pub(crate) struct Results {
    /// Counts the runs that finished.
    pub revision: u32,
    pub grid: Rc<Grid>,
    pub summary: Option<Rc<Summary>>,
    pub running: bool,
    /// The latest run did not load or was ended, so the grid is an older one's.
    pub broken: Option<Rc<Broken>>,
}

#[derive(Clone, Default)]
pub(crate) struct Grid {
    pub columns: Vec<Column>,
    pub rows: Vec<Rc<Row>>,
}

#[derive(PartialEq)]
pub(crate) enum Broken {
    Project { problems: Vec<Problem>, offers: Vec<Offer>, bare_tasks: Option<String> },
    Halted(Halt),
}

impl Grid {
    pub(crate) fn column_of(&self, host: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.host == host)
    }

    pub(crate) fn cell(&self, at: &CellRef) -> Option<Cell> {
        Some(self.rows.get(at.row)?.cell(self.column_of(&at.host)?))
    }

    pub(crate) fn reference(&self, row: usize, column: usize) -> Option<CellRef> {
        self.rows.get(row).filter(|row| !row.is_heading())?;
        Some(CellRef { row, host: self.columns.get(column)?.host.clone() })
    }
}

impl State {
    pub(crate) fn receive(&mut self, update: Update) {
        match update {
            Update::Started => self.results.running = true,
            Update::Progress(Progress::Rows { columns, from, rows }) => {
                self.results.take_rows(columns, from, rows);
            }
            Update::Progress(Progress::Finished(summary)) => {
                self.results.finish(summary);
                self.settle_selection();
            }
            Update::Progress(Progress::Broken { problems, offers, bare_tasks }) => {
                self.results.fail(Broken::Project { problems, offers, bare_tasks });
            }
            Update::Progress(Progress::Working) => {}
            Update::Halted(halt) => self.results.fail(Broken::Halted(halt)),
        }
    }
}

impl Results {
    /// What is wrong with the project: why it does not load, or else what failed as it ran.
    pub(crate) fn errors(&self) -> impl Iterator<Item = &Problem> {
        let (loading, running) = match (self.broken.as_deref(), &self.summary) {
            (Some(Broken::Project { problems, .. }), _) => (&problems[..], &[][..]),
            (None, Some(summary)) => (&[][..], &summary.errors[..]),
            _ => Default::default(),
        };
        loading.iter().chain(running.iter().map(|(problem, _)| problem))
    }

    pub(crate) fn offers(&self) -> &[Offer] {
        match (self.broken.as_deref(), &self.summary) {
            (Some(Broken::Project { offers, .. }), _) => offers,
            (None, Some(summary)) => &summary.offers,
            _ => &[],
        }
    }

    /// The class for whatever shows an older run.
    pub(crate) fn staleness(&self) -> Option<&'static str> {
        self.broken.as_ref().map(|_| "stale")
    }

    /// New rows are laid over the old, so that a long grid keeps its height while it is redrawn.
    fn take_rows(&mut self, columns: Vec<Column>, from: usize, rows: Vec<Row>) {
        self.broken = None;
        let grid = Rc::make_mut(&mut self.grid);
        let from = from.min(grid.rows.len());
        let same_hosts = grid.columns == columns;
        let end = if same_hosts { grid.rows.len().min(from + rows.len()) } else { grid.rows.len() };
        grid.rows.splice(from..end, rows.into_iter().map(Rc::new));
        grid.columns = columns;
    }

    fn finish(&mut self, summary: Summary) {
        Rc::make_mut(&mut self.grid).rows.truncate(summary.rows);
        self.summary = Some(Rc::new(summary));
        self.revision += 1;
        self.running = false;
    }

    fn fail(&mut self, broken: Broken) {
        self.broken = Some(Rc::new(broken));
        self.running = false;
    }
}
