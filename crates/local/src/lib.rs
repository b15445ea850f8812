//! The machine that this process runs on, as a host and as the controller.
#![allow(clippy::disallowed_methods)]

mod controller;
mod identity;
mod machine;
mod process;
mod replace;

pub use controller::LocalController;
pub use machine::LocalMachine;
