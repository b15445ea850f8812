//! A project's files and flags as one value, and the one way to simulate it.

mod archive;
mod capture;
mod edit;
mod flags;
mod launch;
mod link;
mod listing;
mod markdown;
mod safety;
mod scenario;
mod share;
mod simulator;

pub use capture::{CaptureOptions, Captured, capture};
pub use flags::Flags;
pub use launch::Launch;
pub use link::{Link, Selected};
pub use listing::listing;
pub use safety::{MAX_BYTES, MAX_FILES};
pub use scenario::{File, Scenario};
pub use share::{Gathered, gather};
pub use simulator::{PROJECT_FOLDER, Recording, Rehearsal, Simulator};
