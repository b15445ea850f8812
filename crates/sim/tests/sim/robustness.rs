//! No script makes the simulator panic, hang or guess.

use libtest_mimic::Failed;
use understudy_system::{Command, Error, Machine};

fn run(shell: &str, script: &str) -> Result<Result<i32, Error>, Failed> {
    Ok(crate::session("ansible")?.run(&Command::new([shell, "-c", script])).map(|output| output.rc))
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
        "{ echo }; ".repeat(5_000),
        "case a in a) ".repeat(30) + &"esac; ".repeat(30),
        format!("cat <<END\n$(a '{}'\nEND", "$(a ".repeat(40)),
        format!("cat <<END\n$(a '{}'\nEND", "(".repeat(60)),
        "while ".repeat(20_000),
        format!("echo {}", "$[".repeat(100) + &"]".repeat(100)),
        format!("{}=1", "a[".repeat(100)),
        format!("[[ {} a ]]", "! ".repeat(20_000)),
        format!("[[ {} a ]]", "a && ".repeat(20_000)),
    ];
    scripts.iter().try_for_each(|script| refused(script))
}

pub(crate) fn empty_here_tags() -> Result<(), Failed> {
    for script in ["cat <<'' ", "echo $(cat <<  END ", "cat <<\"\" \\\n"] {
        assert_eq!(run("sh", script)?.ok(), Some(2), "{script}");
    }
    Ok(())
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
        "echo {a,b}{19223372036854775807",
        "( (echo c) )",
        &"function f { echo a;".repeat(30),
        &format!("cat <<END\n{}\nEND", "$((1 + 2)<<)\"".repeat(30)),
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
