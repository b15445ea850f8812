//! The simulated shell, and the languages of its programs: sed, awk, printf, test, find and more.

use std::fs;

use understudy_sim::{Session, presets};
use understudy_system::{Command, Machine};

use super::harness::{Parser, fuzz};

#[test]
fn scripts() {
    let of = |shell: &'static str| {
        let host = presets::fresh("debian-12").unwrap();
        Parser::of_text(shell, recorded(), move |script| {
            let mut session = Session::new(host.clone(), host.identity_of("ansible").unwrap());
            session.run(&Command::new([shell, "-c", script])).is_ok_and(|output| output.rc == 0)
        })
    };
    fuzz([of("sh"), of("bash")]);
}

/// The simulator's own test scripts. Each starts with `$ ` and goes on with `> `.
fn recorded() -> Vec<String> {
    let mut scripts = Vec::new();
    for file in fs::read_dir("../crates/sim/tests/sim/scripts").unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap().replace("\n> ", "\0");
        let lines = text.lines().filter_map(|line| line.strip_prefix("$ "));
        scripts.extend(lines.map(|script| script.replace('\0', "\n")));
    }
    scripts.sort();
    scripts
}
