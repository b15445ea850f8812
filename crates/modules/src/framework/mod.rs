//! What every module is made with. A module's file starts with `use crate::framework::*`.

mod args;
mod controller;
mod declaration;
mod execute;
mod failure;
mod host;
mod tools;
mod transfer;
mod validate;

pub use args::Args;
pub use controller::{Task, perform, prepare};
pub use declaration::{Kind, Module, Parameter, Rule, Support};
pub use execute::{add_lines, execute};
pub use failure::Failure;
pub use transfer::ControllerFiles;
pub use validate::{coerce, validate};

pub(crate) use controller::Link;
pub(crate) use declaration::{dict, flag, int, list, path, raw, text};
pub(crate) use failure::{OrFail, Outcome, fail};
pub(crate) use host::Host;
pub(crate) use tools::{missing_program, streams, succeeded};
pub(crate) use understudy_value::{Map, Value, map};
