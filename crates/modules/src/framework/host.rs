//! The host as a running module sees it: free to observe, and changed only through `apply`.

use std::cell::RefCell;
use std::collections::BTreeMap;

use understudy_system::{Errno, FileKind, Group, Metadata, Result, System, User};
use understudy_text::path;
use understudy_value::{Map, Value};

use super::{Args, Kind, Module, Outcome, validate};
use crate::{Request, Transfer, Verdict};

pub(crate) struct Host<'a> {
    pub(crate) request: &'a Request,
    pub(crate) transfer: &'a dyn Transfer,
    pub(crate) verdict: Verdict,
    /// Set by `apply`. It becomes the result's `changed`, unless the module gives its own.
    pub(crate) changed: bool,
    /// The record of the `async` job that this call is.
    pub(crate) job: Option<String>,
    /// Whether a `path` or `dest` in the result gets its attributes beside it.
    pub(crate) describes_path: bool,
    pub(super) diff: Option<Value>,
    pub(super) warnings: Vec<String>,
    system: &'a mut dyn System,
    /// Asking again would cost a round trip over plain `sh`.
    seen: RefCell<BTreeMap<(String, bool), Option<Metadata>>>,
    users: RefCell<Vec<User>>,
    groups: RefCell<Vec<Group>>,
}

impl<'a> Host<'a> {
    pub(super) fn new(
        request: &'a Request,
        system: &'a mut dyn System,
        transfer: &'a dyn Transfer,
    ) -> Self {
        Self {
            request,
            transfer,
            verdict: Verdict::Measured,
            changed: false,
            job: None,
            describes_path: true,
            diff: None,
            warnings: Vec::new(),
            system,
            seen: RefCell::default(),
            users: RefCell::default(),
            groups: RefCell::default(),
        }
    }

    pub(crate) fn system(&self) -> &dyn System {
        self.system
    }

    /// Counts as a change, and makes it unless this is check mode, which gets `None`.
    pub(crate) fn apply<T>(
        &mut self,
        change: impl FnOnce(&mut dyn System) -> Result<T>,
    ) -> Result<Option<T>> {
        self.changed = true;
        self.apply_quietly(change)
    }

    /// As `apply`, for what Ansible does not count as a change.
    pub(crate) fn apply_quietly<T>(
        &mut self,
        change: impl FnOnce(&mut dyn System) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.request.check {
            return Ok(None);
        }
        self.seen.get_mut().clear();
        change(self.system).map(Some)
    }

    /// Writes even in check mode, as Ansible does. Only for the records of `async` jobs, which
    /// must outlast the connection.
    pub(crate) fn keep_books(
        &mut self,
        write: impl FnOnce(&mut dyn System) -> Result<()>,
    ) -> Result<()> {
        self.seen.get_mut().clear();
        write(self.system)
    }

    pub(crate) fn is_check(&self) -> bool {
        self.request.check
    }

    /// The result's `diff`, which it has only in diff mode.
    pub(crate) fn set_diff(&mut self, diff: impl Into<Value>) {
        self.diff = self.request.diff.then(|| diff.into());
    }

    pub(crate) fn clear_diff(&mut self) {
        self.diff = None;
    }

    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// Validates the arguments for a module and runs it, as `package` does with `apt`.
    pub(crate) fn call(&mut self, module: &Module, written: &Map) -> Outcome {
        let args = self.arguments(module, written)?;
        match module.run {
            Some(run) => run(&args, self),
            None => super::fail!("{} runs on the controller", module.name),
        }
    }

    pub(super) fn arguments(&mut self, module: &Module, written: &Map) -> Outcome<Args> {
        let mut args = validate(module, written)?;
        self.warnings.append(&mut args.warnings);
        let is_path = |kind| matches!(kind, Kind::Path | Kind::List(Kind::Path));
        for parameter in module.parameters().filter(|parameter| is_path(parameter.kind)) {
            if let Some(value) = args.values.get_mut(parameter.name) {
                value.update_all(&mut |part| {
                    if let Some(path) = part.as_str() {
                        *part = self.expand(path).into();
                    }
                });
            }
        }
        Ok(args)
    }

    /// The task's `environment`, over the session's.
    pub(crate) fn env(&self, name: &str) -> Option<&str> {
        let all = self.system.identity().environment.iter().chain(&self.request.environment);
        all.rev().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Expands `$VARIABLE` and `~`.
    pub(crate) fn expand(&self, path: &str) -> String {
        path::expand_user(&path::expand_vars(path, |name| self.env(name)), |name| match name {
            "" => Some(self.env("HOME").unwrap_or(&self.system.identity().home).to_owned()),
            name => Some(self.user(name).ok()??.home),
        })
    }

    /// By name or id.
    pub(crate) fn user(&self, key: &str) -> Result<Option<User>> {
        let is_it = |user: &User| user.name == key || key.parse() == Ok(user.uid);
        remembered(&self.users, is_it, || self.system.user(key))
    }

    /// By name or id.
    pub(crate) fn group(&self, key: &str) -> Result<Option<Group>> {
        let is_it = |group: &Group| group.name == key || key.parse() == Ok(group.gid);
        remembered(&self.groups, is_it, || self.system.group(key))
    }

    /// What is at `path` itself, be it a link.
    pub(crate) fn entry(&self, path: &str) -> Result<Option<Metadata>> {
        self.metadata(path, false)
    }

    /// What `path` leads to.
    pub(crate) fn target(&self, path: &str) -> Result<Option<Metadata>> {
        match self.entry(path)? {
            Some(entry) if entry.link_target.is_some() => match self.metadata(path, true) {
                Err(error) if error.is(Errno::LinkLoop) => Ok(None),
                found => found,
            },
            entry => Ok(entry),
        }
    }

    /// Whether `path` leads anywhere that this user can see.
    pub(crate) fn exists(&self, path: &str) -> Result<bool> {
        Ok(self.visible(path)?.is_some())
    }

    pub(crate) fn is_dir(&self, path: &str) -> Result<bool> {
        Ok(self.visible(path)?.is_some_and(|found| found.kind == FileKind::Directory))
    }

    fn visible(&self, path: &str) -> Result<Option<Metadata>> {
        match self.target(path) {
            Err(understudy_system::Error::Os { .. }) => Ok(None),
            found => found,
        }
    }

    fn metadata(&self, path: &str, follow: bool) -> Result<Option<Metadata>> {
        let key = (path.to_owned(), follow);
        if let Some(known) = self.seen.borrow().get(&key) {
            return Ok(known.clone());
        }
        let found = self.system.metadata(path, follow)?;
        self.seen.borrow_mut().insert(key, found.clone());
        Ok(found)
    }
}

fn remembered<T: Clone>(
    known: &RefCell<Vec<T>>,
    is_it: impl Fn(&T) -> bool,
    ask: impl FnOnce() -> Result<Option<T>>,
) -> Result<Option<T>> {
    if let Some(found) = known.borrow().iter().find(|it| is_it(it)) {
        return Ok(Some(found.clone()));
    }
    let found = ask()?;
    known.borrow_mut().extend(found.clone());
    Ok(found)
}
