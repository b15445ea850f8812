//! Our answers against those that record.py took from Python and ansible-core, and round trips.

use std::error::Error;

use serde_json::{Value, json};
use understudy_text::{Regex, glob, key_value, path, regex, shell, vault};

#[test]
fn agrees_with_python() {
    let mut wrong = Vec::new();
    for line in include_str!("answers.jsonl").lines() {
        let (name, arguments, expected): (String, Vec<String>, Value) =
            serde_json::from_str(line).unwrap();
        let actual = answer(&name, &arguments).unwrap_or_else(|_| json!("error"));
        if actual != expected {
            wrong.push(format!("{line}\n    we say {actual}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn answer(name: &str, arguments: &[String]) -> Result<Value, Box<dyn Error>> {
    Ok(match (name, arguments) {
        ("search", [pattern, text]) => {
            let regex = Regex::new(pattern)?;
            let matches = [regex.search(text)?, regex.match_start(text)?, regex.full_match(text)?];
            let groups = |found: regex::Match<'_>| {
                json!([found.group(0)].into_iter().chain(found.groups()).collect::<Vec<_>>())
            };
            json!([matches.map(|found| found.map(groups)), regex.split(text, 0)?])
        }
        ("substitute", [pattern, template, text]) => {
            json!(Regex::new(pattern)?.substitute(text, template, 0)?.0)
        }
        ("key_value", [line]) => as_object(key_value::parse(line)?),
        ("command", [line]) => as_object(key_value::parse_command(line)?),
        ("shell", [line]) => json!([shell::split(line)?, shell::split_with_comments(line)?]),
        ("path", [p]) => {
            let relative = path::relative(&format!("/x/{p}"), "/x/a");
            json!([
                path::normalize(p),
                path::dirname(p),
                path::basename(p),
                path::splitext(p),
                relative
            ])
        }
        ("glob", [text, pattern]) => json!(glob::matches(pattern, text)),
        _ => panic!("no such question: {name}"),
    })
}

fn as_object(arguments: key_value::Arguments) -> Value {
    arguments
        .pairs
        .into_iter()
        .chain(arguments.raw.map(|raw| ("_raw_params".to_owned(), raw)))
        .collect()
}

#[test]
fn quoting_and_escaping_keep_any_text() {
    let alphabet: Vec<char> = "aé \n\t'\"\\$#*[]{}()|^.-~&".chars().collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let text: String =
            (0..rng.usize(..8)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
        assert_eq!(shell::split(&shell::quote(&text)).unwrap(), [text.as_str()]);
        assert!(Regex::new(&regex::escape(&text)).unwrap().full_match(&text).unwrap().is_some());
    }
}

#[test]
fn runaway_backtracking_is_an_error() {
    let error = Regex::new(r"(a|a?)+\1b").unwrap().search(&"a".repeat(60)).unwrap_err();
    assert!(error.to_string().contains("backtracks too much"));
}

#[test]
fn a_vault_opens_only_with_its_password() {
    let sealed = vault::encrypt(b"sixteen bytes ok", b"sesame", &[7; 32], Some("dev"));
    assert_eq!(vault::id(&sealed), Some("dev"));
    assert_eq!(
        vault::decrypt(&sealed.replace('\n', "\r\n"), b"sesame").unwrap(),
        b"sixteen bytes ok"
    );
    assert_eq!(vault::decrypt(&sealed, b"other"), Err(vault::Error::WrongPassword));
    assert_eq!(vault::decrypt(&sealed[..60], b"sesame"), Err(vault::Error::Damaged));
}
