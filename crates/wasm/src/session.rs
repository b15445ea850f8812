//! Runs what the page asks for, and keeps the last run that loaded for its questions.

use std::cell::OnceCell;
use std::rc::Rc;

use parking_lot::Mutex;
use understudy_engine::Refusal;
use understudy_insight::{self as insight, Coverage};
use understudy_protocol::{Mode, Progress, Project, Run};
use understudy_scenario::{PROJECT_FOLDER, Recording, Rehearsal, Simulator};
use understudy_sim::State;
use understudy_trace::Event;
use understudy_value::{Problem, Span};

use crate::sheet::{Earlier, Pair, Sheet, compared_pairs};
use crate::stream::{Outlet, Stream};
use crate::{edits, offers, projects, summary};

#[derive(Default)]
pub(crate) struct Session {
    last: Option<Last>,
    /// Some earlier runs, and the hosts as they left them.
    replayed: (Vec<Rc<Project>>, Option<State>),
}

pub(crate) struct Last {
    pub request: Run,
    pub sheet: Sheet,
    /// The only run, or in a comparison the real one.
    pub shown: Recording,
    /// Kept to be printed, should the page ask.
    pub events: Vec<Event>,
    pub comparison: Option<Comparison>,
    simulator: Simulator,
    before: OnceCell<Option<Rehearsal>>,
}

pub(crate) struct Comparison {
    pub check: Recording,
    pub coverage: Coverage,
}

impl Session {
    pub(crate) fn last(&self) -> Option<&Last> {
        self.last.as_ref()
    }

    pub(crate) fn run(&mut self, request: Run, outlet: Outlet) {
        let project = request.project.clone();
        match self.perform(request, outlet) {
            Ok(last) => {
                outlet.send_rows(&last.sheet, 0, &last.shown.rehearsal.simulation);
                (outlet.send)(Progress::Finished(summary::of(&last)));
                self.last = Some(last);
            }
            Err(problems) => {
                (outlet.send)(Progress::Broken {
                    offers: offers::supplying(&project, &problems),
                    problems,
                    bare_tasks: edits::bare_tasks(&project),
                });
            }
        }
    }

    fn perform(&mut self, request: Run, outlet: Outlet) -> Result<Last, Vec<Problem>> {
        let start = self.replay(&request.earlier, outlet);
        let simulator = simulator(&request.project, request.mode, start)?;
        let (shown, events, comparison) = if request.mode == Mode::Compare {
            let (check, _) = record(&simulator.with_check(true), Stream::quiet(outlet))?;
            let (real, events) = record(&simulator.with_check(false), Stream::quiet(outlet))?;
            let coverage = Coverage::compare(&check.run, &real.run);
            (real, events, Some(Comparison { check, coverage }))
        } else {
            let (recording, events) = record(&simulator, Stream::of_rows(outlet))?;
            (recording, events, None)
        };
        let previous = self.last.as_ref().filter(|_| request.after_edit);
        let earlier = previous.map(|last| Earlier::new(&last.sheet, &last.shown.run));
        let sheet = lay_out(&shown.run, comparison.as_ref(), earlier.as_ref());
        Ok(Last { request, sheet, shown, events, comparison, simulator, before: OnceCell::new() })
    }

    fn replay(&mut self, earlier: &[Rc<Project>], outlet: Outlet) -> Option<State> {
        if !earlier.starts_with(&self.replayed.0) {
            self.replayed = Default::default();
        }
        let (done, state) = &mut self.replayed;
        for project in earlier.iter().skip(done.len()) {
            let ran = simulator(project, Mode::Run, state.clone())
                .and_then(|simulator| record(&simulator, Stream::quiet(outlet)));
            if let Ok((recording, _)) = ran {
                *state = Some(recording.rehearsal.simulation.state());
            }
            done.push(project.clone());
        }
        state.clone()
    }
}

impl Last {
    /// The same project loaded anew, so that its hosts are as the run found them.
    pub(crate) fn before(&self) -> Option<&Rehearsal> {
        self.before.get_or_init(|| self.simulator.load(false).ok()).as_ref()
    }
}

fn simulator(
    project: &Project,
    mode: Mode,
    start: Option<State>,
) -> Result<Simulator, Vec<Problem>> {
    let refuse = |message: String| vec![Problem::new(Span::of_file("<command line>"), message)];
    let scenario = projects::to_scenario(project, mode).map_err(refuse)?;
    if scenario.flags.only_lists() {
        let message =
            "The page always runs the playbook. For a listing, use `understudy simulate`.";
        return Err(refuse(message.to_owned()));
    }
    let simulator = Simulator::of(&scenario);
    Ok(start.into_iter().fold(simulator, Simulator::starting_from))
}

fn record(simulator: &Simulator, stream: Stream) -> Result<(Recording, Vec<Event>), Vec<Problem>> {
    let rehearsal = simulator.load(true).map_err(|refusal: Refusal| refusal.problems)?;
    let so_far = Mutex::new((insight::Run::new(PROJECT_FOLDER), Vec::new(), stream));
    let finished = rehearsal.run(&|event| {
        let (run, events, stream) = &mut *so_far.lock();
        run.record(&event);
        events.push(event);
        stream.advance(run, &rehearsal.simulation);
    });
    let (run, events, _) = so_far.into_inner();
    Ok((Recording { run, finished, rehearsal }, events))
}

fn lay_out(
    run: &insight::Run,
    comparison: Option<&Comparison>,
    earlier: Option<&Earlier<'_>>,
) -> Sheet {
    let pairs = match comparison {
        Some(Comparison { check, coverage }) => compared_pairs(coverage, &check.run, run),
        None => run.rows().iter().map(|row| Pair::single(run, row)).collect(),
    };
    let mut sheet = Sheet::default();
    pairs.iter().for_each(|pair| sheet.add(pair, earlier));
    sheet
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_page_knows_where_the_project_lies() {
        assert_eq!(super::Project::ROOT, super::PROJECT_FOLDER);
    }
}
