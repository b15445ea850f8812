//! Variables, by their names.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let read = |name| match (call.context.templar.variable(name), call.options.get("default")) {
        (Err(error), Some(default))
            if error.is_undefined() && call.context.templar.scope().variable(name).is_none() =>
        {
            Ok(default.clone())
        }
        (result, _) => result,
    };
    call.texts()?.into_iter().map(read).collect()
}
