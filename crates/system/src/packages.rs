//! Packages, whichever program manages them.

use crate::{Output, Result};

pub trait Packages {
    /// The host's own manager.
    fn package_manager(&self) -> Result<Option<Manager>>;

    /// `None` if the host lacks this manager.
    fn installed_packages(&self, manager: &Manager) -> Result<Option<Vec<Package>>>;

    /// What [`Packages::transact`] would do.
    fn rehearse(&self, transaction: &Transaction) -> Result<Report>;

    fn transact(&mut self, transaction: &Transaction) -> Result<Report>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Manager {
    Apt,
    /// Also yum and dnf5.
    Dnf,
    Apk,
    /// The path of one `pip`.
    Pip(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Package {
    pub name: String,
    /// Whole: `[epoch:]version[-release]`. Empty if a simulated host does not know it.
    pub version: String,
    pub arch: String,
    pub section: String,
    /// Removed, with its configuration left behind.
    pub residual: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transaction {
    pub manager: Manager,
    pub operation: Operation,
    /// As the manager spells them, with any version.
    pub packages: Vec<String>,
    /// The manager's own command-line options.
    pub options: Vec<String>,
    /// Where it runs, if that matters.
    pub folder: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Install,
    /// Bring to the newest version, installing what is missing.
    Latest,
    Remove,
    /// Upgrade what is named, or everything; never remove.
    Upgrade,
    /// Upgrade everything, removing what is in the way.
    FullUpgrade,
    BuildDependencies,
    Autoremove,
    Autoclean,
    Clean,
    /// Fetch the list of what is available.
    Refresh,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The command line, for messages.
    pub command: String,
    pub output: Output,
    /// Installed or upgraded, dependencies included.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Asked for, and in no repository.
    pub unavailable: Vec<String>,
}

impl Report {
    pub fn changed(&self) -> bool {
        !self.added.is_empty() || !self.removed.is_empty()
    }
}
