//! The transport: a pool of sessions, by route.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::{io, slice};

use parking_lot::Mutex;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use understudy_controller::Controller;
use understudy_modules::{Failure, Reply, Request, Target, Transport};

use crate::activity::{Activity, Busy};
use crate::agents::Agents;
use crate::route::{Login, Route};
use crate::session::{Session, deadline, give_up};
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

type Pool<T> = Mutex<HashMap<Login, Vec<(Route, T)>>>;

/// A program other than ours that stays running on a host.
pub struct Guest {
    pub channel: Channel,
    /// The names of what it has been sent. Empty when it has just started.
    pub has: HashSet<String>,
    line: String,
}

/// Dropping it ends every session.
pub struct Hosts {
    controller: Arc<dyn Controller>,
    agents: Agents,
    /// A session serves one task at a time, so hosts that delegate to the same one open several.
    idle: Pool<Session>,
    guests: Pool<Guest>,
    activity: Activity,
}

impl Hosts {
    pub fn new(controller: Arc<dyn Controller>) -> Self {
        raise_open_file_limit();
        let (idle, guests, activity) = Default::default();
        Self { controller, agents: Agents::find(), idle, guests, activity }
    }

    /// Has `talk` settle a request with the program that a line of `sh` starts, as the target's
    /// become user. The program should end when its input does. Unless `talk` fails, it is kept for
    /// the next visit, for as long as a session would be.
    /// The line must be free of `$`, `!` and `\`, which login shells and `sudo -i` would read.
    pub fn visit(
        &self,
        target: &Target,
        line: &str,
        request: &Request,
        talk: impl FnOnce(&mut Guest) -> io::Result<Result<Reply, Failure>>,
    ) -> Result<Reply, Failure> {
        let controller = &*self.controller;
        let route = self.route(target, slice::from_ref(request))?;
        let mut guest = self.guest(&route, line)?;
        guest.channel.set_deadline(deadline(request));
        let reply = self
            .running(target, || talk(&mut guest))
            .map_err(|error| give_up(Some(&mut guest.channel), &error, request, controller))??;
        self.guests.lock().entry(route.login.clone()).or_default().push((route.clone(), guest));
        if changes_login(request, &reply) {
            self.close(&route.login, |_| true);
        }
        Ok(reply)
    }

    /// The hosts now in a task, the longest waited for first. There are none while a connection
    /// opens, because `ssh` may be asking a question on the terminal.
    pub fn busy(&self) -> Vec<Busy> {
        self.activity.busy()
    }

    /// After an interrupt, the hosts on which a task was left unfinished.
    pub fn cut_short(&self) -> Vec<String> {
        let hosts = self.activity.cut_short.lock();
        hosts.iter().filter(|_| self.controller.is_interrupted()).cloned().collect()
    }

    /// Adds a reply for each request that finishes. The error answers all the rest.
    fn run_all(
        &self,
        target: &Target,
        requests: &[Request],
        replies: &mut Vec<Reply>,
    ) -> Result<(), Failure> {
        let controller = &*self.controller;
        let route = self.route(target, requests)?;
        let mut session = self.session(&route)?;
        let outcome = self.running(target, || session.run(requests, controller, replies));
        match outcome {
            Ok(()) => self.keep(route.clone(), session),
            Err(error) => {
                return Err(give_up(
                    session.channel(),
                    &error,
                    &requests[replies.len()],
                    controller,
                ));
            }
        }
        if requests.iter().zip(replies).any(|(request, reply)| changes_login(request, reply)) {
            self.close(&route.login, |_| true);
        }
        Ok(())
    }

    /// Also ends the sessions that would be in the requests' way.
    fn route(&self, target: &Target, requests: &[Request]) -> Result<Route, Failure> {
        let route = Route::to(target, &*self.controller)?;
        let touches_accounts = |request: &Request| {
            MAY_TOUCH_ACCOUNTS.contains(&understudy_text::short_name(&request.module))
        };
        if requests.iter().any(touches_accounts) {
            self.close(&route.login, |other| other.becomes_unprivileged() && *other != route);
        }
        if self.controller.is_interrupted() {
            return Err(unreachable(crate::INTERRUPTED_BEFORE));
        }
        Ok(route)
    }

    fn running<T>(&self, target: &Target, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let outcome = self.activity.running(&target.host, work);
        // Ctrl-C ends `ssh` too, and its end can be seen before our own signal is handled.
        if outcome.is_err() || self.controller.is_interrupted() {
            self.activity.cut_short.lock().insert(target.host.clone());
        }
        outcome
    }

    fn guest(&self, route: &Route, line: &str) -> Result<Guest, Failure> {
        while let Some(mut guest) = take(&self.guests, route, |guest| guest.line == line) {
            if guest.channel.is_quiet() {
                return Ok(guest);
            }
            guest.channel.close();
        }
        let channel = self.activity.connecting(|| route.open(line, &self.controller))?;
        Ok(Guest { channel, has: HashSet::new(), line: line.to_owned() })
    }

    /// A session that died while idle is replaced: nothing was sent to it, so nothing runs twice.
    fn session(&self, route: &Route) -> Result<Session, Failure> {
        while let Some(mut session) = take(&self.idle, route, |_| true) {
            if session.is_ready() {
                return Ok(session);
            }
            session.close();
        }
        self.activity.connecting(|| Session::open(route, &self.agents, &self.controller))
    }

    fn keep(&self, route: Route, session: Session) {
        self.idle.lock().entry(route.login.clone()).or_default().push((route, session));
    }

    fn close(&self, login: &Login, which: impl Fn(&Route) -> bool) {
        take_all(&self.idle, login, &which).iter_mut().for_each(Session::close);
        for mut guest in take_all(&self.guests, login, &which) {
            guest.channel.close();
        }
    }
}

fn take<T>(pool: &Pool<T>, route: &Route, fits: impl Fn(&T) -> bool) -> Option<T> {
    let mut pool = pool.lock();
    let idle = pool.get_mut(&route.login)?;
    let index = idle.iter().rposition(|(other, it)| other == route && fits(it))?;
    Some(idle.swap_remove(index).1)
}

fn take_all<T>(pool: &Pool<T>, login: &Login, which: impl Fn(&Route) -> bool) -> Vec<T> {
    let mut pool = pool.lock();
    let Some(idle) = pool.get_mut(login) else { return Vec::new() };
    idle.extract_if(.., |(route, _)| which(route)).map(|(_, it)| it).collect()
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
