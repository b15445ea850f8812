//! A host as one user sees it.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use understudy_system::{Context, Errno, Error, Identity, Machine, Result, System};

use crate::files::{Caller, FileSystem};
use crate::{Clock, Host, not_simulated};

/// How many steps of the shell and its programs one command may take.
const MAX_STEPS: u64 = 1_000_000;

pub struct Session {
    /// Scratch space and the clock change even through a shared reference.
    pub(crate) host: RefCell<Host>,
    pub(crate) identity: Identity,
    pub(crate) scratch: RefCell<Option<String>>,
    pub(crate) limits: Limits,
    /// Who connected, and so may use `sudo`.
    pub(crate) login: String,
    /// Present if a program that is not simulated is to pass, and set once one has.
    pub(crate) assumed: Option<Rc<Cell<bool>>>,
    pub(crate) context: Context,
}

/// What the running command has used up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub steps: u64,
    pub depth: usize,
    pub deadline: Option<Clock>,
}

impl System for Session {}

impl Session {
    /// [`Host::identity_of`] gives the identity.
    pub fn new(host: Host, identity: Identity) -> Self {
        Self {
            login: host.login.clone(),
            assumed: None,
            host: host.into(),
            identity,
            scratch: None.into(),
            limits: Limits::default(),
            context: Context::default(),
        }
    }

    /// Removes the scratch folder and gives the host back.
    pub fn end(self) -> Host {
        let mut host = self.host.into_inner();
        if let Some(folder) = self.scratch.into_inner() {
            host.files.put_absent(&folder);
        }
        host
    }

    pub fn host(&self) -> Ref<'_, Host> {
        self.host.borrow()
    }

    pub fn host_mut(&mut self) -> &mut Host {
        self.host.get_mut()
    }

    /// Looks at the files as this user.
    pub fn look<T>(&self, look: impl FnOnce(&FileSystem, &Caller) -> T) -> T {
        let host = self.host();
        look(&host.files, &Caller::new(&self.identity, host.clock.timestamp()))
    }

    /// Changes the files as this user.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut FileSystem, &Caller) -> T) -> T {
        let host = self.host.get_mut();
        change(&mut host.files, &Caller::new(&self.identity, host.clock.timestamp()))
    }

    /// `mkdir -p`.
    pub(crate) fn create_dir_all(&mut self, path: &str) -> Result<()> {
        let above = path
            .match_indices('/')
            .filter_map(|(index, _)| path.get(..index))
            .filter(|it| !it.is_empty());
        for folder in above.chain(Some(path).filter(|it| !it.is_empty())) {
            match self.look(|files, caller| {
                Ok::<_, Error>(files.find(caller, folder, true)?.map(|it| files.node(it).is_dir()))
            }) {
                Ok(Some(true)) => {}
                Ok(Some(false)) if folder != path => {
                    return Err(Error::os(Errno::NotADirectory, folder));
                }
                _ => self.create_dir(folder)?,
            }
        }
        Ok(())
    }

    pub fn env(&self, name: &str) -> Option<&str> {
        let found = self.identity.environment.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.as_str())
    }

    pub(crate) fn set_env(&mut self, name: &str, value: &str) {
        let environment = &mut self.identity.environment;
        match environment.iter_mut().find(|(key, _)| key == name) {
            Some((_, old)) => *old = value.to_owned(),
            None => environment.push((name.to_owned(), value.to_owned())),
        }
    }

    /// Whatever `work` does to the user, the folder or the environment ends with it.
    pub(crate) fn forked<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.identity.clone();
        let outcome = work(self);
        self.identity = saved;
        outcome
    }

    /// Counts work, and stops a command that has run too long, in steps or in virtual time.
    pub(crate) fn spend(&mut self, steps: u64) -> Result<()> {
        self.limits.steps = self.limits.steps.saturating_add(steps);
        if self.is_overdue() {
            return Err(Error::Other("timed out".to_owned()));
        }
        if self.limits.steps > MAX_STEPS {
            return Err(not_simulated(format!("a command of more than {MAX_STEPS} steps"), ""));
        }
        Ok(())
    }

    pub(crate) fn is_overdue(&self) -> bool {
        self.limits.deadline.is_some_and(|deadline| self.host().clock >= deadline)
    }
}
