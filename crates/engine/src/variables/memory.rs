//! What tasks have stored on a host: facts, `include_vars`, `set_fact` and `register`.
//!
//! Each value is kept with the step that wrote it, so a run that explains can still say what any
//! step saw. Other runs keep only the latest.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use understudy_trace::{Level, StepId, Write};
use understudy_value::{Map, Span, Value};

use super::{Stage, merged};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stored {
    Facts,
    Included,
    Set,
}

impl Stored {
    pub(super) fn level(self) -> Level {
        match self {
            Self::Facts => Level::Facts,
            Self::Included => Level::IncludeVars,
            Self::Set => Level::SetFact,
        }
    }
}

type Log = IndexMap<Arc<str>, Vec<Write>, FxBuildHasher>;

#[derive(Default)]
pub(crate) struct Memory {
    facts: Vec<Facts>,
    included: Log,
    set: Log,
}

struct Facts {
    step: StepId,
    span: Span,
    /// Under their own names, such as `ansible_os_family`.
    top_level: Map,
    /// `ansible_facts`, in which names have lost their `ansible_`.
    namespace: Value,
}

impl Memory {
    pub(super) fn get(&self, stored: Stored, name: &str, stage: &Stage) -> Option<(Span, Value)> {
        if stored != Stored::Facts {
            let write =
                self.log(stored).get(name)?.iter().rfind(|write| write.step < stage.step)?;
            return Some((write.span, write.value.clone()));
        }
        let facts = self.facts_at(stage.step);
        if name == "ansible_facts" {
            return Some(facts.map_or_else(
                || (Span::default(), Map::new().into()),
                |facts| (facts.span, facts.namespace.clone()),
            ));
        }
        let is_injected =
            stage.shared.project.settings().inject_facts_as_vars || name == "ansible_local";
        let facts = facts.filter(|_| is_injected)?;
        Some((facts.span, facts.top_level.get(name)?.clone()))
    }

    pub(super) fn names(&self, stored: Stored, stage: &Stage) -> Vec<Arc<str>> {
        let all: Vec<Arc<str>> = match stored {
            Stored::Facts => {
                let own =
                    self.facts_at(stage.step).into_iter().flat_map(|facts| facts.top_level.keys());
                own.filter_map(Value::as_str).chain(["ansible_facts"]).map(Arc::from).collect()
            }
            _ => self.log(stored).keys().cloned().collect(),
        };
        all.into_iter().filter(|name| self.get(stored, name, stage).is_some()).collect()
    }

    pub(crate) fn history(&self, name: &str) -> Vec<Write> {
        self.set.get(name).cloned().unwrap_or_default()
    }

    pub(crate) fn has_gathered(&self) -> bool {
        self.facts.last().is_some_and(|facts| facts.top_level.is("module_setup"))
    }

    pub(crate) fn store(&mut self, stored: Stored, name: &str, mut write: Write, stage: &Stage) {
        let log = if stored == Stored::Included { &mut self.included } else { &mut self.set };
        let index = log
            .get_index_of(name)
            .unwrap_or_else(|| log.insert_full(name.into(), Vec::with_capacity(1)).0);
        let writes = &mut log[index];
        if let Some(last) =
            writes.last().filter(|_| stage.merges_mappings() && write.registered.is_none())
        {
            write.value = merged(&last.value, &write.value);
        }
        if !stage.shared.options.explain
            || writes.last().is_some_and(|last| last.step == write.step)
        {
            writes.pop();
        }
        writes.push(write);
    }

    pub(crate) fn add_facts(&mut self, new: &Map, span: Span, stage: &Stage) {
        let (mut top_level, mut namespace) = match self.facts.last() {
            Some(facts) => {
                (facts.top_level.clone(), facts.namespace.as_map().cloned().unwrap_or_default())
            }
            None => Default::default(),
        };
        spread_facts(new, &mut top_level, &mut namespace);
        self.replace_facts(
            Facts { step: stage.step, span, top_level, namespace: namespace.into() },
            stage,
        );
    }

    pub(crate) fn clear_facts(&mut self, span: Span, stage: &Stage) {
        self.replace_facts(
            Facts { step: stage.step, span, top_level: Map::new(), namespace: Map::new().into() },
            stage,
        );
    }

    fn replace_facts(&mut self, facts: Facts, stage: &Stage) {
        if !stage.shared.options.explain
            || self.facts.last().is_some_and(|last| last.step == facts.step)
        {
            self.facts.pop();
        }
        self.facts.push(facts);
    }

    fn facts_at(&self, step: StepId) -> Option<&Facts> {
        self.facts.iter().rfind(|facts| facts.step < step)
    }

    fn log(&self, stored: Stored) -> &Log {
        if stored == Stored::Included { &self.included } else { &self.set }
    }
}

/// Adds facts under both their spellings.
pub(crate) fn spread_facts(facts: &Map, top_level: &mut Map, namespace: &mut Map) {
    for (name, value) in facts {
        let Some(text) = name.as_str() else { continue };
        let short = text.strip_prefix("ansible_").filter(|_| text != "ansible_local");
        namespace.insert(short.map_or_else(|| name.clone(), Value::from), value.clone());
        if !steers_the_controller(text) {
            top_level.insert(name.clone(), value.clone());
        }
    }
}

/// A host must not be able to choose where, how or as whom the next task runs.
fn steers_the_controller(name: &str) -> bool {
    let Some(rest) = name.strip_prefix("ansible_") else { return name == "understudy_agent" };
    let is_public_key = rest.ends_with("_public") || rest.ends_with("_public_keytype");
    let is_ssh_setting = rest.starts_with("ssh_") && !is_public_key;
    is_ssh_setting
        || rest.ends_with("_interpreter")
        || ["become", "sudo", "su_", "shell_", "control_path", "local_"]
            .iter()
            .any(|start| rest.starts_with(start))
        || [
            "connection",
            "host",
            "port",
            "user",
            "password",
            "private_key_file",
            "timeout",
            "host_key_checking",
            "remote_tmp",
            "async_dir",
            "facts",
        ]
        .contains(&rest)
}
