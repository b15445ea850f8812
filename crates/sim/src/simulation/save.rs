//! Writing hosts out as a `simulation.yml` that starts where this run stands.

use std::fmt::Write;

use understudy_value::{Data, Map, Value, json, map, yaml};

use super::Simulation;
use crate::description::{VERSION, describe_file};
use crate::{CONTROLLER, Host, quoted, setup};

impl Simulation {
    /// Each host's entry says how it differs from a fresh one of its OS. Scripts are kept.
    pub fn save<'a>(&self, hosts: impl IntoIterator<Item = &'a str>) -> String {
        to_yaml(&hosts.into_iter().map(|name| (name, self.entry_for(name))).collect())
    }

    fn entry_for(&self, name: &str) -> Map {
        let (host, (os, mut preset)) = (self.host(name), self.preset_of(name));
        let login = (host.login != preset.login).then(|| host.login.clone());
        let mut entry = map! { "os" => os, "login" => login, "captured" => host.files.is_twin(), "unreachable" => host.unreachable };
        let fresh = setup::describe(&preset);
        for (key, now) in setup::describe(&host) {
            let change = difference(fresh.get(&key), &now);
            if change.is_truthy() {
                // What a package or a user brings need not be said again under `files`.
                setup::apply(&mut preset, &key.to_string(), &change, &mut Vec::new());
                entry.set(key, change);
            }
        }
        if host.files.is_twin() {
            preset.become_twin();
        }
        if name == CONTROLLER {
            self.project.furnish(&mut preset, &self.environment);
        }
        entry.set("files", changed_files(&host, &preset));
        entry.set(
            "commands",
            Value::from_iter(host.scripts.commands.iter().filter_map(|it| it.remaining())),
        );
        entry.set(
            "modules",
            Value::from_iter(host.scripts.modules.iter().filter_map(|it| it.remaining())),
        );
        entry.retain(|_, value| value.is_truthy());
        entry
    }
}

/// The items that are new or changed, and `absent` for each that is gone.
fn difference(before: Option<&Value>, now: &Value) -> Value {
    let (Some(before), Some(now)) = (before.and_then(Value::as_map), now.as_map()) else {
        return if before == Some(now) { Value::null() } else { now.clone() };
    };
    let changed = now.iter().filter(|(key, value)| before.get(*key) != Some(*value));
    let gone = before
        .keys()
        .filter(|key| !now.contains_key(*key))
        .map(|key| (key.clone(), "absent".into()));
    Map::from_iter(changed.map(|(key, value)| (key.clone(), value.clone())).chain(gone)).into()
}

fn changed_files(host: &Host, preset: &Host) -> Map {
    let mut files = Map::new();
    for (path, inode) in
        [("/".to_owned(), crate::files::Inode::ROOT)].into_iter().chain(host.files.walk())
    {
        let (node, old) = (host.files.node(inode), preset.files.get_unfollowed(&path));
        if !old.is_some_and(|old| old.is_like(node)) {
            files.set(&path, describe_file(host, node));
        }
        let Some(folder) = node.as_directory() else { continue };
        let old = old.and_then(|old| old.as_directory());
        let was_there = old.iter().flat_map(|old| old.entries()).map(|(name, _)| name);
        let was_absent = |name: &&str| old.is_some_and(|old| old.absent().any(|it| it == *name));
        let now_known = folder.absent().filter(|name| folder.partial && !was_absent(name));
        for name in was_there.filter(|name| folder.get(name).is_none()).chain(now_known) {
            files.set(understudy_text::path::join(&path, name), map! { "state" => "absent" });
        }
    }
    files
}

/// A whole `simulation.yml`, from each host's entry. `generated` keeps its files' content out of links.
pub fn to_yaml(hosts: &Map) -> String {
    let mut text = format!("version: {VERSION}\ngenerated: true\nhosts:");
    block(&mut text, &hosts.clone().into(), 1);
    text
}

fn block(text: &mut String, value: &Value, depth: usize) {
    let indent = "  ".repeat(depth);
    match &value.data {
        Data::Map(map) if depth <= 3 && !map.is_empty() => {
            text.push('\n');
            for (key, item) in map.iter() {
                _ = write!(text, "{indent}{}:", flow(key));
                block(text, item, depth + 1);
            }
        }
        Data::List(items) if depth <= 3 && items.iter().any(|item| item.as_map().is_some()) => {
            text.push('\n');
            items.iter().for_each(|item| _ = writeln!(text, "{indent}- {}", flow(item)));
        }
        _ => _ = writeln!(text, " {}", flow(value)),
    }
}

/// A value as YAML on one line.
pub fn flow(value: &Value) -> String {
    match &value.data {
        Data::Text(text) => scalar(text),
        Data::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Data::Map(map) if map.is_empty() => "{}".to_owned(),
        Data::Map(map) => {
            let pairs = map.iter().map(|(key, value)| format!("{}: {}", flow(key), flow(value)));
            format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
        }
        _ => json::dump(value, json::Style::default()),
    }
}

pub(super) fn scalar(text: &str) -> String {
    let is_simple = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-@+".contains(c));
    let stays_text = || yaml::plain_scalar(text).is_some_and(|value| value.as_str().is_some());
    if is_simple && stays_text() { text.to_owned() } else { quoted(text) }
}
