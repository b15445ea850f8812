//! Reading inventory sources: files, folders, scripts and comma lists.
//!
//! As in Ansible, a source that cannot be parsed is a warning, and what came before its fault stays.

mod ini;
mod literal;
mod script;
mod yaml;

use std::sync::Arc;

use understudy_project::Project;
use understudy_text::{Regex, path};
use understudy_value::{Map, Problem, Span, Value};

use crate::address::{MAX_NAME_BYTES, RangeError, expand_ranges, split_port};
use crate::edit::{MAX_HOSTS, too_many};
use crate::{GroupId, Inventory, UNGROUPED};

/// Counts a host each time that it is named, as ranges can name the same ones over and over.
const MAX_MENTIONS: usize = 1_000_000;
const NOT_SOURCES: [&str; 3] = ["group_vars", "host_vars", "vars_plugins"];

enum Failure {
    Unparsed(Problem),
    /// A limit, or something that Ansible could read and we cannot. Going on would hide hosts.
    Fatal(Problem),
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Unparsed(problem)
    }
}

struct Loader {
    inventory: Inventory,
    project: Arc<Project>,
    /// The source being read.
    current: String,
    mentions: usize,
    any_parsed: bool,
}

impl Inventory {
    /// Reads the `-i` arguments in order or, if there are none, the `inventory` setting.
    pub fn load<S: AsRef<str>>(project: &Arc<Project>, sources: &[S]) -> Result<Self, Problem> {
        let settings = project.settings();
        let full = |source: &str| {
            if source.contains(',') { source.to_owned() } else { project.absolute(source) }
        };
        let mut sources: Vec<_> = sources.iter().map(|source| full(source.as_ref())).collect();
        if sources.is_empty() {
            sources.clone_from(&settings.inventory);
        }
        let inventory = Self { sources: sources.clone(), ..Self::empty(project.clone()) };
        let mut loader = Loader {
            inventory,
            project: project.clone(),
            current: String::new(),
            mentions: 0,
            any_parsed: false,
        };
        for source in &sources {
            loader.source(source)?;
        }
        loader.finish()
    }
}

impl Loader {
    fn source(&mut self, source: &str) -> Result<(), Problem> {
        let path = self.project.absolute(source);
        match self.project.controller().entry(&path) {
            Some(entry) => {
                let folder = if entry.is_dir { &path } else { path::dirname(&path) };
                self.inventory.folders.retain(|earlier| earlier != folder);
                self.inventory.folders.push(folder.to_owned());
                self.path(&path, 0)
            }
            None if source.contains(',') => self.attempt(source, Self::comma_list),
            // The default, which few machines have.
            None if source == "/etc/ansible/hosts" => Ok(()),
            None => self.attempt(source, |_| {
                Err(Problem::new(Span::default(), "there is no such file").into())
            }),
        }
    }

    fn path(&mut self, path: &str, depth: usize) -> Result<(), Problem> {
        if !self.project.controller().is_dir(path) {
            return self.attempt(path, Self::file);
        }
        for name in self.project.list_nested(path, depth)? {
            if !self.is_ignored(&name)? {
                self.path(&path::join(path, &name), depth + 1)?;
            }
        }
        Ok(())
    }

    fn is_ignored(&self, name: &str) -> Result<bool, Problem> {
        let settings = self.project.settings();
        for pattern in &settings.inventory_ignore_patterns {
            let invalid = |error| {
                Problem::new(Span::default(), format!("inventory_ignore_patterns: {error}"))
            };
            if Regex::new(pattern).and_then(|regex| regex.is_found(name)).map_err(invalid)? {
                return Ok(true);
            }
        }
        let has_ending =
            settings.inventory_ignore_extensions.iter().any(|ending| name.ends_with(ending));
        Ok(has_ending || name.starts_with('.') || NOT_SOURCES.contains(&name))
    }

