//! Each file in `scripts/` is named for its shell. A script starts with `$ `, goes on with `> `,
//! and is followed by what it printed in an empty folder.
//!
//! `RECORD=1` writes the output afresh from this machine's programs, which should be Debian 12's.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;

use libtest_mimic::{Failed, Trial};
use understudy_system::{Command, Machine};

const UNPRIVILEGED: u32 = 1000;

pub(crate) fn trials() -> io::Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for entry in fs::read_dir("tests/sim/scripts")? {
        let entry = entry?;
        trials.push(Trial::test(format!("scripts::{}", entry.file_name().display()), move || {
            check(&entry.path())
        }));
    }
    Ok(trials)
}

/// Each script, and the lines that follow it.
fn parse(text: &str) -> Vec<(String, String)> {
    let mut scripts: Vec<(String, String)> = Vec::new();
    for line in text.lines() {
        match (line.strip_prefix("$ "), line.strip_prefix("> "), scripts.last_mut()) {
            (Some(first), ..) => scripts.push((first.to_owned(), String::new())),
            (_, Some(more), Some((script, output))) if output.is_empty() => {
                script.extend(["\n", more])
            }
            (.., Some((_, output))) => output.extend([line, "\n"]),
            _ => {}
        }
    }
    scripts
}

fn check(path: &Path) -> Result<(), Failed> {
    let shell =
        if path.extension().is_some_and(|it| it == "bash") { "/bin/bash" } else { "/bin/sh" };
    let written = |script: &str| format!("$ {}\n", script.replace('\n', "\n> "));
    if std::env::var_os("RECORD").is_some() {
        let scripts = parse(&fs::read_to_string(path)?).into_iter();
        let recorded: io::Result<String> =
            scripts.map(|(it, _)| Ok(written(&it) + &real(shell, &it)?)).collect();
        fs::write(path, recorded?)?;
    }
    let mut faults = String::new();
    for (script, expected) in parse(&fs::read_to_string(path)?) {
        let actual = simulated(shell, &script)?;
        if actual != expected {
            faults +=
                &format!("{}-- real --\n{expected}-- simulated --\n{actual}\n", written(&script));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

fn transcript(output: &[u8], status: i32) -> String {
    let mut text = String::from_utf8_lossy(output).replace('\r', "\\r");
    if !text.is_empty() && !text.ends_with('\n') {
        text += "[no newline]\n";
    }
    if status == 0 { text } else { format!("{text}[exit {status}]\n") }
}

fn simulated(shell: &str, script: &str) -> Result<String, Failed> {
    let mut session = crate::session("ansible")?;
    session.create_dir("/tmp/empty")?;
    let command = Command::new(["sh", "-c", "\"$@\" 2>&1", "sh", shell, "-c", script]);
    Ok(match session.run(&Command { current_dir: Some("/tmp/empty".into()), ..command }) {
        Ok(output) => transcript(&output.stdout, output.rc),
        Err(error) => format!("{error}\n"),
    })
}

fn real(shell: &str, script: &str) -> io::Result<String> {
    let folder = tempfile::tempdir()?;
    let (mut reader, writer) = io::pipe()?;
    let mut command = std::process::Command::new(shell);
    command
        .args(["-c", script])
        .current_dir(&folder)
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    command
        .env_clear()
        .env("PATH", "/usr/bin:/bin")
        .env("LANG", "C.UTF-8")
        .env("HOME", "/home/ansible");
    if fs::metadata(&folder)?.uid() == 0 {
        std::os::unix::fs::chown(&folder, Some(UNPRIVILEGED), Some(UNPRIVILEGED))?;
        command.uid(UNPRIVILEGED).gid(UNPRIVILEGED);
    }
    let mut child = command.spawn()?;
    drop(command);
    let mut output = Vec::new();
    reader.read_to_end(&mut output)?;
    Ok(transcript(&output, child.wait()?.code().unwrap_or(-1)))
}
