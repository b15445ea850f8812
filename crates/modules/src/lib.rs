//! Ansible's modules, each written once against `System`.
//!
//! The engine calls [`perform`], which prepares requests on the controller and hands them to a
//! [`Transport`]. Wherever the host's `System` lives, the transport calls [`execute`].

mod accounts;
mod call;
mod engine;
mod facts;
mod files;
mod framework;
mod network;
mod packages;
mod programs;
mod registry;
mod repositories;
mod services;
mod settings;
mod sources;

pub use call::{
    Attachment, Become, Content, Destination, Origin, Reply, Request, Target, Transfer, Transport,
    Verdict,
};
pub use framework::{
    Args, ControllerFiles, Failure, Kind, Module, Parameter, Rule, Support, Task, add_lines,
    coerce, execute, perform, prepare, validate,
};
pub use registry::{all, find, is_known_elsewhere};
