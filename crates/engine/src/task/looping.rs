//! Loops. Items go to a host together, in one round trip, until one could notice that the
//! earlier ones have not run yet.

use std::sync::Arc;

use understudy_modules::{Request, Target};
use understudy_playbook::Loop;
use understudy_trace::{Attempt, Basis, Event, Keyword, Phase, Skip, Status};
use understudy_value::{Map, Marks, Value, map};

use super::judgement::carried;
use super::remote::seconds;
use super::trial::{Work, as_flag};
use super::{Done, Effect, Execution, Stop, Trial, Tried, result};

/// Bounds the memory of waiting requests, and the time until the first item is reported.
const MAX_WAITING: usize = 200;

/// `loop_control`, templated.
struct Control<'a> {
    loop_var: Value,
    index_var: Option<Value>,
    label: Option<&'a Value>,
    pause: Option<std::time::Duration>,
    is_extended: bool,
    shows_all_items: bool,
    break_when: &'a [Value],
}

struct Looper<'a> {
    on: &'a Execution<'a>,
    control: Control<'a>,
    items: Value,
    /// What earlier items have registered or set, which later ones see.
    carried: Map,
    /// The names that a waiting item will change.
    unsettled: &'a [Arc<str>],
    /// Items prepared but not yet reported. Those with a request all go to `target`.
    waiting: Vec<(Trial<'a>, Result<Request, Tried<Map>>)>,
    target: Target,
    done: Vec<Done>,
    has_broken: bool,
}

impl Execution<'_> {
    pub(super) fn run_loop(&self, looping: &Loop) -> Done {
        let mut whole = self.trial();
        // Each item reports a broken keyword for itself.
        _ = whole.read_no_log();
        let (items, control) = match whole
            .items(looping)
            .and_then(|items| Ok((items, whole.control(&looping.control)?)))
        {
            Ok(found) => found,
            // A false `when` forgives a source that is undefined.
            Err(stop) if stop.is_undefined => {
                let skipped = whole.check_when().ok().flatten().ok_or(stop);
                return whole.conclude(skipped);
            }
            Err(stop) => return whole.conclude(Err(stop)),
        };
        let registered = self.task.register.iter().map(|register| register.name.clone());
        let unsettled: Vec<Arc<str>> = registered.chain(["_task".into()]).collect();
        let mut looper = Looper {
            on: self,
            control,
            items,
            carried: Map::new(),
            unsettled: &unsettled,
            waiting: Vec::new(),
            target: Target::default(),
            done: Vec::new(),
            has_broken: false,
        };
        looper.run();
        if let Some(task) = looper.carried.take("_task") {
            whole.locals.set("_task", task);
        }
        sum_up(whole, looper.done)
    }
}

impl<'a> Trial<'a> {
    fn items(&self, looping: &Loop) -> Tried<Value> {
        let source = &looping.source;
        let items = self.evaluate(Phase::Loop, |templar| match &looping.lookup {
            Some(lookup) => {
                crate::templating::items_of_lookup(self.on.stage, templar, lookup, source)
            }
            None => templar.resolve(source),
        });
        let items = items.map_err(|error| Stop::templating(Phase::Loop, "", error));
        let items = items.map_err(|stop| if stop.is_undefined { stop } else { stop.bare() })?;
        if items.as_list().is_some() {
            return Ok(items);
        }
        let cause =
            format!("The `loop` value must resolve to a 'list', not '{}'.", items.type_name());
        let mut stop = Stop::new(Phase::Loop, source.span, cause).bare();
        stop.problem.help = match items.type_name() {
            "dict" => Some("to loop over a mapping, add `| dict2items`".to_owned()),
            "str" if crate::templating::is_plain(source) => {
                Some(format!("to loop over a variable, write \"{{{{ {source} }}}}\""))
            }
            _ => None,
        };
        Err(stop)
    }

    fn control<'c>(&self, control: &'c Map) -> Tried<Control<'c>> {
        let given = |name| {
            let value =
                control.get(name).map(|written| self.own_keyword(written, name)).transpose()?;
            Tried::Ok(value.filter(|value| !value.is_null() && !value.is_omit()))
        };
        let name = |keyword| {
            let checked =
                |name: Value| understudy_playbook::check_variable_name(&name).map(|()| name);
            given(keyword)?
                .map(checked)
                .transpose()
                .map_err(|problem| Stop::of(Phase::Loop, problem))
        };
        let flag = |name| given(name)?.map(|value| as_flag(name, &value)).transpose();
        Ok(Control {
            loop_var: name("loop_var")?.unwrap_or_else(|| "item".into()),
            index_var: name("index_var")?,
            label: control.get("label").filter(|label| label.is_truthy()),
            pause: self.number(control.get("pause"), "pause")?.and_then(seconds),
            is_extended: flag("extended")?.unwrap_or(false),
            shows_all_items: flag("extended_allitems")?.unwrap_or(true),
            break_when: control.get("break_when").map_or(&[], Value::listed),
        })
    }
}

