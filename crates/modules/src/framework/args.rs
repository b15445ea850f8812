//! A module's arguments, after validation.

use understudy_value::{Map, Value};

pub(crate) const FREE_FORM: &str = "_raw_params";

/// Under their main names, of their declared types, with defaults filled in and nulls left out.
#[derive(Clone, Debug, Default)]
pub struct Args {
    pub values: Map,
    pub warnings: Vec<String>,
}

impl Args {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.values.text(name)
    }

    /// For a parameter that is required or has a default. Empty if it is missing.
    pub fn str(&self, name: &str) -> &str {
        self.text(name).unwrap_or_default()
    }

    /// Text that is there and is not empty.
    pub fn filled(&self, name: &str) -> Option<&str> {
        self.text(name).filter(|text| !text.is_empty())
    }

    /// Whether it is there and true.
    pub fn is(&self, name: &str) -> bool {
        self.values.is(name)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name)?.as_bool()
    }

    pub fn int(&self, name: &str) -> Option<i64> {
        self.get(name)?.as_int()
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).map_or(&[], Value::listed)
    }

    pub fn texts(&self, name: &str) -> Vec<&str> {
        self.list(name).iter().filter_map(Value::as_str).collect()
    }

    pub fn free_form(&self) -> Option<&str> {
        self.text(FREE_FORM)
    }
}
