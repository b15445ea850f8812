//! Jinja as ansible-core runs it.
//!
//! minijinja parses; `syntax` keeps the result as an owned tree; `render` walks that tree over
//! `object`s, which are lazy views of our values. One walk gives the result, its marks and its
//! explanation. Start at [`Templar`].

mod analysis;
mod condition;
mod environment;
mod error;
mod filters;
mod finish;
mod globals;
mod limits;
mod notes;
mod object;
mod outside;

mod predicates;
mod python;
mod registry;
mod render;
mod syntax;
mod templar;
mod variables;

pub use analysis::{Analysis, Read};
pub use environment::{Environment, Extensions, Options};
pub use error::{Error, ErrorKind};
pub use globals::global_names;
pub use notes::{BlindRead, Notes};
pub use outside::{Scope, Services};

pub use python::random::Random;
pub use registry::{filter_names, test_names};
pub use syntax::{Syntax, is_template};
pub use templar::{FileOptions, Templar};

type Result<T, E = Error> = std::result::Result<T, E>;
