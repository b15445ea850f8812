//! The entries of mappings, each as a `key` and a `value`.

use understudy_lang::Error;
use understudy_value::{Value, map};

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let mut entries = Vec::new();
    for term in call.terms {
        let map = term.as_map().ok_or_else(|| {
            Error::new(format!("the dict lookup expects a dict, not a {}", term.type_name()))
        })?;
        entries.extend(
            map.iter().map(|(key, value)| Value::from(map! { "key" => key, "value" => value })),
        );
    }
    Ok(entries)
}
