//! Modules for services.

mod decide;
mod service;
mod service_facts;
mod systemd;

use crate::Module;

pub(crate) static MODULES: &[&Module] =
    &[&service::MODULE, &service_facts::MODULE, &systemd::MODULE];
