//! The text of the controller's files.

use understudy_lang::Error;
use understudy_value::{Data, Value};

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let read = |name| {
        let file = call.context.project.read_data(&call.context.locate("files", name)?)?;
        let Some(mut text) = file.as_str() else { return Ok(trimmed_bytes(call, file)) };
        if call.options.flag("lstrip", false) {
            text = text.trim_start();
        }
        if call.options.flag("rstrip", true) {
            text = text.trim_end();
        }
        Ok(Value::from(text).at(file.span).marked(file.marks))
    };
    call.texts()?.into_iter().map(read).collect()
}

fn trimmed_bytes(call: &Call<'_>, file: Value) -> Value {
    let Data::Bytes(bytes) = &file.data else { return file };
    let bytes = if call.options.flag("lstrip", false) { bytes.trim_ascii_start() } else { bytes };
    let bytes = if call.options.flag("rstrip", true) { bytes.trim_ascii_end() } else { bytes };
    Value { data: Data::Bytes(bytes.into()), ..file }
}
