//! Modules that bring a tree of files onto a host, from an archive or a repository.

mod git;
mod repository;
mod tar;
mod unarchive;
mod zip;

use crate::Module;

pub(crate) static MODULES: &[&Module] = &[&git::MODULE, &unarchive::MODULE];
