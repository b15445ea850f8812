//! The settings that decide how a text is read, and the `#jinja2:` header that changes them.

use std::sync::{Arc, LazyLock};

use minijinja::syntax::SyntaxConfig;

use super::lower_expression::unescape;
use crate::{Error, ErrorKind, Result};

const HEADER: &str = "#jinja2:";

/// Whether trusted text would be templated.
pub fn is_template(text: &str) -> bool {
    let opens_tag = |(at, _)| matches!(text.as_bytes().get(at + 1), Some(b'{' | b'%' | b'#'));
    text.match_indices('{').any(opens_tag) || text.starts_with(HEADER)
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Dialect {
    /// Text in a playbook.
    Inline,
    Expression,
    /// An expression whose strings may hold templates.
    Condition,
    File(Arc<Syntax>),
}

/// The fields are named as the `template` module and the header name them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Syntax {
    pub block_start_string: String,
    pub block_end_string: String,
    pub variable_start_string: String,
    pub variable_end_string: String,
    pub comment_start_string: String,
    pub comment_end_string: String,
    pub line_statement_prefix: String,
    pub line_comment_prefix: String,
    pub trim_blocks: bool,
    pub lstrip_blocks: bool,
    pub keep_trailing_newline: bool,
    pub newline_sequence: String,
}

impl Default for Syntax {
    fn default() -> Self {
        Self {
            block_start_string: "{%".into(),
            block_end_string: "%}".into(),
            variable_start_string: "{{".into(),
            variable_end_string: "}}".into(),
            comment_start_string: "{#".into(),
            comment_end_string: "#}".into(),
            line_statement_prefix: String::new(),
            line_comment_prefix: String::new(),
            trim_blocks: true,
            lstrip_blocks: false,
            keep_trailing_newline: false,
            newline_sequence: "\n".into(),
        }
    }
}

impl Dialect {
    pub(super) fn is_expression(&self) -> bool {
        matches!(self, Self::Expression | Self::Condition)
    }

    pub(super) fn split_header<'t>(&self, text: &'t str) -> Result<(Arc<Syntax>, &'t str)> {
        static USUAL: LazyLock<Arc<Syntax>> = LazyLock::new(Arc::default);
        let mut syntax = if let Self::File(syntax) = self { syntax.clone() } else { USUAL.clone() };
        let Some(header) = text.strip_prefix(HEADER) else { return Ok((syntax, text)) };
        let (line, rest) =
            header.split_once('\n').ok_or_else(|| invalid("no newline follows it"))?;
        for pair in line.split(',') {
            let Some((name, value)) = pair.split_once(':') else {
                return Err(invalid(format_args!("'{}' is not `name: value`", pair.trim())));
            };
            Arc::make_mut(&mut syntax).set(name.trim(), value.trim())?;
        }
        Ok((syntax, rest))
    }
}

impl Syntax {
    fn set(&mut self, name: &str, literal: &str) -> Result<()> {
        let flag = || match literal {
            "True" => Ok(true),
            "False" => Ok(false),
            _ => Err(invalid(format_args!("{name} must be True or False, not {literal}"))),
        };
        let text = || {
            let inside = |quote| literal.strip_prefix(quote)?.strip_suffix(quote);
            let text = inside('"').or(inside('\'')).or((literal == "None").then_some(""));
            text.and_then(unescape).ok_or_else(|| invalid(format_args!("{name} must be in quotes")))
        };
        match name {
            "block_start_string" => self.block_start_string = text()?,
            "block_end_string" => self.block_end_string = text()?,
            "variable_start_string" => self.variable_start_string = text()?,
            "variable_end_string" => self.variable_end_string = text()?,
            "comment_start_string" => self.comment_start_string = text()?,
            "comment_end_string" => self.comment_end_string = text()?,
            "line_statement_prefix" => self.line_statement_prefix = text()?,
            "line_comment_prefix" => self.line_comment_prefix = text()?,
            "newline_sequence" => self.newline_sequence = text()?,
            "trim_blocks" => self.trim_blocks = flag()?,
            "lstrip_blocks" => self.lstrip_blocks = flag()?,
            "keep_trailing_newline" => self.keep_trailing_newline = flag()?,
            _ => return Err(invalid(format_args!("there is no option '{name}'"))),
        }
        Ok(())
    }

    pub(super) fn to_config(&self) -> Result<SyntaxConfig> {
        SyntaxConfig::builder()
            .block_delimiters(self.block_start_string.clone(), self.block_end_string.clone())
            .variable_delimiters(
                self.variable_start_string.clone(),
                self.variable_end_string.clone(),
            )
            .comment_delimiters(self.comment_start_string.clone(), self.comment_end_string.clone())
            .line_statement_prefix(self.line_statement_prefix.clone())
            .line_comment_prefix(self.line_comment_prefix.clone())
            .trim_blocks(self.trim_blocks)
            .lstrip_blocks(self.lstrip_blocks)
            .keep_trailing_newline(self.keep_trailing_newline)
            .build()
            .map_err(|_| {
                Error::new("The template's delimiters must differ, and none may be empty.")
            })
    }
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::of(ErrorKind::Syntax, format!("Syntax error in the {HEADER} header: {cause}."))
}
