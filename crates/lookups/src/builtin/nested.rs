//! Every combination of one item from each list.

use understudy_lang::Error;
use understudy_value::Value;

use super::items::flatten;
use super::{MAX_ITEMS, too_many};
use crate::call::{Call, iterate};

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let lists = call.lists()?;
    if lists.iter().fold(1, |count: usize, list| count.saturating_mul(list.len().max(1)))
        > MAX_ITEMS
    {
        return Err(too_many());
    }
    let combinations = lists.into_iter().reduce(|combinations, list| {
        let pairs = combinations
            .iter()
            .flat_map(|start| list.iter().map(move |item| [start.clone(), item.clone()]));
        pairs.map(|pair| flatten(&pair).into()).collect()
    });
    combinations
        .iter()
        .flatten()
        .map(|combination| Ok(flatten(&iterate(combination)?).into()))
        .collect()
}
