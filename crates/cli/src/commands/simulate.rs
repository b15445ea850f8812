//! `understudy simulate`

use std::sync::Arc;

use parking_lot::Mutex;
use understudy_controller::Controller;
use understudy_local::LocalController;
use understudy_report::{Severity, Sources};
use understudy_scenario::{Flags, Link, Recording, Simulator};
use understudy_trace::Event;

use crate::console::Console;
use crate::failure::{Exit, Failure};
use crate::performance::{self, Reporting};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Write the hosts' state after the run to this file, for a later --simulation
    #[arg(long, value_name = "FILE", help_heading = "Simulation")]
    save_simulation: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn main(arguments: Arguments, console: &Console) -> Exit {
    let Arguments { flags, save_simulation, reporting } = arguments;
    let simulator = simulator(flags)?.with_debugger();
    let rehearsal = simulator.load(reporting.json);
    let rehearsal = rehearsal.map_err(|refusal| Failure::within(refusal, simulator.files()))?;
    let (launch, hosts) = (&rehearsal.launch, &*rehearsal.simulation);
    let code = performance::perform(launch, &rehearsal.job, hosts, &reporting, console)?;
    if let Some(file) = save_simulation {
        // What a playbook puts on its hosts may be secret.
        let written =
            LocalController::default().write(&file, &mut rehearsal.save().as_bytes(), Some(0o600));
        written.map_err(|error| Failure::new(format!("'{file}' could not be written: {error}")))?;
    }
    Ok(code)
}

pub(crate) fn simulator(flags: Flags) -> Result<Simulator, Failure> {
    let link = match &flags.playbooks[..] {
        [only] if only == "-" || Link::is_one(only) => only,
        several if several.iter().any(|it| Link::is_one(it)) => {
            return Err(Failure::new("give one link, and no playbook beside it"));
        }
        _ => return Ok(Simulator::on_disk(Arc::new(LocalController::default()), flags)),
    };
    let mut scenario = super::unpack::open(link)?.scenario;
    // The command line comes last, so that it overrules the link's.
    let ours = Flags { playbooks: std::mem::take(&mut scenario.flags.playbooks), ..flags };
    let words = [scenario.flags.to_arguments(), ours.to_arguments()].concat();
    scenario.flags = Flags::from_arguments(words).map_err(Failure::new)?;
    Ok(Simulator::of(&scenario))
}

/// For a command that always runs the playbooks, and so takes none of the flags that only list.
pub(crate) fn without_listings(argument: clap::Arg) -> clap::Arg {
    let only_lists = ["list_hosts", "list_tasks", "list_tags", "syntax_check"];
    let refuse = |given: &str| match given {
        "false" => Ok(false),
        _ => Err("this flag belongs to `simulate` and `run`"),
    };
    match only_lists.contains(&argument.get_id().as_str()) {
        true => argument.hide(true).value_parser(refuse),
        false => argument,
    }
}

/// A run that prints only what would stop it, or leave it with no hosts.
pub(crate) fn record(simulator: &Simulator, console: &Console) -> Result<Recording, Failure> {
    let sources = Mutex::new(Sources::new(simulator.files()));
    let recording = simulator.record(&|event, run| match event {
        Event::Error(problem) => console.err(sources.lock().problem(Severity::Error, problem)),
        Event::Warning(problem) if run.rows().is_empty() => {
            console.err(sources.lock().problem(Severity::Warning, problem));
        }
        _ => {}
    });
    let recording = recording.map_err(|refusal| Failure::within(refusal, simulator.files()))?;
    console.configure(&recording.rehearsal.launch);
    Ok(recording)
}
