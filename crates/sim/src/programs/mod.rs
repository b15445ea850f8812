//! The simulated programs, by name.
//!
//! A program runs only where a host has an executable file of its name (`Node::program`).

mod admin;
mod archive;
mod awk;
mod bytes;
mod changing;
mod copying;
mod crontab;
pub(crate) mod escapes;
mod find;
mod format;
mod git;
mod grep;
mod lines;
mod listing;
mod mount;
pub(crate) mod printing;
pub(crate) mod regex;
mod running;
mod sed;
mod sysctl;
mod tar;
mod tar_format;
pub(crate) mod test;
mod unzip;

use understudy_system::Result;

use crate::Process;

/// Gives the exit status.
pub type Program = fn(&mut Process) -> Result<i32>;

pub type Table = &'static [(&'static str, Program)];

/// On every host, in `/usr/bin`.
const GENERAL: &[Table] = &[
    awk::PROGRAMS,
    bytes::PROGRAMS,
    changing::PROGRAMS,
    copying::PROGRAMS,
    find::PROGRAMS,
    grep::PROGRAMS,
    lines::PROGRAMS,
    listing::PROGRAMS,
    mount::PROGRAMS,
    printing::PROGRAMS,
    running::PROGRAMS,
    sed::PROGRAMS,
    crate::shell::PROGRAMS,
    tar::PROGRAMS,
    test::PROGRAMS,
];

/// Only where a preset or a package puts them.
const INSTALLED: &[Table] = &[crontab::PROGRAMS, git::PROGRAMS, sysctl::PROGRAMS, unzip::PROGRAMS];

pub(crate) fn general() -> impl Iterator<Item = (&'static str, Program)> {
    GENERAL.iter().copied().flatten().copied()
}

pub fn find(name: &str) -> Option<Program> {
    let mut all =
        general().chain(INSTALLED.iter().chain(admin::TABLES).copied().flatten().copied());
    all.find(|(known, _)| *known == name).map(|(_, program)| program)
}
