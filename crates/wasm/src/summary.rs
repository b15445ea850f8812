//! A run as a whole: its recap, its coverage, and what went wrong.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use understudy_engine::ANSIBLE_VERSION;
use understudy_insight::{Entry, Run};
use understudy_protocol::{CellRef, Coverage, Finding, Summary, span_of};
use understudy_trace::{Event, Phase, StepId, Tally};
use understudy_value::Problem;

use crate::offers;
use crate::session::{Comparison, Last};

/// Of each of errors, findings and warnings.
const MOST: usize = 100;

pub(crate) fn of(last: &Last) -> Summary {
    let warnings = last.events.iter().filter_map(|event| match event {
        Event::Warning(problem) | Event::Deprecation(problem) => Some(problem),
        _ => None,
    });
    let warnings = warnings.collect::<IndexSet<_>>().into_iter().take(MOST).cloned().collect_vec();
    let errors = errors(last);
    let problems = errors.iter().map(|(problem, _)| problem).chain(&warnings);
    Summary {
        offers: offers::supplying(&last.request.project, problems),
        has_fresh_cells: last.sheet.has_fresh_cells(),
        rows: last.sheet.rows.len(),
        tally: tally(&last.events),
        check: last.shown.rehearsal.launch.flags.check,
        coverage: last.comparison.as_ref().map(|comparison| coverage(last, comparison)),
        findings: findings(last),
        errors,
        warnings,
        reference: ANSIBLE_VERSION.to_owned(),
    }
}

fn tally(events: &[Event]) -> Tally {
    let recap = events.iter().rev().find_map(|event| match event {
        Event::Recap { tallies, .. } => Some(tallies),
        _ => None,
    });
    recap.into_iter().flatten().fold(Tally::default(), |sum, (_, host)| Tally {
        ok: sum.ok + host.ok,
        changed: sum.changed + host.changed,
        unreachable: sum.unreachable + host.unreachable,
        failed: sum.failed + host.failed,
        skipped: sum.skipped + host.skipped,
        rescued: sum.rescued + host.rescued,
        ignored: sum.ignored + host.ignored,
    })
}

fn coverage(last: &Last, Comparison { coverage, .. }: &Comparison) -> Coverage {
    let first = coverage.tasks.iter().find(|task| task.verdict.diverges());
    let first_divergence = first.and_then(|task| match task.real_step {
        Some(step) => last.sheet.real_cell(step, &task.host),
        None => last.sheet.check_cell(task.check_step?, &task.host),
    });
    Coverage { covered: coverage.all.covered, executed: coverage.all.executed, first_divergence }
}

/// One for each rule and place, with every cell where it arose.
fn findings(last: &Last) -> Vec<Finding> {
    let mut grouped: IndexMap<_, Finding> = IndexMap::new();
    let mut add = |run: &Run, cell_of: &dyn Fn(StepId, &str) -> Option<CellRef>| {
        for found in run.findings() {
            let (rule, span) = (found.rule, span_of(&found.at));
            let cell = found.step.zip(found.host).and_then(|(step, host)| cell_of(step, &host));
            let blank = Finding { rule, message: found.message, span, cells: Vec::new() };
            grouped.entry((rule.name(), span)).or_insert(blank).cells.extend(cell);
        }
    };
    if let Some(comparison) = &last.comparison {
        add(&comparison.check.run, &|step, host| last.sheet.check_cell(step, host));
    }
    add(&last.shown.run, &|step, host| last.sheet.real_cell(step, host));
    let once_each = |it: Finding| Finding { cells: it.cells.into_iter().unique().collect(), ..it };
    grouped.into_values().take(MOST).map(once_each).collect()
}

/// Faults in what the user wrote. A module that merely failed is the host's affair.
fn errors(last: &Last) -> Vec<(Problem, Option<CellRef>)> {
    let mut errors = IndexMap::new();
    for event in &last.events {
        if let Event::Error(problem) = event {
            errors.entry(problem).or_insert(None);
        }
    }
    let entries = last.shown.run.rows().iter().flat_map(|row| row.entries.values());
    for cell in entries.filter_map(Entry::cell).filter(|cell| !cell.ignored && !cell.rescued) {
        let attempts = cell.items.iter().map(|item| &**item).chain([&cell.outcome]);
        let faults =
            attempts.filter(|attempt| !attempt.no_log).filter_map(|attempt| attempt.error.as_ref());
        // An include that finds no file fails as its module.
        let is_include = |problem: &Problem| offers::missing_file(&problem.message).is_some();
        for (_, problem) in faults.filter(|(phase, it)| *phase != Phase::Module || is_include(it)) {
            errors.entry(problem).or_insert_with(|| last.sheet.real_cell(cell.step, &cell.host));
        }
    }
    errors.into_iter().take(MOST).map(|(problem, cell)| (problem.clone(), cell)).collect()
}
