//! The way in: templating for one task on one host.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use understudy_controller::Controller;
use understudy_value::{Data, Map, Span, Value};

use crate::finish::Purpose;
use crate::limits::FUEL;
use crate::notes::Taint;
use crate::object::{Args, Object};
use crate::registry::Role;
use crate::render::{Frame, Run};
use crate::syntax::{Dialect, Origin};
use crate::variables::{Home, Opening, is_live};
use crate::{Environment, Error, Notes, Result, Scope, Services, Syntax};

/// Cheap to make. It keeps no values between calls, so the scope may change under it.
pub struct Templar<'a> {
    pub(crate) environment: &'a Environment,
    pub(crate) services: &'a dyn Services,
    /// The task's own scope, through which the other hosts' are found.
    pub(crate) root: &'a dyn Scope,
    pub(crate) scope: &'a dyn Scope,
    pub(crate) home: Home,
    pub(crate) state: Rc<State>,
}

/// What a templar shares with those that it makes for other hosts.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) fuel: Cell<usize>,
    pub(crate) depth: Cell<usize>,
    pub(crate) seen: Cell<Taint>,
    /// The template being rendered.
    pub(crate) here: Cell<Span>,
    pub(crate) notes: RefCell<Notes>,
    pub(crate) notes_variables: Cell<bool>,
    /// When lenient, how many undefined values have been replaced by markers.
    pub(crate) replaced: Cell<Option<usize>>,
    pub(crate) opening: RefCell<Vec<Opening>>,
    /// Frames that hold a macro which holds them.
    pub(crate) captured: RefCell<Vec<Rc<Frame>>>,
}

#[derive(Clone, Debug, Default)]
pub struct FileOptions {
    pub syntax: Syntax,
    /// The folders in which `include`, `import` and `extends` look.
    pub search_path: Vec<String>,
}

impl<'a> Templar<'a> {
    pub fn new(
        environment: &'a Environment,
        services: &'a dyn Services,
        scope: &'a dyn Scope,
    ) -> Self {
        let (home, state) = Default::default();
        Self { environment, services, root: scope, scope, home, state }
    }

    /// Whether to fill [`Notes::variables`].
    pub fn noting_variables(self, is_wanted: bool) -> Self {
        self.state.notes_variables.set(is_wanted);
        self
    }

