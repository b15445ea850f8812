//! A command line, loaded and ready to run.

use std::sync::Arc;

use understudy_inventory::Inventory;
use understudy_modules::Transport;
use understudy_playbook::{Fault, Layer, Loader, Playbook, Refusal, TagSelection};
use understudy_project::Project;
use understudy_trace::Event;
use understudy_value::{Map, Problem};

use crate::run::Run;
use crate::templating::BeforeRun;
use crate::variables::magic;
use crate::{Finished, Options, extra_vars};

/// Ansible works on 5 hosts at a time because each costs it a process. Ours cost a thread.
const DEFAULT_WIDTH: usize = 50;

pub struct Job {
    pub(crate) shared: Arc<Shared>,
    pub(crate) inventory: Arc<Inventory>,
    pub(crate) playbooks: Vec<Playbook>,
}

/// What stays the same from the first task to the last.
pub(crate) struct Shared {
    pub(crate) project: Arc<Project>,
    pub(crate) options: Options,
    pub(crate) templates: understudy_lang::Environment,
    pub(crate) extra_vars: Vec<Layer>,
    pub(crate) tags: TagSelection,
    /// The magic variables that describe the command line.
    pub(crate) magic: Map,
    /// How many hosts to work on at once.
    pub(crate) width: usize,
}

impl Job {
    pub fn load(project: Arc<Project>, options: Options) -> Result<Self, Refusal> {
        let mut job = Self::empty(project, options)?;
        let mut refusals = Vec::new();
        for path in job.shared.options.playbooks.clone() {
            match job.with_loader(|loader| loader.playbook(&path)) {
                Ok(playbook) => job.playbooks.push(playbook),
                Err(refusal) => refusals.push(refusal),
            }
        }
        let together = |mut all: Refusal, more: Refusal| {
            all.problems.extend(more.problems);
            all
        };
        refusals.into_iter().reduce(together).map_or(Ok(job), Err)
    }

    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    pub fn playbooks(&self) -> &[Playbook] {
        &self.playbooks
    }

    /// Lends a loader that knows this job's variables, for reading what an include would load.
    pub fn with_loader<T>(&self, load: impl FnOnce(Loader<'_>) -> T) -> T {
        let context = BeforeRun { shared: &self.shared, inventory: &self.inventory };
        load(Loader::new(&self.shared.project, &context))
    }

    /// Each call starts afresh, with no facts and no failed hosts.
    pub fn run(&self, transport: &dyn Transport, emit: &(dyn Fn(Event) + Sync)) -> Finished {
        Run::new(self, transport, emit).finish(&self.playbooks)
    }

    fn empty(project: Arc<Project>, mut options: Options) -> Result<Self, Refusal> {
        let settings = project.settings();
        options.diff |= settings.diff_always;
        let split = |given: &[String], configured: &[String]| {
            let lists = configured.iter().chain(given);
            lists.flat_map(|tags| tags.split(',')).map(|tag| tag.trim().to_owned()).collect()
        };
        let tags = TagSelection {
            only: split(&options.tags, &settings.run_tags),
            skip: split(&options.skip_tags, &settings.skip_tags),
        };
        let extra_vars =
            options.extra_vars.iter().map(|written| extra_vars::layer(written, &project));
        let shared = Shared {
            templates: crate::templating::environment(&project),
            extra_vars: extra_vars.collect::<Result<_, _>>()?,
            magic: magic::of_command_line(&project, &options, &tags),
            width: settings.forks.unwrap_or(DEFAULT_WIDTH).max(1),
            tags,
            options,
            project,
        };
        let inventory = shared.load_inventory()?;
        Ok(Self { shared: Arc::new(shared), inventory: Arc::new(inventory), playbooks: Vec::new() })
    }
}

impl Shared {
    pub(crate) fn load_inventory(&self) -> Result<Inventory, Fault> {
        let mut inventory =
            Inventory::load(&self.project, &self.options.inventories).map_err(Fault::general)?;
        if let Some(limit) = &self.options.limit {
            let name_it = |problem: Problem| problem.with_help(format!("the limit is '{limit}'"));
            inventory.set_limit(limit).map_err(name_it).map_err(Fault::general)?;
        }
        Ok(inventory)
    }
}
