//! Terminal sessions, replayed. Each file under `sessions/` is a project in the form of a
//! conformance case, or names one with `# project: seeds/name`. After `-- expected --` come
//! `$ understudy ...` lines, each with what it printed. `BLESS=1` writes the output afresh.
#![allow(clippy::disallowed_methods)]

mod capture;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use similar::TextDiff;
use understudy_case::{Case, on_disk};

const BINARY: &str = env!("CARGO_BIN_EXE_understudy");
const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> Result<ExitCode, std::io::Error> {
    let sessions = Path::new(CRATE).join("tests/cli/sessions");
    let mut trials = vec![
        Trial::test("the_module_reference_is_fresh", the_module_reference_is_fresh),
        Trial::test("a_closed_pipe_does_not_stop_a_run", a_closed_pipe_does_not_stop_a_run),
        Trial::test("a_twin_predicts_the_real_run", capture::a_twin_predicts_the_real_run)
            .with_ignored_flag(understudy_lab::available().is_err()),
    ];
    for (path, case) in on_disk::find(&sessions)? {
        let name = path.strip_prefix(&sessions).unwrap_or(&path).with_extension("");
        trials.push(Trial::test(name.display().to_string(), move || session(&path, &case)));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn session(path: &Path, case: &Case) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let scratch = tempfile::tempdir()?;
    let project = scratch.path().canonicalize()?.join("project");
    let mut inputs = case.clone();
    if let Some(name) = text.lines().find_map(|line| line.strip_prefix("# project: ")) {
        let shared = fs::read_to_string(format!("{CRATE}/../../tests/cases/{name}.case"))?;
        inputs.files.splice(0..0, Case::parse(&shared)?.files);
    }
    on_disk::write_files(&inputs, &project)?;
    let commands = case.expected.lines().filter_map(|line| line.strip_prefix("$ "));
    let transcript = commands.map(|line| replay(line, &project)).collect::<Result<String, _>>()?;
    let input = text.strip_suffix(&case.expected).ok_or("it has no `-- expected --`")?;
    expect(path, &text, &format!("{input}{transcript}"))
}

fn replay(line: &str, project: &Path) -> Result<String, Failed> {
    let folder = Path::new(BINARY).parent().ok_or("the binary is in no folder")?;
    let output = Command::new("/bin/sh")
        .args(["-c", &format!("exec 2>&1; {line}")])
        .current_dir(project)
        .env_clear()
        .env("PATH", format!("{}:/usr/bin:/bin", folder.display()))
        .env("HOME", project)
        .stdin(Stdio::null())
        .output()?;
    let printed =
        String::from_utf8(output.stdout)?.replace(&*project.to_string_lossy(), "/project");
    let code = output.status.code().ok_or("it was killed")?;
    Ok(format!("$ {line}\n{printed}[exit {code}]\n"))
}

fn expect(path: &Path, recorded: &str, actual: &str) -> Result<(), Failed> {
    if env::var_os("BLESS").is_some() {
        return Ok(fs::write(path, actual)?);
    }
    match recorded == actual {
        true => Ok(()),
        false => Err(TextDiff::from_lines(recorded, actual).unified_diff().into()),
    }
}

fn the_module_reference_is_fresh() -> Result<(), Failed> {
    let path = Path::new(CRATE).join("../../docs/modules.md");
    let made = Command::new(BINARY).args(["doc", "--markdown"]).output()?.stdout;
    expect(&path, &fs::read_to_string(&path)?, &String::from_utf8(made)?)
}

fn a_closed_pipe_does_not_stop_a_run() -> Result<(), Failed> {
    let project = tempfile::tempdir()?;
    let playbook =
        "[{hosts: localhost, tasks: [{debug: , loop: '{{ range(2000) | list }}'}, {fail: }]}]";
    fs::write(project.path().join("site.yml"), playbook)?;
    let (reader, writer) = std::io::pipe()?;
    drop(reader);
    let mut command = Command::new(BINARY);
    command.args(["simulate", "site.yml"]).current_dir(&project).env_clear();
    let status = command.stdout(writer.try_clone()?).stderr(writer).status()?;
    assert_eq!(status.code(), Some(2));
    Ok(())
}
