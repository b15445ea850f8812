//! Values as Ansible types them, each with the place where it was written.
//!
//! Nothing here knows of templates, tasks or hosts.

mod convert;
mod evaluation;
pub mod json;
mod map;
mod problem;
mod python;
mod span;
mod value;
mod wire;
pub mod yaml;

pub use evaluation::{Evaluation, Operand};
pub use map::Map;
pub use problem::{Problem, closest};
pub use python::{MAX_DIGITS, float_repr, text_repr};
pub use span::{FileName, Span};
pub use value::{Data, Marks, Value};
