//! The simulated programs, by name.
//!
//! A program runs only where a host has an executable file of its name (`Node::program`).

mod basic;

use understudy_system::Result;

use crate::Process;

/// Gives the exit status.
pub type Program = fn(&mut Process) -> Result<i32>;

pub type Table = &'static [(&'static str, Program)];

/// On every host, in `/usr/bin`.
const GENERAL: &[Table] = &[basic::PROGRAMS];

/// Only where a preset or a package puts them.
const INSTALLED: &[Table] = &[];

pub(crate) fn general() -> impl Iterator<Item = (&'static str, Program)> {
    GENERAL.iter().copied().flatten().copied()
}

pub fn find(name: &str) -> Option<Program> {
    let mut all = general().chain(INSTALLED.iter().copied().flatten().copied());
    all.find(|(known, _)| *known == name).map(|(_, program)| program)
}
