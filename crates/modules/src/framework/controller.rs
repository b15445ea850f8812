//! The controller's half of a module call.

use understudy_controller::Controller;
use understudy_value::{Map, Problem, Value};

use super::{Args, Outcome, validate};
use crate::{Reply, Request, Target, Transport, find};

/// What a module may ask of the task that calls it, on one host and for one item.
pub trait Task {
    fn controller(&self) -> &dyn Controller;

    /// The path of a file or folder, searched for as `src` is: in the role's and the playbook's
    /// `subfolder` (`files` or `templates`), and beside them.
    fn find(&self, subfolder: &str, name: &str) -> Result<String, Problem>;

    /// A file's content, decrypted if it is a vault.
    fn read(&self, path: &str) -> Result<Vec<u8>, Problem>;

    /// Renders a template file. `args` are `template`'s, validated and with their defaults:
    /// `src` and `dest` as written, delimiters, `trim_blocks`, `lstrip_blocks`, `newline_sequence`.
    fn render(&self, path: &str, args: &Map) -> Result<String, Problem>;

    /// A variable of the host that the task runs on, templated.
    fn variable(&self, name: &str) -> Option<Value>;

    fn playbook_dir(&self) -> &str;

    /// `inventory_hostname`.
    fn host_name(&self) -> &str;
}

/// Runs requests in order, in as few round trips as it can, and gives one reply for each.
/// Each comes with its own task, because each item of a loop has its own variables.
pub fn perform<'a>(
    requests: impl IntoIterator<Item = (Request, &'a dyn Task)>,
    transport: &dyn Transport,
    target: &Target,
) -> Vec<Reply> {
    let mut replies = Vec::new();
    let mut batch = Vec::new();
    let send = |batch: &mut Vec<Request>, replies: &mut Vec<Reply>| {
        if !batch.is_empty() {
            replies.extend(transport.run(target, &std::mem::take(batch)));
        }
    };
    for (request, task) in requests {
        let request = match prepare(request, task) {
            Ok(request) => request,
            Err(reply) => {
                send(&mut batch, &mut replies);
                replies.push(*reply);
                continue;
            }
        };
        let driven = find(&request.module).and_then(|module| Some((module, module.drive?)));
        let Some((module, drive)) = driven else {
            batch.push(request);
            continue;
        };
        send(&mut batch, &mut replies);
        let link = Link { request: &request, task, transport, target };
        replies.push(link.reply(validate(module, &request.args), drive));
    }
    send(&mut batch, &mut replies);
    replies
}

/// Attaches what the host will need from the controller, or gives the task's failure.
pub fn prepare(mut request: Request, task: &dyn Task) -> Result<Request, Box<Reply>> {
    if let Some(prepare) = find(&request.module).and_then(|module| module.prepare) {
        prepare(&mut request, task).map_err(|failure| Box::new(failure.into()))?;
    }
    Ok(request)
}

/// The way to a host, for a module that runs on the controller, such as `reboot`.
pub(crate) struct Link<'a> {
    pub(crate) request: &'a Request,
    pub(crate) task: &'a dyn Task,
    transport: &'a dyn Transport,
    target: &'a Target,
}

impl Link<'_> {
    pub(crate) fn send(&self, request: Request) -> Reply {
        self.transport.run(self.target, &[request]).pop().unwrap_or_default()
    }

    pub(crate) fn is_local(&self) -> bool {
        self.target.connection.rsplit('.').next() == Some("local")
    }

    /// Closes the connection; the next request opens a new one.
    pub(crate) fn reset(&self) {
        self.transport.reset(self.target);
    }

    fn reply(&self, args: Outcome<Args>, drive: fn(&Args, &Link) -> Outcome) -> Reply {
        let mut reply = match args.and_then(|args| drive(&args, self)) {
            Ok(result) => Reply { result, ..Reply::default() },
            Err(failure) => failure.into(),
        };
        if self.request.check && reply.result.is("skipped") {
            reply.verdict = crate::Verdict::Withheld;
        }
        reply.result.entry("changed".into()).or_insert(false.into());
        reply
    }
}
