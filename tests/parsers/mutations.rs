//! Seeded damage to good input gives a result or a placed error, and never a panic.
//! `UNDERSTUDY_FUZZ` multiplies the number of rounds.

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use understudy_inventory::Inventory;
use understudy_text::{Regex, glob, key_value, shell, vault};
use understudy_value::{FileName, Problem, Span, yaml};

use crate::{Folder, samples};

const SPLICES: &str = "\n|\r|\t| |:|: |- |#|;|=|,|.|'|\"|\\|[|]|{|}|{{|(|)|(?|*|&|!|~|?|+|%|@|$|^|<<|>|0|9|_|e|\\1|\\x|é|\u{feff}|\0|---|&a |*a|!!int |[1:3]|:vars]|:children]|99999999999999999999";

fn for_each_mutant(samples: &[&str], rounds: usize, check: impl Fn(&str)) {
    let scale = env::var("UNDERSTUDY_FUZZ").map_or(1, |scale| scale.parse().unwrap());
    let splices: Vec<_> = SPLICES.split('|').chain(["|"]).collect();
    let mut rng = Rng::with_seed(1);
    for _ in 0..rounds * scale {
        let mut text = rng.choice(samples).unwrap().to_string();
        for _ in 0..rng.usize(1..5) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end =
                text.floor_char_boundary(start + rng.choice([0, 0, 0, 1, 1, 8, 10_000]).unwrap());
            text.replace_range(start..end, rng.choice(&splices).unwrap());
        }
        assert!(catch_unwind(AssertUnwindSafe(|| check(&text))).is_ok(), "on {text:?}");
    }
}

fn assert_placed<T>(result: Result<T, Problem>, text: &str) {
    if let Err(Problem { span, message, .. }) = result {
        let lines = text.split(['\n', '\r']).count() as u32;
        assert!(span.is_known() && span.line <= lines + 1, "{span}: {message}");
    }
}

#[test]
fn yaml_files() {
    let file = FileName::new("a.yml");
    for_each_mutant(&[samples(".yml"), samples(".json")].concat(), 2000, |text| {
        assert_placed(yaml::parse(text, file, true), text)
    });
}

#[test]
fn inventories() {
    let folder = Folder::new();
    for name in ["inventory.ini", "inventory.yml"] {
        for_each_mutant(&samples(name), 300, |text| {
            assert_placed(folder.with(name, text).inventory(name), text)
        });
    }
}

#[test]
fn settings() {
    let folder = Folder::new();
    let load =
        |text: &str| understudy_project::Settings::load(&*folder.with("ansible.cfg", text).0);
    for_each_mutant(&samples("ansible.cfg"), 500, |text| assert_placed(load(text), text));
}

#[test]
fn host_patterns() {
    let project = Folder::new().with("hosts", "[web]\nw[1:3]\n[db]\nd1\n::1").project().unwrap();
    let inventory = Inventory::load(&project, &["hosts"]).unwrap();
    for_each_mutant(
        &["web:&db:!w1", "web[0:1],all[-1]", "~(w|d)\\d", "[wd]*", "[::1]:22"],
        2000,
        |pattern| {
            let hosts = inventory.select(&[pattern], Span::of_file("site.yml"));
            assert!(hosts.iter().flatten().all(|host| inventory.contains(host)));
            assert_placed(hosts, pattern);
            project.take_warnings();
        },
    );
}

#[test]
fn regular_expressions() {
    let patterns = [
        r"(?i)^(?P<n>\w+)\s*=\s*(.*?)$",
        r"[^\]a-f\d]{2,3}|\bé\1",
        r"(?x) (a)? (?(1)b|c) (?<=\x41) # d",
    ];
    for_each_mutant(&patterns, 1000, |pattern| {
        let text = "Key = é12 ab\n";
        let Ok(regex) = Regex::new(pattern) else { return };
        if let Ok((same, _)) = regex.substitute(text, r"\g<0>", 0) {
            assert_eq!(same, text);
        }
        _ = regex.substitute(text, pattern, 0);
    });
}

#[test]
fn argument_lines() {
    for_each_mutant(
        &[r#"a=1 b="c \" d" e={{ f | g('h i') }} j\=k"#, "echo 'a' \\\n b\\u00e9 chdir=[c-d]*"],
        5000,
        |line| {
            assert_eq!(key_value::parse(line).is_ok(), key_value::parse_command(line).is_ok());
            if let Ok(words) = shell::split(line) {
                assert_eq!(shell::split(&shell::join(&words)).unwrap(), words);
            }
            assert!(glob::matches(line, line) || line.contains('['));
        },
    );
}

#[test]
fn vaults() {
    let sealed = vault::encrypt(b"text", b"sesame", &[1; 32], Some("dev"));
    for_each_mutant(&[&sealed], 30, |sealed| {
        assert!(vault::decrypt(sealed, b"sesame").iter().all(|plain| plain == b"text"))
    });
}
