//! Loading one task.

use std::sync::Arc;

use understudy_value::{Map, Problem, Span, Value};

use crate::heritage::vars_of;
use crate::keywords::{DYNAMIC_INCLUDE, Entry};
use crate::loader::{Loaded, check_keywords, mapping, unknown_keyword};
use crate::{Action, Fault, Heritage, Loader, Loop, Register, Retry, Task, check_variable_name};

impl Loader<'_> {
    pub(crate) fn task(
        &self,
        entry: &Map,
        span: Span,
        action: Action,
        outer: &Arc<Heritage>,
    ) -> Loaded<Task> {
        let given = |keyword| entry.get(keyword).filter(|value| !value.is_null()).cloned();
        let listed =
            |keyword| entry.get(keyword).map(|value| value.listed().to_vec()).unwrap_or_default();
        let mut heritage = self.inherit(outer, entry, None)?;
        if entry.contains_key("local_action") {
            heritage.set("delegate_to", "localhost".into());
        }
        if action.is_dynamic_include() {
            check_include_keywords(entry, &action, kind_of(outer))?;
        }
        let ends_role =
            action.is("meta") && action.subject("").and_then(Value::as_str) == Some("end_role");
        if ends_role && (outer.role.is_none() || outer.is_handler) {
            return Err(Problem::new(span, "`meta: end_role` belongs among a role's tasks").into());
        }
        Ok(Task {
            span,
            name: given("name").filter(|name| name.as_str().is_some()),
            action,
            heritage,
            surroundings: outer.clone(),
            vars: vars_of(entry)?,
            looping: looping(entry)?,
            register: given("register")
                .map(|names| registers(&names))
                .transpose()?
                .unwrap_or_default(),
            changed_when: listed("changed_when"),
            failed_when: listed("failed_when"),
            retry: Retry {
                until: listed("until"),
                retries: given("retries"),
                delay: given("delay"),
            },
            background: given("async"),
            poll: given("poll"),
            listen: listed("listen"),
            is_implicit: false,
        })
    }

    /// Finds the one key of a task that is not a keyword, and reads it as the module.
    pub(crate) fn action(&self, entry: &Map, span: Span, outer: &Heritage) -> Loaded<Action> {
        let kind = kind_of(outer);
        let is_keyword = |key: &Value| {
            key.as_str().is_some_and(|key| kind.takes(key) || self.is_loop(key, outer))
        };
        let candidates: Vec<_> = entry.iter().filter(|(key, _)| !is_keyword(key)).collect();
        let explicit = entry.get("action").or(entry.get("local_action"));
        let is_module = |key: &Value| self.knows_module(&key.to_string(), entry, outer);
        let ours =
            candidates.iter().find(|(key, _)| understudy_modules::find(&key.to_string()).is_some());
        let chosen =
            ours.or(candidates.iter().find(|(key, _)| is_module(key))).or(candidates.first());

        let action = match (explicit, chosen) {
            (Some(given), _) => Action::from_keyword(given, entry.get("args"))?,
            (None, Some((name, _))) if !is_module(name) => return Err(unknown_module(name)),
            (None, Some((name, given))) => Action::from_key(name, given, entry.get("args"))?,
            (None, None) => return Err(Problem::new(span, "this task names no module").into()),
        };
        match candidates.iter().find(|(key, _)| explicit.is_some() || **key != action.written) {
            Some((stray, _)) => Err(stray_key(stray, &action, kind).into()),
            None if action.written.to_string().contains('{') || is_module(&action.written) => {
                Ok(action)
            }
            None => Err(unknown_module(&action.written)),
        }
    }

    fn is_loop(&self, key: &str, outer: &Heritage) -> bool {
        key.strip_prefix("with_").is_some_and(|lookup| {
            self.context.knows_lookup(lookup) || self.has_plugin("lookup_plugins", lookup, outer)
        })
    }

    /// A module that we lack still loads, so long as Ansible might have it.
    fn knows_module(&self, name: &str, entry: &Map, outer: &Heritage) -> bool {
        let builtin = name.strip_prefix("ansible.builtin.");
        let short = understudy_text::short_name(name);
        if short == "include" {
            return false;
        }
        understudy_modules::find(name).is_some()
            || understudy_modules::is_known_elsewhere(short)
            || builtin.is_none()
                && (short.matches('.').count() >= 2
                    || !outer.collections.is_empty()
                    || entry.contains_key("collections")
                    || self.has_plugin("library", short, outer)
                    || self.has_plugin("action_plugins", short, outer))
    }
}

