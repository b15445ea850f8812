//! Modules that look at files and change them, and the one way in which they all do it.

mod attributes;
mod codec;
mod describe;
mod file;
mod labels;
mod links;
mod mode;
mod paths;
mod source;
mod times;
mod write;

use crate::Module;

pub(crate) use attributes::{ATTRIBUTES, Change, Wanted};
pub(crate) use codec::Encoding;
pub(crate) use describe::describe_path;
pub(crate) use mode::Mode;
pub(crate) use paths::{any_matches, make_dirs, through_link};
pub(crate) use source::{Algorithm, Source};
pub(crate) use write::{SAFEGUARDS, Writer, content_diff};

pub(crate) static MODULES: &[&Module] = &[&file::MODULE];
