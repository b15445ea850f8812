//! The controller's end of `host.py`.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use serde::{Deserialize, Serialize};
use understudy_engine::ANSIBLE_VERSION;
use understudy_modules::{Failure, Request};
use understudy_ssh::Guest;
use understudy_text::shell;
use understudy_value::{Map, Value, json, map};

use crate::bundle::{Bundle, File, Style, Takes};

const SERVER: &str = include_str!("host.py");
/// Says which Python it is, then runs what it is sent. Nothing is imported from the current folder.
const BOOT: &str = "import sys; sys.path[:] = filter(None, sys.path); print(sys.version.split()[0]); \
    sys.stdout.flush(); exec(sys.stdin.buffer.read(int(sys.stdin.buffer.readline())))";
const OLDEST_PYTHON: [u32; 2] = [3, 7];
/// In the order that Ansible tries them.
const PYTHONS: [&str; 8] = [
    "python3.14",
    "python3.13",
    "python3.12",
    "python3.11",
    "python3.10",
    "python3.9",
    "/usr/bin/python3",
    "python3",
];
const SELINUX_SPECIAL: [&str; 6] = ["fuse", "nfs", "vboxsf", "ramfs", "9p", "vfat"];

#[derive(Default, Serialize)]
struct Call<'a> {
    core: Vec<(&'a str, usize)>,
    files: Vec<(&'a str, usize)>,
    arguments: String,
    environment: &'a [(String, String)],
    timeout: Option<f64>,
    module: Option<&'a str>,
    core_name: &'a str,
    version: &'a str,
    program: Option<&'a str>,
    interpreter: Option<&'a [String]>,
    mark: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Answer {
    pub(crate) rc: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) timed_out: bool,
    /// The host could not store or start the module.
    error: Option<String>,
    /// In the first answer: what the host has from earlier runs.
    kept: Vec<String>,
}

/// `sh` that starts the given Python, or else the first that it finds.
pub(crate) fn start_line(python: Option<&str>) -> String {
    let start = |python: &str| {
        let words = shell::split(python).unwrap_or_default();
        let program = shell::quote(words.first().map_or(python, String::as_str));
        let (python, boot) = (shell::join(&words), shell::quote(BOOT));
        format!("command -v {program} >/dev/null && exec {python} -c {boot}; ")
    };
    python.map_or_else(|| PYTHONS.map(start).concat(), start) + "exit"
}

/// The outer error is the connection's.
pub(crate) fn converse(
    guest: &mut Guest,
    python: Option<&str>,
    bundle: &Bundle,
    request: &Request,
) -> io::Result<Result<Answer, Failure>> {
    if guest.has.is_empty()
        && let Err(failure) = greet(guest, python, &request.module)?
    {
        return Ok(Err(failure));
    }
    let mut call = call(bundle, request);
    let core: Vec<_> = match &bundle.style {
        Style::Python { core, .. } if guest.has.insert(core.name.clone()) => {
            core.files.iter().collect()
        }
        _ => Vec::new(),
    };
    let files: Vec<_> =
        bundle.files.iter().filter(|it| guest.has.insert(it.name.clone())).collect();
    (call.core, call.files) = (listed(&core), listed(&files));
    let mut message = serde_json::to_vec(&call)?;
    message.push(b'\n');
    core.iter().chain(&files).for_each(|file| message.extend(&file.content));
    guest.channel.write_all(&message)?;
    hear(guest)
}

fn listed<'a>(files: &[&'a File]) -> Vec<(&'a str, usize)> {
    files.iter().map(|file| (file.name.as_str(), file.content.len())).collect()
}

fn greet(guest: &mut Guest, python: Option<&str>, module: &str) -> io::Result<Result<(), Failure>> {
    let mut version = String::new();
    (&mut guest.channel).take(100).read_line(&mut version)?;
    let numbers: Vec<u32> = version.trim().split('.').map_while(|it| it.parse().ok()).collect();
    if numbers[..] < OLDEST_PYTHON[..] {
        let found = match (numbers.is_empty(), python) {
            (false, _) => format!("it has Python {}", version.trim()),
            (true, Some(python)) => format!("'{python}' does not run there"),
            (true, None) => "none was found".to_owned(),
        };
        let [major, minor] = OLDEST_PYTHON;
        return Ok(Err(Failure::new(format!(
            "The module '{module}' needs Python {major}.{minor} or later on the host, and {found}. \
             Install python3 there, or set ansible_python_interpreter."
        ))));
    }
    guest.channel.write_all(format!("{}\n{SERVER}", SERVER.len()).as_bytes())?;
    Ok(hear(guest)?
        .map(|answer| guest.has.extend(answer.kept.into_iter().chain(["host.py".into()]))))
}

fn hear(guest: &mut Guest) -> io::Result<Result<Answer, Failure>> {
    let mut line = String::new();
    guest.channel.read_line(&mut line)?;
    if !line.ends_with('\n') {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    let answer: Answer = serde_json::from_str(&line)?;
    Ok(match &answer.error {
        Some(error) => Err(Failure::new(format!("The host could not start the module: {error}"))),
        None => Ok(answer),
    })
}

fn call<'a>(bundle: &'a Bundle, request: &'a Request) -> Call<'a> {
    let as_json = |version| json::dump(&arguments(request, version).into(), json::Style::default());
    let call = Call {
        environment: &request.environment,
        timeout: request.timeout.map(|limit| limit.as_secs_f64()),
        ..Call::default()
    };
    match &bundle.style {
        Style::Python { import_name, core } => Call {
            arguments: as_json(&core.version),
            module: Some(import_name),
            core_name: &core.name,
            version: &core.version,
            ..call
        },
        Style::Program { interpreter, takes } => Call {
            arguments: match takes {
                Takes::PairsFile => arguments(request, ANSIBLE_VERSION).iter().map(pair).collect(),
                _ => as_json(ANSIBLE_VERSION),
            },
            program: bundle.files.first().map(|file| file.name.as_str()),
            interpreter: interpreter.as_deref(),
            mark: if let Takes::JsonInPlaceOf(mark) = takes { Some(mark) } else { None },
            ..call
        },
    }
}

/// Such a module often reads its file with `.`, so a name is quoted too.
fn pair((name, value): (&Value, &Value)) -> String {
    format!("{}={} ", shell::quote(&name.to_string()), shell::quote(&value.to_string()))
}

fn arguments(request: &Request, version: &str) -> Map {
    let mut arguments = request.args.clone();
    arguments.extend(map! {
        "_ansible_check_mode" => request.check,
        "_ansible_no_log" => request.no_log,
        "_ansible_debug" => false,
        "_ansible_diff" => request.diff,
        "_ansible_verbosity" => i64::from(request.origin.verbosity),
        "_ansible_version" => version,
        "_ansible_module_name" => &request.module,
        "_ansible_syslog_facility" => "LOG_USER",
        "_ansible_selinux_special_fs" => SELINUX_SPECIAL.into_iter().collect::<Value>(),
        "_ansible_shell_executable" => "/bin/sh",
        "_ansible_keep_remote_files" => false,
        "_ansible_remote_tmp" => "~/.ansible/tmp",
    });
    arguments
}
