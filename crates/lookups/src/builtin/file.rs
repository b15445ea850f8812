//! The text of the controller's files.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let read = |name| {
        let file = call.context.project.read_value(&call.context.locate("files", name)?)?;
        let mut text = file.as_str().unwrap_or_default();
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
