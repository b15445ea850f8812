//! Adding and removing hosts, in INI and YAML inventories and in a list given to `-i`.

use understudy_text::{glob, path};
use understudy_value::Value;

use super::{Edited, yaml};
use crate::Scenario;

const NEW_INVENTORY: &str = "inventory.ini";

#[derive(Clone, Copy)]
enum Change<'a> {
    /// Beside the second host, or else in no group.
    Add(&'a str, Option<&'a str>),
    Remove(&'a str),
}

impl Scenario {
    /// With `like`, the new host has that one's groups, variables and entry in `simulation.yml`.
    pub fn add_host(&mut self, name: &str, like: Option<&str>) -> Edited {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) {
            return Err(format!(
                "'{name}' is no name for a host: use letters, digits, '.', '_' and '-'"
            ));
        }
        if like.is_none() && self.inventory_files().is_empty() && self.listed_hosts().is_none() {
            self.files.entry(NEW_INVENTORY.to_owned()).or_default();
            self.flags.inventories.push(NEW_INVENTORY.to_owned());
        }
        self.change_inventory(Change::Add(name, like))?;
        let Some(like) = like else { return Ok(()) };
        for (path, (folder, rest)) in self.host_vars(like) {
            self.files.insert(format!("{folder}{name}{rest}"), self.files[&path].clone());
        }
        self.host_entry(like)
            .into_iter()
            .try_for_each(|(key, value)| self.add_to_entry(name, &key, &value))
    }

    /// Adds a group and its hosts to the first inventory file, or else to a new one.
    pub fn add_group(&mut self, group: &str, hosts: &[String]) -> Edited {
        let file = self.inventory_files().into_iter().next().unwrap_or_else(|| {
            self.files.entry(NEW_INVENTORY.to_owned()).or_default();
            self.flags.inventories.push(NEW_INVENTORY.to_owned());
            NEW_INVENTORY.to_owned()
        });
        self.rewrite(&file, |text| {
            if is_yaml(&file) {
                return hosts.iter().try_fold(text.to_owned(), |text, host| {
                    let path = [group, "hosts", host].map(Value::from);
                    yaml::set(&text, &path, Some(Value::null()))
                });
            }
            let added = format!("{}\n\n[{group}]\n{}\n", text.trim_end(), hosts.join("\n"));
            Ok(added.trim_start().to_owned())
        })
    }

    /// Its `host_vars` stay, since they may be the user's only copy.
    pub fn remove_host(&mut self, name: &str) -> Edited {
        self.change_inventory(Change::Remove(name))?;
        self.set_host_key(name, &[], None)
    }

    fn change_inventory(&mut self, change: Change) -> Edited {
        let before = self.clone();
        let (Change::Add(_, Some(known)) | Change::Add(known, None) | Change::Remove(known)) =
            change;
        if let Some(list) = self.listed_hosts() {
            let mut hosts: Vec<_> =
                list.split(',').map(str::trim).filter(|host| !host.is_empty()).collect();
            match change {
                Change::Add(name, like) if like.is_none_or(|like| hosts.contains(&like)) => {
                    hosts.push(name)
                }
                Change::Add(..) => {}
                Change::Remove(name) => hosts.retain(|host| *host != name),
            }
            *list = hosts.join(",") + ",";
        }
        for file in self.inventory_files() {
            if matches!(change, Change::Add(_, None)) && *self != before {
                break;
            }
            self.rewrite(&file, |text| {
                if is_yaml(&file) {
                    change_yaml(text, change)
                } else {
                    Ok(change_ini(text, change))
                }
            })?;
        }
        if *self == before {
            return Err(format!(
                "{known} has no line of its own in the inventory: edit the inventory itself"
            ));
        }
        Ok(())
    }

    fn listed_hosts(&mut self) -> Option<&mut String> {
        self.flags.inventories.iter_mut().find(|source| source.contains(','))
    }

    fn inventory_files(&self) -> Vec<String> {
        let is_source = |path: &&str| !path.contains("_vars/") && !self.files[*path].executable;
        let sources = self.inventory_sources();
        sources
            .iter()
            .flat_map(|source| self.files_under(source))
            .filter(is_source)
            .map(str::to_owned)
            .collect()
    }

    /// Each file, with what stands before and after the host's name in its path.
    fn host_vars(&self, host: &str) -> Vec<(String, (String, String))> {
        let parts = |path: &String| {
            let (folder, rest) = path.split_once(&format!("host_vars/{host}"))?;
            let is_own = rest.starts_with('/') || matches!(rest, "" | ".yml" | ".yaml" | ".json");
            is_own.then(|| (path.clone(), (format!("{folder}host_vars/"), rest.to_owned())))
        };
        self.files.keys().filter_map(parts).collect()
    }
}

