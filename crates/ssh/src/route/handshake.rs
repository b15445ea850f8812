//! Getting from a new process to one that runs as the right user, past banners and prompts.

use std::io::{self, BufRead, ErrorKind, Write};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use understudy_controller::Controller;
use understudy_modules::Failure;
use understudy_text::shell::join;

use super::askpass::Offer;
use super::escalation::Escalation;
use super::ssh::DEFAULT_TIMEOUT;
use super::{Login, Route};
use crate::{Channel, failed, random_mark, unreachable};

/// The most that sudo or su may say.
const MOST_SAID: usize = 1 << 16;

/// The login user's folder may be closed to the user whom they become.
const LEAVE_CLOSED_FOLDER: &str = "cd . && [ -r . ] || cd ~ || cd /tmp; unset OLDPWD";

enum Setback {
    NoLogin(Failure),
    NeedsTerminal(Failure),
    Final(Failure),
}

impl Route {
    /// Runs a line of `sh`, with its standard error dropped. The channel starts at its output.
    /// To get through any login shell and `sudo -i`, the line must be free of `$`, `!` and `\`.
    pub(crate) fn open(
        &self,
        line: &str,
        controller: &Arc<dyn Controller>,
    ) -> Result<Channel, Failure> {
        let ssh = if let Login::Ssh(ssh) = &self.login { Some(ssh) } else { None };
        let (mut terminal, mut failures) = (false, 0);
        loop {
            match self.attempt(line, terminal, controller) {
                Ok(channel) => return Ok(channel),
                Err(_) if controller.is_interrupted() => {
                    return Err(unreachable(crate::INTERRUPTED_BEFORE));
                }
                Err(Setback::NeedsTerminal(_)) if ssh.is_some() && !terminal => terminal = true,
                Err(Setback::NoLogin(_)) if ssh.is_some_and(|ssh| failures < ssh.retries) => {
                    controller.sleep(Duration::from_secs((1 << failures.min(5)) - 1));
                    failures += 1;
                }
                Err(Setback::NoLogin(it) | Setback::NeedsTerminal(it) | Setback::Final(it)) => {
                    return Err(it);
                }
            }
        }
    }

    fn attempt(
        &self,
        line: &str,
        terminal: bool,
        controller: &Arc<dyn Controller>,
    ) -> Result<Channel, Setback> {
        let mark = random_mark(&**controller);
        let Some(become_user) = &self.become_user else {
            return self.log_in(&format!("exec 2>/dev/null; {line}"), &mark, false, controller);
        };
        let escalation = Escalation::new(become_user, &mark).map_err(Setback::Final)?;
        // sudo may put a second terminal inside the first.
        let raw = raw_mode(terminal);
        let inner = format!("exec 2>/dev/null; {raw}echo {mark}; {LEAVE_CLOSED_FOLDER}; {line}");
        let outer = format!("exec 2>&1; {}", escalation.around(&inner).map_err(Setback::Final)?);
        let mut channel = self.log_in(&outer, &mark, terminal, controller)?;
        let timeout = if let Login::Ssh(ssh) = &self.login { ssh.timeout } else { DEFAULT_TIMEOUT };
        match escalate(&mut channel, &escalation, &mark, u64::from(timeout) + 2) {
            Ok(()) => Ok(channel),
            Err(setback) => {
                channel.kill();
                Err(setback)
            }
        }
    }

    fn log_in(
        &self,
        line: &str,
        mark: &str,
        terminal: bool,
        controller: &Arc<dyn Controller>,
    ) -> Result<Channel, Setback> {
        let line = format!("{}echo {mark}; {line}", raw_mode(terminal));
        let (mut channel, _offer) = self.spawn(&line, terminal, controller).map_err(|error| {
            let program = if let Login::Ssh(ssh) = &self.login { ssh.program() } else { "/bin/sh" };
            Setback::Final(failed(format!("Could not start {program}: {error}")))
        })?;
        let mut banner = Vec::new();
        if channel.copy_until(format!("{mark}\n").as_bytes(), &mut banner).is_ok() {
            return Ok(channel);
        }
        let complaint = channel.close();
        let said =
            if complaint.is_empty() { String::from_utf8_lossy(&banner) } else { complaint.into() };
        let message = format!("Failed to connect to the host via ssh: {}", said.trim());
        // Trying a wrong password again could lock the account.
        let setback =
            if said.contains("Permission denied") { Setback::Final } else { Setback::NoLogin };
        Err(setback(unreachable(message)))
    }

    fn spawn(
        &self,
        line: &str,
        terminal: bool,
        controller: &Arc<dyn Controller>,
    ) -> io::Result<(Channel, Option<Offer>)> {
        let (command, offer) = match &self.login {
            Login::Local { folder } => {
                let mut command = Command::new("/bin/sh");
                command.args(["-c", line]).current_dir(folder);
                (command, None)
            }
            Login::Ssh(ssh) => {
                let mut command = ssh.command(&join(["/bin/sh", "-c", line]), terminal)?;
                let offer = ssh.password.as_ref().map(|password| Offer::to(&mut command, password));
                (command, offer.transpose()?)
            }
        };
        Ok((Channel::spawn(command, controller.clone())?, offer))
    }
}

/// Makes a terminal pass every byte as it is.
fn raw_mode(terminal: bool) -> &'static str {
    if terminal { "stty raw -echo -iexten; " } else { "" }
}

/// Answers the prompt, if one comes, and reads up to the mark that the new user's shell prints.
fn escalate(
    channel: &mut Channel,
    escalation: &Escalation,
    mark: &str,
    seconds: u64,
) -> Result<(), Setback> {
    channel.set_deadline(Some(Instant::now() + Duration::from_secs(seconds)));
    let (success, mut heard, mut answered) = (format!("{mark}\n"), Vec::new(), false);
    let ending = loop {
        // A line at a time, so that nothing after the mark is taken.
        match channel.fill_buf().map(|fresh| fresh.split_inclusive(|it| *it == b'\n').next()) {
            Ok(Some(line)) if heard.len() < MOST_SAID => {
                let length = line.len();
                heard.extend_from_slice(line);
                channel.consume(length);
            }
            Ok(_) => break ErrorKind::UnexpectedEof,
            Err(error) => break error.kind(),
        }
        if heard.ends_with(success.as_bytes()) {
            channel.set_deadline(None);
            return Ok(());
        }
        if escalation.is_prompt(&String::from_utf8_lossy(&heard)) {
            let Some(password) = escalation.password().filter(|_| !answered) else {
                let problem = if answered { "Incorrect" } else { "Missing" };
                return Err(Setback::Final(escalation.password_failure(problem)));
            };
            // If this fails, so does the next read.
            let _ = channel.write_all(format!("{password}\n").as_bytes());
            (heard, answered) = (Vec::new(), true);
        }
    };
    let said = String::from_utf8_lossy(&heard);
    Err(match ending {
        ErrorKind::TimedOut => Setback::Final(unreachable(format!(
            "Timeout ({seconds}s) waiting for privilege escalation prompt"
        ))),
        _ if said.trim().is_empty() => Setback::NoLogin(unreachable(crate::LOST_BEFORE)),
        _ if Escalation::wants_terminal(&said) => Setback::NeedsTerminal(escalation.refusal(&said)),
        _ => Setback::Final(escalation.refusal(&said)),
    })
}
