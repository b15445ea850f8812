//! Modules that run programs.

mod async_status;
pub(crate) mod background;
mod command;
mod ping;
mod raw;
mod script;
mod shell;

pub(crate) use command::GUARDS;

use crate::Module;

pub(crate) use command::unstarted;

pub(crate) static MODULES: &[&Module] = &[
    &async_status::MODULE,
    &command::MODULE,
    &ping::MODULE,
    &raw::MODULE,
    &script::MODULE,
    &shell::MODULE,
];
