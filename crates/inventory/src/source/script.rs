//! Inventory scripts.

use std::io::{ErrorKind, Read};

use understudy_project::Project;
use understudy_value::{FileName, Map, Problem, Span, Value, yaml};

use super::{Failure, Loader};
use crate::{GroupId, Ids};

/// Executable text with no `#!` cannot be run, and is common on drives that have no modes.
pub(super) fn is_script(project: &Project, file: &str) -> bool {
    let mut start = Vec::new();
    project.controller().entry(file).is_some_and(|entry| entry.mode & 0o111 != 0)
        && project
            .controller()
            .open(file)
            .and_then(|file| file.take(16).read_to_end(&mut start))
            .is_ok()
        && (start.starts_with(b"#!") || start.contains(&0))
}

impl Loader {
    pub(super) fn script(&mut self) -> Result<(), Failure> {
        let listing = self.ask(&["--list"])?;
        let mut hosts = Ids::default();
        for (name, body) in listing.iter().filter(|(name, _)| name.as_str() != Some("_meta")) {
            let group = self.script_group(name, body)?;
            let is_bare = ["hosts", "vars", "children"].iter().all(|key| body.get(key).is_none());
            let names = match body.get("hosts") {
                Some(names) => names.listed(),
                None if body.as_map().is_none() => body.listed(),
                None if is_bare => std::slice::from_ref(name),
                None => &[],
            };
            for name in names {
                hosts.insert(self.add_host(&name.to_string(), None, group, name.span)?);
            }
        }
        let known = listing.get("_meta").and_then(|meta| meta.get("hostvars"));
        for host in hosts {
            let name = self.inventory.host_name(host).clone();
            let vars = match known {
                Some(known) => {
                    known.get(&name).and_then(Value::as_map).cloned().unwrap_or_default()
                }
                None => self.ask(&["--host", &name])?,
            };
            self.inventory.set_host_vars(host, vars);
        }
        Ok(())
    }

    fn script_group(&mut self, name: &Value, body: &Value) -> Result<GroupId, Problem> {
        let group = self.inventory.group(&name.to_string(), name.span)?;
        for (key, value) in body.get("vars").and_then(Value::as_map).into_iter().flatten() {
            self.inventory.set_group_var(group, key.clone(), value.clone())?;
        }
        for name in body.get("children").map(Value::listed).unwrap_or_default() {
            let child = self.inventory.group(&name.to_string(), name.span)?;
            self.inventory.add_child(group, child, name.span)?;
        }
        Ok(group)
    }

    fn ask(&self, arguments: &[&str]) -> Result<Map, Failure> {
        let (controller, script) = (self.project.controller(), self.current.as_str());
        let fail = |message: String| Problem::new(Span::of_file(script), message);
        let ran = controller
            .run(&[&[script], arguments].concat(), &controller.current_dir())
            .map_err(|error| match error.kind() {
                ErrorKind::Unsupported => Failure::Fatal(
                    fail(format!("the inventory script is not simulated: {error}")).with_help(
                        "save what `ansible-inventory --list --yaml` prints, and use that file",
                    ),
                ),
                _ => fail(format!("the script could not be run: {error}")).into(),
            })?;
        if ran.rc != 0 {
            let said = String::from_utf8_lossy(&ran.stderr);
            return Err(
                fail(format!("the script ended with status {}: {}", ran.rc, said.trim())).into()
            );
        }
        let output = FileName::new(&format!("<output of {script}>"));
        let answer = yaml::parse(&String::from_utf8_lossy(&ran.stdout), output, true)?;
        match answer.as_map() {
            Some(map) => Ok(map.clone()),
            None if answer.is_null() && arguments != ["--list"] => Ok(Map::new()),
            None => Err(fail("the script must print a JSON object".to_owned()).into()),
        }
    }
}
