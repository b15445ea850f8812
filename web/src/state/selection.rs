//! How a cell, its source line and the inspector select one another.

use std::rc::Rc;

use understudy_insight::{Mark, Verdict};
use understudy_protocol::{CellRef, Row, RowKind, Section, path_of};
use understudy_value::Span;

use super::{Aspect, HostView, Pane, Panel, State};

/// The cell to select when a project has run for the first time.
#[derive(Clone)]
pub(crate) enum Focus {
    /// The first that went wrong, or else the first of all.
    Telling,
    Cell(CellRef),
    Task {
        name: String,
        host: String,
    },
}

/// A place in the open file for the editor to go to.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Reveal {
    /// Tells a second request for the same place from the first. 0 is no request.
    pub serial: u64,
    pub line: u32,
    pub column: u32,
    pub take_focus: bool,
}

impl State {
    pub(crate) fn selected_row(&self) -> Option<&Rc<Row>> {
        self.results.grid.rows.get(self.selection.as_ref()?.row)
    }

    /// Selects a cell and shows its task in the editor.
    pub(crate) fn select(&mut self, cell: CellRef) {
        self.set_selection(Some(cell));
        if let Some(span) = self.selected_row().map(|row| row.span) {
            self.show_place(path_of(span), span.line, span.column, false);
        }
    }

    /// Follows a mention of a cell, from outside the grid.
    pub(crate) fn go_to_cell(&mut self, cell: CellRef) {
        self.select(cell);
        (self.pane, self.panel) = (Pane::Results, Panel::Grid);
    }

    pub(crate) fn go_to_source(&mut self, span: Span) {
        self.show_place(path_of(span), span.line, span.column, true);
    }

    pub(crate) fn go_to_variable(&mut self, name: String) {
        self.variable = Some(name);
        self.aspect = Aspect::Variables;
    }

    pub(crate) fn go_to_host(&mut self, host: String, section: Section, filter: String) {
        self.host_view =
            HostView { host: Some(host), section, after: false, filter, is_sought: true };
        self.panel = Panel::Hosts;
    }

    pub(super) fn show_place(&mut self, path: &str, line: u32, column: u32, take_focus: bool) {
        if self.project.files.contains_key(path) {
            self.file = path.to_owned().into();
            self.reveal = Reveal { serial: self.changes, line, column, take_focus };
            if take_focus {
                self.pane = Pane::Source;
            }
        }
    }

    /// Selects the task that the editor's cursor is in.
    pub(crate) fn select_line(&mut self, path: &str, line: u32) {
        let rows = self.results.grid.rows.iter().enumerate();
        let above = rows.filter(|(_, row)| row.span.line <= line && path_of(row.span) == path);
        let nearest = above.min_by_key(|(_, row)| (line - row.span.line, row.is_heading()));
        let Some((index, row)) = nearest.filter(|(_, row)| !row.is_heading()) else { return };
        let already = self.selected_row().is_some_and(|selected| selected.span == row.span);
        if !already {
            self.set_selection(self.selection.clone().map(|cell| CellRef { row: index, ..cell }));
        }
    }

    fn set_selection(&mut self, cell: Option<CellRef>) {
        self.selection = cell;
        self.selected_key = self.selected_row().map(|row| row.key);
    }

    /// After a run, keeps the selection on the same task, or as near to it as there is one.
    pub(super) fn settle_selection(&mut self) {
        let grid = self.results.grid.clone();
        if let Some(focus) = self.focus.take() {
            let cell = self.find(focus).or_else(|| self.telling_cell());
            return cell.into_iter().for_each(|cell| self.select(cell));
        }
        let kept = self.selection.as_ref().and_then(|cell| {
            let row = grid.rows.iter().position(|row| Some(row.key) == self.selected_key);
            grid.reference(row.unwrap_or(cell.row), grid.column_of(&cell.host).unwrap_or(0))
        });
        self.set_selection(kept.or_else(|| self.telling_cell()));
    }

    fn find(&self, focus: Focus) -> Option<CellRef> {
        let grid = &self.results.grid;
        let (row, host) = match focus {
            Focus::Telling => return None,
            Focus::Cell(cell) => (cell.row, cell.host),
            Focus::Task { name, host } => {
                (grid.rows.iter().position(|row| row.label == name)?, host)
            }
        };
        grid.reference(row, grid.column_of(&host)?)
    }

    fn telling_cell(&self) -> Option<CellRef> {
        let grid = &self.results.grid;
        let tasks = grid.rows.iter().enumerate().filter(|(_, row)| row.kind == RowKind::Task);
        let cells = tasks.flat_map(|(index, row)| {
            (0..grid.columns.len()).map(move |column| (index, column, row.cell(column)))
        });
        let (row, column, _) = cells.min_by_key(|(_, _, cell)| match cell.mark {
            Some(Mark::Failed | Mark::NotSimulated | Mark::Unreachable) => 0,
            _ if matches!(
                cell.verdict,
                Some(Verdict::Mispredicted | Verdict::Missed | Verdict::Phantom)
            ) =>
            {
                0
            }
            _ if cell.blind => 1,
            Some(Mark::Changed) => 2,
            None => 4,
            _ => 3,
        })?;
        grid.reference(row, column)
    }
}
