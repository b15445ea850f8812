//! Finding the user's ansible-core.

use serde::Deserialize;
use understudy_controller::Controller;
use understudy_text::{path, shell};

use crate::Lack;

const SETTING: &str = "UNDERSTUDY_ANSIBLE";
const DESCRIBE: &str = "import sys; sys.path[:] = filter(None, sys.path); \
    import json, ansible.release as it; \
    print(json.dumps(dict(python=sys.executable, version=it.__version__, \
    package=list(sys.modules['ansible'].__path__)[0], search_path=sys.path)))";

#[derive(Deserialize)]
pub(crate) struct Installation {
    pub(crate) python: String,
    pub(crate) version: String,
    /// The folder of the `ansible` package.
    pub(crate) package: String,
    /// Python's, where pip puts collections.
    pub(crate) search_path: Vec<String>,
}

impl Installation {
    pub(crate) fn find(controller: &dyn Controller) -> Result<Self, Lack> {
        Self::search(controller).map_err(|cause| {
            Lack::new(
                cause,
                format!("install ansible-core, or set {SETTING} to its ansible-playbook"),
            )
        })
    }

    fn search(controller: &dyn Controller) -> Result<Self, String> {
        let program = program(controller)?;
        let python = python_of(&program, controller)?;
        let argv: Vec<_> = python.iter().map(String::as_str).chain(["-c", DESCRIBE]).collect();
        let answer = output(&argv, controller)?;
        serde_json::from_str(answer.lines().last().unwrap_or_default())
            .map_err(|_| format!("the Python of {program} did not say where ansible-core is"))
    }
}

fn program(controller: &dyn Controller) -> Result<String, String> {
    if let Some(given) = controller.env(SETTING).filter(|given| !given.is_empty()) {
        return Some(path::absolute(&controller.current_dir(), given))
            .filter(|given| controller.is_file(given))
            .ok_or_else(|| format!("{SETTING} is '{given}', which is not a file"));
    }
    let folders = controller.env("PATH").unwrap_or_default().split(':');
    folders
        .filter(|folder| folder.starts_with('/'))
        .map(|folder| path::join(folder, "ansible-playbook"))
        .find(|program| controller.is_file(program))
        .ok_or_else(|| "ansible-core is not installed: there is no ansible-playbook on PATH".into())
}

/// A wrapper, such as pyenv's, has to be asked, which takes most of a second.
fn python_of(program: &str, controller: &dyn Controller) -> Result<Vec<String>, String> {
    let script = controller.read(program).map_err(|error| format!("{program}: {error}"))?;
    if let Some(words) = interpreter_line(&script).filter(|words| names_python(words)) {
        return Ok(words);
    }
    let version = output(&[program, "--version"], controller)?;
    let line = version.lines().find(|line| line.trim_start().starts_with("python version"));
    line.and_then(|line| line.rsplit_once('(')?.1.strip_suffix(')'))
        .map(|python| vec![python.to_owned()])
        .ok_or_else(|| format!("`{program} --version` does not name its Python"))
}

/// The words after `#!`.
pub(crate) fn interpreter_line(script: &[u8]) -> Option<Vec<String>> {
    let line = script.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?;
    shell::split(String::from_utf8_lossy(line).trim()).ok().filter(|words| !words.is_empty())
}

pub(crate) fn names_python(words: &[String]) -> bool {
    words.iter().any(|word| path::basename(word).starts_with("python"))
}

fn output(argv: &[&str], controller: &dyn Controller) -> Result<String, String> {
    let program = argv.first().unwrap_or(&"");
    let ran = controller.run(argv, "/").map_err(|error| format!("{program}: {error}"))?;
    if ran.rc != 0 {
        let complaint = String::from_utf8_lossy(&ran.stderr);
        return Err(format!("{program} failed: {}", complaint.lines().last().unwrap_or_default()));
    }
    Ok(String::from_utf8_lossy(&ran.stdout).into_owned())
}
