//! Playbooks, `simulation.yml` and lessons: read, and then simulated.

use std::fs;

use understudy_lesson::{Files, Lesson, MANIFEST, TEXT};
use understudy_scenario::{Flags, Scenario, Simulator};

use super::harness::{Parser, fuzz};
use crate::samples;

const PLAY: &str = "- hosts: all
  become: true
  tasks: [{package_facts: }, {service_facts: }, {shell: 'ls -l /etc; id; appctl version'}]
";

#[test]
fn playbooks_simulations_and_lessons() {
    let playbooks = Parser::of_text("playbook", samples("site.yml"), |text| simulate(text, ""));
    let simulations =
        Parser::of_text("simulation.yml", in_lessons("start/simulation.yml"), |text| {
            simulate(PLAY, text)
        });
    let lessons = Parser::of_text("lesson", in_lessons(MANIFEST), |text| {
        let files = Files::from([(MANIFEST.into(), text.into()), (TEXT.into(), "".into())]);
        Lesson::read("lesson", &files).is_ok()
    });
    fuzz([playbooks, simulations, lessons]);
}

fn simulate(playbook: &str, simulation: &str) -> bool {
    let files = [
        ("site.yml", playbook),
        ("simulation.yml", simulation),
        ("hosts", "[web]\nweb1\nweb2\n[db]\ndb1"),
    ];
    let arguments = ["-i", "hosts", "site.yml", "-e", "root=/tmp/root", "--diff"];
    let scenario = Scenario {
        files: files.into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect(),
        flags: Flags::from_arguments(arguments.map(str::to_owned)).unwrap(),
    };
    let Ok(recording) = Simulator::of(&scenario).record(&|_, _| {}) else { return false };
    recording.run.findings();
    recording.rehearsal.save();
    true
}

/// The file of this name, from each lesson that has it.
fn in_lessons(name: &str) -> Vec<String> {
    let folders = fs::read_dir("../web/lessons").unwrap();
    let read = |folder: fs::DirEntry| fs::read_to_string(folder.path().join(name)).ok();
    let mut texts: Vec<_> = folders.flatten().filter_map(read).collect();
    texts.sort();
    texts
}
