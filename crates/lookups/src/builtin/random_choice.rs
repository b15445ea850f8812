//! One of the terms.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let index = call.context.project.controller().random().checked_rem(call.terms.len() as u64);
    Ok(index.map(|index| call.terms[index as usize].clone()).into_iter().collect())
}
