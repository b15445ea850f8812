//! The project's files: the tree, and the ways to bring more in.

mod import;
mod read;
mod strip;
mod tree;

pub(crate) use import::{DropZone, Pickers};
pub(crate) use strip::FileStrip;
pub(crate) use tree::FileTree;
