//! Text as Python and Ansible read it. Nothing here knows of values, files or hosts.

pub mod escapes;
pub mod glob;
pub mod ini;
pub mod key_value;
pub mod lines;
pub mod openpgp;
pub mod path;
pub mod regex;
pub mod shell;
pub mod vault;

pub use regex::Regex;
