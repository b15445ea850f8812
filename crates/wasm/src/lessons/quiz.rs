//! The grid that a learner predicts.

use itertools::Itertools;
use understudy_insight::{Entry, Mark, Row, Run};
use understudy_lesson::{Lesson, Opens};
use understudy_protocol::{Quiz, QuizCell};
use understudy_scenario::Simulator;
use understudy_trace::{Status, StepKind};

pub(super) fn of(lesson: &Lesson) -> Option<Quiz> {
    let simulator = Simulator::of(&lesson.start).with_check(lesson.opens != Opens::Run);
    let run = simulator.record(&|_, _| {}).ok()?.run;
    let hosts: Vec<_> =
        run.plays().iter().flat_map(|play| &play.hosts).unique().map(ToString::to_string).collect();
    let rows = run.rows().iter().filter(|row| row.step.kind != StepKind::Implicit);
    let rows = rows
        .map(|row| {
            (row.step.name.clone(), hosts.iter().map(|host| cell(&run, row, host)).collect())
        })
        .collect();
    Some(Quiz { hosts, rows })
}

fn cell(run: &Run, row: &Row, host: &str) -> QuizCell {
    let answer = match row.entries.get(host).and_then(Entry::cell).map(|cell| cell.outcome.status) {
        Some(Status::Ok) => Mark::Ok,
        Some(Status::Changed) => Mark::Changed,
        Some(Status::Skipped) => Mark::Skipped,
        Some(Status::Failed | Status::Unreachable) => Mark::Failed,
        None => Mark::NotStarted,
    };
    let why = run.explain(row.step.id, host).map(|explanation| explanation.outcome.reason.text);
    QuizCell { answer, why: why.unwrap_or_else(|| "The host is not in this play.".to_owned()) }
}
