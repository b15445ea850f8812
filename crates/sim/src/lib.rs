//! Simulated hosts. Nothing here touches a real file, process, socket or clock.
//!
//! What the simulator does not know is `Error::NotSimulated`, never a guess.

mod accounts;
mod catalogue;
mod clock;
mod description;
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
mod shell;
mod simulation;
mod streams;

pub use clock::Clock;
pub use description::Resolve;
pub use host::Host;
pub use options::Options;
pub use process::Process;
pub use session::Session;
pub use simulation::{
    Answers, FileView, HostView, Project, ProjectFile, Simulation, State, flow, to_yaml,
};

use understudy_system::Error;

/// The name of the simulated controller, where every task with a local connection runs.
pub const CONTROLLER: &str = "localhost";

/// `remedy` holds keys of one host's entry in `simulation.yml`, not indented. Inside a program,
/// leave it empty: it becomes the lines that script the command.
pub fn not_simulated(what: impl Into<String>, remedy: impl Into<String>) -> Error {
    Error::NotSimulated { what: what.into(), remedy: remedy.into() }
}

/// Text as a YAML scalar that reads back the same.
pub fn quoted(text: &str) -> String {
    // JSON leaves these as they are, and YAML refuses them or reads them as line breaks.
    let escape = |c: char| match c {
        '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.into(),
    };
    serde_json::Value::from(text).to_string().chars().map(escape).collect()
}
