//! Every parser, on input as people save it and break it.
#![cfg(unix)]
#![allow(clippy::disallowed_methods, clippy::print_stdout, clippy::unwrap_used)]

mod faults;
mod fuzz;
mod saved;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use understudy_case::on_disk;
use understudy_controller::Controller;
use understudy_inventory::Inventory;
use understudy_project::{Project, Settings};
use understudy_scenario::{Scenario, Simulator};
use understudy_value::{Problem, Value};

/// Every file of every case.
static FILES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    on_disk::find(Path::new("cases"))
        .unwrap()
        .into_iter()
        .flat_map(|(_, case)| case.files)
        .collect()
});

/// The different files whose names end so, vaults aside.
fn samples(ending: &str) -> Vec<&'static str> {
    let fitting = FILES
        .iter()
        .filter(|(name, text)| name.ends_with(ending) && !text.contains("$ANSIBLE_VAULT"));
    let mut texts: Vec<_> = fitting.map(|(_, text)| text.as_str()).collect();
    texts.sort_unstable();
    texts.dedup();
    assert!(!texts.is_empty());
    texts
}

/// A project folder in memory.
struct Folder(Arc<dyn Controller>);

impl Folder {
    fn new() -> Self {
        Self(Simulator::of(&Scenario::default()).files())
    }

    fn with(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        self.0.write(name, &mut content.as_ref(), None).unwrap();
        self
    }

    fn project(&self) -> Result<Arc<Project>, Problem> {
        Project::new(self.0.clone(), Settings::load(&*self.0)?).map(Arc::new)
    }

    /// The groups and every host's variables, or else the first fault.
    fn inventory(&self, name: &str) -> Result<Value, Problem> {
        let project = self.project()?;
        let inventory = Inventory::load(&project, &[name])?;
        if let Some(fault) =
            project.take_warnings().into_iter().find(|it| it.message.starts_with("Unable to parse"))
        {
            return Err(fault);
        }
        let mut parts = vec![inventory.groups().clone()];
        for host in inventory.hosts() {
            parts.extend(
                inventory.layers(host)?.iter().map(|layer| Value::from((*layer.vars).clone())),
            );
        }
        Ok(parts.into())
    }
}
