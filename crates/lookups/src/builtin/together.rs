//! The first item of each list, then the second, and so on. Null fills the gaps.

use understudy_lang::Error;
use understudy_value::Value;

use super::items::flatten;
use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let lists = call.lists()?;
    let row = |index| {
        lists
            .iter()
            .map(|list| list.get(index).cloned().unwrap_or_default())
            .collect::<Vec<Value>>()
    };
    Ok((0..lists.iter().map(Vec::len).max().unwrap_or(0))
        .map(|index| flatten(&row(index)).into())
        .collect())
}
