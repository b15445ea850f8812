//! Running a program with exact arguments, input and output.

use std::fmt::Write;
use std::time::Instant;

use understudy_system::{Command, Errno, Error, Output, Result};
use understudy_text::shell::{join, quote};

use super::{Shell, explain, lossy, printing, word};

impl Shell {
    pub(super) fn run_program(&self, command: &Command) -> Result<Output> {
        let program = command.argv.first().ok_or(Error::os(Errno::NotFound, ""))?;
        let input = command.stdin.as_deref().map_or(":".into(), printing);
        let script =
            format!("_u_input() {{ {input}; }}; _u_program() {{ {}; }}; _u_run", body(command));
        let (started, mut stdout) = (Instant::now(), Vec::new());
        let mut stderr = self.call(&script, &mut stdout)?.note;
        let refused = |what| stderr.strip_prefix(format!("{}{what} ", self.mark).as_bytes());
        for (what, culprit) in
            [("program", Some(program)), ("folder", command.current_dir.as_ref())]
        {
            if let (Some(rest), Some(culprit)) = (refused(what), culprit) {
                let why = lossy(rest);
                return Err(explain(
                    why.split(&self.mark).next().unwrap_or_default().as_bytes(),
                    culprit,
                ));
            }
        }
        let ending = memchr::memmem::find(&stderr, format!("\n{} ", self.mark).as_bytes());
        let rc = ending
            .and_then(|at| status(&lossy(&stderr.split_off(at))))
            .ok_or_else(|| Error::Other(format!("the host's sh lost track of {program}")))?;
        let timed_out = rc != 0 && command.timeout.is_some_and(|limit| started.elapsed() >= limit);
        Ok(Output { rc, stdout, stderr, timed_out })
    }
}

/// What the subshell does that becomes the program.
fn body(command: &Command) -> String {
    let mut body = String::from("exec >&4 2>&5 4>&- 5>&-; ");
    if let Some(folder) = &command.current_dir {
        let _ = write!(body, "_u_enter {}; ", word(folder));
    }
    body += "_u_restore; ";
    // Exporting keeps a secret off every command line, but only takes names that sh allows.
    let mut odd = Vec::new();
    for (name, value) in &command.environment {
        let is_plain = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if is_plain {
            let _ = write!(body, "export {name}={}; ", quote(value));
        } else {
            odd.push(format!("{name}={value}"));
        }
    }
    let env = if odd.is_empty() { String::new() } else { format!("\"$_u_env\" -- {} ", join(odd)) };
    let limit = command.timeout.map_or(String::new(), |limit| {
        format!("${{_u_timeout:+\"$_u_timeout\" -s KILL {}}} ", limit.as_secs_f64().ceil().max(1.0))
    });
    let argv = join(&command.argv);
    format!("{body}set -- {argv}; _u_runnable \"$1\"; exec {limit}{env}\"$@\"")
}

/// From the end of the note: the mark, the name of a signal if there was one, the status, the mark.
fn status(ending: &str) -> Option<i32> {
    let words: Vec<_> = ending.split_whitespace().collect();
    let [_, signal @ .., status, _] = &words[..] else { return None };
    let status: i32 = status.parse().ok()?;
    Some(if status > 128 && !signal.is_empty() { 128 - status } else { status })
}
