//! The modules that we lack, run on real hosts from the user's own Ansible.
//!
//! The [`Library`] finds a module's file and the code that it imports. [`WithPython`] sends both
//! to a Python that stays running on the host, `host.py`. [`obstacles`] says before a run which
//! tasks neither we nor that Python can do.

mod bundle;
mod conversation;
mod imports;
mod installation;
mod library;
mod obstacles;
mod reply;
mod routing;
mod transport;

pub use library::{Lack, Library};
pub use obstacles::{Obstacle, obstacles};
pub use transport::WithPython;
