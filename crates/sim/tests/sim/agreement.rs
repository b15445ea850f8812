//! Random sequences of operations come to the same on a simulated host and a real one.

use fastrand::Rng;
use libtest_mimic::Failed;
use understudy_lab::{Lab, Plan};
use understudy_local::LocalMachine;
use understudy_system::{Attributes, Command, Error, FileKind, Machine};

/// No `..` and no absolute path, so that nothing leaves the test's folder.
const PATHS: [&str; 10] = ["a", "b", "c", "a", "b", "a/a", "a/b", "b/a", "a/a/c", "c/b"];

/// `P` and `Q` are paths, `U` a user, `G` a group and `M` a mode.
const COMMANDS: [&str; 30] = [
    "mkdir P",
    "mkdir -p P",
    "mkdir -p P",
    "touch P",
    "echo one > P",
    "echo two >> P",
    "cat P",
    "rm P",
    "rm -rf P",
    "rmdir P",
    "mv P Q",
    "cp P Q",
    "ln P Q",
    "ln -s P Q",
    "ln -sfn P Q",
    "chmod M P",
    "chmod M P",
    "chown U P",
    "chown U:G P",
    "chgrp G P",
    "ls P",
    "test -w P",
    "readlink P",
    "sed -i s/one/three/ P",
    "grep -c t P",
    "useradd -N U",
    "userdel U",
    "groupadd G",
    "groupdel G",
    "usermod -aG G U",
];
const MODES: [&str; 12] =
    ["777", "777", "755", "700", "640", "1777", "2775", "4755", "g+w", "a+X", "o=u", "go-rwx"];
const USERS: [&str; 2] = ["ann", "bob"];
const GROUPS: [&str; 2] = ["red", "blue"];
const START: &str = "export LANG=C.UTF-8; umask 022; rm -rf /srv/t; mkdir -m 777 /srv/t; cd /srv/t
    for u in ann bob; do userdel $u; done 2>/dev/null; for g in red blue; do groupdel $g; done 2>/dev/null
    { groupadd -g 2000 highest; useradd -u 2000 -g highest highest; } 2>/dev/null
    useradd -N ann; groupadd red\n";
const END: &str =
    "find . -printf '%p %y %m %u %g %l\\n' | sort; find . -type f | sort | xargs -r md5sum
    getent passwd ann; getent passwd bob; getent group red; getent group blue; true";

fn pick<'a>(chance: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[chance.usize(..choices.len())]
}

pub(crate) fn file_calls() -> Result<(), Failed> {
    let mut faults = String::new();
    for round in 0..200 {
        let folder = tempfile::tempdir()?;
        let mut real = LocalMachine::in_dir(&folder.path().to_string_lossy());
        let simulated = crate::session(if real.identity().uid == 0 { "root" } else { "ansible" })?;
        let mut identity = simulated.identity().clone();
        (identity.umask, identity.current_dir) = (real.identity().umask, "/var/tmp".into());
        let mut simulated = understudy_sim::Session::new(simulated.end(), identity);
        let mut chance = crate::chance(round);
        for _ in 0..40 {
            let step = (chance.u8(..11), pick(&mut chance, &PATHS), pick(&mut chance, &PATHS));
            let outcomes = [call(&mut real, step), call(&mut simulated, step)];
            if outcomes[0] != outcomes[1] {
                faults += &format!(
                    "round {round}, {step:?}: real and simulated gave {outcomes:?}
"
                );
                break;
            }
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

fn call(machine: &mut dyn Machine, (kind, path, other): (u8, &str, &str)) -> String {
    let mode = Attributes { mode: Some(0o700 + other.len() as u32), ..Attributes::default() };
    let shown = |found: understudy_system::Metadata| {
        let counts = (found.kind != FileKind::Directory).then_some((found.size, found.links));
        format!("{:?} {:o} {counts:?} {:?}", found.kind, found.mode, found.link_target)
    };
    let done = |()| String::new();
    let outcome = match kind {
        0 | 1 => machine.create_dir(path).map(done),
        2 => machine.write(path, &mut other.as_bytes(), &Attributes::default()).map(done),
        3 => machine.remove(path).map(done),
        4 => machine.rename(path, other).map(done),
        5 => machine.symlink(other, path).map(done),
        6 => machine.hard_link(other, path).map(done),
        7 => machine.set_attributes(path, &mode, true).map(done),
        8 => machine.checksum(path),
        9 => machine
            .list(path)
            .map(|all| all.into_iter().map(|(name, it)| name + &shown(it)).collect()),
        _ => machine
            .metadata(path, other.len() == 1)
            .map(|found| found.map(shown).unwrap_or_default()),
    };
    outcome.unwrap_or_else(|error| {
        if let Error::Os { errno, .. } = error { errno.to_string() } else { error.to_string() }
    })
}

/// As root and as other users, on a disposable host.
pub(crate) fn commands() -> Result<(), Failed> {
    let lab = Lab::start(&Plan::default())?;
    let mut faults = String::new();
    for round in 0..20 {
        let mut chance = crate::chance(round);
        let steps: String = (0..60).map(|_| step(&mut chance)).collect();
        let script = format!("set +e; {START}{steps}{END}");
        let real = lab.hosts()[0].run(&script)?;
        let simulated = crate::session("root")?.run(&Command::new(["sh", "-c", &script]))?;
        let simulated = String::from_utf8(simulated.stdout)?;
        let same = real.lines().zip(simulated.lines()).take_while(|(a, b)| a == b).count();
        if real.trim_end() != simulated.trim_end() {
            let before: Vec<_> = real.lines().take(same).skip(same.saturating_sub(3)).collect();
            let [real, simulated] = [&real, &simulated].map(|text| text.lines().nth(same));
            faults += &format!(
                "round {round}, after {before:?}: real {real:?}, simulated {simulated:?}
"
            );
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

fn step(chance: &mut Rng) -> String {
    let template = pick(chance, &COMMANDS);
    let mut fill = |word| match word {
        "P" | "Q" => pick(chance, &PATHS).to_owned(),
        "U" => pick(chance, &USERS).to_owned(),
        "G" => pick(chance, &GROUPS).to_owned(),
        "U:G" => format!("{}:{}", pick(chance, &USERS), pick(chance, &GROUPS)),
        "M" => pick(chance, &MODES).to_owned(),
        word => word.to_owned(),
    };
    let command = Vec::from_iter(template.split(' ').map(&mut fill)).join(" ");
    let user = pick(chance, &["root", "ann", "ann", "bob"]);
    let user =
        if command.starts_with("user") || command.starts_with("group") { "root" } else { user };
    format!(
        "echo '{user}: {command}'; su -s /bin/sh -c 'umask 022; {command}' {user} 2>/dev/null; echo $?\n"
    )
}
