//! Matching the results of two runs: by host, position, include path and occurrence.

use rustc_hash::FxHashMap;
use understudy_trace::{Absence, Cell, Step};
use understudy_value::Span;

use crate::{Entry, Run};

pub(super) struct Pair<'a> {
    pub(super) host: &'a str,
    /// The real run's, if that has a result.
    pub(super) step: &'a Step,
    pub(super) check: Side<'a>,
    pub(super) real: Side<'a>,
}

/// Empty if the run has no such row, as when no host took an include.
#[derive(Clone, Copy, Default)]
pub(super) struct Side<'a> {
    pub(super) step: Option<&'a Step>,
    pub(super) entry: Option<&'a Entry>,
}

/// A host, and a number that stands for a position with its include path.
type Key<'a> = (&'a str, usize);

/// In the real run's order. What only the check has follows the last result that they share.
pub(super) fn pair<'a>(check: &'a Run, real: &'a Run) -> Vec<Pair<'a>> {
    let mut sites = FxHashMap::default();
    let (check, real) = (Index::new(check, &mut sites), Index::new(real, &mut sites));
    let mut ranked: Vec<_> = (real.results.iter().enumerate())
        .map(|(rank, &(key, _, step, side))| {
            (rank + 1, Pair { host: key.0, step, check: check.absence(key), real: side })
        })
        .collect();
    let ranks: FxHashMap<_, _> = real.results.iter().map(|it| (it.0, it.1)).zip(0..).collect();
    let mut last_shared = 0;
    for &(key, occurrence, step, side) in &check.results {
        match ranks.get(&(key, occurrence)) {
            Some(&rank) => (ranked[rank].1.check, last_shared) = (side, last_shared.max(rank + 1)),
            None => {
                let pair = Pair { host: key.0, step, check: side, real: real.absence(key) };
                ranked.push((last_shared, pair));
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, pair)| pair).collect()
}

#[derive(Default)]
struct Index<'a> {
    /// Each with the number of times that its key had come before.
    results: Vec<(Key<'a>, usize, &'a Step, Side<'a>)>,
    absences: FxHashMap<Key<'a>, Side<'a>>,
}

impl<'a> Index<'a> {
    fn new(run: &'a Run, sites: &mut FxHashMap<Vec<Span>, usize>) -> Self {
        let mut index = Self::default();
        let mut seen = FxHashMap::<Key<'a>, usize>::default();
        for row in run.rows() {
            let path = row.step.path.iter().map(|enclosure| enclosure.span);
            let unused = sites.len();
            let site = *sites.entry(path.chain([row.step.span]).collect()).or_insert(unused);
            for (host, entry) in &row.entries {
                let key = (&**host, site);
                let side = Side { step: Some(&row.step), entry: Some(entry) };
                if entry.cell().is_some() {
                    let occurrence = seen.entry(key).or_default();
                    index.results.push((key, *occurrence, &row.step, side));
                    *occurrence += 1;
                } else {
                    index.absences.insert(key, side);
                }
            }
        }
        index
    }

    fn absence(&self, key: Key<'a>) -> Side<'a> {
        self.absences.get(&key).copied().unwrap_or_default()
    }
}

impl<'a> Side<'a> {
    pub(super) fn cell(self) -> Option<&'a Cell> {
        self.entry?.cell()
    }

    pub(super) fn absence(self) -> Option<&'a Absence> {
        if let Entry::Absent(absence) = self.entry? { Some(absence) } else { None }
    }
}
