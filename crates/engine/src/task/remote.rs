//! Calling a module on a host, and lending it the controller's side of the task.

use std::hash::BuildHasher;
use std::sync::atomic::Ordering;
use std::time::Duration;

use rustc_hash::FxBuildHasher;
use understudy_controller::Controller;
use understudy_modules::{Origin, Reply, Request, Target, Task as _, Verdict};
use understudy_text::vault;
use understudy_trace::{Basis, Event, Phase};
use understudy_value::{Map, Problem, Value, map};

use super::{Trial, Tried};
use crate::variables::{Stored, magic};

pub(super) struct Call {
    pub(super) request: Request,
    pub(super) target: Target,
    /// How often to ask after a job in the background. `None` leaves it running.
    poll: Option<Duration>,
}

impl Trial<'_> {
    pub(super) fn call(
        &self,
        module: String,
        mut args: Map,
        mut environment: Vec<(String, String)>,
    ) -> Tried<Call> {
        let (task, attempt) = (self.on.task, &self.attempt);
        let settings = self.on.run.shared.project.settings();
        const SHELL: &str = "ansible_shell_executable";
        let is_unusual = |shell: Value| shell.as_str() != Some("/bin/sh");
        if module == "shell" && self.on.variables.defined(SHELL).is_some_and(is_unusual) {
            args.entry("executable".into()).or_insert(self.variable(SHELL).unwrap_or_default());
        }
        if task.background.is_some() || module == "async_status" {
            environment.extend(self.async_folder());
        }
        let request = Request {
            module,
            args,
            environment,
            check: attempt.check,
            diff: attempt.diff,
            no_log: attempt.no_log,
            timeout: seconds(self.number_of("timeout")?.unwrap_or(settings.task_timeout as f64)),
            background: self.number(task.background.as_ref(), "async")?.and_then(seconds),
            origin: self.origin(),
            ..Request::default()
        };
        let poll = seconds(
            self.number(task.poll.as_ref(), "poll")?.unwrap_or(settings.poll_interval as f64),
        );
        let target = self.target()?;
        if target.connection == "local" || request.module == "fetch" {
            self.on.run.has_worked_locally.store(true, Ordering::Relaxed);
        }
        Ok(Call { request, target, poll })
    }

    fn origin(&self) -> Origin {
        let (action, heritage) = (&self.on.task.action, &self.on.task.heritage);
        let roles = heritage.role.iter().flat_map(|used| used.parents.iter().chain([&used.role]));
        let roles = roles.flat_map(|role| [role].into_iter().chain(&role.dependencies));
        Origin {
            written: action.module.map(|_| action.written.to_string()),
            collections: heritage.collections.clone(),
            folders: roles.map(|role| role.path.clone()).collect(),
            verbosity: self.on.run.shared.options.verbosity,
        }
    }

    fn async_folder(&self) -> Option<(String, String)> {
        Some(("ANSIBLE_ASYNC_DIR".to_owned(), self.variable("ansible_async_dir")?.to_string()))
    }

    pub(super) fn send(&mut self, call: &Call) -> Map {
        let mut reply = self.perform(call.request.clone(), &call.target);
        if let (Some(limit), Some(poll), Some(job)) =
            (call.request.background, call.poll, reply.result.get("ansible_job_id"))
        {
            reply = self.wait_for_job(job.clone(), limit, poll, &call.target);
        }
        self.receive(reply)
    }

    /// Takes in what the host said.
    pub(super) fn receive(&mut self, reply: Reply) -> Map {
        let (run, span) = (self.on.run, self.on.task.span);
        let Reply { mut result, verdict, wrote, problem, .. } = reply;
        self.attempt.wrote |= wrote;
        self.attempt.error = problem.map(|problem| (Phase::Template, problem));
        self.attempt.basis = match verdict {
            Verdict::Measured => Basis::Measured,
            Verdict::Withheld => Basis::Withheld,
            Verdict::AlreadyDone => Basis::AlreadyDone,
            Verdict::Assumed => Basis::Assumed,
            Verdict::Unsupported { remedy } => Basis::Unsupported { remedy },
            Verdict::Scripted => Basis::Scripted,
            Verdict::Python => Basis::Python,
            Verdict::Unreachable => {
                let cause = Value::from(result.get("msg")).to_string();
                self.attempt.error = Some((Phase::Module, Problem::new(span, &cause)));
                return map! { "unreachable" => true, "msg" => format!("Task failed: {cause}") };
            }
        };
        result.take("invocation");
        if !self.attempt.no_log {
            result
                .get("warnings")
                .into_iter()
                .flat_map(Value::listed)
                .for_each(|warning| run.warn(span, warning.to_string()));
            let notices = result.get("deprecations").into_iter().flat_map(Value::listed);
            for message in notices.filter_map(|notice| notice.get("msg")) {
                (run.emit)(Event::Deprecation(Problem::new(span, message.to_string())));
            }
        }
        if !result.contains_key("failed")
            && result.get("rc").is_some_and(|rc| rc.is_truthy() && rc.as_str() != Some("0"))
        {
            result.set("failed", true);
        }
        if let Some(facts) = result.get("ansible_facts").and_then(Value::as_map) {
            self.store(Stored::Facts, facts.clone());
        }
        result
    }

    fn perform(&self, request: Request, target: &Target) -> Reply {
        let task: &dyn understudy_modules::Task = self;
        understudy_modules::perform([(request, task)], self.on.run.transport, target)
            .pop()
            .unwrap_or_default()
    }

    fn wait_for_job(&self, job: Value, limit: Duration, poll: Duration, target: &Target) -> Reply {
        let (run, host) = (self.on.run, &self.on.host.name);
        let ask = |mode: &str| {
            let args = map! { "jid" => &job, "mode" => mode };
            self.perform(
                Request {
                    module: "async_status".to_owned(),
                    args,
                    no_log: self.attempt.no_log,
                    environment: Vec::from_iter(self.async_folder()),
                    ..Request::default()
                },
                target,
            )
        };
        let mut time_left = limit;
        while !time_left.is_zero() && !run.controller().is_interrupted() {
            run.controller().sleep(poll);
            time_left = time_left.saturating_sub(poll);
            let reply = ask("status");
            if ["finished", "failed", "skipped", "unreachable"]
                .iter()
                .any(|key| reply.result.is(key))
            {
                let verdict = if reply.result.is("failed") { "FAILED" } else { "OK" };
                (run.emit)(Event::Notice(format!("ASYNC {verdict} on {host}: jid={job}")));
                ask("cleanup");
                return reply;
            }
            (run.emit)(Event::Notice(format!(
                "ASYNC POLL on {host}: jid={job} started=True finished=False"
            )));
        }
        (run.emit)(Event::Notice(format!("ASYNC FAILED on {host}: jid={job}")));
        let cause =
            format!("async task did not complete within the requested time - {}s", limit.as_secs());
        understudy_modules::Failure::new(cause).into()
    }
}