impl<'a> Looper<'a> {
    fn run(&mut self) {
        let (run, count) = (self.on.run, self.items.listed().len());
        if count > 0 && self.on.variables.defined(&self.control.loop_var.to_string()).is_some() {
            let name = &self.control.loop_var;
            run.warn(
                self.on.task.span,
                format!(
                    "The variable '{name}' is already in use. Set `loop_var` under `loop_control`."
                ),
            );
        }
        for index in 0..count {
            if self.has_broken || run.controller().is_interrupted() {
                break;
            }
            self.control
                .pause
                .filter(|_| index > 0)
                .into_iter()
                .for_each(|pause| run.controller().sleep(pause));
            self.item(index);
        }
        self.send_waiting();
    }

    fn item(&mut self, index: usize) {
        let mut trial = self.trial(index);
        trial.unsettled = (!self.waiting.is_empty()).then_some(self.unsettled);
        let work = trial.prepare();
        let request = match &work {
            Ok(Work::OnHost(call)) if self.can_wait(&call.request, &call.target) => {
                Some((understudy_modules::prepare(call.request.clone(), &trial), &call.target))
            }
            _ => None,
        };
        let goes_elsewhere = request.as_ref().is_some_and(|(_, target)| **target != self.target);
        if trial.unsettled.take().is_some() && (trial.ran_ahead.get() || goes_elsewhere) {
            self.send_waiting();
            return self.item(index);
        }
        let request = request.map(|(request, target)| (request, target.clone()));
        let pending = match (request, work) {
            (Some((Ok(request), target)), _) => {
                self.target = target;
                Ok(request)
            }
            (Some((Err(reply), _)), _) => {
                let result = trial.receive(*reply);
                Err(trial.judge(result))
            }
            (None, Ok(Work::Skipped(result))) => Err(Ok(result)),
            (None, Err(stop)) => Err(Err(stop)),
            (None, Ok(work)) => {
                self.send_waiting();
                Err(trial.work_until_done(&work))
            }
        };
        self.waiting.push((trial, pending));
        if self.waiting.len() >= MAX_WAITING
            || self.waiting.first().is_some_and(|(_, pending)| pending.is_err())
        {
            self.send_waiting();
        }
    }

    fn can_wait(&self, request: &Request, target: &Target) -> bool {
        let retry = &self.on.task.retry;
        let is_plain =
            retry.until.is_empty() && retry.retries.is_none() && request.background.is_none();
        let is_steady = self.control.pause.is_none() && self.control.break_when.is_empty();
        // On the controller itself, an item's files could be an earlier item's work.
        let is_far = target.connection != "local";
        is_plain
            && is_steady
            && is_far
            && understudy_modules::find(&request.module)
                .is_some_and(|module| module.can_be_batched())
    }

    fn send_waiting(&mut self) {
        let mut requests = Vec::new();
        let take_request = |(trial, pending): (Trial<'a>, Result<Request, _>)| {
            (trial, pending.map(|request| requests.push(request)).err())
        };
        let waiting: Vec<_> =
            std::mem::take(&mut self.waiting).into_iter().map(take_request).collect();
        let replies = if requests.is_empty() {
            Vec::new()
        } else {
            self.on.run.transport.run(&self.target, &requests)
        };
        let mut replies = replies.into_iter();
        for (mut trial, settled) in waiting {
            let result = settled.unwrap_or_else(|| {
                let result = trial.receive(replies.next().unwrap_or_default());
                trial.judge(result)
            });
            self.finish(trial, result);
        }
    }

