//! `simulation.yml`: what the hosts are like before the run.

mod files;
pub(crate) mod read;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use understudy_value::{FileName, Map, Problem, Value, yaml};

pub(crate) use files::describe_file;
use read::Reader;
pub(crate) use scripts::{Scripts, command_line};

use crate::{Host, presets, setup};

pub(crate) const VERSION: i64 = 1;
const DEFAULT_OS: &str = presets::NAMES[0];
const OWN_KEYS: [&str; 7] =
    ["os", "login", "captured", "unreachable", "files", "commands", "modules"];

/// The inventory's hosts that a pattern names, or why the pattern is wrong.
pub type Resolve<'a> = &'a dyn Fn(&str) -> Result<Vec<String>, String>;

#[derive(Default)]
pub(crate) struct Description {
    entries: Vec<Map>,
    /// The entries that name each host, and those for any host at all.
    by_host: BTreeMap<String, BTreeSet<usize>>,
    for_all: BTreeSet<usize>,
    /// Hosts with the same entries start as clones of one.
    built: BTreeMap<BTreeSet<usize>, Host>,
    presets: BTreeMap<String, Host>,
    /// A host's place here gives it its address.
    names: IndexSet<String>,
}

impl Description {
    /// Gives the description with its warnings, or all its errors.
    pub(crate) fn parse(
        text: &str,
        file: FileName,
        resolve: Resolve,
    ) -> Result<(Self, Vec<Problem>), Vec<Problem>> {
        let parsed =
            yaml::parse_with_warnings(text, file, false).map_err(|problem| vec![problem])?;
        let (mut description, mut warnings) = (Self::default(), parsed.warnings);
        description.names.extend(resolve("all").unwrap_or_default());
        let mut reader = Reader::default();
        let top = reader.keys(&parsed.value, "simulation.yml", &["version", "generated", "hosts"]);
        if let Some(version) =
            top.get("version").filter(|version| version.to_string() != VERSION.to_string())
        {
            let message = format!(
                "this Understudy reads version {VERSION} of simulation.yml, not {}",
                version.repr()
            );
            return Err(vec![Problem::new(version.span, message)]);
        }
        let known = [&OWN_KEYS, setup::KEYS].concat();
        for (pattern, entry) in
            reader.mapping(top.get("hosts").unwrap_or(&Value::null()), "'hosts'")
        {
            description.entries.push(reader.keys(&entry, "a host's entry", &known));
            match resolve(&pattern.to_string()) {
                Ok(hosts) => warnings.extend(description.note_hosts(&pattern, hosts, resolve)),
                Err(message) => reader.problems.push(Problem::new(pattern.span, message)),
            }
        }
        let names: Vec<_> = description.by_host.keys().cloned().collect();
        for entries in
            names.iter().map(|name| description.entries_for(name)).collect::<BTreeSet<_>>()
        {
            let host = description.build(&entries, &mut reader);
            description.built.insert(entries, host);
        }
        let mut problems = reader.problems;
        problems.sort_by_key(|problem| (problem.span.line, problem.span.column));
        problems.dedup();
        if problems.is_empty() { Ok((description, warnings)) } else { Err(problems) }
    }

    /// A pattern also stands for a host of that very name, which a task may add or delegate to.
    fn note_hosts(
        &mut self,
        pattern: &Value,
        hosts: Vec<String>,
        resolve: Resolve,
    ) -> Option<Problem> {
        let (index, written) = (self.entries.len() - 1, pattern.to_string());
        if written == "all" || written == "*" {
            self.for_all.insert(index);
        }
        let is_idle = hosts.is_empty() && !matches!(&*written, "all" | "*" | "localhost");
        let warning = is_idle.then(|| {
            Problem::new(pattern.span, format!("no host in the inventory matches '{written}'"))
                .suggesting(&written, resolve("all").unwrap_or_default())
        });
        for host in hosts.into_iter().chain([written]) {
            self.by_host.entry(host).or_default().insert(index);
        }
        warning
    }

