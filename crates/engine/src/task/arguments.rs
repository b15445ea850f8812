//! Working out a task's module, arguments and environment.

use understudy_modules::Module;
use understudy_playbook::RAW_PARAMS;
use understudy_trace::{Argument, Phase};
use understudy_value::{Map, Value};

use super::{Stop, Trial, Tried};

/// Arguments that their action evaluates by itself, or not at all.
const LEFT_AS_WRITTEN: &[(&str, &str)] = &[
    ("assert", "that"),
    ("include_role", "apply"),
    ("include_tasks", "apply"),
    ("validate_argument_spec", "argument_spec"),
];

impl Trial<'_> {
    /// Its declared name if it is ours, or else its name as written.
    pub(super) fn module(&self) -> Tried<(String, Option<&'static Module>)> {
        let action = &self.on.task.action;
        if let Some(module) = action.module {
            return Ok((module.name.to_owned(), Some(module)));
        }
        let name = self.own_keyword(&action.written, "action")?.to_string();
        let module = understudy_modules::find(&name);
        Ok((module.map_or(name, |module| module.name.to_owned()), module))
    }

    /// From weakest to strongest: `module_defaults`, a template of arguments, the task's own.
    pub(super) fn arguments(&self, name: &str, module: Option<&Module>) -> Tried<Map> {
        let action = &self.on.task.action;
        let mut written = self.module_defaults(name, module.is_some())?;
        let raw = action.args.get(RAW_PARAMS).filter(|raw| {
            module.map_or_else(|| raw.to_string().starts_with("{{"), |module| !module.free_form)
        });
        for template in action.more_args.iter().chain(raw) {
            let resolved = self.resolve(Phase::Arguments, "", template)?;
            let cause = || format!("Action 'ansible.builtin.{name}' does not support raw params.");
            let args = resolved
                .into_map()
                .ok_or_else(|| Stop::new(Phase::Arguments, template.span, cause()));
            written.extend(args.map_err(|mut stop| {
                stop.problem.help = Some(
                    "write each argument as `name: value`, or as `name=value` in quotes".to_owned(),
                );
                stop
            })?);
        }
        let own =
            action.args.iter().filter(|(key, _)| raw.is_none() || key.as_str() != Some(RAW_PARAMS));
        let weaker = written.iter().filter(|(key, _)| !action.args.contains_key(*key));

        let mut args = Map::new();
        for (key, template) in weaker.chain(own) {
            let is_left = key.as_str().is_some_and(|key| LEFT_AS_WRITTEN.contains(&(name, key)));
            let value =
                if is_left { template.clone() } else { self.argument(name, key, template)? };
            if self.on.run.explains() {
                let argument = Argument {
                    name: key.to_string(),
                    written: template.clone(),
                    value: value.clone(),
                    span: template.span,
                };
                self.seen.borrow_mut().detail.arguments.push(argument);
            }
            if !value.is_omit() {
                args.insert(key.clone(), value);
            }
        }
        Ok(args)
    }

    fn argument(&self, module: &str, key: &Value, template: &Value) -> Tried<Value> {
        self.seen.borrow_mut().has_secret |=
            template.marks.contains(understudy_value::Marks::SECRET);
        self.resolve(Phase::Arguments, "", template).map_err(|mut stop| {
            stop.message = format!(
                "Task failed: Finalization of task args for 'ansible.builtin.{module}' failed: \
                 Error while resolving value for '{key}': {}",
                stop.problem.message
            );
            stop
        })
    }

    /// An inner entry for a module or a group replaces an outer one whole. A module's own defaults
    /// beat those of its groups.
    fn module_defaults(&self, name: &str, is_ours: bool) -> Tried<Map> {
        let written = &self.on.task.heritage.module_defaults;
        let mut defaults = Map::new();
        if written.is_empty() {
            return Ok(defaults);
        }
        let entries = || written.iter().filter_map(Value::as_map).flatten();
        let is_group = |key: &Value| key.as_str().is_some_and(|key| key.starts_with("group/"));
        let groups: Map = entries().filter(|(key, _)| is_group(key)).collect();
        for wanted in self.stand_in_for(name).iter().map(String::as_str).chain([name]) {
            let is_for_it = |key: &str| {
                understudy_modules::find(key).map_or(key, |module| module.name) == wanted
                    || !is_ours && (is_short_for(key, wanted) || is_short_for(wanted, key))
            };
            let mut fitting = Vec::new();
            for (key, args) in &groups {
                if self.action_group(key, is_ours)?.iter().any(|member| is_for_it(member)) {
                    fitting.push(args);
                }
            }
            let own = entries().rfind(|(key, _)| key.as_str().is_some_and(is_for_it));
            for args in fitting.into_iter().chain(own.map(|(_, args)| args)) {
                let args = match args.as_str() {
                    Some(_) => self.resolve(Phase::Arguments, "", args)?,
                    None => args.clone(),
                };
                defaults.extend(args.into_map().unwrap_or_default());
            }
        }
        Ok(defaults)
    }

    fn action_group(&self, key: &Value, is_ours: bool) -> Tried<Vec<String>> {
        let run = self.on.run;
        let mut roots = run.shared.project.collection_roots(&self.on.stage.playbook_dir);
        // Asking starts Python, which one of our own modules must not need.
        roots.extend((!is_ours).then(|| run.transport.collection_roots()).into_iter().flatten());
        let modules = run.shared.project.action_group(key, &roots);
        modules.map_err(|problem| Stop::of(Phase::Arguments, problem))
    }

    /// The module that a generic one hands its work to, whose defaults then apply too.
    fn stand_in_for(&self, name: &str) -> Option<String> {
        let fact = match name {
            "gather_facts" => return Some("setup".to_owned()),
            "package" => "pkg_mgr",
            "service" => "service_mgr",
            _ => return None,
        };
        let facts = self.on.variables.defined("ansible_facts")?;
        understudy_modules::find(facts.get(fact)?.as_str()?).map(|module| module.name.to_owned())
    }

    pub(super) fn environment(&self) -> Tried<Vec<(String, String)>> {
        let mut merged = Map::new();
        for written in &self.on.task.heritage.environment {
            let value = match self.own_keyword(written, "environment") {
                // An environment may use the very facts that this task is to gather.
                Err(stop) if stop.is_undefined && self.on.task.action.is("gather_facts") => {
                    continue;
                }
                resolved => resolved?,
            };
            self.seen.borrow_mut().has_secret |=
                value.find_marked(understudy_value::Marks::SECRET).is_some();
            for part in value.listed().iter().filter(|part| !part.is_omit()) {
                match part.as_map() {
                    Some(variables) => merged.extend(variables.clone()),
                    None => self.on.run.warn(
                        written.span,
                        "this environment is not a mapping, and is passed over",
                    ),
                }
            }
        }
        Ok(merged.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect())
    }
}

fn is_short_for(short: &str, full: &str) -> bool {
    full.rsplit('.').next() == Some(short)
}
