//! `script`

use understudy_system::Command;
use understudy_text::{key_value, path, shell};

use super::{command, raw};
use crate::files::{Packer, Source};
use crate::framework::*;
use crate::{Request, Verdict};

pub(super) static MODULE: Module = Module {
    name: "script",
    summary: "Send a script from the controller and run it",
    check_mode: Support::Partial,
    free_form: true,
    parameters: &[
        text("cmd", "The script and its arguments"),
        text("executable", "The program that runs it"),
        text("chdir", "The folder to run in"),
        path("creates", "Do nothing if this path exists"),
        path("removes", "Do nothing unless this path exists"),
    ],
    rules: &[Rule::Exclusive(&["_raw_params", "cmd"]), Rule::OneOf(&["_raw_params", "cmd"])],
    prepare: Some(prepare),
    run: Some(run),
    ..Module::DEFAULT
};

fn prepare(request: &mut Request, task: &dyn Task) -> Outcome<()> {
    let args = validate(&MODULE, &request.args)?;
    let found = task.find("files", key_value::unquote(split(&args).0))?;
    let mut packer = Packer::new(task, true);
    packer.file(&found, path::basename(&found))?;
    request.attachments = packer.attachments;
    Ok(())
}

/// The script's name, and the rest of the line, which is for the host's shell to read.
fn split(args: &Args) -> (&str, &str) {
    let line = command::line(args).unwrap_or_default().trim();
    let end = match line.chars().next() {
        Some(quote @ ('"' | '\'')) => line[1..].find(quote).map(|end| end + 2),
        _ => line.find(char::is_whitespace),
    };
    line.split_at(end.unwrap_or(line.len()))
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    for (guard, wanted, state) in command::GUARDS {
        if let Some(path) = args.filled(guard)
            && host.exists(path)? == wanted
        {
            host.verdict = Verdict::AlreadyDone;
            return Ok(
                map! { "skipped" => true, "msg" => format!("{path} {state}, matching {guard} option") },
            );
        }
    }
    let folder = args.filled("chdir");
    if let Some(folder) = folder.filter(|folder| !folder.starts_with('/')) {
        return fail!("chdir {folder} must be an absolute path for a Unix-aware remote node");
    }
    if host.is_check() {
        host.verdict = Verdict::Withheld;
        return Ok(match args.filled("creates").or(args.filled("removes")) {
            Some(_) => map! { "changed" => true },
            None => {
                map! { "skipped" => true, "msg" => "Check mode is not supported for this task." }
            }
        });
    }
    let file = host.request.attachments.first();
    let Some((file, source)) = file.and_then(|file| Some((file, Source::of(&file.content)?)))
    else {
        return fail!("the script was not sent");
    };
    let script = source.stage(host, &file.name, 0o700)?;
    let runner = args.filled("executable").map_or_else(|| interpreter(source), str::to_owned);
    let change =
        folder.map(|folder| format!("cd {} && ", shell::quote(folder))).unwrap_or_default();
    let line = format!("{change}{runner} {}{}", shell::quote(&script), split(args).1);
    raw::run_plainly(host, &Command::new(["/bin/sh", "-c", &line]))
}

/// What its first line names. Started through that, a script runs on a `noexec` mount too.
fn interpreter(source: Source) -> String {
    let Source::Bytes(script) = source else { return String::new() };
    shell::join(shell::interpreter(script).iter().flatten().map(String::as_str))
}
