//! Fills a row with what each host made of its task.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use understudy_insight::{self as insight, Mark, Run, Shown, Verdict};
use understudy_protocol::{Cell, Row};
use understudy_trace::{Attempt, Status};
use understudy_value::Value;

use super::{Pair, Sheet};

const SAID_CHARACTERS: usize = 80;
/// These move with the virtual clock, whatever was edited.
const TIMES: [&str; 3] = ["start", "end", "delta"];

/// The grid before an edit, to tell which cells the edit changed.
pub(crate) struct Earlier<'a> {
    sheet: &'a Sheet,
    run: &'a Run,
    row_of_key: FxHashMap<u32, usize>,
}

pub(super) fn fill(
    mut row: Row,
    pair: &Pair<'_>,
    item: Option<usize>,
    hosts: &IndexSet<Arc<str>>,
    earlier: Option<&Earlier<'_>>,
) -> Row {
    let attempts = || {
        hosts.iter().map(|host| attempt(pair.real, host, item).or(attempt(pair.check, host, item)))
    };
    for host in hosts {
        let mut cell = cell(pair, host, item);
        let result = attempt(pair.real, host, item).map(|attempt| &attempt.result);
        cell.fresh = earlier.is_some_and(|earlier| earlier.differs(row.key, host, cell, result));
        row.push(cell);
    }
    if let Some(index) = item {
        let labels: Vec<_> = attempts().map(|attempt| attempt.and_then(label)).collect();
        match labels.iter().flatten().all_equal_value() {
            Ok(shared) => row.label = shared.clone(),
            // Each host has a list of its own.
            Err(_) => {
                (row.label, row.said) = (
                    format!("item {}", index + 1),
                    labels.into_iter().map(Option::unwrap_or_default).collect(),
                )
            }
        }
    }
    if pair.leading.1.step.module() == "debug" {
        row.said = attempts()
            .map(|attempt| {
                attempt.and_then(|it| Some(brief(said(it)?, it.no_log))).unwrap_or_default()
            })
            .collect();
    }
    row
}

fn cell(pair: &Pair<'_>, host: &str, item: Option<usize>) -> Cell {
    let (mark, check) = (mark(pair.real, host, item), mark(pair.check, host, item));
    let verdict = pair.compared.as_ref().filter(|_| mark.or(check).is_some()).map(|compared| {
        let verdict = compared.get(host).and_then(|task| match item {
            Some(index) => task.items.get(index).map(|item| item.verdict),
            None => Some(task.verdict),
        });
        verdict.unwrap_or(Verdict::Skipped)
    });
    let blind = [pair.real, pair.check].into_iter().any(|row| read_blindly(row, host, item));
    Cell { mark, check, verdict, blind, fresh: false }
}

fn mark(row: Option<&insight::Row>, host: &str, item: Option<usize>) -> Option<Mark> {
    match item {
        Some(_) => attempt(row, host, item).map(Mark::of_attempt),
        None => row?.entries.get(host).map(Mark::of),
    }
}

fn attempt<'a>(
    row: Option<&'a insight::Row>,
    host: &str,
    item: Option<usize>,
) -> Option<&'a Attempt> {
    let cell = row?.entries.get(host)?.cell()?;
    item.map_or(Some(&cell.outcome), |index| cell.items.get(index).map(|item| &**item))
}

fn read_blindly(row: Option<&insight::Row>, host: &str, item: Option<usize>) -> bool {
    let items = row.filter(|_| item.is_none()).and_then(|row| row.entries.get(host)?.cell());
    let items = items.into_iter().flat_map(|cell| &cell.items).map(|item| &**item);
    items.chain(attempt(row, host, item)).any(|attempt| !attempt.blind_reads.is_empty())
}

fn label(attempt: &Attempt) -> Option<String> {
    Some(brief(attempt.label.as_ref()?, attempt.no_log))
}

/// `debug`'s message, or the value of its `var`, under the key that is not bookkeeping.
pub(crate) fn said(attempt: &Attempt) -> Option<&Value> {
    let result =
        attempt.result.as_map().filter(|_| attempt.status == Status::Ok && attempt.always_shown)?;
    let is_the_var =
        |(key, _): &(&Value, &Value)| !matches!(key.as_str(), Some("changed" | "failed"));
    let value =
        attempt.result.get("msg").or(result.iter().find(is_the_var).map(|(_, value)| value))?;
    attempt.result.get("results").is_none().then_some(value)
}

fn brief(value: &Value, no_log: bool) -> String {
    let shown = Shown::new(value, no_log);
    let text = shown.value.0.as_str().map_or_else(|| shown.to_string(), str::to_owned);
    text.chars().take(SAID_CHARACTERS).collect()
}

impl<'a> Earlier<'a> {
    pub(crate) fn new(sheet: &'a Sheet, run: &'a Run) -> Self {
        let row_of_key = sheet.rows.iter().enumerate().map(|(index, row)| (row.key, index));
        Self { sheet, run, row_of_key: row_of_key.collect() }
    }

    fn differs(&self, key: u32, host: &str, cell: Cell, result: Option<&Value>) -> bool {
        let (Some(&row), Some(column)) =
            (self.row_of_key.get(&key), self.sheet.hosts.get_index_of(host))
        else {
            return cell.mark.is_some();
        };
        let source = self.sheet.sources[row];
        let before = attempt(source.real.and_then(|step| self.run.row(step)), host, source.item);
        let timeless = |result: Option<&'_ Value>| {
            let entries = result.and_then(Value::as_map).into_iter().flatten();
            entries
                .filter(|(key, _)| !key.as_str().is_some_and(|key| TIMES.contains(&key)))
                .map(|(_, value)| value.clone())
                .collect_vec()
        };
        Cell { fresh: false, ..self.sheet.rows[row].cell(column) } != cell
            || timeless(before.map(|attempt| &attempt.result)) != timeless(result)
    }
}
