//! Modules for users and groups.

mod getent;
mod group;
mod home;
mod user;

use understudy_system::{AccountChange, Output};

use crate::framework::*;

pub(crate) static MODULES: &[&Module] = &[&getent::MODULE, &group::MODULE, &user::MODULE];

/// Counts as a change, and makes it unless this is check mode.
fn change(host: &mut Host, name: &str, change: &AccountChange) -> Outcome<Output> {
    let output = host.apply(|system| system.change_account(name, change))?.unwrap_or_default();
    match output.rc {
        0 => Ok(output),
        rc => Err(Failure::new(output.err()).with("name", name).with("rc", rc)),
    }
}

fn id(args: &Args, name: &str) -> Outcome<Option<u32>> {
    let id = args.int(name).map(u32::try_from).transpose();
    id.map_err(|_| Failure::new(format!("{name} must be a number from 0 to {}", u32::MAX)))
}
