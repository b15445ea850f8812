//! Jinja: expressions, statements, filters and format strings.

use understudy_controller::Controller;
use understudy_lang::{Analysis, Environment, Error, Services, Templar, is_template};
use understudy_value::{FileName, Map, Marks, Span, Value, yaml};

use super::harness::{Parser, fuzz};
use crate::{Folder, samples};

const VARIABLES: &str =
    r#"{l: [3, é, [1]], d: {a: 1, n: null}, text: "a\n\nb é\n", n: 5, u: [{n: a}], item: x}"#;

impl Services for Folder {
    fn controller(&self) -> &dyn Controller {
        &*self.0
    }

    fn decrypt(&self, ciphertext: &str) -> Result<String, String> {
        Ok(ciphertext.to_owned())
    }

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

#[test]
fn rendering() {
    let (folder, file) = (Folder::new(), FileName::new("site.yml"));
    let scope = yaml::parse(VARIABLES, file, true).unwrap().into_map().unwrap();
    let written =
        move |text: &str| Value::from(text).marked(Marks::TRUSTED).at(Span::new(file, 7, 3));
    fuzz([Parser::of_text("template", recorded(), move |template| {
        let environment = Environment::default();
        let templar = || Templar::new(&environment, &folder, &scope);
        _ = Analysis::of_template(template, Span::default());
        // One or the other, so that the time of a round is that of one template.
        match template.len() % 4 {
            0 => templar().condition(&written(template.trim_matches(['{', '}'])), true).0.is_ok(),
            _ => templar().resolve(&written(template)).is_ok(),
        }
    })]);
}

/// The templates in the cases, bar those that are slow by design.
fn recorded() -> Vec<&'static str> {
    let lines = samples(".yml").into_iter().flat_map(str::lines);
    let inline = lines.filter_map(|line| {
        line.get(line.find("{%").into_iter().chain(line.find("{{")).min()?..=line.rfind('}')?)
    });
    let mut templates: Vec<_> = inline.chain(samples(".j2")).collect();
    templates
        .retain(|it| is_template(it) && !it.contains("password_hash") && !it.contains("vault"));
    templates.sort_unstable();
    templates.dedup();
    templates
}
