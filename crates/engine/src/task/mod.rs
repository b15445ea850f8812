//! Running one task on one host.
//!
//! Nothing here changes a host's state: what a task would store comes back as [`Effect`]s.

mod arguments;
mod conditions;
pub(crate) mod connection;
mod judgement;
mod looping;
mod remote;
mod result;
mod trial;

use std::sync::Arc;

use understudy_playbook::{Fault, Task};
use understudy_trace::{Attempt, Basis, Event, Phase, Status};
use understudy_value::{Map, Problem, Value, map};

pub(crate) use trial::{Stop, Trial, Tried};

use crate::actions::Stats;
use crate::host::Host;
use crate::run::Run;
use crate::variables::{Stage, Stored, Variables};

pub(crate) struct Execution<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) stage: &'a Stage,
    pub(crate) task: &'a Task,
    pub(crate) host: &'a Arc<Host>,
    variables: Variables<'a>,
}

/// What a task, or one item of it, came to.
pub(crate) struct Done {
    pub(crate) host: Arc<Host>,
    pub(crate) outcome: Attempt,
    pub(crate) items: Vec<Arc<Attempt>>,
    pub(crate) effects: Vec<Effect>,
    /// A value for each name under `register`.
    pub(crate) registered: Vec<Value>,
    pub(crate) notify: Vec<Value>,
    pub(crate) is_ignored: bool,
}

pub(crate) enum Effect {
    /// On the named host alone, or else on whoever receives the result.
    Store {
        stored: Stored,
        on: Option<Arc<str>>,
        vars: Map,
    },
    NewHost(Arc<str>),
    Stats(Stats),
    Include(IncludeRequest),
}

pub(crate) struct IncludeRequest {
    pub(crate) args: Map,
    pub(crate) loop_vars: Map,
    pub(crate) label: Option<Value>,
    pub(crate) no_log: bool,
}

/// After which results the debugger opens.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Debugging {
    Always,
    Never,
    On(Status),
    /// Failed or unreachable.
    OnTrouble,
}

impl<'a> Execution<'a> {
    pub(crate) fn new(
        run: &'a Run<'a>,
        stage: &'a Stage,
        task: &'a Task,
        host: &'a Arc<Host>,
    ) -> Result<Self, Fault> {
        let mut warnings = Vec::new();
        let variables = Variables::of_task(stage, host.clone(), &mut warnings)?;
        warnings.into_iter().map(Event::Warning).for_each(run.emit);
        Ok(Self { run, stage, task, host, variables })
    }

    pub(crate) fn run(&self) -> Done {
        match &self.task.looping {
            Some(looping) => self.run_loop(looping),
            None => self.trial().run(),
        }
    }

    /// Only asks `when`, as for a `meta` task.
    pub(crate) fn decide(&self, heeds_when: bool) -> Attempt {
        let mut trial = self.trial();
        let skipped = if heeds_when { trial.check_when() } else { Ok(None) };
        trial.conclude(skipped.map(Option::unwrap_or_default)).outcome
    }

    /// The task's title, with this host's variables.
    pub(crate) fn title(&self) -> String {
        let name = self.task.name.as_ref().map(|name| match name.as_str() {
            Some(text) if !text.contains('{') => text.to_owned(),
            _ => self
                .trial()
                .evaluate(Phase::Keywords, |templar| {
                    templar.leniently(|templar| templar.resolve(name))
                })
                .as_ref()
                .unwrap_or(name)
                .to_string(),
        });
        self.task.title(name.as_deref())
    }

    /// The module's name, once templated.
    pub(crate) fn action(&self) -> Option<String> {
        let is_templated = !crate::templating::is_plain(&self.task.action.written);
        is_templated.then(|| self.trial().module().ok()).flatten().map(|(name, _)| name)
    }

    /// A keyword that the first host settles for all. If it is broken, the task itself will say so.
    pub(crate) fn flag_for_all(&self, keyword: &str) -> bool {
        let by_default =
            keyword == "any_errors_fatal" && self.run.shared.project.settings().any_errors_fatal;
        self.trial().flag(keyword).ok().flatten().unwrap_or(by_default)
    }

    pub(crate) fn debugging(&self) -> Option<Debugging> {
        self.task.heritage.values_of("debugger").next()?;
        self.trial().debugging().ok()?
    }

    pub(crate) fn evaluate(&self, expression: &Value, locals: Map) -> Result<Value, Problem> {
        let trial = Trial::new(self, locals);
        Ok(trial.evaluate(Phase::Keywords, |templar| templar.expression(expression))?)
    }

    pub(crate) fn throttle(&self) -> Option<usize> {
        let limit = self.trial().number_of("throttle").ok()??;
        (limit >= 1.0).then_some(limit as usize)
    }

    pub(crate) fn target(&self) -> Result<understudy_modules::Target, Problem> {
        let mut trial = self.trial();
        trial.choose_delegate().and_then(|()| trial.target()).map_err(|stop| stop.problem)
    }

    fn trial(&self) -> Trial<'_> {
        Trial::new(self, Map::new())
    }
}

impl Done {
    pub(crate) fn stops_the_host(&self) -> bool {
        self.outcome.status.is_failure() && !self.is_ignored
    }

    /// `ansible_failed_task`.
    pub(crate) fn failed_task(&self, task: &Task) -> Value {
        let heritage = &task.heritage;
        let mut described = Value::from(map! {
            "name" => task.name.clone().unwrap_or_else(|| "".into()),
            "action" => &task.action.written,
            "args" => task.action.args.clone(),
            "tags" => heritage.tags.iter().map(|tag| tag.name.clone()).collect::<Value>(),
            "when" => heritage.when.iter().map(|guard| &guard.clause).collect::<Value>(),
            "register" => task.register.first().map(|register| register.name.clone()),
            "delegate_to" => self.outcome.delegate.as_ref().map(|(name, _)| name.clone()),
            "no_log" => self.outcome.no_log,
            "check_mode" => self.outcome.check,
        });
        result::distrust(&mut described);
        described
    }
}

fn can_be_ignored(attempt: &Attempt) -> Option<&'static str> {
    match (attempt.status, &attempt.basis) {
        (_, Basis::Unsupported { .. }) => None,
        (Status::Failed, _) => Some("ignore_errors"),
        (Status::Unreachable, _) => Some("ignore_unreachable"),
        _ => None,
    }
}
