//! How well the check foresaw one task.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use understudy_trace::{Argument, Attempt, Basis, Cell, Status};
use understudy_value::Value;

use super::ComparedItem;
use super::pairing::{Pair, Side};
use crate::run::attempts;
use crate::{Mark, Run, Shown, words};

/// A task gets the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Skipped,
    Unknown,
    Phantom,
    Unsupported,
    Missed,
    Forced,
    Mispredicted,
    Predicted,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Unknown => "unknown",
            Self::Phantom => "phantom",
            Self::Unsupported => "unsupported",
            Self::Missed => "missed",
            Self::Forced => "forced",
            Self::Mispredicted => "mispredicted",
            Self::Predicted => "predicted",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Skipped => "neither run ran it",
            Self::Unknown => "not simulated, assumed or unreachable in the real run",
            Self::Phantom => "only the check ran it",
            Self::Unsupported => "check mode skipped it, because the module cannot predict",
            Self::Missed => "only the real run ran it",
            Self::Forced => "`check_mode: false`: it really ran during the check",
            Self::Mispredicted => "both ran it, with other arguments, status or change",
            Self::Predicted => "both ran it alike",
        }
    }

    pub fn diverges(self) -> bool {
        matches!(self, Self::Phantom | Self::Unsupported | Self::Missed | Self::Mispredicted)
    }
}

pub(super) fn judge(pair: &Pair<'_>) -> (Verdict, Vec<ComparedItem>) {
    let (check, real) = (pair.check.cell(), pair.real.cell());
    let items: Vec<_> = pair_items(check, real).into_iter().filter_map(compare_item).collect();
    let any_item = |verdict| items.iter().any(|item| item.verdict == verdict);
    let verdict = match of(check.map(|cell| &cell.outcome), real.map(|cell| &cell.outcome)) {
        _ if any_item(Verdict::Unknown) => Verdict::Unknown,
        Verdict::Missed if any_item(Verdict::Unsupported) => Verdict::Unsupported,
        Verdict::Predicted | Verdict::Mispredicted if any_item(Verdict::Forced) => Verdict::Forced,
        Verdict::Predicted if items.iter().any(|it| it.verdict.diverges()) => Verdict::Mispredicted,
        verdict => verdict,
    };
    (verdict, items)
}

fn of(check: Option<&Attempt>, real: Option<&Attempt>) -> Verdict {
    let ran = |attempt: &&Attempt| attempt.status != Status::Skipped;
    let is_unknown = |it: &Attempt| {
        it.status == Status::Unreachable
            || matches!(it.basis, Basis::Assumed | Basis::Scripted | Basis::Unsupported { .. })
    };
    match (check.filter(ran), real.filter(ran)) {
        (None, None) => Verdict::Skipped,
        (_, Some(real)) if is_unknown(real) => Verdict::Unknown,
        (Some(_), None) => Verdict::Phantom,
        (None, Some(_)) => match check.map(Mark::of_attempt) {
            Some(Mark::Blind | Mark::Skipped) => Verdict::Unsupported,
            _ => Verdict::Missed,
        },
        (Some(check), Some(_)) if check.forced_by.is_some() => Verdict::Forced,
        (Some(check), Some(real)) if mismatch(check, real).is_some() => Verdict::Mispredicted,
        (Some(_), Some(_)) => Verdict::Predicted,
    }
}

type ItemPair<'a> = (Option<&'a Attempt>, Option<&'a Attempt>);

/// By position if the loops are of one length, and otherwise by label.
fn pair_items<'a>(check: Option<&'a Cell>, real: Option<&'a Cell>) -> Vec<ItemPair<'a>> {
    let items = |cell: Option<&'a Cell>| -> Vec<_> {
        cell.into_iter().flat_map(|cell| &cell.items).map(|item| Some(&**item)).collect()
    };
    let (mut check, real) = (items(check), items(real));
    if check.len() == real.len() {
        return check.into_iter().zip(real).collect();
    }
    let mut positions = FxHashMap::<_, VecDeque<usize>>::default();
    for (position, item) in check.iter().flatten().enumerate() {
        positions.entry(&item.label).or_default().push_back(position);
    }
    let mut twin = |item: &Attempt| check[positions.get_mut(&item.label)?.pop_front()?].take();
    let mut pairs: Vec<_> = real.into_iter().map(|item| (item.and_then(&mut twin), item)).collect();
    pairs.extend(check.into_iter().flatten().map(|item| (Some(item), None)));
    pairs
}

fn compare_item((check, real): ItemPair<'_>) -> Option<ComparedItem> {
    let either = real.or(check)?;
    Some(ComparedItem {
        item: Shown::new(&either.label.clone().unwrap_or_default(), either.no_log),
        real: real.map(|item| item.status),
        check: check.map(|item| item.status),
        verdict: of(check, real),
    })
}

