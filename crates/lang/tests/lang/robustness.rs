//! No template panics, overflows the stack or runs away.

use fastrand::Rng;
use understudy_lang::{Analysis, ErrorKind};
use understudy_value::Span;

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

const SPLINTERS: &[&str] = &[
    "{{",
    "}}",
    "{%",
    "%}",
    "{#",
    "(",
    ")",
    "[",
    "]",
    "'",
    "\"",
    "\\",
    ",",
    "|",
    ".",
    ":",
    "-",
    "+",
    "*",
    "%",
    "é",
    "😀",
    "\r\n",
    "\0",
    "0",
    "-1",
    "9223372036854775807",
    "-9223372036854775808",
    "1e999",
    "none",
    "''",
    "[]",
    "{}",
    " is ",
    " not ",
    " if ",
    "l",
    "d",
];

/// The templates in the recorded cases, bar those that are slow by design.
fn recorded_templates() -> Vec<String> {
    let cases = std::path::Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap())
        .join("../../tests/cases");
    let folders =
        ["templating", "filters", "tests"].map(|name| std::fs::read_dir(cases.join(name)).unwrap());
    let texts: String = folders
        .into_iter()
        .flatten()
        .map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap())
        .collect();
    let template = |line: &str| Some(line.get(line.find('{')?..=line.rfind('}')?)?.to_owned());
    let mut templates: Vec<String> = texts.lines().filter_map(template).collect();
    templates.retain(|it| {
        understudy_lang::is_template(it) && !it.contains("password_hash") && !it.contains("vault")
    });
    templates.sort();
    templates
}

fn mangle(template: &str, rng: &mut Rng) -> String {
    let word = |a: &char, b: &char| a.is_alphanumeric() && b.is_alphanumeric();
    let chars: Vec<char> = template.chars().collect();
    let mut tokens: Vec<String> = chars.chunk_by(word).map(String::from_iter).collect();
    for _ in 0..rng.usize(1..3) {
        let (at, splinter) =
            (rng.usize(..tokens.len()), rng.choice(SPLINTERS).unwrap().to_string());
        match rng.u8(..4) {
            0 => tokens[at].clear(),
            1 => tokens.insert(at, splinter),
            _ => tokens[at] = splinter,
        }
    }
    tokens.concat()
}

#[test]
fn mangled_templates_never_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let (templates, mut rng) = (recorded_templates(), Rng::with_seed(rounds));
    let scope = variables(
        "{l: [3, é, [1]], d: {a: 1, n: null}, text: \"a\\n\\nb é\\n\", n: 5, u: [{n: a}]}",
    );
    let mut rendered = 0;
    for _ in 0..rounds {
        let template = mangle(rng.choice(&templates).unwrap(), &mut rng);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            _ = Analysis::of_template(&template, Span::default());
            with_templar(&scope, |t| {
                _ = t.condition(&written(template.trim_matches(['{', '}'])), true);
                t.resolve(&written(&template)).is_ok()
            })
        }));
        rendered += u64::from(outcome.unwrap_or_else(|_| panic!("panicked on {template}")));
    }
    assert!(rendered > rounds / 10, "only {rendered} got past the parser and rendered");
}
