//! Reading variables: each is templated when read, in the scope of the host that it belongs to.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use understudy_value::{Data, Map, Marks, Value};

use crate::error::{Missing, fail};
use crate::limits::VARIABLE;
use crate::notes::Taint;
use crate::object::{Kind, Object};
use crate::render::Run;
use crate::syntax::{Dialect, Origin, Source};
use crate::{Error, ErrorKind, Result, Templar, globals, is_template};

/// The scope in which a value's templates are to be rendered.
#[derive(Clone, Default)]
pub(crate) struct Home {
    /// `None` for the task's own.
    pub(crate) host: Option<Arc<str>>,
    /// A template file's additions.
    extra: Option<Rc<Map>>,
}

/// A template whose rendering has begun and not ended.
pub(crate) struct Opening {
    text: Arc<str>,
    home: Home,
    variable: Option<Arc<str>>,
}

impl Home {
    pub(crate) fn of_host(name: Arc<str>) -> Self {
        Self { host: Some(name), extra: None }
    }

    pub(crate) fn adding(&self, extra: &Map) -> Self {
        let all = self.extra.as_deref().into_iter().flatten().chain(extra);
        Self { host: self.host.clone(), extra: Some(Rc::new(all.collect())) }
    }

    fn is(&self, other: &Self) -> bool {
        self.host == other.host
            && self.extra.as_ref().map(Rc::as_ptr) == other.extra.as_ref().map(Rc::as_ptr)
    }
}

/// Whether reading this scalar gives something other than itself.
pub(crate) fn is_live(value: &Value) -> bool {
    match &value.data {
        Data::Text(text) => value.marks.contains(Marks::TRUSTED) && is_template(text),
        Data::Vaulted(_) => true,
        _ => false,
    }
}

impl Templar<'_> {
    /// A variable or a global; otherwise undefined.
    pub(crate) fn find(&self, name: &str) -> Result<Object> {
        let found = self.find_variable(name)?.or_else(|| globals::find(self, name));
        Ok(found.unwrap_or_else(|| undefined_variable(name)))
    }

    pub(crate) fn find_variable(&self, name: &str) -> Result<Option<Object>> {
        self.note_variable(name);
        self.written(name).map(|value| self.open(&value, Some(name))).transpose()
    }

    pub(crate) fn written(&self, name: &str) -> Option<Value> {
        let extra = self.home.extra.as_ref().and_then(|extra| extra.get(name));
        extra.cloned().or_else(|| self.scope.variable(name))
    }

    pub(crate) fn variable_names(&self) -> impl Iterator<Item = Value> {
        let extra = self.home.extra.iter().flat_map(|extra| extra.keys().cloned());
        self.scope.names().into_iter().map(Value::from).chain(extra).unique()
    }

    /// Makes a value ready for use. A failure is kept in the result, and hurts only if that is used.
    pub(crate) fn open(&self, value: &Value, variable: Option<&str>) -> Result<Object> {
        let opened = match &value.data {
            Data::Text(text) if is_live(value) => self.render_variable(text, value, variable),
            Data::Vaulted(ciphertext) => return Ok(self.decrypt(ciphertext, value)),
            _ => return Ok(Object::view(value, &self.home)),
        };
        let object = match opened {
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            other => other.unwrap_or_else(|error| error.at(value.span).into()),
        };
        let written = Taint::of(value);
        self.note_secret(written);
        Ok(Object { span: object.span.or(value.span), ..object }.tainted(written))
    }

    fn render_variable(
        &self,
        text: &Arc<str>,
        value: &Value,
        name: Option<&str>,
    ) -> Result<Object> {
        let _level = self.descend()?;
        self.spend(VARIABLE)?;
        let opening =
            Opening { text: text.clone(), home: self.home.clone(), variable: name.map(Arc::from) };
        self.refuse_cycle(&opening)?;
        let source =
            self.environment.compile(text.clone(), Dialect::Inline, Origin::Value(value.span))?;
        self.state.opening.borrow_mut().push(opening);
        let outer = self.state.here.replace(value.span.or(self.state.here.get()));
        let (object, _) = self.watch(|| Run::new(self, None).template(&source));
        self.state.here.set(outer);
        self.state.opening.borrow_mut().pop();
        object
    }

    fn refuse_cycle(&self, next: &Opening) -> Result<()> {
        let openings = self.state.opening.borrow();
        let is_same = |it: &Opening| Arc::ptr_eq(&it.text, &next.text) && it.home.is(&next.home);
        let Some(start) = openings.iter().position(is_same) else { return Ok(()) };
        let names = openings[start..].iter().map(|it| it.variable.as_ref().unwrap_or(&it.text));
        let last = next.variable.as_ref().unwrap_or(&next.text);
        let cycle = std::iter::once(last).chain(names.skip(1)).chain([last]).join(" -> ");
        Err(Error::new(format!("Recursive loop detected in template: {cycle}"))
            .with_help("a variable cannot be defined in terms of itself: rename one of the two"))
    }

    fn decrypt(&self, ciphertext: &Arc<str>, value: &Value) -> Object {
        let kind = match self.services.decrypt(ciphertext) {
            Ok(text) => Kind::Text(text.into()),
            Err(reason) => {
                let message = format!("Attempt to use undecryptable variable: {reason}");
                Kind::Broken(Error::new(message).at(value.span))
            }
        };
        Object {
            kind,
            span: value.span,
            marks: (value.marks - Marks::TRUSTED) | Marks::SECRET | Marks::DECRYPTED,
        }
    }

    pub(crate) fn at_home<T>(
        &self,
        home: &Home,
        work: impl FnOnce(&Templar<'_>) -> Result<T>,
    ) -> Result<T> {
        if home.is(&self.home) {
            return work(self);
        }
        let host_scope = home.host.as_ref().map(|host| self.root.host(host).ok_or(host));
        let scope = match &host_scope {
            None => self.root,
            Some(Ok(scope)) => scope.as_ref(),
            Some(Err(host)) => fail!("the host '{host}' is not in the inventory"),
        };
        work(&Templar { scope, home: home.clone(), state: self.state.clone(), ..*self })
    }

    pub(crate) fn compile_expression(&self, text: &Value, dialect: Dialect) -> Result<Source> {
        let Data::Text(expression) = &text.data else {
            fail!("Expressions must be text, not {}.", text.type_name());
        };
        if !text.marks.contains(Marks::TRUSTED) {
            return Err(Error::new("Encountered untrusted template or expression.").with_help(
                "text that a template, a command or a file produced is never evaluated; \
                 in a condition, write the expression itself, without {{ }}",
            ));
        }
        self.environment.compile(expression.clone(), dialect, Origin::Value(text.span))
    }
}

pub(crate) fn undefined_variable(name: &str) -> Object {
    Error::undefined(format!("'{name}' is undefined"))
        .lacking(Missing::Variable(name.into()))
        .into()
}
