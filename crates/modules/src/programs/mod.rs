//! Modules that run programs.

mod ping;

use crate::Module;

pub(crate) static MODULES: &[&Module] = &[&ping::MODULE];
