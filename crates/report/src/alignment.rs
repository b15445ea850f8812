//! Lining two texts up as Python's `difflib` does, so that our hunks are Ansible's: the longest
//! run of common lines first, and then the same on either side of it. `similar`'s algorithms
//! find shorter diffs, and so other ones.

use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::DiffOp;

/// From this many lines on, one that makes up over 1% of the text cannot start a run.
const POPULARITY_FROM: usize = 200;
/// The search is quadratic at worst. After this many steps, what is left counts as replaced.
const MOST_STEPS: usize = 20_000_000;

/// Lines that the texts have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    old: usize,
    new: usize,
    length: usize,
}

struct Search<'a> {
    old: &'a [&'a str],
    new: &'a [&'a str],
    /// For each old line, where it is in the new text, in order.
    places: Vec<&'a [usize]>,
    steps: usize,
}

pub(crate) fn edits(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let end = Run { old: old.len(), new: new.len(), length: 0 };
    let (mut old_index, mut new_index) = (0, 0);
    let mut edits = Vec::new();
    let positions = positions(new);
    let places =
        old.iter().map(|line| positions.get(line).map_or(&[][..], Vec::as_slice)).collect();
    for run in (Search { old, new, places, steps: 0 }).runs().into_iter().chain([end]) {
        let (old_len, new_len) = (run.old - old_index, run.new - new_index);
        if old_len + new_len > 0 {
            edits.push(DiffOp::Replace { old_index, old_len, new_index, new_len });
        }
        match edits.last_mut() {
            Some(DiffOp::Equal { len, .. }) => *len += run.length,
            _ if run.length == 0 => {}
            _ => edits.push(DiffOp::Equal {
                old_index: run.old,
                new_index: run.new,
                len: run.length,
            }),
        }
        (old_index, new_index) = (run.old + run.length, run.new + run.length);
    }
    edits
}

fn positions<'a>(lines: &[&'a str]) -> FxHashMap<&'a str, Vec<usize>> {
    let mut positions = FxHashMap::<_, Vec<_>>::default();
    lines.iter().enumerate().for_each(|(at, line)| positions.entry(*line).or_default().push(at));
    if lines.len() >= POPULARITY_FROM {
        positions.retain(|_, places| places.len() <= lines.len() / 100 + 1);
    }
    positions
}

impl Search<'_> {
    fn runs(mut self) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut pending = vec![(0..self.old.len(), 0..self.new.len(), usize::MAX)];
        while let Some((old, new, at_most)) = pending.pop() {
            let longest = self.longest(&old, &new, at_most);
            let run = self.widen(longest, &old, &new);
            if run.length > 0 {
                pending.push((old.start..run.old, new.start..run.new, longest.length));
                pending.push((
                    run.old + run.length..old.end,
                    run.new + run.length..new.end,
                    longest.length,
                ));
                runs.push(run);
            }
        }
        runs.sort();
        runs
    }

    /// Of several that are as long, the first. None is longer than the longest of the range that
    /// this one was cut from, and stopping there keeps evenly spaced edits linear.
    fn longest(&mut self, old: &Range<usize>, new: &Range<usize>, at_most: usize) -> Run {
        let mut best = Run { old: old.start, new: new.start, length: 0 };
        // The length of the run that ends just before each position in the new text.
        let (mut before, mut here) = (Vec::<(usize, usize)>::new(), Vec::new());
        for index in old.clone() {
            let places = self.places[index];
            self.steps += places.len() + 1;
            if self.steps > MOST_STEPS || best.length == at_most {
                break;
            }
            for &place in places.iter().filter(|place| new.contains(place)) {
                let earlier = before.binary_search_by_key(&place, |(end, _)| *end);
                let length = earlier.map_or(0, |found| before[found].1) + 1;
                here.push((place + 1, length));
                if length > best.length {
                    best = Run { old: index + 1 - length, new: place + 1 - length, length };
                }
            }
            std::mem::swap(&mut before, &mut here);
            here.clear();
        }
        best
    }

    /// Takes in the popular lines at either end.
    fn widen(&self, run: Run, old: &Range<usize>, new: &Range<usize>) -> Run {
        let is_same = |(old, new): &(&&str, &&str)| old == new;
        let above = self.old[old.start..run.old].iter().rev();
        let above =
            above.zip(self.new[new.start..run.new].iter().rev()).take_while(is_same).count();
        let below = self.old[run.old + run.length..old.end].iter();
        let below = below.zip(&self.new[run.new + run.length..new.end]).take_while(is_same).count();
        Run { old: run.old - above, new: run.new - above, length: above + run.length + below }
    }
}

#[cfg(test)]
mod tests {
    use similar::DiffTag;

    use super::*;

    #[test]
    fn the_edits_cover_both_texts_and_keep_only_equal_lines() {
        let mut chance = fastrand::Rng::with_seed(1);
        for longest in [4, 20, 400].repeat(50) {
            let mut text = || {
                Vec::from_iter(
                    (0..chance.usize(..longest)).map(|_| ["a", "b", "c"][chance.usize(..3)]),
                )
            };
            let (old, new) = (text(), text());
            let edits = edits(&old, &new);
            assert!(edits.iter().flat_map(DiffOp::old_range).eq(0..old.len()));
            assert!(edits.iter().flat_map(DiffOp::new_range).eq(0..new.len()));
            for edit in edits.iter().filter(|edit| edit.tag() == DiffTag::Equal) {
                assert_eq!(old[edit.old_range()], new[edit.new_range()]);
            }
        }
    }
}
