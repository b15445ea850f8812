//! What a module may ask of a host, whether simulated, local or at the end of an SSH connection.
//!
//! Every trait here splits the same way: `&self` methods only look, and `&mut self` methods
//! change the host. Check mode holds a shared reference, so the compiler keeps it from writing.

mod accounts;
mod error;
mod facts;
mod machine;
mod network;
mod packages;
mod real;
mod services;
mod tool;
mod wanted;

pub use accounts::{
    AccountChange, Accounts, Ageing, Group, Shadow, User, UserSettings, find_entry,
};
pub use error::{Errno, Error, Result};
pub use facts::{Address, Disk, Facts, Interface, Kernel, Mount, Python, Route, Survey, Topics};
pub use machine::{Attributes, Command, Context, FileKind, Identity, Machine, Metadata, Output};
pub use network::{HttpAnswer, HttpRequest, HttpResponse, Network, Url};
pub use packages::{Manager, Operation, Package, Packages, Report, Transaction};
pub use real::Real;
pub use services::{Init, ServiceAction, ServiceStatus, ServiceSummary, Services, Unit};
pub use wanted::{Wanted, compare_versions};

/// A host as one user sees it.
pub trait System: Machine + Accounts + Packages + Services + Facts + Network {}
