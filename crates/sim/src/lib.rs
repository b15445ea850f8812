//! Simulated hosts. Nothing here touches a real file, process, socket or clock.
//!
//! What the simulator does not know is `Error::NotSimulated`, never a guess.

mod accounts;
mod catalogue;
mod clock;
mod facts;
pub mod files;
mod host;
mod launch;
mod machine;
mod names;
mod network;
mod options;
mod packages;
pub mod presets;
mod process;
pub mod programs;
mod services;
mod session;
pub mod setup;
mod streams;

pub use clock::Clock;
pub use host::Host;
pub use options::Options;
pub use process::Process;
pub use session::Session;

use understudy_system::Error;

/// `remedy` holds keys of one host's entry in `simulation.yml`, not indented. Inside a program,
/// leave it empty: it becomes the lines that script the command.
pub fn not_simulated(what: impl Into<String>, remedy: impl Into<String>) -> Error {
    Error::NotSimulated { what: what.into(), remedy: remedy.into() }
}

/// Text as a YAML scalar that reads back the same.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
