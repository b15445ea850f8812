//! `shell`

use super::command;
use crate::framework::*;
use understudy_text::shell;

pub(super) static MODULE: Module = Module {
    name: "shell",
    summary: "Run a command line through a shell",
    check_mode: Support::Partial,
    free_form: true,
    parameters: &[path("executable", "The shell, in place of /bin/sh")],
    shared: &[command::PARAMETERS],
    rules: command::RULES,
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (shown, line): (Value, String) = match command::line(args) {
        Some(line) => (line.into(), line.to_owned()),
        None => (args.texts("argv").into(), shell::join(args.texts("argv"))),
    };
    if line.trim().is_empty() {
        return Err(command::no_command());
    }
    let shell = args.filled("executable").unwrap_or("/bin/sh");
    command::run_guarded(args, host, vec![shell.to_owned(), "-c".to_owned(), line], shown)
}
