//! Insight's answers, laid out for a terminal.

pub(crate) mod blind_spots;
pub(crate) mod coverage;
pub(crate) mod explanation;
pub(crate) mod findings;
pub(crate) mod module;
pub(crate) mod variable;

use itertools::Itertools;
use understudy_insight::{Kind, Mark, Place, Shown};
use understudy_report::{Style, Text};

/// Prose is folded to this, which is easier to read than a wide terminal.
const WIDTH: usize = 96;
/// A longer cell does not push the rest of its column out.
const WIDEST_COLUMN: usize = 72;
const MOST_HOSTS_NAMED: usize = 4;

/// Folds a sentence. `lead` starts its first line, and the others are indented to match.
fn paragraph(out: &mut Text, lead: &str, style: Style, text: &str) {
    let indent = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(WIDTH - indent.len().min(WIDTH / 2))
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    for (index, line) in textwrap::wrap(text, options).iter().enumerate() {
        out.push(Style::Faint, if index == 0 { lead } else { &indent }).line(style, line);
    }
}

/// Rows of cells, in aligned columns. A column that is empty throughout takes no room.
fn table(out: &mut Text, indent: usize, rows: &[Vec<(Style, String)>]) {
    let width = |column: usize| {
        let lengths = rows.iter().filter_map(|row| Some(row.get(column)?.1.chars().count()));
        lengths.max().unwrap_or(0).min(WIDEST_COLUMN)
    };
    let widths = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect_vec();
    for row in rows {
        let mut gap = indent;
        for ((style, text), width) in row.iter().zip(&widths).filter(|(_, width)| **width > 0) {
            if !text.is_empty() {
                out.plain(" ".repeat(std::mem::take(&mut gap))).push(*style, text);
            }
            gap += width.saturating_sub(text.chars().count()) + 2;
        }
        out.plain("\n");
    }
}

fn place(place: Option<&Place>) -> (Style, String) {
    (Style::Place, place.map(Place::to_string).unwrap_or_default())
}

/// A value's type, unless the value says it already.
fn kind(value: &Shown) -> (Style, String) {
    let word = match value.kind {
        Kind::Boolean | Kind::Null | Kind::Omit | Kind::Undefined | Kind::NotEvaluated => "",
        kind => kind.word(),
    };
    match (value.made_up, word) {
        (true, "") => (Style::Warning, "made up".to_owned()),
        (true, word) => (Style::Warning, format!("{word}, made up")),
        (false, word) => (Style::Faint, word.to_owned()),
    }
}

fn mark_style(mark: Mark) -> Style {
    match mark {
        Mark::Ok | Mark::AlreadyDone => Style::Ok,
        Mark::Changed => Style::Changed,
        Mark::Failed | Mark::Ignored | Mark::Rescued | Mark::NotSimulated => Style::Error,
        Mark::Unreachable => Style::Unreachable,
        Mark::Blind | Mark::Assumed => Style::Warning,
        Mark::When | Mark::EmptyLoop | Mark::Skipped => Style::Skipped,
        _ => Style::Faint,
    }
}

fn hosts(names: &[&str]) -> String {
    let names = names.iter().unique().collect_vec();
    match names.len().checked_sub(MOST_HOSTS_NAMED) {
        Some(more @ 2..) => {
            format!("{} and {more} more", names.iter().take(MOST_HOSTS_NAMED).join(", "))
        }
        _ => names.iter().join(", "),
    }
}
