//! A file system in memory, with owners, permissions, links and times.
//!
//! A file's content, or a folder's entries, may be unknown: asking for them is not simulated.
//! ACLs, extended attributes and mounts are not modelled, and reading leaves access times alone.

mod access;
mod change;
mod node;
mod resolve;
mod store;
mod twin;

pub use access::{Access, Caller};
pub use node::{Content, Directory, Node};
pub use store::{FileSystem, Inode};
pub use twin::Question;

/// The most that one file, pipe or shell variable may hold.
pub const MAX_BYTES: usize = 256 << 20;
