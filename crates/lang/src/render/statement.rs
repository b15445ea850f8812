//! Running statements.

use understudy_value::Marks;

use super::{Output, Render};
use crate::Result;
use crate::error::fail;
use crate::notes::Taint;
use crate::object::{Kind, Object, Special};
use crate::syntax::{CAPTURED, Expr, ExprKind, Statement, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
}

impl Render<'_> {
    pub(super) fn statements(&self, statements: &[Statement], out: &mut Output) -> Result<Flow> {
        let _level = self.t.descend()?;
        for statement in statements {
            match self.statement(statement, out)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&self, statement: &Statement, out: &mut Output) -> Result<Flow> {
        match statement {
            Statement::If { branches, otherwise } => return self.branch(branches, otherwise, out),
            Statement::With(assignments, body) => return self.with(assignments, body, out),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Text(text) => self.emit(text.clone().into(), out),
            Statement::Print(expr) => self.print(expr, out),
            Statement::Do(expr) => self.eval(expr).map(drop),
            Statement::For(definition) => self.for_loop(definition, out),
            Statement::Set(target, value) => self.set(target, value, self),
            Statement::Capture { body, filter, target } => {
                self.capture(body, filter.as_ref(), target.as_ref(), out)
            }
            Statement::Macro(definition) => {
                self.frame.set(&definition.name, self.closure(definition));
                Ok(())
            }
            Statement::Call(call, caller) => self.call_with(call, self.closure(caller), out),
            Statement::Block(block) => self.place_block(block, out),
            Statement::Extends(file) => self.extend(file),
            Statement::Include { file, ignore_missing, with_context } => {
                self.include(file, *ignore_missing, *with_context, out)
            }
            Statement::Import { file, names, with_context } => {
                self.import(file, names, *with_context)
            }
        }
        .map(|()| Flow::Next)
    }

    fn emit(&self, object: Object, out: &mut Output) -> Result<()> {
        out.push(object, self.t)
    }

    fn print(&self, expr: &Expr, out: &mut Output) -> Result<()> {
        let object = self.eval(expr)?;
        // Printing a result whole reads its fields. Noted here, while the expression is at hand.
        if let Some(data) = object.viewed()
            && !self.t.is_inert(&data)?
            && let Some(blind) = understudy_value::Value::from(data).find_marked(Marks::BLIND)
        {
            self.note(expr, &object, Taint::of(blind));
        }
        self.emit(object, out)
    }

    fn branch(
        &self,
        branches: &[(Expr, Vec<Statement>)],
        otherwise: &[Statement],
        out: &mut Output,
    ) -> Result<Flow> {
        for (test, body) in branches {
            if self.decide(test)? {
                return self.statements(body, out);
            }
        }
        self.statements(otherwise, out)
    }

    pub(super) fn decide(&self, test: &Expr) -> Result<bool> {
        let value = self.eval(test)?;
        self.run.went_by(&value);
        value.truth()
    }

    fn with(
        &self,
        assignments: &[(Target, Expr)],
        body: &[Statement],
        out: &mut Output,
    ) -> Result<Flow> {
        let inside = Render { frame: &self.frame.child(), ..*self };
        assignments.iter().try_for_each(|(target, value)| self.set(target, value, &inside))?;
        inside.statements(body, out)
    }

    fn set(&self, target: &Target, value: &Expr, place: &Render<'_>) -> Result<()> {
        place
            .assign(target, self.eval(value)?)
            .map_err(|error| error.at(self.source.span_of(value)))
    }

    fn capture(
        &self,
        body: &[Statement],
        filter: Option<&Expr>,
        target: Option<&Target>,
        out: &mut Output,
    ) -> Result<()> {
        let (inside, mut captured) =
            (Render { frame: &self.frame.child(), ..*self }, Output::default());
        inside.statements(body, &mut captured)?;
        let mut value = Object::deferring(captured.join(self.t))?;
        if let Some(filter) = filter {
            inside.frame.set(&CAPTURED.into(), value);
            value = inside.eval(filter)?;
        }
        match target {
            Some(target) => self.assign(target, value),
            None => self.emit(value, out),
        }
    }

    fn call_with(&self, call: &Expr, caller: Object, out: &mut Output) -> Result<()> {
        let ExprKind::Call(callee, arguments) = &call.kind else { return Ok(()) };
        let result = self.call(call, callee, arguments, Some(caller));
        self.emit(result.map_err(|error| error.at(self.source.span_of(call)))?, out)
    }

    pub(super) fn assign(&self, target: &Target, value: Object) -> Result<()> {
        match target {
            Target::Name(name) => self.frame.set(name, value),
            Target::Many(targets) => {
                let (values, expected) = (value.members(self.t)?, targets.len());
                if values.len() > expected {
                    fail!("too many values to unpack (expected {expected})");
                } else if values.len() < expected {
                    fail!(
                        "not enough values to unpack (expected {expected}, got {})",
                        values.len()
                    );
                }
                for (target, value) in targets.iter().zip(values) {
                    self.assign(target, value)?;
                }
            }
            Target::Attribute(owner, name) => {
                if let Kind::Special(special) = &self.eval(owner)?.kind
                    && let Special::Namespace(Object { kind: Kind::Dict(names), .. }) = &**special
                {
                    return names.change(self.t, |names| _ = names.insert(name.clone(), value));
                }
                fail!("cannot assign attribute on non-namespace object");
            }
        }
        Ok(())
    }
}
