//! Carrying a module's request to a simulated host, as the right user.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;

use understudy_modules::{
    Content, ControllerFiles, Failure, Reply, Request, Target, Transfer, Transport, Verdict,
    execute, find,
};
use understudy_system::{Error, Identity};
use understudy_value::{Value, map};

use super::Simulation;
use crate::{CONTROLLER, Host, Session, not_simulated, quoted};

/// The modules whose result is a program's.
const RUNS_A_PROGRAM: [&str; 4] = ["command", "shell", "raw", "script"];

impl Transport for Simulation {
    fn run(&self, target: &Target, requests: &[Request]) -> Vec<Reply> {
        requests.iter().map(|request| self.carry(target, request)).collect()
    }

    fn reset(&self, _: &Target) {}
}

impl Simulation {
    fn carry(&self, target: &Target, request: &Request) -> Reply {
        let is_local = target.connection.rsplit('.').next() == Some("local");
        let name = if is_local { CONTROLLER } else { &target.host };
        let transfer =
            Deferred { files: ControllerFiles { request, controller: self }, fetched: None.into() };
        let streams =
            request.attachments.iter().any(|it| matches!(it.content, Content::Stored { .. }));
        let mut reply = self.visit(name, streams && name == CONTROLLER, |mut host| {
            match self.log_in(&mut host, target, is_local) {
                Ok((login, identity)) => self.serve(
                    Session { login, ..Session::new(host, identity) },
                    request,
                    &transfer,
                ),
                Err(error) => (host, Failure::from(error).into()),
            }
        });
        if let Some(Err(error)) =
            transfer.fetched.take().map(|bytes| transfer.files.deliver(&mut &bytes[..]))
        {
            reply = Failure::new(format!("the fetched file could not be written: {error}")).into();
        }
        if let Verdict::Unsupported { remedy: Some(lines) } = &mut reply.verdict {
            *lines = under_host(name, lines);
        }
        reply
    }

    /// Who connects, and who the task runs as.
    fn log_in(
        &self,
        host: &mut Host,
        target: &Target,
        is_local: bool,
    ) -> Result<(String, Identity), Error> {
        let setting =
            |name| target.settings.get(name).filter(|it| it.is_truthy()).map(Value::to_string);
        if host.unreachable && !is_local {
            let address = setting("ansible_host").unwrap_or(target.host.clone());
            let port = setting("ansible_port").unwrap_or("22".into());
            let cause = format!("ssh: connect to host {address} port {port}: Connection timed out");
            return Err(Error::Unreachable(format!(
                "Failed to connect to the host via ssh: {cause}"
            )));
        }
        let login = match is_local {
            true => self.controller_identity(host),
            false => host.admit(&setting("ansible_user").unwrap_or(host.login.clone()))?,
        };
        let Some(wanted) = &target.become_user else { return Ok((login.user.clone(), login)) };
        let switched = host.identity_under_sudo(&login, &wanted.user);
        switched
            .map(|identity| (login.user, identity))
            .ok_or_else(|| Error::Other(format!("{}: unknown user {}", wanted.method, wanted.user)))
    }

    fn serve(
        &self,
        mut session: Session,
        request: &Request,
        transfer: &dyn Transfer,
    ) -> (Host, Reply) {
        let host = session.host_mut();
        if let Some(script) = host.scripted_module(&request.module, &request.args) {
            let mut result = map! { "changed" => false };
            result.extend(
                script.keys.get("result").and_then(Value::as_map).cloned().unwrap_or_default(),
            );
            return (
                session.end(),
                Reply { result, verdict: Verdict::Scripted, ..Reply::default() },
            );
        }
        let before = (host.packages.clone(), host.services.clone());
        host.files.watch();
        session.assumed = self.assume_ok.then(Rc::default);
        let mut reply = match find(&request.module) {
            Some(_) => execute(request, &mut session, transfer),
            None => {
                Failure::from(not_simulated(format!("the module '{}'", request.module), "")).into()
            }
        };
        let has_assumed = session.assumed.as_ref().is_some_and(|flag| flag.get());
        let mut host = session.end();
        match &mut reply.verdict {
            Verdict::Unsupported { .. } if self.assume_ok => reply = assumed(request),
            Verdict::Unsupported { remedy: remedy @ None } => {
                let name = quoted(&request.module);
                *remedy =
                    Some(format!("modules:\n  - {{ match: {name}, result: {{ changed: true }} }}"));
            }
            _ if has_assumed && reply.result.is("failed") => reply = assumed(request),
            verdict if has_assumed => *verdict = Verdict::Assumed,
            _ => {}
        }
        reply.wrote = host.files.changed_under_watch()
            || (host.packages.clone(), host.services.clone()) != before;
        (host, reply)
    }
}

fn assumed(request: &Request) -> Reply {
    let mut result = map! { "changed" => false };
    if RUNS_A_PROGRAM.contains(&request.module.as_str()) {
        result = map! { "changed" => true, "rc" => 0 };
        for stream in ["stdout", "stderr"] {
            result.set(stream, "");
            result.set(format!("{stream}_lines"), Vec::<Value>::new());
        }
    }
    Reply { result, verdict: Verdict::Assumed, ..Reply::default() }
}

/// Keys of a host's entry, as whole lines of `simulation.yml`.
pub(super) fn under_host(name: &str, keys: &str) -> String {
    let lines: String = keys.lines().map(|line| format!("\n    {line}")).collect();
    format!("hosts:\n  {}:{lines}", super::save::scalar(name))
}

/// Holds a fetched file until the module is done, since the host may be the controller itself.
struct Deferred<'a> {
    files: ControllerFiles<'a>,
    fetched: RefCell<Option<Vec<u8>>>,
}

impl Transfer for Deferred<'_> {
    fn open(&self, stored_path: &str) -> io::Result<Box<dyn Read + '_>> {
        self.files.open(stored_path)
    }

    fn deliver(&self, content: &mut dyn Read) -> io::Result<()> {
        content.read_to_end(self.fetched.borrow_mut().insert(Vec::new())).map(drop)
    }
}
