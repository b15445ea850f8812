//! The one way to run a simulation, for the CLI, the page and the tests.

use std::sync::Arc;

use parking_lot::Mutex;
use understudy_controller::Controller;
use understudy_engine::{Finished, Job, Options, Refusal};
use understudy_insight::{Run, VariableView, WriteView};
use understudy_playbook::Fault;
use understudy_sim::{Project, ProjectFile, Simulation, State};
use understudy_text::path;
use understudy_trace::{Event, StepId};
use understudy_value::{FileName, Problem, Span};

use crate::{Flags, Launch, Scenario};

/// Where the simulated controller keeps a scenario's files.
pub const PROJECT_FOLDER: &str = "/home/ansible/project";
/// On a virtual clock a delay is free, so nothing else would slow an endless `until`.
const MAX_RETRIES: u64 = 10_000;

/// A project, its flags and a starting state. Every run from it has the same seed and clock.
#[derive(Clone)]
pub struct Simulator {
    project: Project,
    pub(crate) flags: Flags,
    start: Option<State>,
    debugs: bool,
    /// Read in place of `simulation.yml`.
    pub(crate) description: Option<String>,
}

/// A simulation that has loaded, and can run once.
pub struct Rehearsal {
    pub launch: Launch,
    pub job: Job,
    /// The hosts, before the run and after it.
    pub simulation: Arc<Simulation>,
}

/// A run that has ended, and can be asked why.
pub struct Recording {
    pub run: Run,
    pub finished: Finished,
    pub rehearsal: Rehearsal,
}

impl Simulator {
    pub fn new(project: Project, flags: Flags) -> Self {
        Self { project, flags, start: None, debugs: false, description: None }
    }

    /// It sees the scenario's files, in [`PROJECT_FOLDER`], and nothing else.
    pub fn of(scenario: &Scenario) -> Self {
        Self::placed(scenario, PROJECT_FOLDER, Vec::new())
    }

    pub fn placed(scenario: &Scenario, folder: &str, environment: Vec<(String, String)>) -> Self {
        let files = scenario.files.iter().map(|(name, file)| {
            let content = Arc::new(file.content.clone());
            (name.clone(), ProjectFile { content, executable: file.executable })
        });
        let project =
            Project::InMemory { folder: folder.into(), files: files.collect(), environment };
        Self::new(project, scenario.flags.clone())
    }

    /// It reads real files and the real environment through `disk`, and changes neither.
    pub fn on_disk(disk: Arc<dyn Controller>, flags: Flags) -> Self {
        let folders = flags.playbooks.iter().map(|file| path::dirname(file).to_owned()).collect();
        Self::new(Project::OnDisk { controller: disk, folders, answers: Default::default() }, flags)
    }

    pub fn with_check(&self, check: bool) -> Self {
        Self { flags: Flags { check, ..self.flags.clone() }, ..self.clone() }
    }

    /// For a run that somebody watches, as opposed to one that is analysed.
    pub fn with_debugger(self) -> Self {
        Self { debugs: true, ..self }
    }

    /// To run again, from the [`Simulation::state`] that another run left.
    pub fn starting_from(self, state: State) -> Self {
        Self { start: Some(state), ..self }
    }

    /// The project's files, for excerpts.
    pub fn files(&self) -> Arc<dyn Controller> {
        self.simulation()
    }

    /// Warnings wait in the project, and the run passes them on.
    pub fn load(&self, explain: bool) -> Result<Rehearsal, Refusal> {
        self.load_into(self.simulation(), explain)
    }

    pub(crate) fn load_into(
        &self,
        simulation: Arc<Simulation>,
        explain: bool,
    ) -> Result<Rehearsal, Refusal> {
        let launch = Launch::open(simulation.clone(), self.flags.clone())?;
        let options = Options {
            most_retries: Some(MAX_RETRIES),
            debugs: self.debugs,
            ..launch.options(explain)
        };
        let job = launch.load(options, false)?;
        let rehearsal = Rehearsal { launch, job, simulation };
        let described = rehearsal.describe_hosts(self.description.clone());
        described.map_err(|refusal| refusal.with_warnings_of(&rehearsal.launch.project))?;
        if let Some(state) = &self.start {
            rehearsal.simulation.restore(state.clone());
        }
        Ok(rehearsal)
    }

    /// Runs with explanations. `watch` gets each event as it happens, and the run so far.
    pub fn record(&self, watch: &(dyn Fn(&Event, &Run) + Sync)) -> Result<Recording, Refusal> {
        let rehearsal = self.load(true)?;
        let run = Mutex::new(Run::new(rehearsal.launch.folder()));
        let finished = rehearsal.run(&|event| {
            let mut run = run.lock();
            run.record(&event);
            watch(&event, &run);
        });
        Ok(Recording { run: run.into_inner(), finished, rehearsal })
    }

    pub(crate) fn simulation(&self) -> Arc<Simulation> {
        Arc::new(Simulation::new(self.project.clone(), self.flags.assume_ok))
    }
}

impl Rehearsal {
    pub fn run(&self, emit: &(dyn Fn(Event) + Sync)) -> Finished {
        self.job.run(&*self.simulation, emit)
    }

    /// The hosts as they are now, as a `simulation.yml`.
    pub fn save(&self) -> String {
        self.simulation.save(self.job.inventory().hosts().map(|host| &**host))
    }

    fn describe_hosts(&self, given: Option<String>) -> Result<(), Refusal> {
        let Launch { project, flags } = &self.launch;
        let is_there = |file: &String| flags.simulation.is_some() || self.simulation.is_file(file);
        let file = Some(flags.simulation_path()).filter(is_there);
        let file = file.filter(|_| given.is_none()).map(|file| project.absolute(&file));
        let text = file.as_deref().map(|file| project.read_text(file)).transpose();
        let text = text.map_err(Fault::general)?.or(given).unwrap_or_default();
        let name = FileName::new(&file.unwrap_or_default());
        let resolve = |pattern: &str| {
            let hosts = self.job.inventory().select(&[pattern], Span::new(name, 0, 0));
            let hosts = hosts.map_err(|problem: Problem| problem.message)?;
            Ok(hosts.iter().map(|host| host.to_string()).collect())
        };
        let earlier = project.take_warnings();
        let warnings = self.simulation.load(&text, name, &resolve);
        // What the inventory said of these patterns, the simulation says with their lines.
        project.take_warnings();
        earlier.into_iter().for_each(|warning| project.warn(warning));
        let warnings = warnings.map_err(|problems| Refusal::new(problems, Fault::PARSE))?;
        warnings.into_iter().for_each(|warning| project.warn(warning));
        Ok(())
    }
}

impl Recording {
    /// A variable as a step saw it when it began.
    pub fn variable(&self, step: StepId, host: &str, name: &str) -> Option<VariableView> {
        Some(self.run.variable(&self.finished.provenance(step, host, name)?))
    }

    pub fn history(&self, host: &str, name: &str) -> Vec<WriteView> {
        self.run.history(&self.finished.history(host, name))
    }
}
