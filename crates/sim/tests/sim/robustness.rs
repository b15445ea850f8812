//! No script makes the simulator panic, hang or guess.

use std::fs;

use libtest_mimic::Failed;
use understudy_system::{Command, Error, Machine};

const INSERTS: [&str; 24] = [
    "(",
    ")",
    "{",
    "}",
    "$",
    "'",
    "\"",
    "\\",
    "`",
    "<",
    "[",
    "]",
    "-",
    "é",
    "\n",
    "%",
    "/",
    "..",
    "0",
    " ",
    "99999999999999999999",
    "${",
    "$((",
    "<<",
];

fn run(shell: &str, script: &str) -> Result<Result<i32, Error>, Failed> {
    Ok(crate::session("ansible")?.run(&Command::new([shell, "-c", script])).map(|output| output.rc))
}

pub(crate) fn mangled_scripts() -> Result<(), Failed> {
    let mut paths: Vec<_> = fs::read_dir("tests/sim/scripts")?
        .map(|it| Ok(it?.path()))
        .collect::<std::io::Result<_>>()?;
    paths.sort();
    let texts: String = paths.iter().map(fs::read_to_string).collect::<Result<_, _>>()?;
    for (round, (script, _)) in crate::scripts::parse(&texts).iter().cycle().take(1_000).enumerate()
    {
        let mut chance = crate::chance(round as u64);
        let mut mangled = script.clone();
        for _ in 0..chance.usize(1..4) {
            let start = mangled.floor_char_boundary(chance.usize(..=mangled.len()));
            let range = start..mangled.floor_char_boundary(start + chance.usize(..3));
            mangled.replace_range(range, INSERTS[chance.usize(..INSERTS.len())]);
        }
        let shell = if chance.bool() { "sh" } else { "bash" };
        std::panic::catch_unwind(|| run(shell, &mangled).is_ok())
            .map_err(|_| format!("{shell} panicked at: {mangled}"))?;
    }
    Ok(())
}

pub(crate) fn endless_work() -> Result<(), Failed> {
    let nested =
        |open: &str, close: &str| format!("{}true{}", open.repeat(5_000), close.repeat(5_000));
    let scripts = [
        "while :; do :; done".to_owned(),
        "f() { f; }; f".to_owned(),
        "echo 'sh s' > s; sh s".to_owned(),
        "x=ab; while :; do x=$x$x; done".to_owned(),
        "echo {1..999}{1..999}{1..999}".to_owned(),
        "seq 2000000000".to_owned(),
        "echo a | sed ':a;s/.*/&&/;ba'".to_owned(),
        "awk 'BEGIN { x = 1; while (1) x = x x }'".to_owned(),
        "a=a; echo $((a))".to_owned(),
        nested("( ", " )"),
        nested("if true; then ", "; fi"),
        nested("echo $(", ")"),
        format!("[[ {} a ]]", "! ".repeat(20_000)),
        format!("[[ {} a ]]", "a && ".repeat(20_000)),
    ];
    scripts.iter().try_for_each(|script| refused(script))
}

pub(crate) fn not_simulated() -> Result<(), Failed> {
    let scripts = [
        "appctl version",
        "/opt/app/run || true",
        "which appctl",
        "ls --sort=size",
        "cat /usr/bin/ls",
        "sed 'w out' /etc/passwd",
        "awk 'function f() { }'",
        "awk '{ print > \"out\" }' /etc/passwd",
        "find . -regex x",
        "head -c 4 /dev/urandom",
        "echo $RANDOM",
        "type ls",
        "echo {01..03}",
        "( (echo c) )",
        "x=$(case a in a) echo yes;; esac)",
    ];
    scripts.into_iter().try_for_each(refused)
}

fn refused(script: &str) -> Result<(), Failed> {
    match run("bash", script)? {
        Err(Error::NotSimulated { remedy, .. }) if !remedy.is_empty() => Ok(()),
        other => Err(format!("{script:.60} gave {other:?}").into()),
    }
}
