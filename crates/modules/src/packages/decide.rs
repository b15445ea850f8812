//! The one decision behind every package module: what is wanted, against what is there.

use understudy_system::{Manager, Operation, Package, Report, Transaction, Wanted};
use understudy_text::glob;

use crate::framework::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Present,
    Latest,
    Absent,
    /// Absent, and with no configuration left.
    Purged,
}

impl State {
    pub(super) fn named(name: &str) -> Self {
        match name {
            "latest" => Self::Latest,
            "absent" | "removed" => Self::Absent,
            _ => Self::Present,
        }
    }
}

/// A package manager with the options of one task.
pub(super) struct Tool {
    pub manager: Manager,
    pub options: Vec<String>,
    pub folder: Option<String>,
}

impl Tool {
    pub(super) fn new(manager: Manager, options: Vec<String>) -> Self {
        Self { manager, options, folder: None }
    }

    /// Adds each option whose parameter is true.
    pub(super) fn with_flags(mut self, args: &Args, flags: &[(&str, &str)]) -> Self {
        let wanted = flags.iter().filter(|(parameter, _)| args.is(parameter));
        self.options.extend(wanted.map(|(_, option)| (*option).into()));
        self
    }

    pub(super) fn installed(&self, host: &Host) -> Outcome<Vec<Package>> {
        let program = match &self.manager {
            Manager::Apt => "apt-get",
            Manager::Dnf => "dnf",
            Manager::Apk => "apk",
            Manager::Pip(pip) => pip,
        };
        host.system().installed_packages(&self.manager)?.ok_or_else(|| missing_program(program))
    }

    /// The names that the manager must be asked about.
    pub(super) fn pending<'a>(
        &self,
        installed: &[Package],
        state: State,
        names: &[&'a str],
    ) -> Vec<&'a str> {
        let is_met = |name: &str| {
            let mut counted = installed.iter().filter(|it| !it.residual || state == State::Purged);
            counted.any(|package| Wanted::parse(name).is_met_by(&self.manager, package))
        };
        let is_pending = |name: &&str| match state {
            // Only apt knows all that a pattern matches, and only dnf what a file or a group stands for.
            State::Present => {
                !is_met(name)
                    || self.manager == Manager::Apt && glob::has_wildcard(Wanted::parse(name).name)
            }
            State::Latest => true,
            State::Absent | State::Purged => {
                is_met(name) || self.manager == Manager::Dnf && name.starts_with(['/', '@'])
            }
        };
        names.iter().copied().filter(is_pending).collect()
    }

    /// `None` if there was nothing to do.
    pub(super) fn converge(
        &self,
        host: &mut Host,
        installed: &[Package],
        state: State,
        names: &[&str],
    ) -> Outcome<Option<Report>> {
        let pending = self.pending(installed, state, names);
        if let Some(option) = pending.iter().find(|name| name.starts_with('-')) {
            return fail!("No package matching '{option}' is available");
        }
        let operation = match state {
            _ if pending.is_empty() => return Ok(None),
            State::Present => Operation::Install,
            State::Latest => Operation::Latest,
            State::Absent | State::Purged => Operation::Remove,
        };
        // Being up to date already needs no privilege.
        if state == State::Latest
            && self.manager == Manager::Apt
            && self.pending(installed, State::Present, names).is_empty()
        {
            let report = host.system().rehearse(&self.transaction(operation, &pending))?;
            if report.output.rc == 0 && !report.changed() {
                return Ok(None);
            }
        }
        self.carry_out(host, operation, &pending).map(Some)
    }

    /// Runs a transaction, or in check mode rehearses it. It is a change if the manager says so.
    pub(super) fn carry_out(
        &self,
        host: &mut Host,
        operation: Operation,
        names: &[&str],
    ) -> Outcome<Report> {
        let transaction = self.transaction(operation, names);
        let report = match host.apply_quietly(|system| system.transact(&transaction))? {
            Some(report) => report,
            None => host.system().rehearse(&transaction)?,
        };
        host.changed |= report.output.rc == 0 && report.changed();
        Ok(report)
    }

    pub(super) fn transaction(&self, operation: Operation, names: &[&str]) -> Transaction {
        let spell = |name: &&str| match Wanted::parse(name) {
            // apt-get knows only `=`, and installs the newest anyway.
            wanted if self.manager == Manager::Apt && wanted.relation == ">=" => {
                wanted.name.to_owned()
            }
            _ => (*name).to_owned(),
        };
        Transaction {
            manager: self.manager.clone(),
            operation,
            packages: names.iter().map(spell).collect(),
            options: self.options.clone(),
            folder: self.folder.clone(),
        }
    }
}
