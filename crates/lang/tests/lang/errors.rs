//! Errors name their place and their cause.

use understudy_lang::FileOptions;
use understudy_value::Map;

use crate::{rows, variables, with_templar};

const VARIABLES: &str = "\
port: 80
host: web
url: '{{ hots }}'
app: {name: shop}
ping: '{{ pong }}'
pong: '{{ ping }}'
";

#[test]
fn errors_point_at_the_fault() {
    let wrong = rows(include_str!("errors.txt")).filter_map(|(template, expected)| {
        let text = template.replace('⏎', "\n");
        let error = with_templar(&variables(VARIABLES), |t| {
            t.render_file("t.j2", &text, &FileOptions::default(), &Map::new()).unwrap_err()
        });
        let help = error.problem().help.as_ref().map(|help| format!(" ({help})"));
        let seen = format!("{error}{}", help.unwrap_or_default());
        (seen != expected).then(|| format!("{template} => {seen}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}
