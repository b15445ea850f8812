//! A lookup's options, given as keywords or as `key=value` words in a term.

use understudy_lang::Error;
use understudy_text::key_value;
use understudy_value::{Map, Value};

/// Null counts as not given. As in Ansible, an unknown keyword is ignored.
#[derive(Clone)]
pub(crate) struct Options(pub(crate) Map);

impl Options {
    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !value.is_null())
    }

    pub(crate) fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(Value::to_string)
    }

    pub(crate) fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).map_or(default, |value| value.to_flag() == Some(true))
    }

    pub(crate) fn number(&self, name: &str) -> Result<Option<i64>, Error> {
        let read = |value: &Value| {
            let whole = value
                .as_float()
                .or_else(|| value.as_str()?.trim().parse().ok())
                .filter(|n| n.fract() == 0.0);
            let number = value.as_int().or(whole.map(|number| number as i64));
            number.ok_or_else(|| {
                Error::new(format!("the option {name} must be a whole number, not {value:?}"))
            })
        };
        self.get(name).map(read).transpose()
    }

    /// Takes in a term's `key=value` words, and gives the rest of it.
    pub(crate) fn absorb(&mut self, term: &str, known: &[&str]) -> Result<Option<String>, Error> {
        let arguments = key_value::parse(term).map_err(|error| Error::new(error.to_string()))?;
        for (key, value) in arguments.pairs {
            self.set(&key, &value, known)?;
        }
        Ok(arguments.raw)
    }

    pub(crate) fn set(&mut self, key: &str, value: &str, known: &[&str]) -> Result<(), Error> {
        if !known.contains(&key) {
            return Err(Error::new(format!(
                "'{key}' is not one of this lookup's options: {}",
                known.join(", ")
            )));
        }
        self.0.set(key, value);
        Ok(())
    }

    pub(crate) fn require_utf8(&self) -> Result<(), Error> {
        let is_other =
            |name: &String| !["utf-8", "utf8", "ascii"].contains(&name.to_lowercase().as_str());
        match self.text("encoding").filter(is_other) {
            Some(name) => Err(Error::unsupported(format!(
                "the encoding '{name}' is not supported: save the file as UTF-8"
            ))),
            None => Ok(()),
        }
    }
}
