//! From text to the tree that is evaluated.

mod dialect;
mod lower_expression;
mod lower_statement;
mod prepare;
mod tree;

use std::sync::Arc;

use minijinja::machinery;
use understudy_value::{FileName, Span};

pub(crate) use dialect::Dialect;
pub use dialect::{Syntax, is_template};
pub(crate) use tree::*;

use crate::{Error, ErrorKind, Extensions, Result};
use prepare::Prepared;

pub(crate) struct Template {
    /// Without its header, and with every line ending in `\n`. The tree's offsets point here.
    pub(crate) text: Arc<str>,
    pub(crate) body: Vec<Statement>,
    pub(crate) blocks: Vec<Arc<Block>>,
    /// After the header's changes.
    pub(crate) syntax: Arc<Syntax>,
    pub(crate) trailing_newlines: usize,
    lines: Lines,
}

/// A template and where it came from, which the cache cannot hold: two files may share a text.
#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) template: Arc<Template>,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// YAML's quoting and folding hide where each part was, so all parts share the value's position.
    Value(Span),
    File(FileName),
}

struct Lines {
    starts: Vec<usize>,
    first: usize,
}

/// A syntax error, and its offset in [`Template::text`].
struct Fault(Error, usize);

/// What turning minijinja's tree into ours needs to know, and what it learns on the way.
struct Lowering<'a> {
    text: &'a str,
    prepared: &'a Prepared,
    syntax: &'a Syntax,
    dialect: &'a Dialect,
    extensions: Extensions,
    /// In `{{ }}` in a playbook, a backslash stands for itself.
    keeps_backslashes: bool,
    /// A string here is itself a template: in a condition, or as a lookup's term.
    embeds: bool,
    /// Under an `if`, an unknown filter is an error only when reached.
    is_conditional: bool,
    /// Which of `caller`, `varargs` and `kwargs` the macro being lowered has used.
    implicit: Implicit,
    blocks: Vec<Arc<Block>>,
}

impl Template {
    pub(crate) fn parse(
        written: &str,
        dialect: &Dialect,
        extensions: Extensions,
        origin: Origin,
    ) -> Result<Self> {
        let (syntax, rest) = dialect.split_header(written).map_err(|it| it.at(origin.span()))?;
        let text: Arc<str> = rest.replace("\r\n", "\n").replace('\r', "\n").into();
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let lines = Lines { starts: starts.collect(), first: 1 + usize::from(rest != written) };
        let (body, blocks) = lower(&text, &syntax, dialect, extensions)
            .map_err(|Fault(error, offset)| error.at(lines.locate(&text, offset, origin)))?;
        let trailing_newlines = rest.len() - rest.trim_end_matches('\n').len();
        Ok(Self { text, body, blocks, syntax, trailing_newlines, lines })
    }

    pub(crate) fn lone_expression(&self) -> Option<&Expr> {
        if let [Statement::Print(expr)] = self.body.as_slice() { Some(expr) } else { None }
    }
}

fn lower(
    text: &str,
    syntax: &Syntax,
    dialect: &Dialect,
    extensions: Extensions,
) -> Result<(Vec<Statement>, Vec<Arc<Block>>), Fault> {
    let config = syntax.to_config().map_err(|error| Fault(error, 0))?;
    let prepared = Prepared::new(text, dialect, &config)?;
    let mut lowering = Lowering {
        text,
        prepared: &prepared,
        syntax,
        dialect,
        extensions,
        keeps_backslashes: false,
        embeds: *dialect == Dialect::Condition,
        is_conditional: false,
        implicit: Implicit::default(),
        blocks: Vec::new(),
    };
    let rejected = |error: minijinja::Error| {
        let offset = prepared.error_offset(&error);
        if error.detail().is_some_and(|detail| detail.contains("recursion limit")) {
            return Fault(crate::limits::exceeded("nests its brackets or tags too deeply"), offset);
        }
        let mut fault = dialect.fault(error.detail().unwrap_or("invalid syntax"), offset);
        let around = text.get(offset.saturating_sub(1)..).unwrap_or_default();
        if around.contains("{{") && (dialect.is_expression() || around.starts_with("{{")) {
            fault.0 = fault.0.with_help("inside an expression, name a variable without {{ }}");
        }
        fault
    };
    let body = if dialect.is_expression() {
        let parsed = machinery::parse_expr(&prepared.text).map_err(rejected)?;
        vec![Statement::Print(lowering.expr(&parsed)?)]
    } else {
        let parsed = machinery::parse(&prepared.text, "", config).map_err(rejected)?;
        lowering.statements(std::slice::from_ref(&parsed))?
    };
    Ok((body, lowering.blocks))
}

impl Dialect {
    fn fault(&self, cause: &str, offset: usize) -> Fault {
        let place = if self.is_expression() { "expression" } else { "template" };
        Fault(Error::of(ErrorKind::Syntax, format!("Syntax error in {place}: {cause}")), offset)
    }
}

impl Source {
    pub(crate) fn text_of(&self, expr: &Expr) -> &str {
        self.template.text.get(expr.start..expr.end).unwrap_or_default()
    }

    pub(crate) fn span_of(&self, expr: &Expr) -> Span {
        self.template.lines.locate(&self.template.text, expr.start, self.origin)
    }
}

impl Origin {
    pub(crate) fn span(self) -> Span {
        match self {
            Self::Value(span) => span,
            Self::File(file) => Span::new(file, 1, 1),
        }
    }
}

impl Lines {
    fn locate(&self, text: &str, offset: usize, origin: Origin) -> Span {
        let Origin::File(file) = origin else { return origin.span() };
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let column = text.get(self.starts[line]..offset).map_or(0, |before| before.chars().count());
        Span::new(file, (line + self.first) as u32, column as u32 + 1)
    }
}