fn is_yaml(file: &str) -> bool {
    matches!(path::splitext(file).1, ".yml" | ".yaml")
}

/// Whether a name as written, perhaps with a range or a port, may stand for the host.
fn covers(written: &str, host: &str) -> bool {
    match written.split_once('[').and_then(|(start, rest)| Some((start, rest.rsplit_once(']')?.1)))
    {
        Some((start, end)) => glob::matches(&format!("{start}?*{end}"), host),
        None => names(written, host),
    }
}

fn names(written: &str, host: &str) -> bool {
    written.strip_prefix(host).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
}

fn change_ini(text: &str, change: Change) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut lines, mut lists_hosts) = (Vec::new(), true);
    for line in text.lines() {
        let first = line.split_whitespace().next().unwrap_or_default();
        if first.starts_with('[') {
            lists_hosts = !first.contains(':') || first.contains(":hosts]");
        }
        match change {
            Change::Remove(name) if lists_hosts && names(first, name) => {}
            Change::Add(name, Some(like))
                if lists_hosts && !first.starts_with('[') && covers(first, like) =>
            {
                lines.extend([line.to_owned(), line.replacen(first, name, 1)]);
            }
            _ => lines.push(line.to_owned()),
        }
    }
    if let Change::Add(name, None) = change {
        let ungrouped = lines.iter().take_while(|line| !line.trim_start().starts_with('['));
        let hosts =
            ungrouped.enumerate().filter(|(_, line)| line.starts_with(char::is_alphanumeric));
        lines.insert(hosts.last().map_or(0, |(index, _)| index + 1), name.to_owned());
    }
    let is_same = lines.iter().map(String::as_str).eq(text.lines());
    if is_same { text.to_owned() } else { lines.iter().flat_map(|line| [line, ending]).collect() }
}

fn change_yaml(text: &str, change: Change) -> Result<String, String> {
    let mut entries = Vec::new();
    find_hosts(&yaml::parse(text)?, &[], &mut entries);
    if let Change::Add(name, None) = change {
        return yaml::set(text, &["all".into(), "hosts".into(), name.into()], Some(Value::null()));
    }
    entries.into_iter().try_fold(text.to_owned(), |text, (path, host, variables)| match change {
        Change::Add(name, Some(like)) if covers(&host.to_string(), like) => {
            yaml::set(&text, &[path, vec![name.into()]].concat(), Some(variables))
        }
        Change::Remove(name) if names(&host.to_string(), name) => {
            yaml::set(&text, &[path, vec![host]].concat(), None)
        }
        _ => Ok(text),
    })
}

/// The path to each `hosts`, with each host in it and its variables.
fn find_hosts(groups: &Value, path: &[Value], found: &mut Vec<(Vec<Value>, Value, Value)>) {
    for (name, group) in groups.as_map().into_iter().flatten() {
        let below = |key: &str| [path, &[name.clone(), key.into()]].concat();
        let hosts = group.get("hosts").and_then(Value::as_map).into_iter().flatten();
        found.extend(
            hosts.map(|(host, variables)| (below("hosts"), host.clone(), variables.clone())),
        );
        if let Some(children) = group.get("children") {
            find_hosts(children, &below("children"), found);
        }
    }
}
