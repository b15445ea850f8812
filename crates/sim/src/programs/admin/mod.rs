//! The programs that administer a host. They work on the same state as the modules do.

mod accounts;
mod alternatives;
mod apache;
mod debconf;
mod host;
mod iptables;
mod kernel;
mod managers;
mod python;
mod queries;
mod services;
mod ssh_keygen;
mod web;

use understudy_system::{Output, Result};

use super::Table;
use crate::Process;

pub(super) const TABLES: &[Table] = &[
    accounts::PROGRAMS,
    alternatives::PROGRAMS,
    apache::PROGRAMS,
    debconf::PROGRAMS,
    host::PROGRAMS,
    iptables::PROGRAMS,
    kernel::PROGRAMS,
    managers::PROGRAMS,
    python::PROGRAMS,
    queries::PROGRAMS,
    services::PROGRAMS,
    ssh_keygen::PROGRAMS,
    web::PROGRAMS,
];

impl Process<'_> {
    /// Prints what the host's state answered, and gives its status.
    fn relay(&mut self, output: Output) -> Result<i32> {
        self.print(&output.stdout);
        output.err().lines().for_each(|line| self.eprintln(line));
        Ok(output.rc)
    }

    fn is_root(&self) -> bool {
        self.session.identity.uid == 0
    }

    /// For arguments that the simulation does not cover.
    fn beyond(&self) -> Result<i32> {
        Err(self.unsupported(&self.args.join(" ")))
    }

    /// The text of a file that a program keeps its state in.
    fn state(&self, path: &str) -> String {
        self.session.host().files.text(path).unwrap_or_default().to_owned()
    }
}

fn words(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
