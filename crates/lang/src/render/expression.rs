//! Evaluating expressions.

use std::rc::Rc;

use understudy_value::{Marks, Value};

use super::Render;
use crate::notes::Taint;
use crate::object::{Comparison, Entries, Kind, List, Object, Operator, Shape, Special};
use crate::syntax::{Application, Expr, ExprKind, Name};
use crate::variables::undefined_variable;
use crate::{Result, globals};

impl Render<'_> {
    pub(super) fn eval(&self, expr: &Expr) -> Result<Object> {
        let object = self.unread(expr)?;
        if object.marks.intersects(Marks::CONTAGIOUS) && expr.root().is_some() {
            self.note(expr, &object, object.taint());
        }
        Ok(object)
    }

    /// Evaluates without yet counting as a read: the owner in `a.b`, or the subject of `is defined`.
    fn unread(&self, expr: &Expr) -> Result<Object> {
        match self.explainer {
            Some(explainer) => self.explained(explainer, expr, |render| render.placed(expr)),
            None => self.placed(expr),
        }
    }

    fn placed(&self, expr: &Expr) -> Result<Object> {
        let mut result = self.t.descend().and_then(|_level| self.evaluate(expr));
        if let Err(error) | Ok(Object { kind: Kind::Broken(error), .. }) = &mut result
            && !error.problem().span.is_known()
        {
            *error = error.clone().at(self.source.span_of(expr));
        }
        result
    }

    pub(super) fn note(&self, expr: &Expr, object: &Object, taint: Taint) {
        self.t.note_secret(taint);
        if taint.is_blind() && !self.source.text_of(expr).is_empty() {
            self.t.note_blind(self.source.text_of(expr), self.source.span_of(expr), object, taint);
        }
    }

    /// Runs an operation, and marks its result with whatever it read inside its operands.
    pub(super) fn operate(
        &self,
        expr: &Expr,
        operands: Taint,
        operation: impl FnOnce() -> Result<Object>,
    ) -> Result<Object> {
        let (result, seen) = self.t.watch(operation);
        if seen.marks.is_empty() {
            return result;
        }
        if !operands.is_blind() {
            self.note(expr, result.as_ref().unwrap_or(&Object::none()), seen);
        }
        result.map(|object| object.tainted(seen))
    }

    /// Each arm is one call, which keeps this frame small on a deep stack.
    fn evaluate(&self, expr: &Expr) -> Result<Object> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(Object::view(value, &self.t.home)),
            ExprKind::Embedded(text) => self.embedded(text, expr),
            ExprKind::Variable(name) => self.variable(name),
            ExprKind::List(items) => self.sequence(Shape::List, items),
            ExprKind::Tuple(items) => self.sequence(Shape::Tuple, items),
            ExprKind::Dict(entries) => self.dict(entries),
            ExprKind::Attribute(owner, name) => self.attribute(owner, name),
            ExprKind::Item(owner, key) => self.item(owner, key),
            ExprKind::Slice(owner, bounds) => self.slice(owner, bounds),
            ExprKind::Not(operand) => self.not(operand),
            ExprKind::Negative(operand) => self.eval(operand).and_then(|it| it.negative()),
            ExprKind::And(left, right) => self.short_circuit(left, right, false),
            ExprKind::Or(left, right) => self.short_circuit(left, right, true),
            ExprKind::Binary(operator, left, right) => self.binary(expr, *operator, left, right),
            ExprKind::Compare(first, rest) => self.compare(expr, first, rest),
            ExprKind::Choice { then, test, otherwise } => {
                self.choose(test, then, otherwise.as_deref())
            }
            ExprKind::Apply(application) => self.apply(expr, application),
            ExprKind::Call(callee, arguments) => self.call(expr, callee, arguments, None),
        }
    }

    fn embedded(&self, text: &Value, expr: &Expr) -> Result<Object> {
        self.t.warn(
            "Jinja constant strings should not contain embedded templates. \
             This feature will be disabled by default in ansible-core 2.23.",
        );
        self.t.open(&text.clone().at(self.source.span_of(expr)), None)
    }

    fn variable(&self, name: &Name) -> Result<Object> {
        if let Some(local) = self.frame.get(name) {
            return Ok(local);
        }
        if **name == *"self" {
            return Ok(Special::Blocks(Rc::clone(self.frame.file())).into());
        }
        if !self.frame.sees_variables {
            return Ok(globals::function(name).unwrap_or_else(|| undefined_variable(name)));
        }
        if let Some((_, known)) = self.run.variables.borrow().iter().find(|(it, _)| it == name) {
            return Ok(known.clone());
        }
        let object = self.t.find(name)?;
        self.run.variables.borrow_mut().push((name.clone(), object.clone()));
        Ok(object)
    }

    fn sequence(&self, shape: Shape, items: &[Expr]) -> Result<Object> {
        let mut objects = Vec::with_capacity(items.len());
        for item in items {
            objects.push(self.eval(item)?);
        }
        Ok(List::new(shape, objects).into())
    }

    fn dict(&self, written: &[(Expr, Expr)]) -> Result<Object> {
        let (mut entries, mut keys) = (Entries::default(), Taint::default());
        for (key, value) in written {
            let key = self.eval(key)?;
            keys = keys.and(key.taint());
            entries.insert(key.key(self.t)?, self.eval(value)?);
        }
        Ok(Object::from(entries).tainted(keys))
    }

    fn attribute(&self, owner: &Expr, name: &Value) -> Result<Object> {
        self.unread(owner)?.attribute(name, self.t)
    }

    fn item(&self, owner: &Expr, key: &Expr) -> Result<Object> {
        self.unread(owner)?.item(&self.eval(key)?, self.t)
    }

    fn slice(&self, owner: &Expr, bounds: &[Option<Expr>; 3]) -> Result<Object> {
        let owner = self.eval(owner)?;
        let bound = |at: usize| bounds[at].as_ref().map_or(Ok(Object::none()), |it| self.eval(it));
        let slice = owner.slice(&[bound(0)?, bound(1)?, bound(2)?], self.t)?;
        slice.pay_if_new(self.t).map(|()| slice)
    }

    fn not(&self, operand: &Expr) -> Result<Object> {
        let operand = self.eval(operand)?;
        Ok(Object::from(!operand.truth()?).tainted(operand.taint()))
    }

    fn short_circuit(&self, left: &Expr, right: &Expr, stops_at: bool) -> Result<Object> {
        let left = self.eval(left)?;
        if left.truth()? == stops_at {
            Ok(left)
        } else {
            Ok(self.eval(right)?.tainted(left.taint()))
        }
    }

    fn binary(&self, expr: &Expr, operator: Operator, left: &Expr, right: &Expr) -> Result<Object> {
        let (left, right) = (self.eval(left)?, self.eval(right)?);
        self.operate(expr, left.taint().and(right.taint()), || {
            operator.apply(&left, &right, self.t)
        })
    }

    fn compare(&self, expr: &Expr, first: &Expr, rest: &[(Comparison, Expr)]) -> Result<Object> {
        let (mut left, mut held) = (self.eval(first)?, Object::from(true));
        for (comparison, right) in rest {
            let right = self.eval(right)?;
            let link = || comparison.holds(&left, &right, self.t).map(Object::from);
            held = self.operate(expr, left.taint().and(right.taint()), link)?.tainted(held.taint());
            if !held.is_truthy() {
                break;
            }
            left = right;
        }
        Ok(held)
    }

    fn choose(&self, test: &Expr, then: &Expr, otherwise: Option<&Expr>) -> Result<Object> {
        let test = self.eval(test)?;
        let chosen = if test.truth()? { Some(then) } else { otherwise };
        Ok(chosen.map_or(Ok(Kind::Nothing.into()), |it| self.eval(it))?.tainted(test.taint()))
    }

    fn apply(&self, expr: &Expr, application: &Application) -> Result<Object> {
        let Some(plugin) = application.plugin else {
            return Err(application.role.unknown(&application.name));
        };
        let subject = match plugin.asks_existence() {
            true => self.unread(&application.subject)?,
            false => self.eval(&application.subject)?,
        };
        let args = self.arguments(&application.arguments)?;
        let operands = subject.taint().and(args.taint());
        let result = self.operate(expr, operands, || plugin.apply(self.t, &subject, &args))?;
        if application.is_negated {
            return Ok(Object::from(!result.truth()?).tainted(result.taint()));
        }
        Ok(result)
    }
}
