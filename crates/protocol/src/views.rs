//! Insight's views that hold values, in the form that crosses to the page.

use serde::{Deserialize, Serialize};
use understudy_insight::{self as insight, Place};
use understudy_value::{FileName, Span};

use crate::Shown;

#[derive(Serialize, Deserialize)]
pub struct Condition {
    pub keyword: String,
    pub summary: Option<String>,
    pub clauses: Vec<Clause>,
}

#[derive(Serialize, Deserialize)]
pub struct Clause {
    pub text: String,
    pub span: Span,
    pub inherited_from: Option<String>,
    pub held: Option<bool>,
    pub tree: Option<Node>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub text: String,
    pub value: Shown,
    pub variable: Option<String>,
    pub origin: Span,
    pub parts: Vec<Node>,
}

#[derive(Serialize, Deserialize)]
pub struct Argument {
    pub name: String,
    pub value: Shown,
    pub written: Option<Shown>,
    pub omitted: bool,
    pub span: Span,
}

#[derive(Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub value: Shown,
    pub reasons: Vec<String>,
    pub definitions: Vec<Definition>,
    pub reads: Vec<Variable>,
}

#[derive(Serialize, Deserialize)]
pub struct Definition {
    pub level: Option<u8>,
    pub source: String,
    pub span: Span,
    pub written: Shown,
    pub wins: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Write {
    pub task: String,
    pub span: Span,
    pub action: String,
}

/// Nowhere, for no place.
pub fn span_of<'a>(place: impl Into<Option<&'a Place>>) -> Span {
    let span = |place: &Place| Span::new(FileName::new(&place.file), place.line, place.column);
    place.into().map(span).unwrap_or_default()
}

pub fn convert<A: Into<B>, B>(views: Vec<A>) -> Vec<B> {
    views.into_iter().map(Into::into).collect()
}

impl From<insight::ConditionView> for Condition {
    fn from(view: insight::ConditionView) -> Self {
        Self { keyword: view.keyword, summary: view.summary, clauses: convert(view.clauses) }
    }
}

impl From<insight::ClauseView> for Clause {
    fn from(view: insight::ClauseView) -> Self {
        let insight::ClauseView { text, place, inherited_from, held, tree } = view;
        Self { text, span: span_of(&place), inherited_from, held, tree: tree.map(Into::into) }
    }
}

impl From<insight::Node> for Node {
    fn from(insight::Node { text, value, variable, origin, parts, .. }: insight::Node) -> Self {
        Self {
            text,
            value: Shown::line(&value),
            variable,
            origin: span_of(&origin),
            parts: convert(parts),
        }
    }
}

impl From<insight::ArgumentView> for Argument {
    fn from(view: insight::ArgumentView) -> Self {
        let insight::ArgumentView { name, value, written, omitted, place } = view;
        Self {
            name,
            value: Shown::tree(&value),
            written: written.as_ref().map(Shown::line),
            omitted,
            span: span_of(&place),
        }
    }
}

impl From<insight::VariableView> for Variable {
    fn from(view: insight::VariableView) -> Self {
        let insight::VariableView { name, value, reasons, definitions, reads } = view;
        Self {
            name,
            value: Shown::tree(&value),
            reasons,
            definitions: convert(definitions),
            reads: convert(reads),
        }
    }
}

impl From<insight::DefinitionView> for Definition {
    fn from(view: insight::DefinitionView) -> Self {
        let insight::DefinitionView { level, source, place, written, wins } = view;
        Self { level, source, span: span_of(&place), written: Shown::line(&written), wins }
    }
}

impl From<insight::WriteView> for Write {
    fn from(view: insight::WriteView) -> Self {
        Self { task: view.task, span: span_of(&view.place), action: view.action }
    }
}
