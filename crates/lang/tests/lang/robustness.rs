//! No template overflows the stack or runs away.

use understudy_lang::ErrorKind;

use crate::{variables, with_templar, written};

/// What a thread has by default. This build's frames are several times those of a release.
const STACK: usize = 2 << 20;

#[test]
fn runaway_templates_are_refused() {
    let chain: String = (0..500).map(|n| format!("v{n}: '{{{{ v{} }}}}'\n", n + 1)).collect();
    let nested =
        |open: &str, close: &str| format!("{{{{ {}1{} }}}}", open.repeat(5000), close.repeat(5000));
    let branches = format!("{{% if 0 %}}{}{{% endif %}}", "{% elif 0 %}".repeat(5000));
    let blocks = "{% for x in [1] %}".repeat(5000);
    let built = [
        nested("(", ")"),
        nested("not ", ""),
        nested("1 + ", ""),
        nested("", " | int"),
        branches,
        blocks,
    ];
    let check = move || {
        for template in include_str!("runaways.txt").lines().chain(built.iter().map(String::as_str))
        {
            let error = with_templar(&variables(&chain), |t| t.resolve(&written(template))).err();
            assert_eq!(error.map(|it| it.kind()), Some(ErrorKind::Limit), "{template:.80}");
        }
    };
    std::thread::Builder::new().stack_size(STACK).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_syntax_error_far_into_a_line_is_reported() {
    let template = written(&("x".repeat(70_000) + "{{ 'open"));
    let error = with_templar(&variables("{}"), |t| t.resolve(&template)).err();
    assert_eq!(error.map(|it| it.kind()), Some(ErrorKind::Syntax));
}