    fn trial(&self, index: usize) -> Trial<'a> {
        let (control, items) = (&self.control, self.items.listed());
        let mut item = items[index].clone();
        // An item of a list that is secret or made up as a whole is so too.
        item.marks |= self.items.marks & Marks::CONTAGIOUS;
        let mut loop_vars = map! { "ansible_loop_var" => &control.loop_var };
        loop_vars.extend(
            control.index_var.iter().map(|name| ("ansible_index_var".into(), name.clone())),
        );
        loop_vars.set(&control.loop_var, &item);
        loop_vars.extend(control.index_var.iter().map(|name| (name.clone(), index.into())));
        if control.is_extended {
            loop_vars.set("ansible_loop", self.extended(index));
        }
        let mut locals = self.carried.clone();
        locals.extend(loop_vars.clone());
        let mut trial = Trial::new(self.on, locals);
        trial.loop_vars = loop_vars;
        trial.attempt.label = Some(item);
        trial
    }

    fn extended(&self, index: usize) -> Map {
        let items = self.items.listed();
        let length = items.len();
        let mut extended = map! {
            "index" => index + 1,
            "index0" => index,
            "first" => index == 0,
            "last" => index + 1 == length,
            "length" => length,
            "revindex" => length - index,
            "revindex0" => length - index - 1,
        };
        let all = self.control.shows_all_items.then_some(&self.items);
        let previous = index.checked_sub(1).and_then(|before| items.get(before));
        for (key, value) in
            [("allitems", all), ("nextitem", items.get(index + 1)), ("previtem", previous)]
        {
            extended.extend(value.map(|value| (key.into(), value.clone())));
        }
        extended
    }

    fn finish(&mut self, mut trial: Trial<'a>, mut result: Tried<Map>) {
        let run = self.on.run;
        if let (Ok(so_far), [_, ..]) = (&mut result, self.control.break_when) {
            trial.show_result(so_far);
            let verdict = trial
                .first_false(Keyword::BreakWhen, self.control.break_when)
                .map(|clause| clause.is_none());
            self.has_broken = !matches!(verdict, Ok(false));
            match verdict {
                Ok(holds) => so_far.set("break_when_result", holds),
                Err(stop) => result = Err(stop),
            }
        }
        match self.control.label.map(|label| trial.resolve(Phase::Loop, "", label)) {
            Some(Ok(label)) => trial.attempt.label = Some(label),
            Some(Err(stop)) => {
                let warning =
                    format!("Failed to template loop_control label: {}", stop.problem.message);
                run.warn(stop.problem.span, &warning);
                result.iter_mut().for_each(|result| result.set("warnings", vec![&warning]));
            }
            None => {}
        }
        let known_facts = trial.variables().defined("ansible_facts");
        let mut done = trial.conclude(result);
        self.carried.extend(carried(&done.effects, known_facts));
        let names = self.on.task.register.iter().map(|register| Value::from(register.name.clone()));
        self.carried.extend(names.zip(std::mem::take(&mut done.registered)));
        self.carried.set("_task", map! { "result" => &done.outcome.result });
        for effect in &mut done.effects {
            if let Effect::Include(request) = effect {
                request.label.clone_from(&done.outcome.label);
            }
        }
        let attempt =
            Arc::new(Attempt { detail: done.outcome.detail.take(), ..done.outcome.clone() });
        (run.emit)(Event::ItemFinished {
            step: self.on.stage.step,
            host: self.on.host.name.clone(),
            attempt: attempt.clone(),
        });
        done.items.push(attempt);
        self.done.push(done);
    }
}

/// The result of the loop as a whole.
fn sum_up(mut whole: Trial<'_>, items: Vec<Done>) -> Done {
    let outcomes = || items.iter().map(|item| &item.outcome);
    // A flag that any item made up is made up for the whole.
    let any = |key: &str| {
        let flags = || outcomes().filter_map(|outcome| outcome.result.get(key));
        let measured =
            flags().find(|flag| flag.is_truthy() && !flag.marks.intersects(Marks::BLIND));
        let blind = flags()
            .filter(|flag| flag.marks.intersects(Marks::BLIND))
            .max_by_key(|flag| flag.is_truthy());
        measured.or(blind).cloned().unwrap_or_else(|| false.into())
    };
    let is_skipped = outcomes().all(|outcome| outcome.status == Status::Skipped);
    let warnings =
        outcomes().filter_map(|outcome| outcome.result.get("warnings")).flat_map(Value::listed);
    let mut result = map! {
        "changed" => any("changed"),
        "failed" => any("failed"),
        "skipped" => is_skipped,
        "unreachable" => any("unreachable"),
        "warnings" => warnings.collect::<indexmap::IndexSet<_>>().into_iter().collect::<Value>(),
    };
    if items.is_empty() {
        result.extend(map! { "skip_reason" => "No items in the list", "skipped_reason" => "No items in the list" });
    } else {
        let message = if result.is("failed") {
            "One or more items failed"
        } else if is_skipped {
            "All items skipped"
        } else {
            "All items completed"
        };
        result.set("msg", message);
    }
    result.set("results", outcomes().map(|outcome| &outcome.result).collect::<Value>());

    let attempt = &mut whole.attempt;
    attempt.skip = (result::status(&result) == Status::Skipped).then_some(if items.is_empty() {
        Skip::EmptyLoop
    } else {
        Skip::AllItems
    });
    attempt.wrote = outcomes().any(|outcome| outcome.wrote);
    attempt.no_log |= outcomes().any(|outcome| outcome.no_log);
    attempt.forced_by = outcomes().find_map(|outcome| outcome.forced_by);
    attempt.check &= attempt.forced_by.is_none();
    attempt.delegate = outcomes().next().and_then(|first| {
        first.delegate.clone().filter(|_| outcomes().all(|other| other.delegate == first.delegate))
    });
    if let Some(lacking) =
        outcomes().find(|outcome| matches!(outcome.basis, Basis::Unsupported { .. }))
    {
        attempt.basis = lacking.basis.clone();
    }
    let is_ignored =
        items.iter().filter(|item| item.outcome.status.is_failure()).any(|item| item.is_ignored)
            && !matches!(attempt.basis, Basis::Unsupported { .. });
    let mut done = Done { is_ignored, ..whole.conclude(Ok(result)) };
    for item in items {
        done.items.extend(item.items);
        if !done.outcome.status.is_failure() {
            done.effects.extend(item.effects);
        }
        done.notify.extend(item.notify);
    }
    done.notify = done.notify.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
    done
}
