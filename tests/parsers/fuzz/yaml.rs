//! YAML's nodes and types, and writing them out again.

use understudy_value::{FileName, json, yaml};

use super::harness::{Parser, fuzz};
use super::is_accepted;
use crate::samples;

#[test]
fn documents() {
    let file = FileName::new("a.yml");
    fuzz([Parser::of_text("yaml", [samples(".yml"), samples(".json")].concat(), move |text| {
        let parsed = yaml::parse(text, file, true);
        if let Ok(value) = &parsed {
            yaml::dump(value, yaml::Style::default());
            json::dump(value, json::Style { sort_keys: true, ..json::Style::default() });
        }
        _ = json::parse(text);
        is_accepted(parsed, text)
    })]);
}
