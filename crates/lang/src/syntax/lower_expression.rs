//! minijinja's expressions into ours.
//!
//! Its spans end in the right place but often start in the wrong one, so each start is taken from
//! the leftmost operand.

use std::ops::Range;

use itertools::Itertools;
use minijinja::machinery::{Span, ast};
use minijinja::value::ValueKind;
use num_bigint::BigInt;
use understudy_text::escapes;
use understudy_value::{Marks, Value};

use super::{Application, Argument, CAPTURED, Expr, ExprKind, Fault, Lowering, is_template};
use crate::object::{Comparison, Operator};
use crate::registry::{Role, is_from_collection};

type Lowered<T = Expr> = Result<T, Fault>;

impl Lowering<'_> {
    pub(super) fn expr(&mut self, parsed: &ast::Expr<'_>) -> Lowered {
        let Range { start, end } = self.range(parsed.span());
        let kind = self.kind(parsed)?;
        let mut expr = Expr { kind, start, end };
        let leftmost = match &expr.kind {
            ExprKind::Call(callee, _) => Some(&**callee),
            ExprKind::List(_) | ExprKind::Tuple(_) | ExprKind::Dict(_) => None,
            ExprKind::Not(_) | ExprKind::Negative(_) => None,
            _ => expr.parts().first().copied(),
        };
        expr.start = leftmost.map_or(start, |operand| self.with_brackets(operand));
        Ok(expr)
    }

    pub(super) fn optional(&mut self, parsed: &Option<ast::Expr<'_>>) -> Lowered<Option<Expr>> {
        parsed.as_ref().map(|parsed| self.expr(parsed)).transpose()
    }

    pub(super) fn range(&self, span: Span) -> Range<usize> {
        self.prepared.original(span.start_offset)..self.prepared.original(span.end_offset)
    }

    pub(super) fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    /// Where an operand starts, counting the brackets around it.
    fn with_brackets(&self, operand: &Expr) -> usize {
        let mut before = self.slice(0..operand.start);
        let mut after = self.slice(operand.end..self.text.len());
        while let Some(rest) = after.trim_start().strip_prefix(')')
            && let Some(outer) = before.trim_end().strip_suffix('(')
        {
            (before, after) = (outer, rest);
        }
        before.len()
    }

    fn boxed(&mut self, parsed: &ast::Expr<'_>) -> Lowered<Box<Expr>> {
        self.expr(parsed).map(Box::new)
    }

    fn all(&mut self, parsed: &[ast::Expr<'_>]) -> Lowered<Vec<Expr>> {
        parsed.iter().map(|item| self.expr(item)).collect()
    }

    fn kind(&mut self, parsed: &ast::Expr<'_>) -> Lowered<ExprKind> {
        match parsed {
            ast::Expr::Var(it) => Ok(self.variable(it.id)),
            ast::Expr::Const(it) => self.constant(&it.value, it.span()),
            ast::Expr::List(it) => self.all(&it.items).map(ExprKind::List),
            ast::Expr::Tuple(it) => self.all(&it.items).map(ExprKind::Tuple),
            ast::Expr::Map(it) => self.dict(it),
            ast::Expr::GetAttr(it) => {
                self.boxed(&it.expr).map(|owner| ExprKind::Attribute(owner, it.name.into()))
            }
            ast::Expr::GetItem(it) => self.item(it),
            ast::Expr::Slice(it) => self.slice_of(it),
            ast::Expr::UnaryOp(it) => self.unary(it),
            ast::Expr::BinOp(it) => self.binary(it),
            ast::Expr::Compare(it) => self.chain(it),
            ast::Expr::IfExpr(it) => self.choice(it),
            ast::Expr::Filter(it) => {
                self.application(Role::Filter, it.name, it.expr.as_ref(), &it.args, it.span())
            }
            ast::Expr::Test(it) => {
                self.application(Role::Test, it.name, Some(&it.expr), &it.args, it.span())
            }
            ast::Expr::Call(it) => self.call(it),
        }
    }

    fn variable(&mut self, name: &str) -> ExprKind {
        self.implicit.caller |= name == "caller";
        self.implicit.varargs |= name == "varargs";
        self.implicit.kwargs |= name == "kwargs";
        ExprKind::Variable(name.into())
    }

    fn constant(&self, value: &minijinja::Value, span: Span) -> Lowered<ExprKind> {
        Ok(ExprKind::Constant(match value.kind() {
            ValueKind::Bool => value.is_true().into(),
            ValueKind::Number => match u128::try_from(value.clone()) {
                Ok(number) if value.is_integer() => BigInt::from(number).into(),
                _ => f64::try_from(value.clone()).ok().into(),
            },
            ValueKind::String => {
                let range = self.range(span);
                let Some(text) = self.strings(self.slice(range.clone())) else {
                    return Err(self.dialect.fault("a string has an invalid escape", range.start));
                };
                if self.embeds && is_template(&text) {
                    return Ok(ExprKind::Embedded(Value::from(text).marked(Marks::TRUSTED)));
                }
                text.into()
            }
            _ => Value::null(),
        }))
    }

    /// The text of one or more adjacent string literals.
    fn strings(&self, written: &str) -> Option<String> {
        let mut text = String::new();
        let mut chars = written.chars();
        while let Some(quote) = chars.find(|c| matches!(c, '"' | '\'')) {
            let mut inside = String::new();
            while let Some(c) = chars.next().filter(|c| *c != quote) {
                inside.push(c);
                inside.extend(if c == '\\' { chars.next() } else { None });
            }
            let inside = inside.replace('\n', &self.syntax.newline_sequence);
            text.push_str(&if self.keeps_backslashes { inside } else { unescape(&inside)? });
        }
        Some(text)
    }

    fn dict(&mut self, parsed: &ast::Map<'_>) -> Lowered<ExprKind> {
        let keys = self.all(&parsed.keys)?;
        Ok(ExprKind::Dict(keys.into_iter().zip(self.all(&parsed.values)?).collect()))
    }

    fn item(&mut self, parsed: &ast::GetItem<'_>) -> Lowered<ExprKind> {
        Ok(ExprKind::Item(self.boxed(&parsed.expr)?, self.boxed(&parsed.subscript_expr)?))
    }

    fn slice_of(&mut self, it: &ast::Slice<'_>) -> Lowered<ExprKind> {
        let bounds =
            [self.optional(&it.start)?, self.optional(&it.stop)?, self.optional(&it.step)?];
        Ok(ExprKind::Slice(self.boxed(&it.expr)?, Box::new(bounds)))
    }

    /// minijinja gives `a not in b` and `a is not b` as a `not` around the rest.
    fn unary(&mut self, parsed: &ast::UnaryOp<'_>) -> Lowered<ExprKind> {
        let mut operand = self.boxed(&parsed.expr)?;
        match (&parsed.op, &parsed.expr, &mut operand.kind) {
            (ast::UnaryOpKind::Neg, ..) => return Ok(ExprKind::Negative(operand)),
            (_, ast::Expr::Test(test), ExprKind::Apply(application))
                if self.slice(0..self.range(test.span()).start).trim_end().ends_with("not") =>
            {
                application.is_negated = true;
            }
            (_, ast::Expr::BinOp(_), ExprKind::Compare(left, rest))
                if self.slice(left.end..rest[0].1.start).contains("not") =>
            {
                rest[0].0 = Comparison::NotIn;
            }
            _ => return Ok(ExprKind::Not(operand)),
        }
        Ok(operand.kind)
    }

    fn binary(&mut self, parsed: &ast::BinOp<'_>) -> Lowered<ExprKind> {
        use ast::BinOpKind as Parsed;
        let embeds = self.embeds;
        self.embeds &= *self.dialect == super::Dialect::Condition;
        let (left, right) = (self.boxed(&parsed.left)?, self.boxed(&parsed.right)?);
        self.embeds = embeds;
        let operation = match parsed.op {
            Parsed::ScAnd => return Ok(ExprKind::And(left, right)),
            Parsed::ScOr => return Ok(ExprKind::Or(left, right)),
            Parsed::Add => Ok(Operator::Add),
            Parsed::Sub => Ok(Operator::Subtract),
            Parsed::Mul => Ok(Operator::Multiply),
            Parsed::Div => Ok(Operator::Divide),
            Parsed::FloorDiv => Ok(Operator::FloorDivide),
            Parsed::Rem => Ok(Operator::Modulo),
            Parsed::Pow => Ok(Operator::Power),
            Parsed::Concat => Ok(Operator::Concatenate),
            Parsed::Eq => Err(Comparison::Equal),
            Parsed::Ne => Err(Comparison::NotEqual),
            Parsed::Lt => Err(Comparison::Less),
            Parsed::Lte => Err(Comparison::LessOrEqual),
            Parsed::Gt => Err(Comparison::Greater),
            Parsed::Gte => Err(Comparison::GreaterOrEqual),
            Parsed::In => Err(Comparison::In),
        };
        Ok(match operation {
            Ok(operator) => ExprKind::Binary(operator, left, right),
            Err(comparison) => ExprKind::Compare(left, vec![(comparison, *right)]),
        })
    }

    fn chain(&mut self, parsed: &ast::Compare<'_>) -> Lowered<ExprKind> {
        use ast::CompareOpKind as Parsed;
        let first = self.boxed(&parsed.expr)?;
        let rest = parsed.ops.iter().map(|link| {
            let comparison = match link.op {
                Parsed::Eq => Comparison::Equal,
                Parsed::Ne => Comparison::NotEqual,
                Parsed::Lt => Comparison::Less,
                Parsed::Lte => Comparison::LessOrEqual,
                Parsed::Gt => Comparison::Greater,
                Parsed::Gte => Comparison::GreaterOrEqual,
                Parsed::In => Comparison::In,
                Parsed::NotIn => Comparison::NotIn,
            };
            Ok((comparison, self.expr(&link.expr)?))
        });
        Ok(ExprKind::Compare(first, rest.try_collect()?))
    }

    fn choice(&mut self, parsed: &ast::IfExpr<'_>) -> Lowered<ExprKind> {
        let outer = std::mem::replace(&mut self.is_conditional, true);
        let (then, test) = (self.boxed(&parsed.true_expr)?, self.boxed(&parsed.test_expr)?);
        let otherwise = self.optional(&parsed.false_expr)?.map(Box::new);
        self.is_conditional = outer;
        Ok(ExprKind::Choice { then, test, otherwise })
    }

    fn application(
        &mut self,
        role: Role,
        name: &str,
        subject: Option<&ast::Expr<'_>>,
        arguments: &[ast::CallArg<'_>],
        span: Span,
    ) -> Lowered<ExprKind> {
        let start = self.range(span).start;
        let subject = match subject {
            Some(subject) => self.expr(subject)?,
            None => Expr { kind: ExprKind::Variable(CAPTURED.into()), start, end: start },
        };
        let plugin = role.find(name);
        if plugin.is_none() && !self.is_conditional && !is_from_collection(name) {
            return Err(Fault(role.unknown(name), start));
        }
        let (name, arguments) = (name.into(), self.arguments(arguments)?);
        let application = Application { role, name, plugin, is_negated: false, subject, arguments };
        Ok(ExprKind::Apply(Box::new(application)))
    }

    pub(super) fn call(&mut self, parsed: &ast::Call<'_>) -> Lowered<ExprKind> {
        let callee = self.boxed(&parsed.expr)?;
        let embeds = self.embeds;
        self.embeds |= callee.is_lookup();
        let arguments = self.arguments(&parsed.args)?;
        self.embeds = embeds;
        Ok(ExprKind::Call(callee, arguments))
    }

    fn arguments(&mut self, parsed: &[ast::CallArg<'_>]) -> Lowered<Vec<Argument>> {
        let lowered = parsed.iter().map(|argument| match argument {
            ast::CallArg::Pos(it) => self.expr(it).map(Argument::Positional),
            ast::CallArg::Kwarg(name, it) => Ok(Argument::Named((*name).into(), self.expr(it)?)),
            ast::CallArg::PosSplat(it) => self.expr(it).map(Argument::Spread),
            ast::CallArg::KwargSplat(it) => self.expr(it).map(Argument::SpreadNamed),
        });
        lowered.collect()
    }
}

/// Python's string escapes. One that it does not know keeps its backslash.
pub(super) fn unescape(written: &str) -> Option<String> {
    let mut text = String::new();
    let mut rest = written;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        rest = match after.strip_prefix('\n') {
            Some(next_line) => next_line,
            None => escapes::in_literal(after).inspect(|(c, _)| text.push(*c))?.1,
        };
    }
    Some(text + rest)
}