    fn attempt(
        &mut self,
        source: &str,
        read: fn(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Problem> {
        source.clone_into(&mut self.current);
        match read(self) {
            Ok(()) => self.any_parsed = true,
            Err(Failure::Fatal(problem)) => return Err(problem),
            Err(Failure::Unparsed(problem)) => {
                let message =
                    format!("Unable to parse {source} as an inventory source: {}", problem.message);
                let problem = Problem { message, ..problem };
                if self.project.settings().any_unparsed_is_failed || self.inventory.is_full() {
                    return Err(problem);
                }
                self.project.warn(problem);
            }
        }
        Ok(())
    }

    /// Tries each format that the file could have. The first that it resembles gives the error.
    fn file(&mut self) -> Result<(), Failure> {
        let file = self.current.clone();
        if self.is_enabled("script") && script::is_script(&self.project, &file) {
            return self.script();
        }
        let extension = path::splitext(&file).1;
        if extension == ".toml" {
            return Err(Failure::Fatal(Problem::new(
                Span::of_file(&file),
                "TOML inventories are not supported",
            )));
        }
        let named_yaml =
            self.project.settings().yaml_extensions.iter().any(|known| known == extension);
        let mut yaml_problem = None;
        if named_yaml || extension.is_empty() {
            let document = self.project.reload_yaml(&file);
            let resembles =
                named_yaml || document.as_ref().is_ok_and(|document| document.as_map().is_some());
            match document.map_err(Failure::from).and_then(|document| self.yaml(&document)) {
                Err(Failure::Unparsed(problem)) => {
                    yaml_problem = Some(problem).filter(|_| resembles)
                }
                outcome => return outcome,
            }
        }
        match (self.ini(), yaml_problem) {
            (Err(Failure::Unparsed(_)), Some(problem)) => Err(problem.into()),
            (outcome, _) => outcome,
        }
    }

    fn is_enabled(&self, format: &str) -> bool {
        let enabled = &self.project.settings().inventory_plugins;
        enabled.iter().any(|name| understudy_text::short_name(name) == format)
    }

    fn require(&self, format: &str) -> Result<(), Problem> {
        let message =
            || format!("the format '{format}' is not among the enabled inventory plugins");
        self.is_enabled(format)
            .then_some(())
            .ok_or_else(|| Problem::new(Span::default(), message()))
    }

    fn comma_list(&mut self) -> Result<(), Failure> {
        let expands = self.is_enabled("advanced_host_list");
        if !expands {
            self.require("host_list")?;
        }
        let span = Span::of_file("<command line>");
        for item in self.current.clone().split(',').map(str::trim).filter(|item| !item.is_empty()) {
            match split_port(item) {
                _ if expands => self.add_hosts(item, UNGROUPED, &Map::new(), span)?,
                (name, port) => _ = self.add_host(name, port, UNGROUPED, span)?,
            }
        }
        Ok(())
    }

    /// Adds the hosts that a name with ranges and a port stands for.
    fn add_hosts(
        &mut self,
        pattern: &str,
        group: GroupId,
        vars: &Map,
        span: Span,
    ) -> Result<(), Failure> {
        let (pattern, port) = split_port(pattern);
        let names = expand_ranges(pattern).map_err(|error| match error {
            RangeError::TooMany => Failure::Fatal(too_many(span, MAX_HOSTS, "hosts")),
            RangeError::TooLong => {
                Failure::Fatal(too_many(span, MAX_NAME_BYTES, "bytes in a name"))
            }
            RangeError::Invalid(cause) => Problem::new(span, cause).into(),
        })?;
        self.mentions += names.len() * (1 + vars.len() / 8);
        if self.mentions > MAX_MENTIONS {
            return Err(Failure::Fatal(too_many(span, MAX_MENTIONS, "host entries")));
        }
        for name in names {
            let host = self.add_host(&name, port, group, span)?;
            self.inventory.set_host_vars(host, vars.clone());
        }
        Ok(())
    }

    fn add_host(
        &mut self,
        name: &str,
        port: Option<i64>,
        group: GroupId,
        span: Span,
    ) -> Result<usize, Problem> {
        let is_new = !self.inventory.contains(name);
        let host = self.inventory.host(name, span)?;
        if is_new {
            let folder =
                if self.current.starts_with('/') { path::dirname(&self.current) } else { "None" };
            let origin =
                [("inventory_file", Value::from(&self.current)), ("inventory_dir", folder.into())];
            let vars = origin.into_iter().chain(port.map(|port| ("ansible_port", port.into())));
            self.inventory.set_host_vars(
                host,
                vars.map(|(key, value)| (Value::from(key).at(span), value.at(span))),
            );
        }
        self.inventory.join(host, group);
        Ok(host)
    }

    fn finish(self) -> Result<Inventory, Problem> {
        let Self { mut inventory, project, any_parsed, .. } = self;
        let say = |message: &str| Problem::new(Span::default(), message);
        if any_parsed {
            (0..inventory.groups.len()).for_each(|group| inventory.adopt(group));
            for host in 0..inventory.hosts.len() {
                if inventory.is_ungrouped(host) {
                    inventory.join(host, UNGROUPED);
                }
            }
        } else if project.settings().unparsed_is_failed {
            return Err(say(
                "No inventory was parsed, please check your configuration and options",
            ));
        } else if project.settings().inventory_unparsed_warning {
            project.warn(say("No inventory was parsed, only implicit localhost is available"));
        }
        for (name, host) in inventory.hosts.iter().filter(|(name, _)| inventory.has_group(name)) {
            project.warn(Problem::new(
                host.span,
                format!("Found both group and host with same name: {name}"),
            ));
        }
        if inventory.hosts.is_empty() && project.settings().localhost_warning {
            project.warn(say("provided hosts list is empty, only localhost is available. Note that the implicit localhost does not match 'all'"));
        }
        Ok(inventory)
    }
}
