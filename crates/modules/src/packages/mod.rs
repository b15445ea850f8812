//! Modules for packages.

mod apk;
mod apt;
mod debconf;
mod decide;
mod dnf;
mod dpkg_selections;
mod package;
mod package_facts;
mod pip;

pub(crate) use apt::{RETRIES, refresh};

use crate::Module;

pub(crate) static MODULES: &[&Module] = &[
    &apk::MODULE,
    &apt::MODULE,
    &debconf::MODULE,
    &dpkg_selections::MODULE,
    &pip::MODULE,
    &dnf::MODULE,
    &dnf::DNF5,
    &package::MODULE,
    &package_facts::MODULE,
];
