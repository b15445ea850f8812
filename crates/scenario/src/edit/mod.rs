//! The edits that the page's forms make to `simulation.yml` and the inventory. Comments stay.

mod inventory;
mod yaml;

use understudy_sim::CONTROLLER;
use understudy_value::{Map, Value};

use crate::Scenario;

type Edited = Result<(), String>;

impl Scenario {
    /// What `simulation.yml` says under exactly this host or pattern.
    pub fn host_entry(&self, host: &str) -> Map {
        let root = self.text(&self.flags.simulation_path()).and_then(|text| yaml::parse(text).ok());
        root.and_then(|root| root.get("hosts")?.get(host)?.as_map().cloned()).unwrap_or_default()
    }

    /// Sets a key such as `["services", "nginx", "state"]` in a host's entry. `None` removes it,
    /// and whatever that leaves empty.
    pub fn set_host_key(&mut self, host: &str, keys: &[&str], value: Option<Value>) -> Edited {
        self.set_in_entry(host, keys.iter().copied().map(Value::from).collect(), value)
    }

    /// Sets `stdout`, `rc` and the like for the command with this `match`, or removes it.
    pub fn set_command(&mut self, host: &str, pattern: &str, fields: Option<Map>) -> Edited {
        let entry = self.host_entry(host);
        let commands = entry.get("commands").map_or(&[][..], Value::listed);
        let place =
            commands.iter().position(|it| it.get("match").and_then(Value::as_str) == Some(pattern));
        let old = place.and_then(|index| commands[index].as_map()).cloned();
        let new = fields.map(|fields| {
            let mut command = old.unwrap_or_else(|| Map::from_iter([("match", pattern)]));
            command.extend(fields);
            command.into()
        });
        self.set_in_entry(
            host,
            vec!["commands".into(), place.unwrap_or(commands.len()).into()],
            new,
        )
    }

    /// Adds the lines that a "not simulated" failure offered, for every host.
    pub fn add_remedy(&mut self, lines: &str) -> Edited {
        let remedy = yaml::parse(lines)?;
        let hosts =
            remedy.get("hosts").and_then(Value::as_map).ok_or("these lines name no host")?;
        for (host, entry) in hosts {
            let host = if host.as_str() == Some(CONTROLLER) { CONTROLLER } else { "all" };
            for (key, value) in entry.as_map().into_iter().flatten() {
                self.add_to_entry(host, key, value)?;
            }
        }
        Ok(())
    }

    fn add_to_entry(&mut self, host: &str, key: &Value, value: &Value) -> Edited {
        if let Some(map) = value.as_map() {
            return map.iter().try_for_each(|(name, it)| {
                self.set_in_entry(host, vec![key.clone(), name.clone()], Some(it.clone()))
            });
        }
        let Some(items) = value.as_list() else {
            return self.set_in_entry(host, vec![key.clone()], Some(value.clone()));
        };
        for item in items {
            let present = self.host_entry(host).get(key).cloned().unwrap_or_default();
            if !present.listed().contains(item) {
                self.set_in_entry(
                    host,
                    vec![key.clone(), present.listed().len().into()],
                    Some(item.clone()),
                )?;
            }
        }
        Ok(())
    }

    fn set_in_entry(&mut self, host: &str, keys: Vec<Value>, value: Option<Value>) -> Edited {
        let file = self.flags.simulation_path();
        if value.is_none() && !self.files.contains_key(&file) {
            return Ok(());
        }
        self.files.entry(file.clone()).or_insert("version: 1\n".into());
        let mut path = [vec!["hosts".into(), host.into()], keys].concat();
        let is_removal = value.is_none();
        self.rewrite(&file, |text| {
            let mut text = yaml::set(text, &path, value)?;
            while is_removal && path.pop().is_some() && path.len() > 1 {
                let root = yaml::parse(&text)?;
                if path
                    .iter()
                    .try_fold(&root, |value, key| value.as_map()?.get(key))
                    .is_some_and(Value::is_null)
                {
                    text = yaml::set(&text, &path, None)?;
                }
            }
            Ok(text)
        })
    }

    fn rewrite(&mut self, path: &str, edit: impl FnOnce(&str) -> Result<String, String>) -> Edited {
        let text = self.text(path).ok_or_else(|| format!("{path} is not text"))?;
        let edited = edit(text).map_err(|why| format!("{path}: {why}"))?;
        self.files.entry(path.to_owned()).or_default().content = edited.into();
        Ok(())
    }
}