/// `None` unless it is a length of time.
pub(crate) fn seconds(count: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(count).ok().filter(|duration| !duration.is_zero())
}

impl understudy_modules::Task for Trial<'_> {
    fn controller(&self) -> &dyn Controller {
        self.on.run.controller()
    }

    fn find(&self, subfolder: &str, name: &str) -> Result<String, Problem> {
        let search_path = magic::search_path(self.on.stage);
        self.on.run.shared.project.find(&search_path, subfolder, name).ok_or_else(|| {
            let searched = match name.starts_with(['/', '~']) {
                true => String::new(),
                false => format!(
                    "\nSearched in:\n\t{}",
                    understudy_project::candidates(&search_path, subfolder, name).join("\n\t")
                ),
            };
            Problem::new(
                self.on.task.span,
                format!("Could not find or access '{name}'{searched} on the Ansible Controller."),
            )
        })
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, Problem> {
        let content = self.controller().read(path);
        let content = content.map_err(|error| {
            Problem::new(self.on.task.span, format!("cannot read {path}: {error}"))
        })?;
        if !vault::is_encrypted(&content) {
            return Ok(content);
        }
        self.seen.borrow_mut().has_secret = true;
        self.on.run.shared.project.read_bytes(path)
    }

    fn render(&self, path: &str, args: &Map) -> Result<String, Problem> {
        let text = self.evaluate(Phase::Template, |templar| {
            crate::templating::render_file(self.on.stage, templar, path, args)
        })?;
        let hash = self.on.run.explains().then(|| FxBuildHasher.hash_one(&text) as u32);
        self.seen.borrow_mut().detail.rendered = hash;
        Ok(text)
    }

    fn variable(&self, name: &str) -> Option<Value> {
        self.evaluate_with(&self.connection_variables().ok()?, Phase::Keywords, |templar| {
            templar.variable(name)
        })
        .ok()
    }

    fn playbook_dir(&self) -> &str {
        &self.on.stage.playbook_dir
    }

    fn host_name(&self) -> &str {
        &self.on.host.name
    }
}
