//! What a run paints on one file: underlines, and outcomes in the gutter.

use std::collections::BTreeMap;

use serde::Serialize;
use understudy_insight::Mark;
use understudy_protocol::{RowKind, path_of};
use understudy_value::{Problem, Span};

use crate::state::{Grid, Results};
use crate::widgets::Look;

/// As many outcomes as fit in the gutter.
const GUTTER_MARKS: usize = 4;

#[derive(Serialize)]
pub(super) struct Underline {
    line: u32,
    column: u32,
    severity: &'static str,
    message: String,
}

#[derive(Serialize)]
pub(super) struct LineOutcomes {
    line: u32,
    outcomes: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    icon: String,
    title: String,
    row: usize,
    column: usize,
}

pub(super) fn underlines(results: &Results, file: &str) -> Vec<Underline> {
    let with_help = |problem: &Problem| match &problem.help {
        Some(help) => (problem.span, format!("{}\n{help}", problem.message)),
        None => (problem.span, problem.message.clone()),
    };
    // After a broken edit, the last run's positions no longer hold.
    let summary = results.summary.iter().filter(|_| results.broken.is_none());
    let warnings = summary.flat_map(|summary| {
        let findings =
            summary.findings.iter().map(|finding| (finding.span, finding.message.replace('`', "")));
        findings.chain(summary.warnings.iter().map(with_help))
    });
    let all = results.errors().map(|problem| ("error", with_help(problem)));
    all.chain(warnings.map(|warning| ("warning", warning)))
        .filter(|(_, (span, _))| is_in(*span, file))
        .map(|(severity, (span, message))| Underline {
            line: span.line,
            column: span.column,
            severity,
            message,
        })
        .collect()
}

/// A task that ran more than once shows its first run.
pub(super) fn outcomes(grid: &Grid, file: &str) -> Vec<LineOutcomes> {
    let mut first_rows = BTreeMap::new();
    for (index, row) in grid.rows.iter().enumerate() {
        if matches!(row.kind, RowKind::Task | RowKind::Handler) && is_in(row.span, file) {
            first_rows.entry(row.span.line).or_insert(index);
        }
    }
    let lines = first_rows.into_iter();
    lines.map(|(line, row)| LineOutcomes { line, outcomes: outcomes_of(grid, row) }).collect()
}

/// One for each host if they fit, and otherwise one for each kind of outcome.
fn outcomes_of(grid: &Grid, row: usize) -> Vec<Outcome> {
    let marks = (0..grid.columns.len()).map(|column| (column, grid.rows[row].cell(column).mark));
    let marks: Vec<_> = marks.filter(|(_, mark)| mark.is_some()).collect();
    let mut groups: Vec<(usize, Option<Mark>, usize)> = Vec::new();
    for &(column, mark) in &marks {
        match groups.iter_mut().find(|group| marks.len() > GUTTER_MARKS && group.1 == mark) {
            Some((_, _, others)) => *others += 1,
            None => groups.push((column, mark, 0)),
        }
    }
    let outcomes = groups.into_iter().take(GUTTER_MARKS).map(|(column, mark, others)| {
        let (look, host) = (Look::of(mark), &grid.columns[column].host);
        let title = match others {
            0 => format!("{host}: {}", look.word),
            _ => format!("{host} and {others} more: {}", look.word),
        };
        Outcome { icon: look.icon_class(), title, row, column }
    });
    outcomes.collect()
}

fn is_in(span: Span, file: &str) -> bool {
    span.line > 0 && path_of(span) == file
}
