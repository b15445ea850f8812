//! Syntax errors, with advice on the slips that usually cause them.

use granit_parser::{ErrorKind, ScanError};

use super::{MAX_DEPTH, span_at};
use crate::{FileName, Problem, Span};

const USE_SPACES: &str = "indent with spaces: YAML does not allow tabs";
pub(super) const QUOTE_TEMPLATES: &str =
    "a value that starts with `{{` must be quoted as a whole: \"{{ name }}\"";

pub(super) fn explain(error: &ScanError, text: &str, file: FileName) -> Problem {
    let span = span_at(file, error.marker());
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        return too_deep(span);
    }
    if matches!(error.kind(), ErrorKind::TabInPlainScalar) {
        // The parser points at the value before the tab.
        let mut later = text.lines().zip(1..).skip(span.line as usize);
        let tabbed = later.find(|(line, _)| line.trim_start_matches(' ').starts_with('\t'));
        let span = tabbed.map_or(span, |(_, line)| Span::new(file, line, 1));
        return Problem::new(span, "invalid YAML: a tab in the indentation").with_help(USE_SPACES);
    }
    if let Some(line) = unspaced_key(text, span) {
        return Problem::new(
            Span::new(file, line, 1),
            "invalid YAML: a no-break space after a colon",
        )
        .with_help("retype it as a plain space");
    }
    let line = text.lines().nth(error.marker().line().saturating_sub(1)).unwrap_or_default();
    let problem = Problem::new(span, format!("invalid YAML: {}", error.info()));
    Problem { help: advise(error.kind(), line).map(str::to_owned), ..problem }
}

/// The parser reads such a key as text, and fails only at the next one.
fn unspaced_key(text: &str, error: Span) -> Option<u32> {
    let mut nearby = text.lines().zip(1..).skip(error.line.saturating_sub(2) as usize).take(2);
    let is_unspaced =
        |line: &str| line.split_once(':').is_some_and(|it| it.1.starts_with('\u{a0}'));
    nearby.find(|(line, _)| is_unspaced(line)).map(|(_, number)| number)
}

pub(super) fn too_deep(span: Span) -> Problem {
    Problem::new(span, format!("the YAML is nested deeper than the limit of {MAX_DEPTH} levels"))
}

/// A warning for an unquoted value that looks quoted, as one pasted from a web page does.
pub fn curly_quotes(text: &str, span: Span) -> Option<Problem> {
    (text.starts_with(['“', '‘']) && text.ends_with(['”', '’'])).then(|| {
        Problem::new(span, "these curly quotes become part of the value")
            .with_help("to quote it, use \" or '; to keep them, put those around them")
    })
}

fn advise(kind: &ErrorKind, line: &str) -> Option<&'static str> {
    let content = line.trim_start_matches([' ', '\t', '\u{a0}', '-']);
    let indent = &line[..line.len() - content.len()];
    let value = content.split_once(": ").map_or(content, |(_, value)| value).trim();
    let is_quoted = value.starts_with(['"', '\'']);
    Some(match kind {
        _ if line.contains('\0') => "the file may be UTF-16: save it with the encoding UTF-8",
        _ if content.starts_with("```") => "this is the fence of a Markdown block: delete the line",
        _ if indent.contains('\t') => USE_SPACES,
        _ if indent.contains('\u{a0}') => "this line is indented with no-break spaces: retype them",
        _ if line.contains(['“', '”', '‘', '’']) => {
            "this line has curly quotes, which YAML reads as letters: use \" or '"
        }
        _ if value.starts_with("{{") => QUOTE_TEMPLATES,
        ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
            "inside double quotes a backslash starts an escape: double it, or use single quotes"
        }
        ErrorKind::InvalidTrailingDoubleQuotedScalar
        | ErrorKind::InvalidTrailingSingleQuotedScalar => {
            "a value that starts with a quote must end with it: put other quotes around the whole"
        }
        ErrorKind::UnknownAnchor => {
            "a value that starts with `*` is an alias: quote it to make it text"
        }
        _ if !is_quoted && !value.starts_with(['{', '[']) && value.contains(": ") => {
            "a value that holds a colon and a space must be quoted"
        }
        ErrorKind::MappingValueNotAllowed
        | ErrorKind::ExpectedBlockMappingKey
        | ErrorKind::ExpectedBlockSequenceEntry
        | ErrorKind::InvalidIndentation => {
            "check that this line is indented like its neighbours, and that the key above has its colon"
        }
        _ => return None,
    })
}
