//! The hidden task that checks a role's or a play's variables against its specification.

use std::sync::Arc;

use understudy_text::path;
use understudy_value::{Map, Problem, Span, Value, map};

use crate::{Action, Fault, Heritage, Loader, Play, Role, Task};

pub(crate) fn role_check(role: &Role, inner: &Heritage) -> Option<Arc<Task>> {
    let (entry_point, spec) = role.argument_spec.as_ref()?;
    let title = match spec.get("short_description") {
        Some(summary) => format!("'{entry_point}' - {summary}"),
        None => format!("'{entry_point}'"),
    };
    let args = map! {
        "argument_spec" => spec.get("options").cloned().unwrap_or_else(|| Map::new().into()),
        "provided_arguments" => Map::clone(&role.params.vars),
        "validate_args_context" => context("role", &role.name, entry_point, &role.path),
    };
    let mut heritage = inner.clone();
    heritage.tag_always();
    Some(check(&title, args, heritage, spec.span))
}

impl Loader<'_> {
    /// `name` is that of a specification in the `.meta.yml` file beside the play's own.
    pub fn play_check(&self, play: &Play, name: &Value) -> Result<Arc<Task>, Fault> {
        let (file, wanted) = (play.span.file.as_str(), name.to_string());
        let endings = &self.project.settings().yaml_extensions;
        let stem = endings.iter().find_map(|ending| file.strip_suffix(ending)).unwrap_or(file);
        let places = endings.iter().map(String::as_str).chain([""]);
        let meta = places
            .map(|ending| format!("{stem}.meta{ending}"))
            .find(|meta| self.project.controller().is_file(meta))
            .ok_or_else(|| {
                let cause = format!("`validate_argspec` needs {}.meta.yml", path::basename(stem));
                Problem::new(name.span, cause).with_help("put it beside the playbook")
            })?;
        let specs = Value::from(self.read(&meta, name.span)?.get("argument_specs"));
        let options = specs.get(&wanted).and_then(|spec| spec.get("options"));
        let options = options.filter(|options| options.as_map().is_some()).ok_or_else(|| {
            let known = specs.as_map().into_iter().flatten().map(|(name, _)| name.to_string());
            let cause = format!("{meta} has no `options` under '{wanted}' in `argument_specs`");
            Problem::new(name.span, cause).suggesting(&wanted, known)
        })?;
        let args = map! {
            "argument_spec" => options,
            "validate_args_context" => context("play", &wanted, &wanted, &meta),
        };
        Ok(check(&wanted, args, play.heritage_of_set_up(), name.span))
    }
}

fn context(kind: &str, name: &str, spec: &str, path: &str) -> Map {
    map! { "type" => kind, "name" => name, "argument_spec_name" => spec, "path" => path }
}

fn check(title: &str, args: Map, heritage: Heritage, span: Span) -> Arc<Task> {
    let name = format!("Validating arguments against arg spec {title}");
    let action = Action::new("ansible.builtin.validate_argument_spec", args);
    Arc::new(Task::implicit(Some(&name), action, heritage, span))
}
