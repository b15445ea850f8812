//! A project's files and flags as one value, and the one way to simulate it.

mod flags;
mod launch;
mod listing;
mod scenario;
mod simulator;

pub use flags::Flags;
pub use launch::Launch;
pub use listing::listing;
pub use scenario::{File, Scenario};
pub use simulator::{PROJECT_FOLDER, Recording, Rehearsal, Simulator};
