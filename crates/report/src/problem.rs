//! A problem with its place, the source there, and what to do about it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use understudy_controller::Controller;
use understudy_text::vault::is_encrypted;
use understudy_value::{FileName, Problem, Span};

use crate::{Style, Text};

/// Of a longer line, only this many characters round the column are shown.
const WIDEST_EXCERPT: usize = 120;
/// Files larger than this are not read for an excerpt.
const LARGEST_SOURCE: u64 = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
    Deprecation,
}

/// The project's files, each read once, when a problem first points into it.
pub struct Sources {
    controller: Arc<dyn Controller>,
    files: FxHashMap<FileName, Vec<String>>,
}

impl Sources {
    pub fn new(controller: Arc<dyn Controller>) -> Self {
        Self { controller, files: FxHashMap::default() }
    }

    pub fn problem(&mut self, severity: Severity, problem: &Problem) -> Text {
        let mut out = heading(severity, &problem.message);
        out.append(self.place(problem.span)).append(self.excerpt(problem.span, severity));
        for (index, line) in problem.help.iter().flat_map(|help| help.lines()).enumerate() {
            out.push(Style::Strong, if index == 0 { "  help: " } else { "        " });
            out.line(Style::Plain, line);
        }
        out
    }

    /// A line of `file:line:column`, which editors can open.
    pub(crate) fn place(&self, span: Span) -> Text {
        let mut out = Text::default();
        if span.is_known() {
            let file = FileName::new(span.file.relative_to(&self.controller.current_dir()));
            out.push(Style::Faint, "  --> ").line(Style::Place, Span { file, ..span }.to_string());
        }
        out
    }

    /// Only the line itself: its neighbours may belong to a task under `no_log`.
    fn excerpt(&mut self, span: Span, severity: Severity) -> Text {
        let mut out = Text::default();
        let Some(index) = (span.line as usize).checked_sub(1) else { return out };
        let lines = self.files.entry(span.file);
        let lines = lines.or_insert_with(|| read(&*self.controller, span.file).unwrap_or_default());
        let Some(line) = lines.get(index) else { return out };
        let (line, offset) = window(line, (span.column as usize).saturating_sub(1));
        let number = format!("{:>4}", span.line);
        out.push(Style::Faint, format!("{number} | ")).line(Style::Plain, line);
        out.push(Style::Faint, format!("{} | ", " ".repeat(number.len())));
        out.plain(" ".repeat(offset)).line(severity.style(), "^");
        out
    }
}

impl Severity {
    fn style(self) -> Style {
        match self {
            Self::Error => Style::Error,
            Self::Warning => Style::Warning,
            Self::Deprecation => Style::Deprecation,
        }
    }
}

/// Later lines are indented, so that no message can pass for a line of the run's output.
pub(crate) fn heading(severity: Severity, message: &str) -> Text {
    let label = match severity {
        Severity::Error => "ERROR",
        Severity::Warning => "WARNING",
        Severity::Deprecation => "DEPRECATION WARNING",
    };
    let mut out = Text::default();
    out.line(severity.style(), format!("[{label}]: {}", message.trim_end().replace('\n', "\n  ")));
    out
}

/// A position in a vault file counts in the decrypted text, which is never shown.
fn read(controller: &dyn Controller, file: FileName) -> Option<Vec<String>> {
    controller.entry(file.as_str()).filter(|entry| (1..=LARGEST_SOURCE).contains(&entry.size))?;
    let bytes = controller.read(file.as_str()).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let lines = text.lines().map(|line| line.replace('\t', " "));
    (!is_encrypted(text.as_bytes())).then(|| lines.collect())
}

/// The part of a line to show, and where the column falls in that part.
fn window(line: &str, column: usize) -> (String, usize) {
    let length = line.chars().count();
    let column = column.min(length);
    let start =
        column.saturating_sub(WIDEST_EXCERPT / 2).min(length.saturating_sub(WIDEST_EXCERPT));
    let shown: String = line.chars().skip(start).take(WIDEST_EXCERPT).collect();
    let before = if start > 0 { "..." } else { "" };
    let after = if start + WIDEST_EXCERPT < length { "..." } else { "" };
    (format!("{before}{shown}{after}"), before.len() + column - start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_stays_under_its_character_in_a_long_line() {
        for column in [0, 59, 61, 500, 999] {
            let line = format!("{}!{}", "é".repeat(column), "é".repeat(999 - column));
            let (shown, offset) = window(&line, column);
            assert_eq!(shown.chars().nth(offset), Some('!'));
            assert!(shown.chars().count() <= WIDEST_EXCERPT + 6);
        }
    }
}
