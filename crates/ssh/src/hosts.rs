//! The transport: a pool of sessions, by route.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use understudy_controller::Controller;
use understudy_modules::{Failure, Reply, Request, Target, Transport};

use crate::activity::{Activity, Busy};
use crate::agents::Agents;
use crate::route::{Login, Route};
use crate::session::Session;
use crate::{Channel, unreachable};

/// Modules that may change an account or need it to have no processes.
const MAY_TOUCH_ACCOUNTS: [&str; 6] = ["user", "group", "command", "shell", "script", "raw"];
/// Files that Ansible's next task would read afresh, as part of its own login and `sudo`.
const READ_AT_LOGIN: [&str; 7] = [
    "/etc/environment",
    "/etc/default/locale",
    "/etc/security/",
    "/etc/sudoers",
    "/etc/login.defs",
    "bashrc",
    "zshenv",
];
/// Enough for some thousands of hosts.
const OPEN_FILES: u64 = 16_384;

/// Dropping it ends every session.
pub struct Hosts {
    controller: Arc<dyn Controller>,
    agents: Agents,
    /// A session serves one task at a time, so hosts that delegate to the same one open several.
    idle: Mutex<HashMap<Login, Vec<(Route, Session)>>>,
    activity: Activity,
}

impl Hosts {
    pub fn new(controller: Arc<dyn Controller>) -> Self {
        raise_open_file_limit();
        let (idle, activity) = Default::default();
        Self { controller, agents: Agents::find(), idle, activity }
    }

    /// Runs a line of `sh` on the target as its become user, and gives its input and output.
    /// The line should `exec` a program that ends when its input does. It must be free of `$`, `!`
    /// and `\`, which login shells and `sudo -i` would read.
    pub fn start(&self, target: &Target, line: &str) -> Result<Channel, Failure> {
        Route::to(target, &*self.controller)?.open(line, &self.controller)
    }

    /// The hosts now in a task, the longest waited for first. There are none while a connection
    /// opens, because `ssh` may be asking a question on the terminal.
    pub fn busy(&self) -> Vec<Busy> {
        self.activity.busy()
    }

    /// The hosts that were in a task when the run was interrupted.
    pub fn cut_short(&self) -> Vec<String> {
        self.activity.cut_short.lock().iter().cloned().collect()
    }

    /// Adds a reply for each request that finishes. The error answers all the rest.
    fn run_all(
        &self,
        target: &Target,
        requests: &[Request],
        replies: &mut Vec<Reply>,
    ) -> Result<(), Failure> {
        let controller = &*self.controller;
        let route = Route::to(target, controller)?;
        if requests.iter().any(|request| MAY_TOUCH_ACCOUNTS.contains(&request.module.as_str())) {
            self.close(&route.login, |other| other.becomes_unprivileged() && *other != route);
        }
        if controller.is_interrupted() {
            return Err(unreachable(crate::INTERRUPTED_BEFORE));
        }
        let mut session = self.session(&route)?;
        let outcome =
            self.activity.running(&target.host, || session.run(requests, controller, replies));
        if controller.is_interrupted() {
            self.activity.cut_short.lock().insert(target.host.clone());
        }
        match outcome {
            Ok(()) => self.keep(route.clone(), session),
            Err(error) => {
                return Err(session.give_up(&error, &requests[replies.len()], controller));
            }
        }
        if requests.iter().zip(replies).any(|(request, reply)| changes_login(request, reply)) {
            self.close(&route.login, |_| true);
        }
        Ok(())
    }

    /// A session that died while idle is replaced: nothing was sent to it, so nothing runs twice.
    fn session(&self, route: &Route) -> Result<Session, Failure> {
        while let Some(mut session) = self.take_idle(route) {
            if session.is_ready() {
                return Ok(session);
            }
            session.close();
        }
        self.activity.connecting(|| Session::open(route, &self.agents, &self.controller))
    }

    fn take_idle(&self, route: &Route) -> Option<Session> {
        let mut idle = self.idle.lock();
        let sessions = idle.get_mut(&route.login)?;
        let index = sessions.iter().rposition(|(other, _)| other == route)?;
        Some(sessions.swap_remove(index).1)
    }

    fn keep(&self, route: Route, session: Session) {
        self.idle.lock().entry(route.login.clone()).or_default().push((route, session));
    }

    fn close(&self, login: &Login, which: impl Fn(&Route) -> bool) {
        let closing: Vec<_> = match self.idle.lock().get_mut(login) {
            Some(sessions) => sessions.extract_if(.., |(route, _)| which(route)).collect(),
            None => return,
        };
        closing.into_iter().for_each(|(_, mut session)| session.close());
    }
}

impl Transport for Hosts {
    fn run(&self, target: &Target, requests: &[Request]) -> Vec<Reply> {
        let mut replies = Vec::with_capacity(requests.len());
        if requests.is_empty() {
            return replies;
        }
        if let Err(failure) = self.run_all(target, requests, &mut replies) {
            replies.resize(requests.len(), failure.into());
        }
        replies
    }

    fn address(&self, target: &Target) -> Option<String> {
        let address = target.settings.get("ansible_host").filter(|_| target.connection != "local");
        address.map(ToString::to_string)
    }

    fn reset(&self, target: &Target) {
        if let Ok(route) = Route::to(target, &*self.controller) {
            self.close(&route.login, |_| true);
            route.login.stop_sharing();
        }
    }
}

fn changes_login(request: &Request, reply: &Reply) -> bool {
    let mut texts = request.args.values().filter_map(|value| value.as_str());
    reply.result.is("changed") && texts.any(|text| READ_AT_LOGIN.iter().any(|it| text.contains(it)))
}

/// Each session holds two descriptors.
fn raise_open_file_limit() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(OPEN_FILES, |maximum| maximum.min(OPEN_FILES));
    if limit.current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
    }
}
