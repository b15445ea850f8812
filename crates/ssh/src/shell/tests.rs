//! A shell must do just what the local machine does. Each is given the same work in its own folder.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use understudy_local::{LocalController, LocalMachine};
use understudy_system::{Attributes, Command, Errno, Error, FileKind, Machine, Metadata};

use super::Shell;
use crate::Channel;

const NAMES: [&str; 8] =
    ["a", "-n", "it's", "two\nlines\n", "$(x) `y` *", "é\\%s|", "{{ z }}", ".h"];

fn agree(work: impl Fn(&mut dyn Machine) -> Vec<String>) {
    for shell in [&["sh"][..], &["bash", "--posix"]] {
        let [here, there] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let controller = Arc::new(LocalController::default());
        let mut command = std::process::Command::new(shell[0]);
        command.args(&shell[1..]).current_dir(&there);
        let channel = Channel::spawn(command, controller.clone()).unwrap();
        let expected = work(&mut LocalMachine::in_dir(here.path().to_str().unwrap()));
        let found = work(&mut Shell::start(channel, controller).unwrap());
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found, expected, "under {shell:?}");
        }
    }
}

fn portable(found: Metadata) -> impl std::fmt::Debug {
    let size = (found.kind != FileKind::Directory).then_some(found.size);
    let set_time = Some(found.modified).filter(|time| *time < 1e9);
    (found.kind, found.mode, found.uid, found.gid, size, set_time, found.link_target)
}

fn random_step(rng: &mut Rng, machine: &mut dyn Machine) -> String {
    let mut path = || {
        let parts: Vec<_> =
            (0..rng.usize(1..5) / 4 + 1).map(|_| NAMES[rng.usize(..NAMES.len())]).collect();
        parts.join("/")
    };
    let (path, other) = (path(), path());
    let attributes = Attributes {
        mode: rng.choice([None, Some(0o700), Some(0o2750), Some(0o4755)]).unwrap(),
        modified: rng.choice([None, Some(1_234_567.5)]).unwrap(),
        ..Attributes::default()
    };
    let size = rng.choice([0, 1, 300, 40_000]).unwrap();
    let content: Vec<_> = (0..size).map(|_| rng.u8(..)).collect();
    let (step, follow) = (rng.u8(..14), rng.bool());
    let outcome = match step {
        0..3 => format!("{:?}", machine.write(&path, &mut content.as_slice(), &attributes)),
        3 => format!("{:?}", machine.create_dir(&path)),
        4 => format!("{:?}", machine.symlink(&other, &path)),
        5 => format!("{:?}", machine.hard_link(&other, &path).is_ok()),
        6 | 7 => format!("{:?}", machine.remove(&path)),
        8 => format!("{:?}", machine.read(&path)),
        9 => format!("{:?}", machine.checksum(&path)),
        10 => format!("{:?}", machine.metadata(&path, follow).map(|it| it.map(portable))),
        11 if attributes.mode.is_some() && follow => {
            format!("{:?}", machine.set_attributes(&path, &attributes, follow))
        }
        _ => {
            let entries = machine.list(if follow { "." } else { &path });
            let described = |(name, found)| (name, portable(found));
            format!("{:?}", entries.map(|it| it.into_iter().map(described).collect::<Vec<_>>()))
        }
    };
    format!("step {step} on {path:?}: {outcome}")
}

#[test]
fn random_work_on_files() {
    for seed in 0..4 {
        agree(|machine| {
            let mut rng = Rng::with_seed(seed);
            (0..150).map(|_| random_step(&mut rng, machine)).collect()
        });
    }
}

#[test]
fn a_file_of_several_chunks() {
    let content = b"\0\xff\nrm -rf x\n".repeat(500_000);
    agree(|machine| {
        machine.write("large", &mut content.as_slice(), &Attributes::default()).unwrap();
        machine.rename("large", "moved").unwrap();
        machine.copy("moved", "copied", &Attributes::default()).unwrap();
        let mut streamed = Vec::new();
        machine.open("copied").unwrap().read_to_end(&mut streamed).unwrap();
        assert!(streamed == content && machine.read("moved").unwrap() == content);
        assert!(machine.open("large").is_err_and(|error| error.is(Errno::NotFound)));
        machine.list(".").unwrap().into_iter().map(|(name, _)| name).collect()
    });
}

#[test]
fn programs() {
    let script = |script: &str| Command::new(["sh", "-c", script]);
    let environment = vec![("A".into(), NAMES.concat()), ("odd-name".into(), "x".into())];
    let commands = [
        Command::new(["printf", "[%s]", ""].into_iter().chain(NAMES)),
        Command { stdin: Some((0..=255).cycle().take(200_000).collect()), ..Command::new(["cat"]) },
        Command { environment, ..Command::new(["printenv", "A", "odd-name", "LC_ALL"]) },
        Command { current_dir: Some("/usr".into()), ..Command::new(["pwd", "-P"]) },
        Command { current_dir: Some("missing".into()), ..Command::new(["true"]) },
        Command { timeout: Some(Duration::from_secs(1)), ..script("echo early; sleep 60") },
        Command::new(["cat"]),
        Command::new(["no-such-program"]),
        Command::new(["/etc/passwd"]),
        Command::new(["/etc"]),
        script("printf out; printf 'err\\n\\n' >&2; exit 127"),
        script("echo one >&2; echo two >/dev/stderr; exit 143"),
        script("kill -TERM $$"),
        script("sleep 3 & echo left running"),
    ];
    agree(|machine| {
        let run = |command: &Command| format!("{:?}: {:?}", command.argv, machine.query(command));
        commands.iter().map(run).collect()
    });
}

#[test]
fn a_source_that_fails_leaves_the_old_file_and_no_draft() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("gone"))
        }
    }
    agree(|machine| {
        let attributes = Attributes::default();
        machine.write("file", &mut &b"old"[..], &attributes).unwrap();
        let start = vec![0; 5 << 20];
        let mut source = start.as_slice().chain(Failing);
        assert!(matches!(machine.write("file", &mut source, &attributes), Err(Error::Other(_))));
        assert_eq!(machine.read("file").unwrap(), b"old");
        machine.list(".").unwrap().into_iter().map(|(name, _)| name).collect()
    });
}
