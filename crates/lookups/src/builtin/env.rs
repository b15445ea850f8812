//! The controller's environment variables.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let controller = call.context.project.controller();
    let read = |term: &str| match controller.env(term.split_whitespace().next().unwrap_or_default())
    {
        Some(value) => value.into(),
        None => call.options.get("default").cloned().unwrap_or_else(|| "".into()),
    };
    Ok(call.texts()?.into_iter().map(read).collect())
}
