//! What commands print in the controller's shell.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    call.texts()?
        .into_iter()
        .map(|command| Ok(call.context.shell(command)?.trim_end().into()))
        .collect()
}
