//! The rules for `when`, `until`, `changed_when`, `failed_when` and `assert`.

use understudy_value::{Data, Evaluation, Value};

use crate::error::fail;
use crate::finish::Purpose;
use crate::object::{Kind, Object};
use crate::render::{Explainer, Run};
use crate::syntax::{Dialect, Origin};
use crate::variables::is_live;
use crate::{Error, Result, Templar};

impl Templar<'_> {
    /// Decides one clause. The evaluation comes only if asked for, and also after a failure.
    pub fn condition(&self, clause: &Value, explain: bool) -> (Result<bool>, Option<Evaluation>) {
        let explainer = explain.then(Explainer::default);
        let held = self.enter(clause.span, || {
            self.decide(clause, explainer.as_ref()).map_err(|error| match error.is_undefined() {
                true => error.prefixed("Error while evaluating conditional"),
                false => error,
            })
        });
        (held, explainer.map(|explainer| explainer.into_evaluation(clause)))
    }

    fn decide(&self, clause: &Value, explainer: Option<&Explainer>) -> Result<bool> {
        let is_braced = is_live(clause) && clause.as_str().is_none_or(is_braced);
        let clause = if is_braced { &self.unbrace(clause, explainer)? } else { clause };
        let result = match &clause.data {
            Data::Null => return self.empty_condition(),
            Data::Text(text) if text.trim().is_empty() => return self.empty_condition(),
            Data::Text(_) => {
                let source = self.compile_expression(clause, Dialect::Condition)?;
                Run::new(self, None).expression(&source, explainer)?
            }
            _ => Object::view(clause, &self.home),
        };
        match result.kind {
            Kind::Bool(held) => Ok(held),
            Kind::Omit => fail!("A template was resolved to an Omit scalar."),
            _ => self.broken_condition(&self.finish(&result, Purpose::Storage)?),
        }
    }

    /// The braces may give the answer itself, or the text of an expression to evaluate.
    fn unbrace(&self, clause: &Value, explainer: Option<&Explainer>) -> Result<Value> {
        let Some(text) = clause.as_str() else { return self.resolve(clause) };
        let origin = Origin::Value(clause.span);
        let source = self.environment.compile(text.trim().into(), Dialect::Inline, origin)?;
        let run = Run::new(self, None);
        let object = match source.template.lone_expression() {
            Some(_) => run.expression(&source, explainer)?,
            None => run.template(&source)?,
        };
        let value = self.finish(&object, Purpose::Storage)?;
        if value.as_str().is_none() && !value.is_null() {
            self.deprecate(
                "Conditionals should not be surrounded by templating delimiters such as {{ }} or {% %}.",
                "2.23",
            );
        }
        Ok(value)
    }

    fn empty_condition(&self) -> Result<bool> {
        if !self.environment.options.allow_broken_conditionals {
            fail!("Empty conditional expressions are not allowed.");
        }
        self.deprecate("Empty conditional expression was evaluated as True.", "2.23");
        Ok(true)
    }

    fn broken_condition(&self, result: &Value) -> Result<bool> {
        let held = result.is_truthy();
        let place = result.span.is_known().then(|| format!(" at '{}'", result.span));
        let message = format!(
            "Conditional result ({}) was derived from value of type '{}'{}. \
             Conditionals must have a boolean result.",
            Value::from(held),
            result.type_name(),
            place.unwrap_or_default(),
        );
        if self.environment.options.allow_broken_conditionals {
            self.deprecate(&message, "2.23");
            return Ok(held);
        }
        Err(Error::new(message).with_help(match result.data {
            Data::Text(_) => "add `| bool` for yes or no, or `| length > 0` for any text at all",
            Data::List(_) | Data::Map(_) => "add `| length > 0`",
            Data::Null => "test it with `is not none`",
            _ => "compare it with something, such as `> 0`",
        }))
    }
}

/// Whether a condition is a template from end to end, and not an expression.
pub(crate) fn is_braced(text: &str) -> bool {
    let text = text.trim();
    text.starts_with("#jinja2:")
        || (["{{", "{%", "{#"].iter().any(|start| text.starts_with(start))
            && ["}}", "%}", "#}"].iter().any(|end| text.ends_with(end)))
}
