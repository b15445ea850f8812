//! `$((...))`, in 64 bits that wrap.

use brush_parser::ast::{
    ArithmeticExpr as Expr, ArithmeticTarget, BinaryOperator as Binary,
    UnaryAssignmentOperator as Step, UnaryOperator,
};

use super::{Flow, Shell, limits, unsupported};

impl Shell<'_> {
    pub(super) fn calculate(&mut self, written: &str) -> Flow<i64> {
        let text = self.expand_document(written)?;
        self.calculate_expanded(&text)
    }

    pub(super) fn calculate_expanded(&mut self, text: &str) -> Flow<i64> {
        limits::check_expression(text)?;
        match brush_parser::arithmetic::parse(text) {
            Ok(expression) => self.nested(|shell| shell.evaluate(&expression, text)),
            Err(_) => self.arithmetic_error("syntax error", text),
        }
    }

    fn arithmetic_error(&mut self, cause: &str, text: &str) -> Flow<i64> {
        let dash = format!("arithmetic expression: {cause}: \"{text}\"");
        self.abort(&self.by_dialect(dash, format!("{text}: {cause}")))
    }

    fn evaluate(&mut self, expression: &Expr, text: &str) -> Flow<i64> {
        Ok(match expression {
            Expr::Literal(number) => *number,
            Expr::Reference(target) => self.number_in(target)?,
            Expr::UnaryOp(operator, operand) => match (operator, self.evaluate(operand, text)?) {
                (UnaryOperator::UnaryPlus, number) => number,
                (UnaryOperator::UnaryMinus, number) => number.wrapping_neg(),
                (UnaryOperator::BitwiseNot, number) => !number,
                (UnaryOperator::LogicalNot, number) => i64::from(number == 0),
            },
            Expr::BinaryOp(operator, left, right) => {
                let left = self.evaluate(left, text)?;
                self.combine(*operator, left, right, text)?
            }
            Expr::Conditional(condition, yes, no) => {
                let chosen = if self.evaluate(condition, text)? == 0 { no } else { yes };
                self.evaluate(chosen, text)?
            }
            Expr::Assignment(target, value) => {
                let value = self.evaluate(value, text)?;
                self.store(target, value)?
            }
            Expr::BinaryAssignment(operator, target, right) => {
                let left = self.number_in(target)?;
                let value = self.combine(*operator, left, right, text)?;
                self.store(target, value)?
            }
            Expr::UnaryAssignment(..) if !self.state.is_bash => {
                return self.arithmetic_error("expecting primary", text);
            }
            Expr::UnaryAssignment(step, target) => {
                let old = self.number_in(target)?;
                let rises = matches!(step, Step::PrefixIncrement | Step::PostfixIncrement);
                let new = self.store(target, old.wrapping_add(if rises { 1 } else { -1 }))?;
                if matches!(step, Step::PrefixIncrement | Step::PrefixDecrement) {
                    new
                } else {
                    old
                }
            }
        })
    }

    fn combine(&mut self, operator: Binary, left: i64, right: &Expr, text: &str) -> Flow<i64> {
        let right = match (operator, left != 0) {
            (Binary::LogicalAnd, false) => return Ok(0),
            (Binary::LogicalOr, true) => return Ok(1),
            _ => self.evaluate(right, text)?,
        };
        Ok(match operator {
            Binary::Divide | Binary::Modulo if right == 0 => {
                return self
                    .arithmetic_error(self.by_dialect("division by zero", "division by 0"), text);
            }
            Binary::Power => match u32::try_from(right) {
                Ok(power) if self.state.is_bash => left.wrapping_pow(power),
                _ => return self.arithmetic_error("expecting primary", text),
            },
            Binary::Multiply => left.wrapping_mul(right),
            Binary::Divide => left.wrapping_div(right),
            Binary::Modulo => left.wrapping_rem(right),
            Binary::Add => left.wrapping_add(right),
            Binary::Subtract => left.wrapping_sub(right),
            Binary::ShiftLeft => left.wrapping_shl(right as u32),
            Binary::ShiftRight => left.wrapping_shr(right as u32),
            Binary::LessThan => i64::from(left < right),
            Binary::LessThanOrEqualTo => i64::from(left <= right),
            Binary::GreaterThan => i64::from(left > right),
            Binary::GreaterThanOrEqualTo => i64::from(left >= right),
            Binary::Equals => i64::from(left == right),
            Binary::NotEquals => i64::from(left != right),
            Binary::BitwiseAnd => left & right,
            Binary::BitwiseXor => left ^ right,
            Binary::BitwiseOr => left | right,
            Binary::LogicalAnd | Binary::LogicalOr => i64::from(right != 0),
            Binary::Comma => right,
        })
    }

    fn number_in(&mut self, target: &ArithmeticTarget) -> Flow<i64> {
        let text = self.variable(name_of(target)?).unwrap_or_default().trim().to_owned();
        if !self.state.is_bash
            && !text.trim_start_matches(['-', '+']).chars().all(|c| c.is_ascii_digit())
        {
            return self.abort(&format!("Illegal number: {text}"));
        }
        self.calculate_expanded(&text)
    }

    fn store(&mut self, target: &ArithmeticTarget, number: i64) -> Flow<i64> {
        self.assign(name_of(target)?, number.to_string())?;
        Ok(number)
    }
}

pub(super) fn is_arithmetic(text: &str) -> bool {
    limits::check_expression(text).is_ok() && brush_parser::arithmetic::parse(text).is_ok()
}

fn name_of(target: &ArithmeticTarget) -> Flow<&str> {
    match target {
        ArithmeticTarget::Variable(name) => Ok(name),
        ArithmeticTarget::ArrayElement(..) => unsupported("arithmetic on an array"),
    }
}
