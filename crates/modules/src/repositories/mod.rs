//! Modules for the repositories that packages come from, and their keys.

mod apt_key;
mod apt_repository;
mod deb822_repository;
mod rpm_key;
mod yum_repository;

use crate::Module;

pub(crate) static MODULES: &[&Module] = &[
    &apt_key::MODULE,
    &apt_repository::MODULE,
    &deb822_repository::MODULE,
    &rpm_key::MODULE,
    &yum_repository::MODULE,
];
