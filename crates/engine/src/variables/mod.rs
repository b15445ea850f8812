//! What a name means to one task on one host: the 22 levels of precedence, in one place.

pub(crate) mod magic;
mod memory;
mod stage;

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexSet;
use understudy_lang::Scope;
use understudy_playbook::{Fault, Heritage, Layer};
use understudy_project::HashBehaviour;
use understudy_trace::{Definition, Level};
use understudy_value::{Map, Problem, Span, Value};

pub(crate) use memory::{Memory, Stored, spread_facts};
pub(crate) use stage::{PlayHosts, PlayView, Stage};

use crate::host::Host;

/// Nothing is merged ahead of time: a name is looked for from the strongest source down.
#[derive(Clone)]
pub(crate) struct Variables<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) host: Option<Arc<Host>>,
    /// What a loop, and the task's own result so far, put above everything else.
    pub(crate) locals: Option<&'a Map>,
    /// The host that the task is delegated to.
    pub(crate) delegate: Option<&'a str>,
    /// Set to true if this name is read.
    pub(crate) tripwire: Option<(&'a [Arc<str>], &'a Cell<bool>)>,
    /// False behind `hostvars`, which sees nothing of the play or the task.
    sees_play: bool,
    inventory_layers: Arc<[Layer]>,
    vars_files: Arc<[Layer]>,
}