fn kind_of(heritage: &Heritage) -> Entry {
    if heritage.is_handler { Entry::Handler } else { Entry::Task }
}

fn unknown_module(name: &Value) -> Fault {
    let written = name.to_string();
    let short = written.rsplit('.').next().unwrap_or_default();
    if short == "include" {
        let problem = Problem::new(name.span, "`include` was removed from Ansible");
        return Fault::general(problem.with_help("use `include_tasks` or `import_tasks`"));
    }
    let known = understudy_modules::all().map(|module| module.name);
    Problem::new(name.span, format!("there is no module named '{written}'"))
        .suggesting(short, known.chain(Entry::Task.keywords()))
        .into()
}

fn stray_key(key: &Value, action: &Action, kind: Entry) -> Problem {
    let (word, module) = (key.to_string(), &action.written);
    if action.module.is_some_and(|module| module.parameter(&word).is_some()) {
        unknown_keyword(key, kind)
            .with_help(format!("it is a parameter of '{module}': indent it below that"))
    } else if understudy_modules::find(&word).is_some() {
        Problem::new(
            key.span,
            format!("a task has one module, but this has both '{module}' and '{word}'"),
        )
        .with_help("start the second with `- ` to make it a task of its own")
    } else {
        unknown_keyword(key, kind)
    }
}

fn check_include_keywords(entry: &Map, action: &Action, kind: Entry) -> Result<(), Problem> {
    let is_refused = |key: &str| Entry::Task.takes(key) && !DYNAMIC_INCLUDE.contains(&key);
    let takes_notify = kind == Entry::Handler;
    let refused = entry.keys().find(|key| {
        key.as_str().is_some_and(|key| is_refused(key) && !(takes_notify && key == "notify"))
    });
    refused.map_or(Ok(()), |key| {
        Err(Problem::new(key.span, format!("'{key}' is not a keyword of {}", action.written))
            .with_help("to give it to the included tasks, put it under the include's `apply`"))
    })
}

fn looping(entry: &Map) -> Result<Option<Loop>, Problem> {
    let control = match entry.get("loop_control").filter(|control| !control.is_null()) {
        Some(control) => mapping(control, "`loop_control`")?.clone(),
        None => Map::new(),
    };
    check_keywords(control.keys(), Entry::LoopControl)?;
    let mut loops = entry.iter().filter_map(|(key, source)| match key.as_str()? {
        "loop" => (!source.is_null()).then_some((key, None, source)),
        other => Some((key, Some(other.strip_prefix("with_")?), source)),
    });
    let Some((key, lookup, source)) = loops.next() else { return Ok(None) };
    if let Some((second, ..)) = loops.next() {
        return Err(Problem::new(
            second.span,
            format!("a task has one loop, but this has both '{key}' and '{second}'"),
        ));
    }
    if source.is_null() {
        return Err(Problem::new(key.span, format!("'{key}' has nothing to loop over")));
    }
    Ok(Some(Loop { lookup: lookup.map(str::to_owned), source: source.clone(), control }))
}

fn registers(written: &Value) -> Result<Vec<Register>, Problem> {
    let register = |name: &Value, projection: Option<&Value>| {
        check_variable_name(name)?;
        Ok(Register {
            name: name.to_string().into(),
            span: name.span,
            projection: projection.cloned(),
        })
    };
    match written.as_map() {
        Some(names) => {
            names.iter().map(|(name, expression)| register(name, Some(expression))).collect()
        }
        None => Ok(vec![register(written, None)?]),
    }
}
