//! Tasks by hosts, small enough to send whole: a cell is four bytes.

use serde::{Deserialize, Serialize};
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellRef {
    pub row: usize,
    pub host: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub mark: Mark,
    /// In a comparison, the check run's mark and how it fared.
    pub check: Option<(Mark, Verdict)>,
    /// It read a value that nobody measured.
    pub blind: bool,
    /// The last edit changed it.
    pub fresh: bool,
}

/// Declares an enum that travels as its position.
macro_rules! coded {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            fn from_code(code: u8) -> Option<Self> {
                [$(Self::$variant,)*].get(usize::from(code)).copied()
            }
        }
    };
}

coded! {
    #[derive(Default)]
    Mark {
        /// The host is not in this play.
        #[default]
        Blank,
        Ok,
        Changed,
        Failed,
        Ignored,
        Rescued,
        Unreachable,
        NotSimulated,
        Assumed,
        /// Check mode withheld it, and its result is made up.
        Withheld,
        NoCheckMode,
        AlreadyDone,
        ConditionFalse,
        EmptyLoop,
        Skipped,
        Tags,
        HostFailed,
        RunOnce,
        NotIncluded,
        NotNotified,
        NotRun,
    }
}

coded! {
    Verdict {
        Skipped,
        Unknown,
        Phantom,
        Unsupported,
        Missed,
        Forced,
        Mispredicted,
        Predicted,
    }
}

const CELL_BYTES: usize = 4;
const NO_VERDICT: u8 = u8::MAX;

impl Row {
    pub fn new(key: u32, kind: RowKind, label: String, depth: u8, span: Span) -> Self {
        Self { key, kind, label, depth, span, cells: Vec::new(), said: Vec::new() }
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, RowKind::Heading(_))
    }

    pub fn push(&mut self, cell: Cell) {
        let (check, verdict) =
            cell.check.map_or((0, NO_VERDICT), |(mark, verdict)| (mark as u8, verdict as u8));
        let flags = u8::from(cell.blind) | u8::from(cell.fresh) << 1;
        self.cells.extend([cell.mark as u8, check, verdict, flags]);
    }

    /// Blank for a host that joined the run after this row.
    pub fn cell(&self, column: usize) -> Cell {
        let Some(&[mark, check, verdict, flags]) =
            self.cells.as_chunks::<CELL_BYTES>().0.get(column)
        else {
            return Cell::default();
        };
        Cell {
            mark: Mark::from_code(mark).unwrap_or_default(),
            check: Mark::from_code(check).zip(Verdict::from_code(verdict)),
            blind: flags & 1 != 0,
            fresh: flags & 2 != 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_come_back_as_they_went_in() {
        let cells = [
            Cell { mark: Mark::NotRun, check: None, blind: true, fresh: false },
            Cell { check: Some((Mark::Withheld, Verdict::Predicted)), ..Cell::default() },
            Cell { mark: Mark::Ok, fresh: true, ..Cell::default() },
        ];
        let mut row = Row::new(0, RowKind::Task, String::new(), 0, Span::default());
        cells.into_iter().for_each(|cell| row.push(cell));
        assert_eq!([row.cell(0), row.cell(1), row.cell(2)], cells);
        assert_eq!(row.cell(3), Cell::default());
    }
}
