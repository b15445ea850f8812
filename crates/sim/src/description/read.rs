//! Reading typed values out of YAML, and noting each that is wrong.

use understudy_value::{Data, Map, Problem, Value};

#[derive(Default)]
pub(crate) struct Reader {
    pub problems: Vec<Problem>,
}

impl Reader {
    pub(crate) fn wrong<T>(&mut self, value: &Value, wanted: &str) -> Option<T> {
        self.problems
            .push(Problem::new(value.span, format!("expected {wanted}, not {}", value.repr())));
        None
    }

    /// Nothing at all counts as an empty mapping.
    pub(crate) fn mapping(&mut self, value: &Value, what: &str) -> Map {
        if value.as_map().is_none() && !value.is_null() {
            self.problems.push(Problem::new(value.span, format!("{what} must be a mapping")));
        }
        value.as_map().cloned().unwrap_or_default()
    }

    /// A mapping that may have only these keys.
    pub(crate) fn keys(&mut self, value: &Value, what: &str, known: &[&str]) -> Map {
        let map = self.mapping(value, what);
        for key in map.keys().filter(|key| !key.as_str().is_some_and(|key| known.contains(&key))) {
            let problem = Problem::new(key.span, format!("'{key}' is not a key of {what}"))
                .with_help(format!("the keys are {}", known.join(", ")));
            self.problems.push(problem.suggesting(&key.to_string(), known));
        }
        map
    }

    pub(crate) fn flag(&mut self, value: &Value) -> Option<bool> {
        value.to_flag().or_else(|| self.wrong(value, "true or false"))
    }

    /// YAML loses how a float or a boolean was written, so those must be quoted.
    pub(crate) fn text(&mut self, value: &Value) -> Option<String> {
        match value.data {
            Data::Text(_) | Data::Int(_) => Some(value.to_string()),
            _ => self.wrong(value, "text in quotes"),
        }
    }

    pub(crate) fn number<T: TryFrom<i64>>(&mut self, value: &Value) -> Option<T> {
        let number = value.as_int().and_then(|number| T::try_from(number).ok());
        number.or_else(|| self.wrong(value, "a whole number that is in range"))
    }
}
