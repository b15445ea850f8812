//! Modules that look at files and change them, and the one way in which they all do it.

mod assemble;
mod attach;
mod attributes;
mod blockinfile;
mod codec;
mod copy;
mod copy_on_host;
mod copy_tree;
mod describe;
mod edit;
mod fetch;
mod file;
mod find;
mod ini_file;
mod install;
mod labels;
mod lineinfile;
mod links;
mod mode;
mod paths;
mod replace;
mod slurp;
mod source;
mod stat;
mod tempfile;
mod template;
mod times;
mod write;

use crate::Module;

pub(crate) use attach::Packer;
pub(crate) use attributes::{ATTRIBUTES, Change, Wanted};
pub(crate) use codec::Encoding;
pub(crate) use describe::describe_path;
pub(crate) use mode::Mode;
pub(crate) use paths::{any_matches, can_enter, make_dirs, real_path, through_link, walk};
pub(crate) use source::{Algorithm, Source};
pub(crate) use tempfile::{noise, unused_path};
pub(crate) use write::{SAFEGUARDS, Writer, Written, content_diff};

pub(crate) static MODULES: &[&Module] = &[
    &assemble::MODULE,
    &blockinfile::MODULE,
    &copy::MODULE,
    &fetch::MODULE,
    &file::MODULE,
    &find::MODULE,
    &ini_file::MODULE,
    &lineinfile::MODULE,
    &replace::MODULE,
    &slurp::MODULE,
    &stat::MODULE,
    &tempfile::MODULE,
    &template::MODULE,
];
