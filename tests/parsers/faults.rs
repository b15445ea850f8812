//! A broken file's error names its line and its cause, and input past a limit is refused.

use understudy_inventory::Inventory;
use understudy_value::{Problem, Span};

use crate::Folder;

/// A file, its text, the line at fault, and words of the message or its help.
const FAULTS: &[(&str, &str, u32, &str)] = &[
    ("a.yml", "a:\n\tb: 1\n", 2, "tabs"),
    ("a.yml", "a:\n  b: 1\n\tc: 2\n", 3, "tabs"),
    ("a.yml", "a: 1\nb: {{ c }}\n", 2, "must be quoted"),
    ("a.yml", "a: 1\nb: {{ c }}/d\n", 2, "must be quoted"),
    ("a.yml", "a:\n  - {{ c }}\n", 2, "must be quoted"),
    ("a.yml", "a: “b: c”\n", 1, "curly quotes"),
    ("hosts", "[web]\nweb1\u{a0}port=22\n", 2, "no-break space"),
    ("a.yml", "a:\u{a0}1\nb: 2\n", 1, "no-break space"),
    ("a.yml", "```yaml\na: 1\n```\n", 1, "Markdown"),
    ("a.yml", "a\0:\0 \0b\0", 1, "UTF-16"),
    ("a.yml", "a: echo b: c\n", 1, "colon"),
    ("a.yml", "a: \"b\" in c\n", 1, "starts with a quote"),
    ("a.yml", "a: \"\\d+\"\n", 1, "backslash"),
    ("a.yml", "a: *.txt\n", 1, "alias"),
    ("a.yml", "a: 1\n  b: 2\n", 2, "indented"),
    ("a.yml", "a: 1\n: 2\n", 2, "no key"),
    ("a.yml", "a: 1\n---\nb: 2\n", 3, "another"),
    ("a.yml", "a: &a [*a]\n", 1, "inside"),
    ("a.yml", "a: 1\nb: 2001-02-30\n", 2, "not a real date"),
    ("hosts", "a\nb c=“d e”\n", 2, "curly quotes"),
    ("hosts", "[a]\nb\n[a:var]\n", 3, "did you mean 'vars'"),
    ("hosts", "[web]\n[all:children]\nwbe\n", 3, "did you mean 'web'"),
    ("hosts", "a\nb[1-3]\n", 2, "[first:last]"),
    ("hosts", "[a:vars]\nb: c\n", 2, "key=value"),
    ("hosts", "all:\n  hosts:\n    - a\n", 3, "without a dash"),
    ("hosts", "\nplugin: amazon.aws.aws_ec2\n", 2, "amazon.aws.aws_ec2"),
    ("hosts", "a[0:999][0:999]\n", 1, "limit of 100000 hosts"),
    ("hosts", "a[0:18446744073709551615]\n", 1, "limit of 100000 hosts"),
    ("ansible.cfg", "forks = 1\n", 1, "[section]"),
    ("ansible.cfg", "[defaults]\nforks = many\n", 2, "whole number"),
    ("ansible.cfg", "[defaults]\n\nprecedence = all_inventory\n", 3, "precedence"),
];

fn fault(name: &str, content: impl AsRef<[u8]>) -> Problem {
    let folder = Folder::new();
    let read = folder.with(name, content).project().and_then(|project| match name {
        "hosts" => folder.inventory(name).map(drop),
        "ansible.cfg" => project.settings().refusals(false).pop().map_or(Ok(()), Err),
        _ => project.load_yaml(name).map(drop),
    });
    read.err().unwrap_or_else(|| Problem::new(Span::default(), "no fault"))
}

#[test]
fn errors_name_their_line_and_cause() {
    let is_wrong = |(name, text, line, words): &(&str, &str, u32, &str)| {
        let Problem { message, span, help } = fault(name, text);
        let said = format!("{span}: {message}; {}", help.unwrap_or_default());
        (span.line != *line || !span.file.as_str().ends_with(name) || !said.contains(words))
            .then(|| format!("{text:?}: {said}"))
    };
    assert_eq!(FAULTS.iter().filter_map(is_wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_value_in_curly_quotes_draws_a_warning() {
    for text in ["\nweb a=“b”", "[all:vars]\na = ‘b c’", "all:\n  vars: {a: “b”, c: '“d”'}"]
    {
        let project = Folder::new().with("hosts", text).project().unwrap();
        Inventory::load(&project, &["hosts"]).unwrap();
        let warnings =
            project.take_warnings().into_iter().filter(|it| it.message.contains("curly"));
        assert_eq!(warnings.map(|it| it.span.line).collect::<Vec<_>>(), [2], "{text}");
    }
}

#[test]
fn text_in_another_encoding_is_refused() {
    let problem = fault("a.yml", b"a: 1\nb: caf\xe9\n");
    assert_eq!((problem.span.line, problem.message.as_str()), (2, "the file is not UTF-8 text"));
}

#[test]
fn yaml_past_a_limit_is_refused() {
    let aliases = |each: &dyn Fn(usize) -> String| {
        (1..200).fold("a0: &a0 x\n".to_owned(), |text, n| {
            text + &format!("a{n}: &a{n} [{}]\n", each(n - 1))
        })
    };
    for (text, words) in [
        ("[".repeat(100_000), "nested deeper"),
        ("- ".repeat(100_000), "nested deeper"),
        (aliases(&|n| format!("*a{n}")), "nested deeper"),
        (aliases(&|n| format!("*a{n}, *a{n}")), "aliases repeat"),
        ("1".repeat(5000), "digits"),
        ("#".repeat(33 << 20), "32 MB"),
    ] {
        let problem = fault("a.yml", text);
        assert!(problem.message.contains(words), "{problem}");
    }
}
