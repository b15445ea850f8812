//! Recording the value of each part of an expression while it is evaluated.

use std::cell::RefCell;

use understudy_value::{Evaluation, Operand, Span, Value};

use super::Render;
use crate::Result;
use crate::object::Object;
use crate::syntax::{Expr, ExprKind};

/// The parts evaluated so far of the expression under way, each with its place in the text.
#[derive(Default)]
pub(crate) struct Explainer(RefCell<Vec<((usize, usize), Evaluation)>>);

impl Explainer {
    /// A clause that was never evaluated as an expression, such as a bare `true`, is a leaf.
    pub(crate) fn into_evaluation(self, clause: &Value) -> Evaluation {
        self.0.into_inner().pop().map(|(_, evaluation)| evaluation).unwrap_or_else(|| Evaluation {
            text: clause.to_string().into(),
            operator: "".into(),
            operand: Operand::Value(clause.clone()),
            variable: None,
            origin: clause.span,
            parts: Vec::new(),
        })
    }
}

impl<'a> Render<'a> {
    pub(super) fn explained(
        &self,
        explainer: &'a Explainer,
        expr: &Expr,
        evaluate: impl FnOnce(&Self) -> Result<Object>,
    ) -> Result<Object> {
        let siblings = explainer.0.take();
        let result = evaluate(&Self { explainer: (!is_leaf(expr)).then_some(explainer), ..*self });
        let mut evaluated = explainer.0.replace(siblings);
        let mut evaluation = self.unevaluated(expr, |part| {
            let index = evaluated.iter().position(|(place, _)| *place == (part.start, part.end))?;
            Some(evaluated.remove(index).1)
        });
        evaluation.operand = match result.as_ref().map_err(Clone::clone).and_then(Object::usable) {
            Ok(object) => {
                evaluation.origin = object.span;
                Operand::Value(object.peek())
            }
            Err(error) if error.is_undefined() => Operand::Undefined,
            Err(error) => error.as_operand(self.t.state.notes.borrow().read_secret),
        };
        explainer.0.borrow_mut().push(((expr.start, expr.end), evaluation));
        result
    }

    fn unevaluated(
        &self,
        expr: &Expr,
        mut known: impl FnMut(&Expr) -> Option<Evaluation>,
    ) -> Evaluation {
        let parts = if is_leaf(expr) { Vec::new() } else { expr.parts() };
        let part = |part| known(part).unwrap_or_else(|| self.unevaluated(part, nothing_known));
        Evaluation {
            text: self.source.text_of(expr).into(),
            operator: if is_leaf(expr) { "".into() } else { expr.operator().into() },
            operand: Operand::NotEvaluated,
            variable: expr.root().cloned(),
            origin: Span::default(),
            parts: parts.into_iter().map(part).collect(),
        }
    }
}

fn nothing_known(_: &Expr) -> Option<Evaluation> {
    None
}

/// A path such as `probe.rc`, or a literal.
fn is_leaf(expr: &Expr) -> bool {
    expr.root().is_some() || is_literal(expr)
}

fn is_literal(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(expr.kind, Constant(_) | Embedded(_) | List(_) | Tuple(_) | Dict(_) | Negative(_))
        && expr.parts().into_iter().all(is_literal)
}