    pub fn controller(&self) -> &'a dyn Controller {
        self.services.controller()
    }

    pub fn scope(&self) -> &'a dyn Scope {
        self.scope
    }

    /// What was seen since the last call.
    pub fn take_notes(&self) -> Notes {
        self.state.notes.take()
    }

    /// Templates all the trusted text in a value. An `omit` inside it is dropped.
    pub fn resolve(&self, value: &Value) -> Result<Value> {
        self.resolve_for(value, Purpose::Storage)
    }

    /// As `with_first_found` resolves its terms: undefined members are dropped too.
    pub fn resolve_dropping_undefined(&self, value: &Value) -> Result<Value> {
        self.resolve_for(value, Purpose::Search)
    }

    /// Runs `work` as for a task's name or `debug: var=`: what is undefined prints as
    /// `<< error 1 - ... >>`, with a warning.
    pub fn leniently<T>(&self, work: impl FnOnce(&Self) -> T) -> T {
        let outer = self.state.replaced.replace(Some(0));
        let result = work(self);
        match self.state.replaced.replace(outer) {
            None | Some(0) => {}
            Some(1) => self.warn("Encountered 1 template error."),
            Some(count) => self.warn(format!("Encountered {count} template errors.")),
        }
        result
    }

    /// Evaluates trusted text as an expression, written without braces.
    pub fn expression(&self, text: &Value) -> Result<Value> {
        self.enter(text.span, || {
            let source = self.compile_expression(text, Dialect::Expression)?;
            let object = Object::deferring(Run::new(self, None).expression(&source, None))?;
            self.deliver(&object, Purpose::Storage, &source.template.text, text.span)
        })
    }

    /// A variable, fully templated.
    pub fn variable(&self, name: &str) -> Result<Value> {
        let span = self.state.here.get();
        self.enter(span, || self.deliver(&self.find(name)?, Purpose::Storage, name, span))
    }

    /// Applies a filter to values that are templated already.
    pub fn filter(
        &self,
        name: &str,
        subject: &Value,
        args: &[Value],
        named: &Map,
    ) -> Result<Value> {
        let span = self.state.here.get();
        self.enter(span, || {
            let filter = Role::Filter.find(name).ok_or_else(|| Role::Filter.unknown(name))?;
            let view = |value| Object::view(value, &self.home);
            let given = named.iter().filter(|(_, value)| !value.is_null());
            let named = given.map(|(name, value)| (name.to_string().into(), view(value))).collect();
            let args = Args { positional: args.iter().map(view).collect(), named };
            self.deliver(&filter.apply(self, &view(subject), &args)?, Purpose::Storage, name, span)
        })
    }

    /// Renders a template file, with `extra` above the scope's variables. As in a playbook, a lone
    /// expression keeps its type, and no output at all is null.
    pub fn render_file(
        &self,
        path: &str,
        text: &str,
        options: &FileOptions,
        extra: &Map,
    ) -> Result<Value> {
        let span = Span::of_file(path);
        self.enter(span, || {
            let dialect = Dialect::File(Arc::new(options.syntax.clone()));
            let source = self.environment.compile(text.into(), dialect, Origin::File(span.file))?;
            self.at_home(&self.home.adding(extra), |templar| {
                let object = Run::new(templar, Some(&options.search_path)).template(&source);
                templar.deliver(&Object::deferring(object)?, Purpose::Storage, "", span)
            })
        })
    }

    fn resolve_for(&self, value: &Value, purpose: Purpose) -> Result<Value> {
        let is_container = matches!(value.data, Data::List(_) | Data::Map(_));
        if !is_container && !is_live(value) {
            self.note_secret(Taint::of(value));
            return Ok(value.clone());
        }
        self.enter(value.span, || {
            let written = match &value.data {
                _ if is_container && self.is_inert(&value.data)? => {
                    self.note_secret(Taint::of(value));
                    return Ok(value.clone());
                }
                Data::List(_) | Data::Map(_) => return self.resolve_members(value, purpose),
                Data::Text(text) => text.trim().trim_matches(['{', '}']).trim(),
                _ => "",
            };
            self.deliver(&self.open(value, None)?, purpose, written, value.span)
        })
    }

    fn resolve_members(&self, container: &Value, purpose: Purpose) -> Result<Value> {
        self.note_secret(Taint::of(container));
        let kept = |member| match self.resolve_for(member, purpose) {
            Ok(value) if value.is_omit() => None,
            Err(error) if error.is_undefined() && purpose == Purpose::Search => None,
            result => Some(result),
        };
        let members: Value = match container.as_map() {
            Some(map) => {
                let entries =
                    map.iter().filter_map(|(key, it)| Some(kept(it)?.map(|it| (key, it))));
                entries.collect::<Result<Map>>()?.into()
            }
            None => container.listed().iter().filter_map(kept).collect::<Result<_>>()?,
        };
        Ok(Value { data: members.data, ..*container })
    }

    /// Hands a result over, which reads everything in it.
    fn deliver(&self, object: &Object, purpose: Purpose, text: &str, span: Span) -> Result<Value> {
        let (value, taint) = self.watch(|| self.finish(object, purpose));
        self.read(taint);
        self.note_blind_whole(text, span, object, taint);
        value.map(|value| Value { span: value.span.or(span), ..value })
    }

    /// Surrounds each public call. A lookup's calls draw on the fuel of the template that ran it.
    pub(crate) fn enter<T>(&self, span: Span, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let is_outermost = self.state.depth.get() == 0;
        if is_outermost {
            self.state.fuel.set(FUEL);
        }
        self.state.here.set(span.or(self.state.here.get()));
        let result = self.descend().and_then(|_level| work());
        if !is_outermost {
            return result;
        }
        self.state.captured.take().iter().for_each(|frame| frame.clear());
        result.map_err(|error: Error| error.at(span).with_suggestion(self.scope))
    }
}
