//! The values of settings, by their names in `ansible-config`.

use understudy_lang::Error;
use understudy_project::{Reaction, Setting};
use understudy_value::{Problem, Span, Value};

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    if call.options.flag("show_origin", false) {
        return Err(Error::unsupported("the config lookup's option show_origin is not supported"));
    }
    let project = call.context.project;
    let reaction = match call.options.text("on_missing").as_deref() {
        None | Some("error") => Reaction::Error,
        Some("warn") => Reaction::Warn,
        Some("skip") => Reaction::Ignore,
        Some(other) => {
            return Err(Error::new(format!(
                "on_missing must be error, warn or skip, not '{other}'"
            )));
        }
    };
    let mut values = Vec::new();
    for name in call.texts()? {
        match project.settings().by_name(name) {
            Setting::Value(value) if value.is_null() && name == "DEFAULT_FORKS" => {
                values.push(5.into())
            }
            Setting::Value(value) => values.push(value),
            Setting::Unknown if call.options.get("plugin_name").is_none() => {
                project.react(
                    reaction,
                    Problem::new(Span::default(), format!("there is no setting named '{name}'")),
                )?;
            }
            _ => {
                return Err(Error::unsupported(format!(
                    "the setting '{name}' has no effect here, so it has no value"
                )));
            }
        }
    }
    Ok(values)
}
