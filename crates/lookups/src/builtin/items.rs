//! The terms, with one level of lists opened.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    Ok(flatten(call.terms))
}

pub(super) fn flatten(values: &[Value]) -> Vec<Value> {
    values
        .iter()
        .flat_map(|value| value.as_list().unwrap_or(std::slice::from_ref(value)))
        .cloned()
        .collect()
}
