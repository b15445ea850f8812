//! Modules that report on a host.

mod basics;
mod distribution;
mod hardware;
mod local;
mod network;
mod setup;
mod subsets;

pub(crate) use basics::names;

use crate::Module;

pub(crate) static MODULES: &[&Module] = &[&setup::SETUP, &setup::GATHER_FACTS];
