//! One open way to run modules on a host as one user.

use std::io::{self, BufRead, ErrorKind, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use understudy_agent::{GREETING, receive_reply, send_requests};
use understudy_controller::Controller;
use understudy_local::LocalMachine;
use understudy_modules::{ControllerFiles, Failure, Reply, Request, execute};
use understudy_system::Real;

use crate::agents::Agents;
use crate::route::{Login, Route};
use crate::shell::Shell;
use crate::{Channel, unreachable};

/// A host enforces a task's `timeout` itself. This much later, it is given up on.
const GRACE: Duration = Duration::from_secs(3);
const START_SHELL: &str = "echo sh; exec /bin/sh";

pub(crate) enum Session {
    InProcess(Real<LocalMachine>),
    Agent(Channel),
    Shell(Box<Real<Shell>>),
}

impl Session {
    pub(crate) fn open(
        route: &Route,
        agents: &Agents,
        controller: &Arc<dyn Controller>,
    ) -> Result<Self, Failure> {
        if let (Login::Local { folder }, None, true) =
            (&route.login, &route.become_user, route.agent)
        {
            return Ok(Self::InProcess(Real(LocalMachine::in_dir(folder))));
        }
        let open = |line: &str| {
            let mut channel = route.open(line, controller)?;
            Ok::<_, Failure>((greeting(&mut channel), channel))
        };
        let mut channel = match open(&(agents.start_cached(route) + START_SHELL))? {
            (greeting, channel) if greeting == GREETING => return Ok(Self::Agent(channel)),
            (greeting, channel) if greeting == "sh\n" => channel,
            // The cached agent is damaged, and is about to be replaced.
            _ => open(START_SHELL)?.1,
        };
        let mut shell = Shell::start(channel, controller.clone())?;
        let Some(agent) = agents.install(route, &mut shell) else {
            return match shell.take_fault() {
                None => Ok(Self::Shell(Box::new(Real(shell)))),
                Some(_) => Err(unreachable(crate::LOST_BEFORE)),
            };
        };
        channel = shell.become_agent(&agent);
        if greeting(&mut channel) != GREETING {
            channel.kill();
            return Err(unreachable(crate::LOST_BEFORE));
        }
        Ok(Self::Agent(channel))
    }

    /// Adds a reply for each request that finishes. After an error the session is of no use.
    pub(crate) fn run(
        &mut self,
        requests: &[Request],
        controller: &dyn Controller,
        replies: &mut Vec<Reply>,
    ) -> io::Result<()> {
        if let Self::Agent(channel) = self {
            channel.set_deadline(None);
            send_requests(channel, requests)?;
        }
        for request in requests {
            let files = ControllerFiles { request, controller };
            let deadline = deadline(request);
            replies.push(match self {
                Self::InProcess(_) if controller.is_interrupted() => Err(ErrorKind::Interrupted)?,
                Self::InProcess(system) => execute(request, system, &files),
                Self::Agent(channel) => {
                    channel.set_deadline(deadline);
                    receive_reply(channel, &files)?
                }
                Self::Shell(system) => {
                    system.0.channel().set_deadline(deadline);
                    let reply = execute(request, &mut **system, &files);
                    // A module may have taken a lost connection for a missing file.
                    system.0.take_fault().map_or(Ok(reply), Err)?
                }
            });
        }
        Ok(())
    }

    pub(crate) fn is_ready(&mut self) -> bool {
        self.channel().is_none_or(|channel| channel.is_quiet())
    }

    /// Returns once the process on the host has ended.
    pub(crate) fn close(&mut self) {
        self.channel().map(Channel::close);
    }

    pub(crate) fn channel(&mut self) -> Option<&mut Channel> {
        match self {
            Self::InProcess(_) => None,
            Self::Agent(channel) => Some(channel),
            Self::Shell(system) => Some(system.0.channel()),
        }
    }
}

/// Ends a session that failed during `request`, and says so.
pub(crate) fn give_up(
    mut channel: Option<&mut Channel>,
    error: &io::Error,
    request: &Request,
    controller: &dyn Controller,
) -> Failure {
    const DOUBT: &str = "It may have run, in whole or in part, and was not tried again";
    let failure = match request.timeout.filter(|_| error.kind() == ErrorKind::TimedOut) {
        _ if controller.is_interrupted() => {
            unreachable(format!("The run was interrupted during this task. {DOUBT}."))
        }
        Some(limit) => Failure::timed_out(limit),
        None => {
            let mut reason = channel.as_deref_mut().map(Channel::close).unwrap_or_default();
            if matches!(error.kind(), ErrorKind::Other | ErrorKind::InvalidData) {
                reason = error.to_string();
            }
            let message = format!("The connection was lost during this task. {DOUBT}. {reason}");
            unreachable(message.trim_end())
        }
    };
    channel.map(Channel::kill);
    failure
}

/// Empty if the process ended without one.
fn greeting(channel: &mut Channel) -> String {
    let mut line = String::new();
    let _ = channel.take(100).read_line(&mut line);
    line
}

pub(crate) fn deadline(request: &Request) -> Option<Instant> {
    Instant::now().checked_add(request.timeout?)?.checked_add(GRACE)
}
