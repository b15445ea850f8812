//! The surroundings of one step, which all its hosts share and which never change.

use std::sync::Arc;

use understudy_inventory::Inventory;
use understudy_playbook::{Fault, Layer, Loader, Play, Role, Task};
use understudy_trace::{Level, StepId};
use understudy_value::{Problem, Value};

use super::Variables;
use crate::host::Hosts;
use crate::job::Shared;
use crate::templating::{BeforeRun, Services};

#[derive(Clone)]
pub(crate) struct Stage {
    pub(crate) shared: Arc<Shared>,
    pub(crate) inventory: Arc<Inventory>,
    pub(crate) hosts: Arc<Hosts>,
    pub(crate) playbook_dir: Arc<str>,
    pub(crate) play: Option<Arc<PlayView>>,
    pub(crate) task: Option<Arc<Task>>,
    /// It sees what earlier steps stored.
    pub(crate) step: StepId,
}

/// A play as it stands. A new one is made when a host drops out or a role is included.
#[derive(Clone)]
pub(crate) struct PlayView {
    pub(crate) play: Arc<Play>,
    pub(crate) name: Value,
    /// `vars`, then `vars_prompt`.
    pub(crate) vars: Vec<Layer>,
    pub(crate) vars_files: Arc<[Layer]>,
    /// Some of them have templated names, so each host reads its own.
    pub(crate) vars_files_vary: bool,
    /// The listed roles, and those included since.
    pub(crate) roles: Vec<Arc<Role>>,
    /// What the public ones show to the whole play.
    pub(crate) exported: Vec<Layer>,
    pub(crate) hosts: Option<PlayHosts>,
}

/// Lists of host names.
#[derive(Clone)]
pub(crate) struct PlayHosts {
    pub(crate) all: Value,
    pub(crate) remaining: Value,
    pub(crate) batch: Value,
    pub(crate) failed: Value,
}

impl Stage {
    /// For templating while playbooks load.
    pub(crate) fn outside_plays(
        shared: &Arc<Shared>,
        inventory: &Arc<Inventory>,
        playbook_dir: &str,
    ) -> Self {
        Self {
            shared: shared.clone(),
            inventory: inventory.clone(),
            hosts: Arc::default(),
            playbook_dir: playbook_dir.into(),
            play: None,
            task: None,
            step: StepId(u32::MAX),
        }
    }

    /// For a play's own keywords. `prompted` holds the answers to its `vars_prompt`.
    pub(crate) fn before_hosts(
        shared: &Arc<Shared>,
        inventory: &Arc<Inventory>,
        play: &Arc<Play>,
        prompted: Option<Layer>,
    ) -> Result<Self, Fault> {
        let files = play.keyword("vars_files");
        let mut view = PlayView {
            play: play.clone(),
            name: play.name(),
            vars: [Layer::new(Level::PlayVars, play.vars.clone())]
                .into_iter()
                .chain(prompted)
                .collect(),
            vars_files: Arc::default(),
            vars_files_vary: files.is_some_and(|files| files.to_string().contains('{')),
            roles: play.roles.clone(),
            exported: play.roles.iter().flat_map(|role| role.exported()).collect(),
            hosts: None,
        };
        let bare = Self::outside_plays(shared, inventory, &play.folder);
        bare.read_vars_files(&mut view)?;
        Ok(Self { play: Some(Arc::new(view)), ..bare })
    }

    /// Gives the view its `vars_files` as they are now.
    pub(crate) fn read_vars_files(&self, view: &mut PlayView) -> Result<(), Fault> {
        self.shared.project.forget_changed();
        let stage = Self { play: Some(Arc::new(view.clone())), ..self.clone() };
        let mut variables = Variables::of_play(&stage);
        variables.read_vars_files(&view.play, &mut Vec::new())?;
        view.vars_files = variables.vars_files;
        Ok(())
    }

    pub(crate) fn merges_mappings(&self) -> bool {
        self.shared.project.settings().hash_behaviour == understudy_project::HashBehaviour::Merge
    }
}

impl Variables<'_> {
    /// Each name may use the files before it. Like Ansible, passes over what cannot be found.
    pub(super) fn read_vars_files(
        &mut self,
        play: &Play,
        warnings: &mut Vec<Problem>,
    ) -> Result<(), Fault> {
        let stage = self.stage;
        let context = BeforeRun { shared: &stage.shared, inventory: &stage.inventory };
        let loader = Loader::new(&stage.shared.project, &context);
        let mut layers = Vec::new();
        for written in play.keyword("vars_files").map_or(&[][..], Value::listed) {
            self.vars_files = layers.as_slice().into();
            let choices = match Services::new(stage).templar(self).resolve(written) {
                Ok(choices) => choices,
                Err(error) if error.is_undefined() => {
                    warnings.push(Problem::new(
                        written.span,
                        format!("skipping this entry of vars_files: {}", error.message()),
                    ));
                    continue;
                }
                Err(error) => return Err(Fault::general(error.into())),
            };
            layers.extend(loader.vars_file(&play.folder, &choices)?);
        }
        self.vars_files = layers.into();
        Ok(())
    }
}
