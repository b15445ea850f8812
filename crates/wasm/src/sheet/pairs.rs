//! A task as one run saw it, or as a check run and a real run both did.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use understudy_insight::{Compared, Coverage, Row, Run};

use super::Source;

pub(crate) struct Pair<'a> {
    /// The run and the row that give the task its name and its headings.
    pub(super) leading: (&'a Run, &'a Row),
    pub(super) real: Option<&'a Row>,
    pub(super) check: Option<&'a Row>,
    /// By host. `None` outside a comparison.
    pub(super) compared: Option<FxHashMap<&'a str, &'a Compared>>,
}

impl<'a> Pair<'a> {
    pub(crate) fn single(run: &'a Run, row: &'a Row) -> Self {
        Self { leading: (run, row), real: Some(row), check: None, compared: None }
    }

    pub(super) fn source(&self) -> Source {
        let id = |row: &Row| row.step.id;
        Source { real: self.real.map(id), check: self.check.map(id), item: None }
    }

    /// The length of the longest loop on any host.
    pub(super) fn items(&self) -> usize {
        let entries = self.real.iter().chain(&self.check).flat_map(|row| row.entries.values());
        entries.filter_map(|entry| Some(entry.cell()?.items.len())).max().unwrap_or_default()
    }
}

/// Each task that either run has a result for, in order.
pub(crate) fn compared_pairs<'a>(
    coverage: &'a Coverage,
    check: &'a Run,
    real: &'a Run,
) -> Vec<Pair<'a>> {
    let mut tasks: IndexMap<_, FxHashMap<_, _>> = IndexMap::new();
    for compared in &coverage.tasks {
        let steps = (compared.real_step, compared.check_step);
        tasks.entry(steps).or_default().insert(compared.host.as_str(), compared);
    }
    let pairs = tasks.into_iter().filter_map(|((real_step, check_step), compared)| {
        let real_row = real_step.and_then(|step| real.row(step));
        let check_row = check_step.and_then(|step| check.row(step));
        let leading = real_row.map(|row| (real, row)).or(check_row.map(|row| (check, row)))?;
        Some(Pair { leading, real: real_row, check: check_row, compared: Some(compared) })
    });
    pairs.collect()
}
