//! One go at a task: the whole of it, or one item of its loop.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use understudy_lang::{Error, Templar};
use understudy_trace::{Attempt, Basis, BlindRead, Detail, Event, Phase, Skip, Status};
use understudy_value::{Map, Marks, Problem, Span, Value};

use super::remote::Call;
use super::{Debugging, Done, Effect, Execution, can_be_ignored, result};
use crate::actions;
use crate::templating::Services;
use crate::variables::{Stored, Variables};

pub(crate) struct Trial<'a> {
    pub(crate) on: &'a Execution<'a>,
    /// The loop's variables and the task's own result so far.
    pub(super) locals: Map,
    /// Those of `locals` that belong to this item.
    pub(crate) loop_vars: Map,
    pub(crate) attempt: Attempt,
    pub(crate) effects: Vec<Effect>,
    pub(super) notify: Vec<Value>,
    pub(super) delegates_facts: bool,
    /// While earlier items wait to be sent: the names that their results will change.
    pub(super) unsettled: Option<&'a [Arc<str>]>,
    /// It read something that those items could have changed, so it must be done again.
    pub(super) ran_ahead: Cell<bool>,
    pub(super) seen: RefCell<Seen>,
}

/// What templating has turned up so far.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) detail: Detail,
    pub(super) blind_reads: Vec<BlindRead>,
    /// A secret went into the module, and so may come out in its result.
    pub(super) has_secret: bool,
    /// A secret was read at all, and so may be quoted in an error.
    pub(super) read_secret: bool,
}

pub(crate) type Tried<T> = Result<T, Box<Stop>>;

/// The task fails before its module can answer.
pub(crate) struct Stop {
    pub(super) phase: Phase,
    pub(super) problem: Problem,
    /// The result's `msg`, worded as Ansible's.
    pub(super) message: String,
    pub(super) is_undefined: bool,
    pub(super) is_unsupported: bool,
    /// It names a filter or a test that we do not have.
    pub(super) is_unknown_name: bool,
}

/// What is left to do once the arguments are known.
pub(super) enum Work {
    Skipped(Map),
    Here(&'static understudy_modules::Module, Map),
    OnHost(Box<Call>),
}

impl Stop {
    pub(crate) fn new(phase: Phase, span: Span, cause: impl Into<String>) -> Box<Self> {
        Self::of(phase, Problem::new(span, cause))
    }

    pub(crate) fn of(phase: Phase, problem: Problem) -> Box<Self> {
        let message = format!("Task failed: {}", problem.message);
        Box::new(Self {
            phase,
            problem,
            message,
            is_undefined: false,
            is_unsupported: false,
            is_unknown_name: false,
        })
    }

    /// `context` is what Ansible puts before the cause.
    pub(crate) fn templating(phase: Phase, context: &str, error: Error) -> Box<Self> {
        let (is_undefined, is_unsupported) =
            (error.is_undefined(), error.kind() == understudy_lang::ErrorKind::Unsupported);
        let is_unknown_name = error.kind() == understudy_lang::ErrorKind::UnknownName;
        let problem = Problem::from(error);
        let message = format!("Task failed: {context}{}", problem.message);
        Box::new(Self { phase, problem, message, is_undefined, is_unsupported, is_unknown_name })
    }

    /// Without Ansible's "Task failed", which it leaves off some messages.
    pub(crate) fn bare(mut self: Box<Self>) -> Box<Self> {
        self.message.clone_from(&self.problem.message);
        self
    }
}

impl<'a> Trial<'a> {
    pub(super) fn new(on: &'a Execution<'a>, locals: Map) -> Self {
        let options = &on.run.shared.options;
        Self {
            on,
            locals,
            loop_vars: Map::new(),
            attempt: Attempt { check: options.check, diff: options.diff, ..Attempt::default() },
            effects: Vec::new(),
            notify: Vec::new(),
            delegates_facts: false,
            unsettled: None,
            ran_ahead: Cell::new(false),
            seen: RefCell::default(),
        }
    }

    pub(super) fn run(mut self) -> Done {
        let result = self.prepare().and_then(|work| self.work_until_done(&work));
        self.conclude(result)
    }

    /// In Ansible's order: the delegate, `when`, the other keywords, the arguments.
    pub(super) fn prepare(&mut self) -> Tried<Work> {
        let no_log = self.read_no_log();
        self.choose_delegate()?;
        if let Some(skipped) = self.check_when()? {
            return Ok(Work::Skipped(skipped));
        }
        no_log?;
        self.read_modes()?;
        let environment = self.environment()?;
        let (name, module) = self.module()?;
        let args = self.arguments(&name, module)?;
        match module.filter(|module| module.is_run_by_engine()) {
            Some(module)
                if self
                    .number(self.on.task.background.as_ref(), "async")?
                    .is_some_and(|limit| limit > 0.0) =>
            {
                Err(Stop::new(
                    Phase::Keywords,
                    self.on.task.span,
                    format!("This action ({}) does not support async.", module.name),
                )
                .bare())
            }
            Some(module) => Ok(Work::Here(module, args)),
            None => Ok(Work::OnHost(Box::new(self.call(name, args, environment)?))),
        }
    }

