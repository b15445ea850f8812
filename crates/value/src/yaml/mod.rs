//! YAML 1.1 and JSON, typed as Ansible types them, with a position on every key and value.
//!
//! As in Ansible, a file that is valid JSON is read as JSON; text that has no file's name is not.
//! A scalar's position is where its text starts: after an opening quote, or below a `|` or `>`.

mod advice;
mod builder;
mod dump;
mod dump_scalar;
mod scalar;
mod timestamp;

use std::borrow::Cow;

use granit_parser::{ErrorKind, Parser, ScanError};
use serde::de::IgnoredAny;

use self::builder::Builder;
pub use self::dump::{Scalars, Style, dump};
use crate::{FileName, Problem, Span, Value};
pub use advice::curly_quotes;

pub const MAX_BYTES: usize = 32 << 20;
const MAX_DEPTH: usize = 100;
/// How much aliases may repeat, counting one for each value and for each 16 bytes of text.
const MAX_ALIASED: usize = 2_000_000;

#[derive(Clone, Debug, Default)]
pub struct Parsed<T> {
    pub value: T,
    /// Repeated keys.
    pub warnings: Vec<Problem>,
}

/// One document. An empty text is null. Text in it may be a template only if `trusted`.
pub fn parse(text: &str, file: FileName, trusted: bool) -> Result<Value, Problem> {
    parse_with_warnings(text, file, trusted).map(|parsed| parsed.value)
}

pub fn parse_with_warnings(
    text: &str,
    file: FileName,
    trusted: bool,
) -> Result<Parsed<Value>, Problem> {
    let Parsed { value: documents, warnings } = parse_documents(text, file, trusted)?;
    if let Some(second) = documents.get(1) {
        return Err(Problem::new(second.span, "expected one YAML document, but found another")
            .with_help("a line of `---` starts a new document: remove the second one"));
    }
    let empty = || Value::null().at(Span::new(file, 1, 1));
    Ok(Parsed { value: documents.into_iter().next().unwrap_or_else(empty), warnings })
}

/// Every document in a stream.
pub fn parse_documents(
    text: &str,
    file: FileName,
    trusted: bool,
) -> Result<Parsed<Vec<Value>>, Problem> {
    documents(text, file, trusted, true)
}

/// As `from_yaml` reads text: untrusted, and by YAML's rules even if it is JSON, so `1e3` is text.
pub fn parse_data(text: &str) -> Result<Vec<Value>, Problem> {
    documents(text, FileName::default(), false, false).map(|parsed| parsed.value)
}

fn documents(
    text: &str,
    file: FileName,
    trusted: bool,
    may_be_json: bool,
) -> Result<Parsed<Vec<Value>>, Problem> {
    if text.len() > MAX_BYTES {
        let message = format!("the YAML is larger than the limit of {} MB", MAX_BYTES >> 20);
        return Err(Problem::new(Span::new(file, 0, 0), message));
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let is_json = may_be_json && serde_json::from_str::<IgnoredAny>(text).is_ok();
    let mut text = Cow::from(text);
    let mut repairs = 0;
    loop {
        match build(&text, Builder::new(file, trusted, is_json)) {
            Ok(built) => return built,
            // Ansible's parser lets a comment follow a quote or a bracket with no space.
            Err(error) => match glued_comment(&error, &text)
                .filter(|_| repairs * text.len() < MAX_BYTES / 8)
            {
                Some(at) => text.to_mut().insert(at, ' '),
                None => return Err(advice::explain(&error, &text, file)),
            },
        }
        repairs += 1;
    }
}

/// The outer error is the syntax's, and the inner one is a value's.
fn build(
    text: &str,
    mut builder: Builder,
) -> Result<Result<Parsed<Vec<Value>>, Problem>, ScanError> {
    let options = granit_parser::options! {
        emit_anchor_events: true,
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
    };
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, place) = event?;
        if let Err(problem) = builder.take(event, place, text) {
            return Ok(Err(problem));
        }
    }
    Ok(Ok(builder.finish()))
}

fn glued_comment(error: &ScanError, text: &str) -> Option<usize> {
    let at = error.marker().byte_offset()?;
    (matches!(error.kind(), ErrorKind::CommentNotSeparated) && text.get(at..)?.starts_with('#'))
        .then_some(at)
}

/// What `text` would be if written in YAML without quotes: `0644` is 420, and `no` is false.
pub fn plain_scalar(text: &str) -> Option<Value> {
    scalar::resolve(text).ok().map(Value::from)
}

fn span_at(file: FileName, marker: &granit_parser::Marker) -> Span {
    Span::new(file, marker.line() as u32, marker.col() as u32 + 1)
}
