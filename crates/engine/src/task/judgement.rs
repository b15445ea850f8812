//! What a playbook makes of a module's answer: `changed_when`, `failed_when`, `until`, `register`.

use std::sync::Arc;

use understudy_trace::{Attempt, Basis, Event, Keyword, Phase};
use understudy_value::{Map, Problem, Value, map};

use super::remote::seconds;
use super::trial::Work;
use super::{Effect, Stop, Trial, Tried, result};
use crate::variables::Stored;

const DEFAULT_RETRIES: f64 = 3.0;
const DEFAULT_DELAY: f64 = 5.0;

impl Trial<'_> {
    pub(super) fn work_until_done(&mut self, work: &Work) -> Tried<Map> {
        if let Work::Skipped(result) = work {
            return Ok(result.clone());
        }
        let (run, retry) = (self.on.run, &self.on.task.retry);
        let by_default = if retry.until.is_empty() { 0.0 } else { DEFAULT_RETRIES };
        let retries = self.number(retry.retries.as_ref(), "retries")?.unwrap_or(by_default) as u64;
        let delay = self.number(retry.delay.as_ref(), "delay")?.unwrap_or(DEFAULT_DELAY);
        let mut attempts = 0;
        loop {
            attempts += 1;
            let mut result = self.work(work)?;
            if retries == 0 || self.is_beyond_judgement(&result) {
                return self.judge(result);
            }
            result.set("attempts", attempts);
            let mut result = self.judge(result)?;
            if self.is_satisfied(&result)? {
                return Ok(result);
            } else if attempts > retries || run.controller().is_interrupted() {
                result.extend(map! { "attempts" => attempts - 1, "failed" => true });
                let cause = format!("still not done after {attempts} tries");
                let span = retry.until.first().map_or(self.on.task.span, |until| until.span);
                self.attempt.error.get_or_insert((Phase::Judgement, Problem::new(span, cause)));
                return Ok(result);
            } else if let Some(most) = run.shared.options.most_retries.filter(|it| attempts > *it) {
                let cause = format!("more than {most} retries are not simulated");
                let stop = Stop::new(Phase::Judgement, self.on.task.span, cause);
                return Err(Box::new(Stop { is_unsupported: true, ..*stop }));
            }
            result.extend(map! { "attempts" => attempts + 1, "retries" => retries + 1 });
            let attempt =
                Arc::new(Attempt { result: self.finished(result).into(), ..self.attempt.clone() });
            let (step, host) = (self.on.stage.step, self.on.host.name.clone());
            (run.emit)(Event::Retrying { step, host, retries_left: retries - attempts, attempt });
            seconds(delay).into_iter().for_each(|delay| run.controller().sleep(delay));
        }
    }

    /// Applies `changed_when` and `failed_when`, each of which sees the result so far.
    pub(super) fn judge(&mut self, mut result: Map) -> Tried<Map> {
        let task = self.on.task;
        let judgements = [
            (Keyword::ChangedWhen, &task.changed_when, "changed", "changed_when_result"),
            (Keyword::FailedWhen, &task.failed_when, "failed", "failed_when_result"),
        ];
        if result.is("failed") {
            result.entry("exception".into()).or_insert_with(|| result::NO_TRACEBACK.into());
        }
        for (keyword, clauses, key, record) in judgements {
            if clauses.is_empty() || result.is("skipped") || self.is_beyond_judgement(&result) {
                continue;
            }
            self.show_result(&result);
            match self.first_false(keyword, clauses) {
                Ok(false_clause) => result.extend(
                    map! { key => false_clause.is_none(), record => false_clause.is_none() },
                ),
                Err(stop) if stop.is_unsupported => return Err(stop),
                Err(stop) => {
                    result.extend(map! { "failed" => true, "exception" => result::NO_TRACEBACK, record => &stop.problem.message });
                    self.attempt.error = Some((stop.phase, stop.problem));
                    return Ok(result);
                }
            }
            if keyword == Keyword::FailedWhen {
                self.note_failed_when(&mut result, clauses[0].span);
            }
        }
        Ok(result)
    }

    fn note_failed_when(&mut self, result: &mut Map, span: understudy_value::Span) {
        if let Some(exception) = result.take("exception") {
            result.set("failed_when_suppressed_exception", exception);
        }
        self.attempt.error = result
            .is("failed")
            .then(|| (Phase::Judgement, Problem::new(span, "`failed_when` is true")));
        if result.is("failed") {
            result.set("exception", result::NO_TRACEBACK);
            let usual =
                "Task failed: Action failed: A 'failed_when' expression evaluated to 'True'.";
            if !result.get("msg").is_some_and(Value::is_truthy) {
                result.set("msg", usual);
            }
        }
    }

    fn is_beyond_judgement(&self, result: &Map) -> bool {
        result.is("unreachable") || matches!(self.attempt.basis, Basis::Unsupported { .. })
    }

    fn is_satisfied(&mut self, result: &Map) -> Tried<bool> {
        let until = &self.on.task.retry.until;
        if until.is_empty() {
            return Ok(!result.is("failed"));
        }
        self.show_result(result);
        Ok(self.first_false(Keyword::Until, until)?.is_none())
    }

    /// Lets the task's own conditions read its result, and the facts in it.
    pub(super) fn show_result(&mut self, result: &Map) {
        let result = as_seen_meanwhile(&self.finished(result.clone()).into());
        let facts = carried(&self.effects, self.variables().defined("ansible_facts"));
        self.locals.extend(facts);
        self.locals.set("_task", task_so_far(&result, self.locals.get("_task")));
        for register in &self.on.task.register {
            let projected =
                register.projection.as_ref().map(|projection| self.project(projection).ok());
            self.locals.extend(
                projected
                    .unwrap_or_else(|| Some(result.clone()))
                    .map(|value| (register.name.clone().into(), value)),
            );
        }
    }

    /// What each name under `register` is to hold.
    pub(super) fn projections(&mut self, result: &Map) -> Tried<Vec<Value>> {
        let registers = &self.on.task.register;
        if registers.is_empty() {
            return Ok(Vec::new());
        }
        let whole = Value::from(result.clone()).at(self.on.task.span);
        let is_item = !self.loop_vars.is_empty();
        let whole = if is_item { as_seen_meanwhile(&whole) } else { whole };
        if registers.iter().any(|register| register.projection.is_some()) {
            self.locals.set("_task", task_so_far(&whole, self.locals.get("_task")));
        }
        let value_of = |projection: Option<&Value>| {
            projection.map_or_else(|| Ok(whole.clone()), |projection| self.project(projection))
        };
        let values = registers.iter().map(|register| value_of(register.projection.as_ref()));
        // A projection of the whole loop has no value until the loop is over.
        values.map(|value| if is_item { Ok(value.unwrap_or_default()) } else { value }).collect()
    }

    fn project(&self, projection: &Value) -> Tried<Value> {
        let value = self.evaluate(Phase::Judgement, |templar| templar.expression(projection));
        value.map_err(|error| {
            Stop::templating(Phase::Judgement, "Register projection failed: ", error)
        })
    }
}

