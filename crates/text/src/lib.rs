//! Text as Python and Ansible read it. Nothing here knows of values, files or hosts.

pub mod encoding;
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

/// A plugin's name without the prefix that says only that it comes with Ansible.
pub fn short_name(name: &str) -> &str {
    name.strip_prefix("ansible.builtin.").or(name.strip_prefix("ansible.legacy.")).unwrap_or(name)
}
