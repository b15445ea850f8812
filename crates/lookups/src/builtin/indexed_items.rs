//! Each item with its position.

use understudy_lang::Error;
use understudy_value::Value;

use super::items::flatten;
use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    Ok(flatten(call.terms)
        .into_iter()
        .enumerate()
        .map(|(index, item)| vec![index.into(), item].into())
        .collect())
}
