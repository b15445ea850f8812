//! `raw`

use understudy_system::{Command, Output};

use super::unstarted;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "raw",
    summary: "Run a command line, and give its output untouched",
    check_mode: Support::None,
    free_form: true,
    // Ansible passes over any other name.
    open: true,
    parameters: &[text("executable", "The shell, in place of /bin/sh")],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let shell = args.filled("executable").unwrap_or("/bin/sh");
    run_plainly(host, &Command::new([shell, "-c", args.free_form().unwrap_or_default()]))
}

pub(super) fn run_plainly(host: &mut Host, command: &Command) -> Outcome {
    let output =
        host.apply(|system| system.run(command)).or_fail(|error| unstarted(command, error))?;
    Ok(output.as_ref().map(report).unwrap_or_default())
}

fn report(output: &Output) -> Map {
    let mut result = map! { "rc" => output.rc, "stdout" => output.out(), "stderr" => output.err() };
    if output.rc != 0 {
        result.extend(map! { "failed" => true, "msg" => "non-zero return code" });
    }
    result
}
