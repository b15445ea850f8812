//! A run as `ansible-playbook` prints it, and problems with an excerpt of their source.
//!
//! It makes styled text and leaves the writing to others, so the terminal and the page share it.

mod alignment;
mod diff;
mod printer;
mod problem;
mod recap;
mod result;
mod settings;
mod text;

pub use diff::diff;
pub use printer::{Printed, Printer};
pub use problem::{Severity, Sources};
pub use settings::{ResultFormat, Settings};
pub use text::{Piece, Style, Text};