/// Somewhere that names are defined.
enum Source<'s> {
    Map(Level, &'s str, &'s Map),
    Stored(&'s Host, Stored),
    Computed(Level, fn(&Variables<'_>, &str) -> Option<Value>, &'static [&'static str]),
}

impl<'a> Variables<'a> {
    /// With no host: what a play's own keywords see.
    pub(crate) fn of_play(stage: &'a Stage) -> Self {
        let vars_files =
            stage.play.as_ref().map(|view| view.vars_files.clone()).unwrap_or_default();
        Self {
            stage,
            host: None,
            locals: None,
            tripwire: None,
            delegate: None,
            sees_play: true,
            inventory_layers: Arc::default(),
            vars_files,
        }
    }

    /// Before any play: only these, the extra variables and the magic ones.
    pub(crate) fn of_layers(stage: &'a Stage, layers: &[Layer]) -> Self {
        Self { vars_files: layers.into(), ..Self::of_play(stage) }
    }

    pub(crate) fn of_task(
        stage: &'a Stage,
        host: Arc<Host>,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Fault> {
        let mut variables = Self {
            inventory_layers: stage.inventory.layers(&host.name)?,
            host: Some(host),
            ..Self::of_play(stage)
        };
        if let Some(view) = stage.play.as_ref().filter(|view| view.vars_files_vary) {
            variables.read_vars_files(&view.play, warnings)?;
        }
        Ok(variables)
    }

    /// Every definition of a name, the winner first.
    pub(crate) fn definitions(&self, name: &str) -> Vec<Definition> {
        let mut definitions = Vec::new();
        let _ = self.each_source(&mut |source| {
            if let Some((level, owner, span, written)) = self.look_in(&source, name) {
                definitions.push(Definition { level, owner: owner.into(), span, written });
            }
            ControlFlow::<()>::Continue(())
        });
        definitions
    }

    /// As written, and without the values that only reflect the connection's settings.
    pub(crate) fn defined(&self, name: &str) -> Option<Value> {
        let found = self.each_source(&mut |source| match source {
            Source::Computed(Level::CommandLine, ..) => ControlFlow::Continue(()),
            _ => self
                .look_in(&source, name)
                .map_or(ControlFlow::Continue(()), |found| ControlFlow::Break(found.3)),
        });
        let winner = found.break_value()?;
        if winner.as_map().is_some() && self.stage.merges_mappings() {
            let weakest_first =
                self.definitions(name).into_iter().rev().map(|definition| definition.written);
            return weakest_first.reduce(|weaker, stronger| merged(&weaker, &stronger));
        }
        Some(winner)
    }

    fn each_source<B>(
        &self,
        visit: &mut impl FnMut(Source<'_>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        fn layers<B>(
            layers: &[Layer],
            level: Option<Level>,
            visit: &mut impl FnMut(Source<'_>) -> ControlFlow<B>,
        ) -> ControlFlow<B> {
            let mut wanted =
                layers.iter().rev().filter(|layer| level.is_none_or(|level| layer.level == level));
            wanted.try_for_each(|layer| visit(Source::Map(layer.level, &layer.owner, &layer.vars)))
        }
        let view = self.stage.play.as_deref().filter(|_| self.sees_play);
        let heritage = self.heritage();
        let own_role = heritage
            .and_then(|heritage| heritage.role.as_ref())
            .map_or(&[][..], |used| &used.layers);
        let public_roles = view.map_or(&[][..], |view| &view.exported);

        if let Some(locals) = self.locals {
            visit(Source::Map(Level::LoopVariable, "", locals))?;
        }
        visit(Source::Map(Level::Magic, "", &self.stage.shared.magic))?;
        visit(Source::Computed(Level::Magic, magic::of_run, magic::OF_RUN))?;
        layers(&self.stage.shared.extra_vars, None, visit)?;
        layers(heritage.map_or(&[], |heritage| &heritage.include_params), None, visit)?;
        layers(own_role, Some(Level::RoleParams), visit)?;
        if let Some(host) = &self.host {
            visit(Source::Stored(host, Stored::Set))?;
            visit(Source::Stored(host, Stored::Included))?;
        }
        layers(heritage.map_or(&[], |heritage| &heritage.vars), None, visit)?;
        layers(own_role, Some(Level::RoleVars), visit)?;
        layers(public_roles, Some(Level::RoleVars), visit)?;
        layers(&self.vars_files, None, visit)?;
        layers(view.map_or(&[], |view| &view.vars), None, visit)?;
        if let Some(host) = &self.host {
            visit(Source::Stored(host, Stored::Facts))?;
            visit(Source::Computed(Level::Magic, magic::of_host, magic::OF_HOST))?;
        }
        layers(&self.inventory_layers, None, visit)?;
        layers(own_role, Some(Level::RoleDefaults), visit)?;
        layers(public_roles, Some(Level::RoleDefaults), visit)?;
        if self.host.is_some() && heritage.is_some() {
            visit(Source::Computed(
                Level::CommandLine,
                magic::of_connection,
                magic::OF_CONNECTION,
            ))?;
        }
        ControlFlow::Continue(())
    }

    fn look_in<'s>(
        &self,
        source: &Source<'s>,
        name: &str,
    ) -> Option<(Level, &'s str, Span, Value)> {
        match *source {
            Source::Map(level, owner, vars) => {
                let (key, value) = vars.get_key_value(name)?;
                Some((level, owner, key.span.or(value.span), value.clone()))
            }
            Source::Stored(host, stored) => {
                let (span, value) = host.memory.read().get(stored, name, self.stage)?;
                Some((stored.level(), "", span, value))
            }
            Source::Computed(level, compute, _) => {
                Some((level, "", Span::default(), compute(self, name)?))
            }
        }
    }

    pub(crate) fn heritage(&self) -> Option<&'a Heritage> {
        self.stage.task.as_ref().filter(|_| self.sees_play).map(|task| &task.heritage)
    }

    pub(crate) fn view(&self) -> Option<&'a PlayView> {
        self.stage.play.as_deref().filter(|_| self.sees_play)
    }

    /// Another host as `hostvars` shows it.
    pub(crate) fn of_other_host(&self, name: &str) -> Option<Self> {
        let host = self.stage.hosts.named(&self.stage.inventory.resolve(name)?);
        Some(Self {
            inventory_layers: self.stage.inventory.layers(&host.name).ok()?,
            host: Some(host),
            locals: None,
            sees_play: false,
            vars_files: Arc::default(),
            ..*self
        })
    }
}

impl Scope for Variables<'_> {
    fn variable(&self, name: &str) -> Option<Value> {
        if let Some((names, tripped)) = self.tripwire {
            tripped.set(tripped.get() || names.iter().any(|watched| **watched == *name));
        }
        self.defined(name).or_else(|| self.heritage().and(magic::of_connection(self, name)))
    }

    fn names(&self) -> Vec<Arc<str>> {
        let mut names = IndexSet::<Arc<str>>::new();
        let _ = self.each_source(&mut |source| {
            match source {
                Source::Map(_, _, vars) => {
                    names.extend(vars.keys().filter_map(Value::as_str).map(Arc::from))
                }
                Source::Stored(host, stored) => {
                    names.extend(host.memory.read().names(stored, self.stage))
                }
                Source::Computed(_, compute, all) => {
                    names.extend(
                        all.iter()
                            .filter(|name| compute(self, name).is_some())
                            .map(|name| Arc::from(*name)),
                    );
                }
            }
            ControlFlow::<()>::Continue(())
        });
        names.into_iter().collect()
    }

    fn hosts(&self) -> Vec<Arc<str>> {
        self.stage.inventory.hosts().cloned().collect()
    }

    fn host(&self, name: &str) -> Option<Box<dyn Scope + '_>> {
        Some(Box::new(self.of_other_host(name)?))
    }
}

/// `hash_behaviour = merge`: mappings merge all the way down, and anything else is replaced.
pub(crate) fn merged(weaker: &Value, stronger: &Value) -> Value {
    let mut holder = understudy_value::map! { "" => weaker };
    HashBehaviour::Merge.set(&mut holder, "".into(), stronger.clone());
    holder.take("").unwrap_or_default()
}
