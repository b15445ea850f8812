//! Template files, rendered.

use understudy_lang::Error;
use understudy_value::{Map, Value};

use crate::call::Call;
use crate::render_file;

const SYNTAX_OPTIONS: [&str; 5] = [
    "comment_start_string",
    "comment_end_string",
    "variable_start_string",
    "variable_end_string",
    "trim_blocks",
];

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let mut args: Map = SYNTAX_OPTIONS.iter().map(|name| (*name, call.options.get(name))).collect();
    let extra =
        call.options.get("template_vars").and_then(Value::as_map).cloned().unwrap_or_default();
    let render = |name| {
        args.set("src", name);
        render_file(call.context, &call.context.locate("templates", name)?, &args, &extra)
    };
    call.texts()?.into_iter().map(render).collect()
}
