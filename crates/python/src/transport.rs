//! Choosing, for each request, between our module and Ansible's.

use understudy_modules::{Failure, Reply, Request, Target, Transport, Verdict, find, validate};
use understudy_ssh::Hosts;
use understudy_text::shell;
use understudy_value::{Map, Span, Value};

use crate::conversation::{converse, start_line};
use crate::reply::reply;
use crate::{Lack, Library};

pub struct WithPython<'a> {
    pub hosts: &'a Hosts,
    pub library: &'a Library,
}

impl Transport for WithPython<'_> {
    fn run(&self, target: &Target, requests: &[Request]) -> Vec<Reply> {
        let (mut replies, mut start) = (Vec::with_capacity(requests.len()), 0);
        for (index, request) in requests.iter().enumerate() {
            request.origin.folders.iter().for_each(|folder| self.library.add_home(folder));
            let Some(foreign) = self.foreign(request) else { continue };
            replies.extend(self.hosts.run(target, &requests[start..index]));
            replies.push(self.in_python(target, &foreign).unwrap_or_else(Reply::from));
            start = index + 1;
        }
        replies.extend(self.hosts.run(target, &requests[start..]));
        replies
    }

    fn address(&self, target: &Target) -> Option<String> {
        self.hosts.address(target)
    }

    fn collection_roots(&self) -> Vec<String> {
        self.library.installation().map(|found| found.search_path.clone()).unwrap_or_default()
    }

    fn reset(&self, target: &Target) {
        self.hosts.reset(target);
    }
}

impl WithPython<'_> {
    /// The request as Ansible's module is to get it, unless ours will do.
    fn foreign(&self, request: &Request) -> Option<Request> {
        // A package or service manager that is named outright does the work itself.
        let is_generic = ["package", "service"].contains(&request.module.as_str());
        let manager =
            request.args.text("use").filter(|it| request.module == "package" && *it != "auto");
        let module = self.library.stand_in(manager.unwrap_or(&request.module), &request.args);
        let own =
            request.origin.written.as_deref().filter(|it| self.library.own_module(it).is_some());
        let module = own.map(str::to_owned).or(module)?;
        // Only our own module can take files from the controller.
        if !request.attachments.is_empty() || request.destination.is_some() {
            return None;
        }
        // Ours says what is wrong with a manager that nobody has.
        if manager.is_some() && self.library.check(&module, &[]).is_err() {
            return None;
        }
        let mut foreign = Request { module, ..request.clone() };
        if is_generic {
            foreign.args.take("use");
        }
        Some(foreign)
    }

    fn in_python(&self, target: &Target, request: &Request) -> Result<Reply, Failure> {
        let module = &request.module;
        let refuse = |Lack { cause, remedy }| {
            Failure::unsupported(format!("Understudy cannot run '{module}': {cause}; {remedy}"))
        };
        if request.background.is_some() {
            return Err(refuse(Lack::background()));
        }
        let bundle = self.library.bundle(module, &request.origin.collections).map_err(refuse)?;
        let python = self.python(target);
        self.hosts.visit(target, &start_line(python.as_deref()), request, |guest| {
            let answer = converse(guest, python.as_deref(), &bundle, request)?;
            Ok(answer.map(|answer| reply(&answer, request, &bundle.deprecations)))
        })
    }

    /// `None` leaves the host to find one.
    fn python(&self, target: &Target) -> Option<String> {
        let given = target.settings.get("ansible_python_interpreter");
        // Nobody wrote the one that the implicit localhost has, which stands for Ansible's own.
        let is_implicit = |it: &&Value| {
            target.connection == "local"
                && it.span == Span::default()
                && it.as_str() == Some("/usr/bin/python3")
        };
        let of_ansible = given.filter(is_implicit).and_then(|_| self.library.installation().ok());
        of_ansible
            .map(|installation| shell::quote(&installation.python).into_owned())
            .or_else(|| given.map(Value::to_string))
            .or_else(|| Some(self.library.project.settings().interpreter_python.clone()))
            .filter(|python| !python.starts_with("auto"))
    }
}

impl Library {
    /// The name of the Python module to run, if we lack this one or a parameter that it is given.
    pub fn stand_in(&self, name: &str, args: &Map) -> Option<String> {
        let Some(module) = find(name) else { return Some(name.to_owned()) };
        let is_lacking = |key: &Value| {
            key.as_str().and_then(|key| module.parameter(key)).is_some_and(|it| !it.implemented)
        };
        let is_refused =
            |failure: Failure| matches!(failure.verdict(), Verdict::Unsupported { .. });
        (args.keys().any(is_lacking) && validate(module, args).is_err_and(is_refused))
            .then(|| format!("{}.{}", module.collection, module.name))
    }
}
