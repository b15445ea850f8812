//! The record of one expression's evaluation.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Span, Value};

/// An expression with the value that it had, and the same for each of its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// The source text of this part.
    pub text: Arc<str>,
    /// What joins the parts: `and`, `not`, `==`, `in`, `| int`, `is defined`. Empty for a leaf.
    pub operator: Arc<str>,
    pub operand: Operand,
    /// The variable that a leaf such as `probe.rc` starts from. A literal has none.
    pub variable: Option<Arc<str>>,
    /// The value's own span, which would not survive serialisation inside it.
    pub origin: Span,
    pub parts: Vec<Evaluation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operand {
    Value(Value),
    Undefined,
    Failed(String),
    /// Short-circuited, and so not read.
    NotEvaluated,
}
