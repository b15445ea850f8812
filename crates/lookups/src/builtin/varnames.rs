//! The names of the variables that a regular expression finds.

use understudy_lang::Error;
use understudy_text::Regex;
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let (names, mut found) = (call.context.templar.scope().names(), Vec::new());
    for pattern in call.texts()? {
        let invalid = |error| Error::new(format!("cannot search for '{pattern}': {error}"));
        let regex = Regex::new(pattern).map_err(invalid)?;
        for name in &names {
            found.extend(regex.is_found(name).map_err(invalid)?.then(|| Value::from(name.clone())));
        }
    }
    Ok(found)
}
