//! Tasks by hosts, small enough to send whole: a cell is four bytes.

use serde::de::value::{Error, U32Deserializer};
use serde::{Deserialize, Serialize};
use understudy_insight::{Mark, Verdict};
use understudy_value::Span;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub host: String,
    /// The simulated operating system.
    pub os: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Stays the same through edits elsewhere in the playbook.
    pub key: u32,
    pub kind: RowKind,
    pub label: String,
    pub depth: u8,
    pub span: Span,
    #[serde(with = "serde_bytes")]
    cells: Vec<u8>,
    /// What `debug` printed on each host. Empty for other tasks.
    pub said: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    /// A play, role, block or the like, with the word for it. It has no cells.
    Heading(String),
    Task,
    Handler,
    /// An item of the loop above it.
    Item,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CellRef {
    pub row: usize,
    pub host: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// `None` if the host is not in the play.
    pub mark: Option<Mark>,
    /// In a comparison, the check run's mark and how it fared.
    pub check: Option<Mark>,
    pub verdict: Option<Verdict>,
    /// It read a value that nobody measured.
    pub blind: bool,
    /// The last edit changed it.
    pub fresh: bool,
}

const CELL_BYTES: usize = 4;
const NONE: u8 = u8::MAX;

impl Row {
    pub fn new(key: u32, kind: RowKind, label: String, depth: u8, span: Span) -> Self {
        Self { key, kind, label, depth, span, cells: Vec::new(), said: Vec::new() }
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, RowKind::Heading(_))
    }

    pub fn push(&mut self, cell: Cell) {
        let code = |mark: Option<Mark>| mark.map_or(NONE, |mark| mark as u8);
        let verdict = cell.verdict.map_or(NONE, |verdict| verdict as u8);
        let flags = u8::from(cell.blind) | u8::from(cell.fresh) << 1;
        self.cells.extend([code(cell.mark), code(cell.check), verdict, flags]);
    }

    /// Blank for a host that joined the run after this row.
    pub fn cell(&self, column: usize) -> Cell {
        let Some(&[mark, check, verdict, flags]) =
            self.cells.as_chunks::<CELL_BYTES>().0.get(column)
        else {
            return Cell::default();
        };
        Cell {
            mark: variant(mark),
            check: variant(check),
            verdict: variant(verdict),
            blind: flags & 1 != 0,
            fresh: flags & 2 != 0,
        }
    }
}

/// An enum's variant by its position.
fn variant<T: for<'a> Deserialize<'a>>(code: u8) -> Option<T> {
    (code != NONE).then(|| T::deserialize(U32Deserializer::<Error>::new(code.into())).ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_come_back_as_they_went_in() {
        let cells = [
            Cell { mark: Some(Mark::RoleAlreadyRan), blind: true, ..Cell::default() },
            Cell { check: Some(Mark::Blind), verdict: Some(Verdict::Predicted), ..Cell::default() },
            Cell { mark: Some(Mark::Ok), fresh: true, ..Cell::default() },
        ];
        let mut row = Row::new(0, RowKind::Task, String::new(), 0, Span::default());
        cells.into_iter().for_each(|cell| row.push(cell));
        assert_eq!([row.cell(0), row.cell(1), row.cell(2)], cells);
        assert_eq!(row.cell(3), Cell::default());
    }
}
