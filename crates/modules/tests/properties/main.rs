//! Seeded sequences of module calls on a simulated host: check mode changes nothing, a change is
//! reported as one, and a second run is no change.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;
use std::io::{self, Read};

use understudy_modules::{Reply, Request, Transfer, execute};
use understudy_sim::{Session, presets, setup};
use understudy_system::{Command, FileKind, Machine};
use understudy_value::{FileName, Map, Value, map, yaml};

const SEEDS: u64 = 40;
const CALLS_A_SEED: usize = 30;

#[test]
fn check_mode_changes_nothing_and_a_second_run_is_no_change() {
    let calls = yaml::parse(include_str!("calls.yml"), FileName::new("calls.yml"), false).unwrap();
    let start = host();
    let mut changes = BTreeMap::new();
    for seed in 0..SEEDS {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut session = Session::new(start.host().clone(), start.identity().clone());
        for _ in 0..CALLS_A_SEED {
            let request = choose(&calls, &mut random);
            let is_changed = try_thrice(&mut session, &request, seed);
            *changes.entry(request.module).or_insert(0) += usize::from(is_changed);
        }
    }
    for (name, count) in changes {
        assert_eq!(count > 0, understudy_modules::find(&name).unwrap().writes, "{name}");
    }
}

/// Checked, for real, and again. Says whether the real run was a change.
fn try_thrice(session: &mut Session, request: &Request, seed: u64) -> bool {
    let context = format!("seed {seed}: {} {}", request.module, Value::from(request.args.clone()));
    let before = state(session);
    run(session, &Request { check: true, diff: true, ..request.clone() });
    assert!(state(session) == before, "check mode wrote; {context}");
    let first = run(session, request).result;
    if first.is("failed") {
        return false;
    }
    let after = state(session);
    assert!(first.is("changed") || after == before, "a change was not reported; {context}");
    let second = run(session, request).result;
    assert!(!second.is("changed") && state(session) == after, "{second:?}; {context}");
    first.is("changed")
}

fn choose(calls: &Value, random: &mut fastrand::Rng) -> Request {
    let (module, parameters) =
        random.choice(calls.listed()).unwrap().as_map().unwrap().first().unwrap();
    let chosen = parameters
        .as_map()
        .unwrap()
        .iter()
        .map(|(name, values)| (name, random.choice(values.listed()).unwrap()));
    let args = chosen.filter(|(_, value)| !value.is_null()).collect();
    Request { module: module.to_string(), args, ..Request::default() }
}

fn host() -> Session {
    let mut host = presets::fresh("debian-12").unwrap();
    let versions = map! { "main" => map! { "f" => "2" }, "v1" => map! { "f" => "1" } };
    setup::apply(&mut host, "packages", &vec!["git"].into(), &mut Vec::new());
    setup::apply(&mut host, "repos", &map! { "/srv/origin" => versions }.into(), &mut Vec::new());
    let identity = host.identity_of("root").unwrap();
    let mut session = Session::new(host, identity);
    let script = "mkdir -p /w/d && cd /w && echo a > a && echo b > d/a && ln -s a link && tar czf /srv/a.tgz d";
    assert_eq!(session.run(&Command::new(["sh", "-c", script])).unwrap().rc, 0);
    session
}

fn run(session: &mut Session, request: &Request) -> Reply {
    session.sleep(std::time::Duration::from_secs(1));
    execute(request, session, &NoFiles)
}

/// The packages, users and services, and each file in the places where the calls write.
fn state(session: &Session) -> (Map, Vec<String>) {
    let mut pending =
        ["/w", "/etc", "/mnt", "/root", "/var/spool", "/proc"].map(String::from).to_vec();
    let mut files = Vec::new();
    while let Some(folder) = pending.pop() {
        for (name, entry) in session.list(&folder).unwrap_or_default() {
            let path = format!("{folder}/{name}");
            let content = (entry.kind == FileKind::File).then(|| session.checksum(&path).ok());
            files.push(format!(
                "{path} {:?}",
                (entry.mode, entry.uid, entry.gid, entry.link_target, content)
            ));
            pending.extend((entry.kind == FileKind::Directory).then_some(path));
        }
    }
    (setup::describe(&session.host()), files)
}

struct NoFiles;

impl Transfer for NoFiles {
    fn open(&self, _: &str) -> io::Result<Box<dyn Read + '_>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn deliver(&self, _: &mut dyn Read) -> io::Result<()> {
        Err(io::ErrorKind::NotFound.into())
    }
}
