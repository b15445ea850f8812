//! A project's files and flags as one value, and the one way to simulate it.

mod flags;
mod scenario;

pub use flags::Flags;
pub use scenario::{File, Scenario};