enum Mismatch<'a> {
    Argument(&'a str, Option<&'a Value>, Option<&'a Value>),
    Status,
    /// What `debug` printed of a variable.
    Output,
    Template,
    Change,
}

fn mismatch<'a>(check: &'a Attempt, real: &'a Attempt) -> Option<Mismatch<'a>> {
    let value =
        |attempt, name: &str| arguments(attempt).find(|it| it.name == name).map(|it| &it.value);
    let printed = |attempt: &'a Attempt| attempt.result.get(value(attempt, "var")?.as_str()?);
    let rendered = |attempt: &Attempt| attempt.detail.as_ref()?.rendered;
    let mut names = arguments(real).chain(arguments(check)).map(|argument| argument.name.as_str());
    if check.status != real.status {
        Some(Mismatch::Status)
    } else if let Some(name) = names.find(|name| value(check, name) != value(real, name)) {
        Some(Mismatch::Argument(name, value(check, name), value(real, name)))
    } else if printed(check) != printed(real) {
        Some(Mismatch::Output)
    } else if rendered(check).zip(rendered(real)).is_some_and(|(one, other)| one != other) {
        Some(Mismatch::Template)
    } else {
        let both = changed_lines(check).zip(changed_lines(real));
        both.filter(|(check, real)| check != real).map(|_| Mismatch::Change)
    }
}

fn arguments(attempt: &Attempt) -> impl Iterator<Item = &Argument> {
    attempt.detail.iter().flat_map(|detail| &detail.arguments)
}

/// Whether the task was given the same things in both runs, so that only the host can differ.
pub(super) fn has_same_input(check: &Cell, real: &Cell) -> bool {
    let given = |cell| attempts(cell).flat_map(arguments).map(|it| (&it.name, &it.value));
    let rendered = |cell| attempts(cell).flat_map(|it| &it.detail).map(|detail| detail.rendered);
    given(check).eq(given(real)) && rendered(check).eq(rendered(real))
}

/// How many times each line of a file was added, less the times that it was removed. Unlike the
/// file's content, this is the same whether or not earlier tasks really wrote to the file.
fn changed_lines(attempt: &Attempt) -> Option<FxHashMap<&str, isize>> {
    let diffs = attempt.result.get("diff").filter(|_| attempt.status == Status::Changed)?.listed();
    let texts = |diff| Some((Value::get(diff, "before")?.as_str()?, diff.get("after")?.as_str()?));
    let (before, after) = diffs.iter().find_map(texts)?;
    let mut lines = FxHashMap::default();
    for (line, step) in before.lines().map(|it| (it, -1)).chain(after.lines().map(|it| (it, 1))) {
        *lines.entry(line).or_default() += step;
    }
    lines.retain(|_, balance| *balance != 0);
    Some(lines)
}

pub(super) fn difference(
    pair: &Pair<'_>,
    verdict: Verdict,
    items: &[ComparedItem],
    [check, real]: [&Run; 2],
) -> Option<String> {
    let reason = |run: &Run, side: Side<'_>| match side.step.zip(side.entry) {
        Some((step, entry)) => run.reason(step, pair.host, entry).text,
        None => "Never reached.".to_owned(),
    };
    let in_check = || format!("In the check: {}", reason(check, pair.check));
    let in_real = || format!("In the real run: {}", reason(real, pair.real));
    match verdict {
        Verdict::Skipped | Verdict::Forced | Verdict::Predicted => None,
        Verdict::Unsupported | Verdict::Missed => Some(in_check()),
        Verdict::Unknown | Verdict::Phantom => Some(in_real()),
        Verdict::Mispredicted => {
            let (check, real) = (&pair.check.cell()?.outcome, &pair.real.cell()?.outcome);
            let shown = |value: Option<&Value>| match value {
                Some(value) => format!("{:#}", Shown::new(value, check.no_log || real.no_log)),
                None => "not given".to_owned(),
            };
            Some(match mismatch(check, real) {
                Some(Mismatch::Status) if check.status.is_failure() => in_check(),
                Some(Mismatch::Status) if real.status.is_failure() => in_real(),
                Some(Mismatch::Status) => format!(
                    "The check said {}, and the real run said {}.",
                    check.status.word(),
                    real.status.word()
                ),
                Some(Mismatch::Argument(name, check, real)) => format!(
                    "`{name}` was {} in the check, and {} in the real run.",
                    shown(check),
                    shown(real)
                ),
                Some(Mismatch::Output) => "It printed another value in the check.".to_owned(),
                Some(Mismatch::Template) => "Its template gave other text in the check.".to_owned(),
                Some(Mismatch::Change) => "The check foresaw other lines changing.".to_owned(),
                None => {
                    let differing = items.iter().filter(|item| item.verdict.diverges());
                    let named = differing.map(|it| format!("{} ({})", it.item, it.verdict.word()));
                    format!("These items differ: {}.", words::list(named))
                }
            })
        }
    }
}
