//! Modules that look at files and change them, and the one way in which they all do it.

mod describe;

use crate::Module;

pub(crate) use describe::describe_path;

pub(crate) static MODULES: &[&Module] = &[];
