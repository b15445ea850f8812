//! Packages: what is installed, and transactions against the catalogue.

mod install;
mod plan;
mod transcript;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use understudy_system::{Errno, Error, Manager, Operation, Package, Packages};
use understudy_system::{Report, Result, Transaction};

use self::plan::Plan;
use crate::files::Node;
use crate::{Host, Session};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackageState {
    pub(crate) installed: BTreeMap<String, Installed>,
    /// By the folder of the `pip` that installed them.
    pub(crate) python: BTreeMap<String, BTreeMap<String, Installed>>,
    /// What `simulation.yml` says the repositories offer: a version, or none.
    pub(crate) offered: BTreeMap<String, Option<String>>,
    /// Outside the catalogue, and said by `simulation.yml` to hold nothing that it leaves out.
    pub(crate) plain: BTreeSet<String>,
    /// apt's sources, as they stood at the last refresh.
    indexed: Vec<Node>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Installed {
    /// Empty if unknown.
    pub version: String,
    /// It came only because another package needs it.
    pub automatic: bool,
    pub held: bool,
    /// Removed, with its configuration left behind.
    pub residual: bool,
    /// It is outside the catalogue, so nobody knows what it holds.
    pub opaque: bool,
    /// It was there from the start, so its services are for `simulation.yml` to list.
    pub described: bool,
}

impl Packages for Session {
    fn package_manager(&self) -> Result<Option<Manager>> {
        Ok(self.host().os.manager.clone())
    }

    fn installed_packages(&self, manager: &Manager) -> Result<Option<Vec<Package>>> {
        let host = self.host();
        Ok(host.has_manager(manager).then(|| host.listing(manager)))
    }

    fn rehearse(&self, transaction: &Transaction) -> Result<Report> {
        Ok(self.consider(transaction, true)?.1)
    }

    fn transact(&mut self, transaction: &Transaction) -> Result<Report> {
        let (plan, report) = self.consider(transaction, false)?;
        if report.output.rc == 0 {
            self.host_mut().carry_out(transaction, plan);
        }
        Ok(report)
    }
}

impl Session {
    fn consider(&self, transaction: &Transaction, dry: bool) -> Result<(Plan, Report)> {
        let host = self.host();
        if !host.has_manager(&transaction.manager) {
            return Err(Error::os(Errno::NotFound, transcript::program(&transaction.manager)));
        }
        let plan = Plan::new(&host, transaction)?;
        let report = transcript::report(self, transaction, &plan, dry);
        Ok((plan, report))
    }
}

impl Host {
    fn has_manager(&self, manager: &Manager) -> bool {
        match manager {
            Manager::Pip(pip) => self.files.get(pip).is_some(),
            _ => self.os.manager.as_ref() == Some(manager),
        }
    }

    fn shelf(&self, manager: &Manager) -> Option<&BTreeMap<String, Installed>> {
        match manager {
            Manager::Pip(pip) => self.packages.python.get(understudy_text::path::dirname(pip)),
            _ => Some(&self.packages.installed),
        }
    }

    pub(crate) fn listing(&self, manager: &Manager) -> Vec<Package> {
        let package = |(name, installed): (&String, &Installed)| Package {
            name: name.clone(),
            version: installed.version.clone(),
            arch: if *manager == Manager::Apt { "amd64" } else { "x86_64" }.into(),
            section: String::new(),
            residual: installed.residual,
        };
        self.shelf(manager).into_iter().flatten().map(package).collect()
    }

    pub(crate) fn has_package(&self, name: &str) -> bool {
        self.packages.installed.get(name).is_some_and(|it| !it.residual)
    }

    /// What a program prints when it is asked for its version, if the catalogue says.
    pub(crate) fn version_text(&self, program: &str, args: &[String]) -> Option<String> {
        let [option] = args else { return None };
        let (entry, text) = self.os.catalogue.says(program, option)?;
        let version = self.packages.installed.get(&entry.name)?.version.rsplit(':').next()?;
        Some(text.replace("VERSION", version.split(['-', '+', '~']).next()?))
    }

    /// A package outside the catalogue, if one is installed.
    pub(crate) fn opaque_package(&self) -> Option<&str> {
        self.packages.installed.iter().find(|(_, it)| it.opaque).map(|(name, _)| name.as_str())
    }

    /// One that the run installed, and that is not by its name a library.
    pub(crate) fn package_with_unknown_services(&self) -> Option<&String> {
        let is_library = |name: &str| {
            name.starts_with("python") || name.ends_with("-dev") || name.ends_with("-devel")
        };
        let mut all = self.packages.installed.iter();
        all.find(|(name, it)| it.opaque && !it.described && !is_library(name)).map(|(name, _)| name)
    }

    fn carry_out(&mut self, transaction: &Transaction, plan: Plan) {
        if let Manager::Pip(pip) = &transaction.manager {
            return self.carry_out_for_python(understudy_text::path::dirname(pip), plan);
        }
        if transaction.operation == Operation::Refresh && self.sources() != self.packages.indexed {
            self.clock.advance(Duration::from_secs(1));
            self.note_index_refreshed();
        }
        let purge = transaction.options.iter().any(|option| option == "--purge");
        plan.remove.iter().for_each(|name| self.uninstall(name, purge));
        for (name, installed) in plan.add {
            self.install(&name, installed);
        }
    }

    pub(crate) fn mark_manual(&mut self, name: &str) {
        if self.packages.installed.get(name).is_some_and(|package| package.automatic) {
            let installed = &mut Arc::make_mut(&mut self.packages).installed;
            installed.entry(name.into()).and_modify(|package| package.automatic = false);
        }
    }

    pub(crate) fn hold(&mut self, name: &str, held: bool) {
        if let Some(package) = Arc::make_mut(&mut self.packages).installed.get_mut(name) {
            package.held = held;
        }
    }

    fn carry_out_for_python(&mut self, folder: &str, plan: Plan) {
        // Its programs and modules are unknown.
        self.files.put(
            folder.strip_prefix("/usr/bin").map_or(folder, |_| "/usr/local/bin"),
            Node::unknown_directory(),
        );
        let shelf = Arc::make_mut(&mut self.packages).python.entry(folder.into()).or_default();
        shelf.retain(|name, _| !plan.remove.contains(name));
        shelf.extend(plan.add);
    }

    pub(crate) fn note_index_refreshed(&mut self) {
        if self.os.manager == Some(Manager::Apt) {
            let lists = "/var/lib/apt/lists";
            self.files.put_absent(lists);
            self.files.put(lists, Node::unknown_directory().dated(self.clock.timestamp()));
            Arc::make_mut(&mut self.packages).indexed = self.sources();
        }
    }

    fn sources(&self) -> Vec<Node> {
        let folder = "/etc/apt/sources.list.d";
        let paths = self.names_in(folder).into_iter().map(|name| format!("{folder}/{name}"));
        let paths = paths.chain(["/etc/apt/sources.list".into()]);
        paths.filter_map(|path| self.files.get(&path).cloned()).collect()
    }
}