/// While its task is still running, a result has these lists even if they are empty.
fn as_seen_meanwhile(result: &Value) -> Value {
    let mut result = result.clone();
    for key in ["warnings", "deprecations"] {
        result
            .as_map_mut()
            .map(|keys| keys.entry(key.into()).or_insert_with(|| Vec::<Value>::new().into()));
    }
    result
}

/// `_task`. A loop has put its own result so far in `earlier`.
fn task_so_far(result: &Value, earlier: Option<&Value>) -> Map {
    let mut task = earlier.and_then(Value::as_map).cloned().unwrap_or_default();
    if result.get("results").is_some() && task.contains_key("result") {
        task.set("loop_result", result);
    } else {
        task.set("result", result);
    }
    task.set("polymorphic_result", result);
    task
}

/// The variables that these effects will set, for the task itself to see before they are stored.
pub(super) fn carried(effects: &[Effect], known_facts: Option<Value>) -> Map {
    let mut carried = Map::new();
    for effect in effects {
        let Effect::Store { stored, on: None, vars } = effect else { continue };
        if *stored == Stored::Facts {
            let mut namespace = known_facts.clone().and_then(Value::into_map).unwrap_or_default();
            crate::variables::spread_facts(vars, &mut carried, &mut namespace);
            carried.set("ansible_facts", namespace);
        } else {
            carried.extend(vars.clone());
        }
    }
    carried
}