    pub(super) fn work(&mut self, work: &Work) -> Tried<Map> {
        self.effects.clear();
        self.attempt.error = None;
        match work {
            Work::Skipped(result) => Ok(result.clone()),
            Work::Here(module, args) => actions::run(module, args, self),
            Work::OnHost(call) => Ok(self.send(call)),
        }
    }

    /// If the keyword itself is broken, the result is hidden.
    pub(super) fn read_no_log(&mut self) -> Tried<()> {
        let by_default = self.on.run.shared.project.settings().no_log;
        let flag = self.flag("no_log");
        self.attempt.no_log = flag.as_ref().map_or(true, |flag| flag.unwrap_or(by_default));
        flag.map(drop)
    }

    pub(super) fn debugging(&self) -> Tried<Option<Debugging>> {
        let Some(word) = self.keyword("debugger")? else { return Ok(None) };
        Ok(Some(match word.as_str() {
            Some("always") => Debugging::Always,
            Some("never") => Debugging::Never,
            Some("on_failed") => Debugging::On(Status::Failed),
            Some("on_unreachable") => Debugging::On(Status::Unreachable),
            Some("on_skipped") => Debugging::On(Status::Skipped),
            _ => {
                let wanted = "always, never, on_failed, on_unreachable or on_skipped";
                let cause = format!("`debugger` is {word:?}, but must be {wanted}");
                return Err(Stop::new(Phase::Keywords, word.span, cause));
            }
        }))
    }

    fn read_modes(&mut self) -> Tried<()> {
        if let Some(check) = self.keyword("check_mode")? {
            let is_checking = as_flag("check_mode", &check)?;
            self.attempt.forced_by = (self.attempt.check && !is_checking).then_some(check.span);
            self.attempt.check = is_checking;
        }
        self.attempt.diff = self.flag("diff")?.unwrap_or(self.attempt.diff);
        self.number_of("timeout")?;
        self.debugging()?;
        self.delegates_facts = self.flag("delegate_facts")?.unwrap_or(false);
        self.notify = self
            .keyword("notify")?
            .iter()
            .flat_map(Value::listed)
            .flat_map(Value::listed)
            .cloned()
            .collect();
        for keyword in
            ["become", "ignore_errors", "ignore_unreachable", "run_once", "any_errors_fatal"]
        {
            self.flag(keyword)?;
        }
        Ok(())
    }

    pub(super) fn conclude(mut self, result: Tried<Map>) -> Done {
        let result = result.unwrap_or_else(|mut stop| {
            if stop.is_unknown_name && crate::templating::has_python_filters(self.on.stage) {
                let help = "the project's own filters and tests are in Python, which Understudy cannot run";
                (stop.is_unsupported, stop.problem.help) = (true, Some(help.to_owned()));
            }
            if stop.is_unsupported {
                self.attempt.basis = Basis::Unsupported { remedy: None };
            }
            self.attempt.always_shown = false;
            self.attempt.error = Some((stop.phase, stop.problem));
            result::failure(stop.message)
        });
        let mut result = self.finished(result);
        self.attempt.status = result::status(&result);
        if self.attempt.status == understudy_trace::Status::Skipped {
            self.attempt.skip.get_or_insert(if self.attempt.basis == Basis::Withheld {
                Skip::NoCheckMode
            } else {
                Skip::Module
            });
        }
        let registered = self.projections(&result).unwrap_or_else(|stop| {
            result = result::normalized(result::failure(stop.message));
            self.attempt.status = result::status(&result);
            self.attempt.error = Some((stop.phase, stop.problem));
            Vec::new()
        });
        if self.attempt.status.is_failure() {
            self.effects.clear();
        }
        let is_ignored = can_be_ignored(&self.attempt)
            .is_some_and(|keyword| matches!(self.flag(keyword), Ok(Some(true))));
        let seen = self.seen.into_inner();
        let detail = self.on.run.explains().then(|| Box::new(seen.detail));
        let outcome = Attempt {
            result: result.into(),
            blind_reads: seen.blind_reads,
            detail,
            ..self.attempt
        };
        Done {
            host: self.on.host.clone(),
            outcome,
            items: Vec::new(),
            effects: self.effects,
            registered,
            notify: self.notify,
            is_ignored,
        }
    }

    /// Has the host, or under `delegate_facts` its delegate, keep these once the step is over.
    pub(crate) fn store(&mut self, stored: Stored, vars: Map) {
        let on = self
            .attempt
            .delegate
            .as_ref()
            .filter(|_| self.delegates_facts)
            .map(|(name, _)| name.clone());
        self.effects.push(Effect::Store { stored, on, vars: self.to_keep(vars) });
    }

