//! The rows that show, once closed loops have hidden their items.

use std::collections::BTreeSet;

use understudy_protocol::{CellRef, RowKind};

use super::keys::Step;
use crate::state::Grid;

/// A loop of more items than this starts closed.
const FEW_ITEMS: usize = 4;

pub(super) struct Outline {
    pub lines: Vec<Line>,
    /// By line and column.
    pub selected: Option<(usize, usize)>,
}

pub(super) struct Line {
    pub row: usize,
    /// For a loop, whether its items show.
    pub open: Option<bool>,
}

impl Outline {
    /// `toggled` holds the keys of the loops that are not as they started.
    pub(super) fn new(grid: &Grid, toggled: &BTreeSet<u32>, selection: Option<&CellRef>) -> Self {
        let selected_row = selection.map(|cell| cell.row);
        let mut lines = Vec::new();
        let mut index = 0;
        for group in grid.rows.chunk_by(|_, next| next.kind == RowKind::Item) {
            let items = index + 1..index + group.len();
            let open = (items.len() <= FEW_ITEMS) != toggled.contains(&group[0].key);
            lines.push(Line { row: index, open: (!items.is_empty()).then_some(open) });
            // A selected item shows even in a closed loop.
            let shown = items.filter(|row| open || Some(*row) == selected_row);
            lines.extend(shown.map(|row| Line { row, open: None }));
            index += group.len();
        }
        let selected = selection.and_then(|cell| {
            Some((
                lines.binary_search_by_key(&cell.row, |line| line.row).ok()?,
                grid.column_of(&cell.host)?,
            ))
        });
        Self { lines, selected }
    }

    /// The cell that a key moves the selection to. Headings are passed over.
    pub(super) fn step(&self, grid: &Grid, step: Step, page: usize) -> Option<CellRef> {
        let (line, column) = self.selected?;
        let (down, across) = match step {
            Step::Lines(lines) => (lines, 0),
            Step::Pages(pages) => (pages * page.cast_signed(), 0),
            Step::Columns(columns) => (0, columns),
        };
        let rows = self.lines.iter().map(|line| line.row);
        let tasks: Vec<usize> = rows.filter(|row| !grid.rows[*row].is_heading()).collect();
        let task = tasks.binary_search(&self.lines[line].row).ok()?.saturating_add_signed(down);
        let column = column.saturating_add_signed(across).min(grid.columns.len() - 1);
        grid.reference(*tasks.get(task).or(tasks.last())?, column)
    }
}
