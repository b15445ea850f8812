//! `command`, and all that `shell` shares with it.

use chrono::{DateTime, FixedOffset};
use understudy_system::{Command, Error, Output};

use super::background;
use crate::framework::*;
use crate::{Verdict, files};
use understudy_text::shell;

pub(super) static MODULE: Module = Module {
    name: "command",
    summary: "Run a program, without a shell",
    check_mode: Support::Partial,
    free_form: true,
    parameters: &[
        text("executable", "Has no effect; see shell"),
        flag("expand_argument_vars", "Expand $VARIABLE and ~ in the arguments").default("true"),
    ],
    shared: &[PARAMETERS],
    rules: RULES,
    run: Some(run),
    ..Module::DEFAULT
};

pub(super) const PARAMETERS: &[Parameter] = &[
    text("cmd", "The command line"),
    list("argv", "The program and its arguments, already split"),
    path("chdir", "The folder to run in"),
    path("creates", "Do nothing if a path matches this glob"),
    path("removes", "Do nothing unless a path matches this glob"),
    text("stdin", "Text for its standard input"),
    flag("stdin_add_newline", "End that text with a newline").default("true"),
    flag("strip_empty_ends", "Drop newlines from the end of its output").default("true"),
];

pub(super) const RULES: &[Rule] = &[
    Rule::Exclusive(&["_raw_params", "cmd", "argv"]),
    Rule::OneOf(&["_raw_params", "cmd", "argv"]),
];

/// Each parameter, whether its path must exist to satisfy it, and the words for that.
pub(crate) const GUARDS: [(&str, bool, &str); 2] =
    [("creates", true, "exists"), ("removes", false, "does not exist")];

fn run(args: &Args, host: &mut Host) -> Outcome {
    if let Some(executable) = args.filled("executable") {
        host.warn(format!(
            "As of Ansible 2.4, the parameter 'executable' is no longer supported with the \
             'command' module. Not using '{executable}'."
        ));
    }
    let words: Vec<String> = match line(args) {
        Some(line) => shell::split(line)
            .map_err(|error| Failure::new(format!("Task failed: Module failed: {error}")))?,
        None => args.texts("argv").into_iter().map(str::to_owned).collect(),
    };
    // A line of spaces is found wanting only when it is run.
    let is_withheld = host.is_check() && line(args).is_some_and(|line| !line.is_empty());
    if words.is_empty() && !is_withheld {
        return Err(no_command());
    }
    let expand = args.is("expand_argument_vars");
    let argv = words.iter().map(|word| if expand { host.expand(word) } else { word.clone() });
    run_guarded(args, host, argv.collect(), words.into())
}

pub(super) fn no_command() -> Failure {
    Failure::new("no command given").with("rc", 257).with("cmd", Value::null())
}

pub(super) fn line(args: &Args) -> Option<&str> {
    args.free_form().or(args.text("cmd"))
}

/// Runs a program unless `creates`, `removes` or check mode says not to.
pub(super) fn run_guarded(
    args: &Args,
    host: &mut Host,
    argv: Vec<String>,
    shown: Value,
) -> Outcome {
    let mut result = map! {
        "cmd" => shown, "stdout" => "", "stderr" => "",
        "start" => Value::null(), "end" => Value::null(), "delta" => Value::null(),
    };
    let folder = args.filled("chdir");
    if let Some(folder) = folder
        && !files::can_enter(host, folder)?
    {
        return Err(Failure::new("Unable to change directory before execution.").with_all(result));
    }
    if let Some((path, state)) = satisfied_guard(args, host)? {
        host.verdict = Verdict::AlreadyDone;
        let verb = if host.is_check() { "Would" } else { "Did" };
        result.set("msg", format!("{verb} not run command since '{path}' {state}"));
        result.extend(map! { "rc" => 0, "stdout" => format!("skipped, since {path} {state}") });
        return Ok(result);
    }
    let newline = if args.is("stdin_add_newline") { "\n" } else { "" };
    let stdin = args.filled("stdin").map(|text| format!("{text}{newline}").into_bytes());
    let command = Command { stdin, current_dir: folder.map(str::to_owned), ..Command::new(argv) };
    if let Some(record) = host.job.clone().filter(|_| !host.is_check()) {
        result.extend(background::start(host, &record, command, args.is("strip_empty_ends"))?);
        return Ok(result);
    }
    let start = host.system().now();
    match host.apply(|system| system.run(&command)).or_fail(|error| unstarted(&command, error))? {
        Some(output) => {
            result.extend(times(start, host.system().now()));
            result.extend(report(&output, args.is("strip_empty_ends")));
        }
        None => result.extend(withheld(args, host)),
    }
    Ok(result)
}

/// The guard that makes running needless, and what was found of its path.
fn satisfied_guard<'a>(args: &'a Args, host: &Host) -> Outcome<Option<(&'a str, &'static str)>> {
    for (guard, wanted, state) in GUARDS {
        let Some(pattern) = args.filled(guard) else { continue };
        if files::any_matches(host, args.str("chdir"), pattern)? == wanted {
            return Ok(Some((pattern, state)));
        }
    }
    Ok(None)
}

/// With a guard Ansible predicts a change; without one it skips. Either way `rc` is made up.
fn withheld(args: &Args, host: &mut Host) -> Map {
    host.verdict = Verdict::Withheld;
    let mut result = map! { "rc" => 0, "msg" => "Command would have run if not in check mode" };
    if args.filled("creates").or(args.filled("removes")).is_none() {
        result.extend(map! { "changed" => false, "skipped" => true });
    }
    result
}

pub(crate) fn unstarted(command: &Command, error: &Error) -> Failure {
    let rc = if let Error::Os { errno, .. } = error { *errno as i32 } else { 257 };
    let keys =
        map! { "cmd" => shell::join(&command.argv), "rc" => rc, "stdout" => "", "stderr" => "" };
    Failure::new("Error executing command.").with_all(keys)
}

pub(super) fn report(output: &Output, strip: bool) -> Map {
    let text = |bytes| {
        let text = String::from_utf8_lossy(bytes);
        Value::from(if strip { text.trim_end_matches(['\r', '\n']) } else { &text })
    };
    let mut result = map! {
        "rc" => output.rc, "stdout" => text(&output.stdout), "stderr" => text(&output.stderr),
        "msg" => "",
    };
    if output.rc != 0 {
        result.set("failed", true);
        result.set("msg", "The command exited with a non-zero return code.");
    }
    result
}

pub(super) fn times(start: DateTime<FixedOffset>, end: DateTime<FixedOffset>) -> Map {
    let stamp = |time: DateTime<FixedOffset>| time.format("%F %T%.6f").to_string();
    let taken = (end - start).to_std().unwrap_or_default();
    let (seconds, micros) = (taken.as_secs(), taken.subsec_micros());
    let delta =
        format!("{}:{:02}:{:02}.{micros:06}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    map! { "start" => stamp(start), "end" => stamp(end), "delta" => delta }
}
