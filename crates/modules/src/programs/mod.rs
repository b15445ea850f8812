//! Modules that run programs.

mod command;
mod ping;
mod shell;

use crate::Module;

pub(crate) use command::unstarted;

pub(crate) static MODULES: &[&Module] = &[&command::MODULE, &ping::MODULE, &shell::MODULE];
