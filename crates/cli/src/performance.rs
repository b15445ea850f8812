//! Running a job and showing it: all that `run` and `simulate` have in common.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use understudy_engine::Job;
use understudy_insight::{BlindSpots, Explanation, Finding, Run};
use understudy_modules::Transport;
use understudy_report::Printer;
use understudy_scenario::{Launch, listing};
use understudy_trace::{Event, Tally};

use crate::console::Console;
use crate::failure::Exit;
use crate::view;

/// Ansible's exit code for a run in which a host failed.
const FAILED: u8 = 2;

#[derive(clap::Args)]
#[command(next_help_heading = "Reporting")]
pub(crate) struct Reporting {
    /// With --check, fail if a task went unexamined, read a made-up value or really wrote
    #[arg(long, requires = "check")]
    fail_on_blind: bool,
    /// Print every result with its explanation as data, in place of Ansible's output
    #[arg(long, conflicts_with_all = ["list_hosts", "list_tasks", "list_tags", "syntax_check"])]
    pub(crate) json: bool,
}

/// Whoever follows the events of a run.
struct Audience {
    printer: Printer,
    blind_spots: Option<BlindSpots>,
    recording: Option<Run>,
    recap: BTreeMap<Arc<str>, Tally>,
}

#[derive(Serialize)]
struct Data<'a> {
    tasks: Vec<Explanation>,
    findings: Vec<Finding>,
    recap: &'a BTreeMap<Arc<str>, Tally>,
}

pub(crate) fn perform(
    launch: &Launch,
    job: &Job,
    transport: &dyn Transport,
    reporting: &Reporting,
    console: &Console,
) -> Exit {
    console.configure(launch);
    let mut printer = launch.printer(console.columns());
    let listed = launch.flags.only_lists().then(|| listing(job, &launch.flags));
    for warning in launch.project.take_warnings() {
        console.print(printer.print(&Event::Warning(warning)));
    }
    if let Some(listed) = listed {
        console.out(listed?);
        return Ok(0);
    }
    let audience = Mutex::new(Audience {
        printer,
        blind_spots: launch.flags.check.then(|| BlindSpots::new(launch.folder())),
        recording: reporting.json.then(|| Run::new(launch.folder())),
        recap: BTreeMap::new(),
    });
    let finished = job.run(transport, &|event| audience.lock().hear(&event, console));
    let Audience { blind_spots, recording, recap, .. } = audience.into_inner();
    if let Some(run) = recording {
        let cells =
            run.rows().iter().flat_map(|row| row.entries.keys().map(|host| (row.step.id, host)));
        let tasks = cells.filter_map(|(step, host)| run.explain(step, host)).collect();
        console.json(&Data { tasks, findings: run.findings(), recap: &recap });
    }
    if let Some(spots) = &blind_spots {
        console.err(view::blind_spots::summary(spots));
    }
    Ok(match finished.exit_code {
        0 if reporting.fail_on_blind && blind_spots.is_some_and(|spots| spots.any()) => FAILED,
        code => code as u8,
    })
}

impl Audience {
    fn hear(&mut self, event: &Event, console: &Console) {
        self.blind_spots.iter_mut().for_each(|spots| spots.record(event));
        if let Some(run) = &mut self.recording {
            run.record(event);
            if let Event::Recap { tallies, .. } = event {
                self.recap.extend(tallies.iter().cloned());
            }
            if !matches!(event, Event::Warning(_) | Event::Deprecation(_) | Event::Error(_)) {
                return;
            }
        }
        console.print(self.printer.print(event));
        // A prompt may follow, and must not overtake its banner.
        if matches!(event, Event::PlayStarted(_) | Event::StepStarted(_) | Event::Notice(_)) {
            console.flush();
        }
    }
}
