//! YAML and JSON inventories.

use understudy_value::{Data, Map, Problem, Value};

use super::{Failure, Loader};
use crate::GroupId;

const SECTIONS: [&str; 3] = ["hosts", "children", "vars"];

impl Loader {
    pub(super) fn yaml(&mut self, document: &Value) -> Result<(), Failure> {
        if let Some(plugin) = document.get("plugin").filter(|plugin| plugin.as_str().is_some()) {
            let problem = Problem::new(
                plugin.span,
                format!("the inventory plugin '{plugin}' is not supported"),
            );
            let help = "save what `ansible-inventory --list --yaml` prints, and use that file";
            return Err(Failure::Fatal(problem.with_help(help)));
        }
        self.require("yaml")?;
        let Some(groups) = document.as_map().filter(|groups| !groups.is_empty()) else {
            return Err(Problem::new(
                document.span,
                "a YAML inventory must be a mapping of groups",
            )
            .into());
        };
        groups.iter().try_for_each(|(name, body)| self.yaml_group(name, body).map(drop))
    }

    fn yaml_group(&mut self, name: &Value, body: &Value) -> Result<Option<GroupId>, Failure> {
        if !body.is_null() && body.as_map().is_none() {
            let problem =
                Problem::new(name.span, format!("'{name}' is skipped, as it is no valid group"));
            self.project
                .warn(problem.with_help("a group is a mapping with hosts, children or vars"));
            return Ok(None);
        }
        let group = self.inventory.group(text(name, "group")?, name.span)?;
        for (key, section) in body.as_map().into_iter().flatten() {
            match key.as_str() {
                Some("vars") => {
                    for (key, value) in entries(key, section)? {
                        self.inventory.set_group_var(group, key, value)?;
                    }
                }
                Some("children") => {
                    for (name, body) in entries(key, section)? {
                        if let Some(child) = self.yaml_group(&name, &body)? {
                            self.inventory.add_child(group, child, name.span)?;
                        }
                    }
                }
                Some("hosts") => {
                    for (name, vars) in entries(key, section)? {
                        self.yaml_hosts(&name, &vars, group)?;
                    }
                }
                _ => {
                    let problem = Problem::new(
                        key.span,
                        format!("the key '{key}' in the group '{name}' is skipped"),
                    );
                    let problem =
                        problem.with_help("a group can have only hosts, children and vars");
                    self.project.warn(problem.suggesting(&key.to_string(), SECTIONS));
                }
            }
        }
        Ok(Some(group))
    }

    fn yaml_hosts(&mut self, name: &Value, vars: &Value, group: GroupId) -> Result<(), Failure> {
        if vars.is_truthy() && vars.as_map().is_none() {
            return Err(Problem::new(
                vars.span,
                format!("the variables of '{name}' must be a mapping"),
            )
            .into());
        }
        self.add_hosts(text(name, "host")?, group, vars.as_map().unwrap_or(&Map::new()), name.span)
    }
}

fn text<'v>(name: &'v Value, what: &str) -> Result<&'v str, Problem> {
    let problem = || {
        Problem::new(name.span, format!("a {what}'s name must be text, and this is read as {name}"))
    };
    name.as_str().ok_or_else(|| problem().with_help("put it in quotes"))
}

/// A lone name stands for a mapping with that key.
fn entries(key: &Value, section: &Value) -> Result<Map, Problem> {
    match &section.data {
        Data::Null => Ok(Map::new()),
        Data::Text(_) => Ok(Map::from_iter([(section, Value::null())])),
        Data::Map(map) => Ok(Map::clone(map)),
        _ => Err(Problem::new(
            section.span,
            format!("`{key}` must be a mapping, not a {}", section.type_name()),
        )
        .with_help("write each entry as `name:`, without a dash")),
    }
}
