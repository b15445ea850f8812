//! The lines that commands print in the controller's shell.

use understudy_lang::Error;
use understudy_text::lines;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let mut found = Vec::new();
    for command in call.texts()? {
        found.extend(lines::split(&call.context.shell(command)?).map(Value::from));
    }
    Ok(found)
}