    fn entries_for(&self, name: &str) -> BTreeSet<usize> {
        let named = self.by_host.get(name).cloned().unwrap_or_default();
        // As in a play, `all` leaves out a localhost that the inventory does not list.
        if name == crate::CONTROLLER { named } else { &named | &self.for_all }
    }

    /// The host as it is before any task.
    pub(crate) fn host(&mut self, name: &str) -> Host {
        let entries = self.entries_for(name);
        let mut host = match self.built.get(&entries) {
            Some(host) => host.clone(),
            None => {
                let host = self.build(&entries, &mut Reader::default());
                self.built.entry(entries.clone()).or_insert(host).clone()
            }
        };
        self.christen(&mut host, name);
        if self.last(&entries, "captured").and_then(|flag| flag.to_flag()) == Some(true) {
            host.become_twin();
            let listed = entries.iter().filter_map(|index| self.entries[*index].get("files"));
            listed.for_each(|files| files::apply(&mut host, files, &mut Reader::default()));
            return host;
        }
        // What the user wrote about these files outranks what follows from the host's name.
        for files in entries.iter().filter_map(|index| self.entries[*index].get("files")?.as_map())
        {
            let named = ["/etc/hostname", "/etc/hosts", "/etc/machine-id"].into_iter();
            let named: Map = named.filter_map(|path| Some((path, files.get(path)?))).collect();
            files::apply(&mut host, &named.into(), &mut Reader::default());
        }
        host
    }

    pub(crate) fn christen(&mut self, host: &mut Host, name: &str) {
        host.christen(name, self.names.insert_full(name.to_owned()).0);
    }

    pub(crate) fn os_of(&self, name: &str) -> String {
        self.last(&self.entries_for(name), "os").map_or(DEFAULT_OS.into(), |os| os.to_string())
    }

    pub(crate) fn preset(&mut self, os: &str) -> Option<Host> {
        if !self.presets.contains_key(os) {
            self.presets.insert(os.to_owned(), presets::fresh(os)?);
        }
        self.presets.get(os).cloned()
    }

    fn last(&self, entries: &BTreeSet<usize>, key: &str) -> Option<Value> {
        entries.iter().rev().find_map(|index| self.entries[*index].get(key)).cloned()
    }

    fn build(&mut self, entries: &BTreeSet<usize>, reader: &mut Reader) -> Host {
        let os = self.last(entries, "os").unwrap_or(DEFAULT_OS.into());
        let preset = self.preset(&os.to_string()).or_else(|| {
            let problem = Problem::new(os.span, format!("there is no preset for the os '{os}'"));
            let choices = format!("choose one of {}", presets::NAMES.join(", "));
            reader
                .problems
                .push(problem.with_help(choices).suggesting(&os.to_string(), presets::NAMES));
            self.preset(DEFAULT_OS)
        });
        let mut host = preset.unwrap_or_default();
        let values = |key: &'static str| {
            let all = entries.iter().filter_map(|index| self.entries[*index].get(key));
            all.filter(|value| !value.is_null()).collect::<Vec<_>>()
        };
        for key in setup::KEYS {
            values(key)
                .iter()
                .for_each(|value| setup::apply(&mut host, key, value, &mut reader.problems));
        }
        // Files come after accounts, which may own them.
        values("files").iter().for_each(|value| files::apply(&mut host, value, reader));
        for value in values("commands") {
            let scripted = scripts::read_commands(value, &host, reader);
            Arc::make_mut(&mut host.scripts).commands.splice(..0, scripted);
        }
        for value in values("modules") {
            Arc::make_mut(&mut host.scripts)
                .modules
                .splice(..0, scripts::read_modules(value, reader));
        }
        for login in values("login").into_iter().filter_map(|value| reader.text(value)) {
            // A user that cannot be made is refused at the first task.
            host.admit(&login).ok();
            host.login = login;
        }
        values("captured").into_iter().for_each(|value| _ = reader.flag(value));
        for value in values("unreachable") {
            host.unreachable = reader.flag(value).unwrap_or_default();
        }
        host
    }
}