    /// What a task under `no_log` leaves behind stays secret.
    pub(crate) fn to_keep(&self, mut vars: Map) -> Map {
        for value in vars.values_mut().filter(|_| self.attempt.no_log) {
            value.update_all(&mut |inner| inner.marks |= Marks::SECRET);
        }
        vars
    }

    pub(crate) fn variables(&self) -> Variables<'_> {
        let mut variables = self.on.variables.clone();
        variables.locals = Some(&self.locals).filter(|locals| !locals.is_empty());
        variables.delegate = self.attempt.delegate.as_ref().map(|(name, _)| &**name);
        variables.tripwire = self.unsettled.map(|names| (names, &self.ran_ahead));
        variables
    }

    pub(crate) fn evaluate<T>(&self, phase: Phase, evaluate: impl FnOnce(&Templar<'_>) -> T) -> T {
        self.evaluate_with(&self.variables(), phase, evaluate)
    }

    pub(super) fn evaluate_with<T>(
        &self,
        variables: &Variables<'_>,
        phase: Phase,
        evaluate: impl FnOnce(&Templar<'_>) -> T,
    ) -> T {
        let run = self.on.run;
        let services = Services::new(self.on.stage).refusing_lookups(self.unsettled.is_some());
        let templar = services.templar(variables).noting_variables(run.explains());
        let outcome = evaluate(&templar);
        let notes = templar.take_notes();
        self.ran_ahead.set(self.ran_ahead.get() || services.has_refused());
        notes.warnings.into_iter().map(Event::Warning).for_each(run.emit);
        notes.deprecations.into_iter().map(Event::Deprecation).for_each(run.emit);

        let mut seen = self.seen.borrow_mut();
        seen.has_secret |= notes.read_secret && matches!(phase, Phase::Arguments | Phase::Template);
        seen.read_secret |= notes.read_secret;
        for name in notes.variables {
            if !seen.detail.reads.contains(&name) {
                seen.detail.reads.push(name);
            }
        }
        for read in notes.blind_reads {
            let understudy_lang::BlindRead { expression, value, span, source, assumed } = read;
            let read = BlindRead { phase, expression, value, span, source, assumed };
            if !seen.blind_reads.contains(&read) {
                seen.blind_reads.push(read);
            }
        }
        outcome
    }

    pub(crate) fn resolve(&self, phase: Phase, context: &str, written: &Value) -> Tried<Value> {
        if crate::templating::is_plain(written) {
            return Ok(written.clone());
        }
        self.evaluate(phase, |templar| templar.resolve(written))
            .map_err(|error| Stop::templating(phase, context, error))
    }

    /// The innermost value of an inherited keyword that does not come to `omit`.
    pub(super) fn keyword(&self, name: &str) -> Tried<Option<Value>> {
        for written in self.on.task.heritage.values_of(name) {
            let value = self.own_keyword(written, name)?;
            if !value.is_omit() {
                return Ok(Some(value).filter(|value| !value.is_null()));
            }
        }
        Ok(None)
    }

    pub(super) fn own_keyword(&self, written: &Value, name: &str) -> Tried<Value> {
        let resolved = self.resolve(Phase::Keywords, "", written).map_err(|mut stop| {
            stop.message =
                format!("Task failed: Error processing keyword '{name}': {}", stop.problem.message);
            stop
        });
        Ok(resolved?.at(written.span))
    }

    pub(super) fn flag(&self, name: &str) -> Tried<Option<bool>> {
        self.keyword(name)?.map(|value| as_flag(name, &value)).transpose()
    }

    pub(super) fn number_of(&self, name: &str) -> Tried<Option<f64>> {
        self.number(self.keyword(name)?.as_ref(), name)
    }

    pub(super) fn number(&self, written: Option<&Value>, name: &str) -> Tried<Option<f64>> {
        let value = written.map(|written| self.own_keyword(written, name)).transpose()?;
        let Some(value) = value.filter(|value| !value.is_omit() && !value.is_null()) else {
            return Ok(None);
        };
        let number = value
            .as_float()
            .or_else(|| value.as_str()?.trim().parse().ok())
            .filter(|number| number.is_finite());
        number.map(Some).ok_or_else(|| {
            Stop::new(
                Phase::Keywords,
                value.span,
                format!("`{name}` is {value:?}, but must be a number"),
            )
        })
    }
}

pub(super) fn as_flag(name: &str, value: &Value) -> Tried<bool> {
    value.to_flag().ok_or_else(|| {
        Stop::new(
            Phase::Keywords,
            value.span,
            format!("`{name}` is {value:?}, but must be true or false"),
        )
    })
}
