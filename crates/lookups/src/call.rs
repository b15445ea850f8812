//! One use of a lookup, and the ways to read its terms.

use understudy_lang::Error;
use understudy_value::{Data, Value};

use crate::Context;
use crate::options::Options;

pub(crate) struct Call<'a> {
    pub(crate) terms: &'a [Value],
    pub(crate) options: Options,
    pub(crate) context: &'a Context<'a>,
}

impl Call<'_> {
    pub(crate) fn texts(&self) -> Result<Vec<&str>, Error> {
        self.terms.iter().map(text).collect()
    }

    /// One or more terms, each as a list.
    pub(crate) fn lists(&self) -> Result<Vec<Vec<Value>>, Error> {
        if self.terms.is_empty() {
            return Err(Error::new("it needs at least one list"));
        }
        self.terms.iter().map(iterate).collect()
    }
}

pub(crate) fn text(term: &Value) -> Result<&str, Error> {
    term.as_str()
        .ok_or_else(|| Error::new(format!("a term must be text, not a {}", term.type_name())))
}

/// What Python would loop over.
pub(crate) fn iterate(value: &Value) -> Result<Vec<Value>, Error> {
    match &value.data {
        Data::List(items) => Ok(items.to_vec()),
        Data::Map(map) => Ok(map.keys().cloned().collect()),
        Data::Text(text) => {
            Ok(text.chars().map(|c| Value::from(c.to_string()).marked(value.marks)).collect())
        }
        _ => Err(Error::new(format!("'{}' object is not iterable", value.type_name()))),
    }
}
