//! A project's files as typed plays, roles and tasks.
//!
//! Loading expands imports and roles, and copies onto each task all that it inherits, so the
//! engine never looks upwards. Values stay as written: templating is the engine's job.

mod action;
mod argument_spec;
mod heritage;
mod include;
pub mod keywords;
mod loader;
mod model;
mod play;
mod role;
mod role_identity;
mod role_search;
mod tags;
mod task;
mod task_list;

pub use action::{Action, RAW_PARAMS};
pub use heritage::{Guard, Heritage};
pub use include::{Expansion, RoleRequest, included_name};
pub use loader::{Context, Fault, Loader, Refusal, check_variable_name};
pub use model::{Block, Loop, Node, Play, Playbook, Register, Retry, Task};
pub use play::is_playbook;
pub use role::{Role, RoleUse};
pub use tags::TagSelection;
pub use understudy_trace::Layer;
