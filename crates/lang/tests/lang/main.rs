//! What no playbook's output can show. What it can is under tests/cases.
#![allow(clippy::disallowed_methods, clippy::unwrap_used)]

mod analysis;
mod errors;
mod marks;
mod robustness;

use understudy_controller::Controller;
use understudy_lang::{Environment, Error, Services, Templar};
use understudy_local::LocalController;
use understudy_value::{FileName, Map, Marks, Span, Value, yaml};

#[derive(Default)]
struct Outside(LocalController);

impl Services for Outside {
    fn controller(&self) -> &dyn Controller {
        &self.0
    }

    fn decrypt(&self, ciphertext: &str) -> Result<String, String> {
        Ok(ciphertext.chars().rev().collect())
    }

    /// Every lookup gives back its terms.
    fn lookup(
        &self,
        _: &str,
        terms: &[Value],
        _: &Map,
        _: &Templar<'_>,
    ) -> Result<Vec<Value>, Error> {
        Ok(terms.to_vec())
    }
}

fn variables(text: &str) -> Map {
    yaml::parse(text, FileName::new("vars.yml"), true).unwrap().into_map().unwrap()
}

fn written(text: &str) -> Value {
    Value::from(text).marked(Marks::TRUSTED).at(Span::new(FileName::new("site.yml"), 7, 3))
}

fn with_templar<T>(variables: &Map, work: impl FnOnce(&Templar<'_>) -> T) -> T {
    work(&Templar::new(&Environment::default(), &Outside::default(), variables))
}

/// The rows of a table, each cut at ` => `.
fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_once(" => ").unwrap())
}
