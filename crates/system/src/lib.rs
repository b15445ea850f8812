//! What a module may ask of a host, whether simulated, local or at the end of an SSH connection.
//!
//! Every trait here splits the same way: `&self` methods only look, and `&mut self` methods
//! change the host. Check mode holds a shared reference, so the compiler keeps it from writing.

mod error;
mod machine;

pub use error::{Errno, Error, Result};
pub use machine::{Attributes, Command, Context, FileKind, Identity, Machine, Metadata, Output};

/// A host as one user sees it.
pub trait System: Machine {}
