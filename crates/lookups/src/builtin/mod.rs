//! One file for each lookup.

use understudy_lang::Error;
use understudy_value::Value;

use crate::call::Call;

pub(crate) type Lookup = fn(&Call<'_>) -> Result<Vec<Value>, Error>;

mod config;
mod csvfile;
mod dict;
mod env;
mod file;
mod fileglob;
mod first_found;
mod indexed_items;
mod ini;
mod inventory_hostnames;
mod items;
mod lines;
mod list;
mod nested;
mod password;
mod pipe;
mod random_choice;
mod sequence;
mod subelements;
mod template;
mod together;
mod unvault;
mod url;
mod varnames;
mod vars;

pub(crate) const ALL: [(&str, Lookup); 25] = [
    ("config", config::run),
    ("csvfile", csvfile::run),
    ("dict", dict::run),
    ("env", env::run),
    ("file", file::run),
    ("fileglob", fileglob::run),
    ("first_found", first_found::run),
    ("indexed_items", indexed_items::run),
    ("ini", ini::run),
    ("inventory_hostnames", inventory_hostnames::run),
    ("items", items::run),
    ("lines", lines::run),
    ("list", list::run),
    ("nested", nested::run),
    ("password", password::run),
    ("pipe", pipe::run),
    ("random_choice", random_choice::run),
    ("sequence", sequence::run),
    ("subelements", subelements::run),
    ("template", template::run),
    ("together", together::run),
    ("unvault", unvault::run),
    ("url", url::run),
    ("varnames", varnames::run),
    ("vars", vars::run),
];

/// The most items that a lookup may make up from a few terms.
const MAX_ITEMS: usize = 1_000_000;

fn too_many() -> Error {
    Error::new(format!("the lookup would give more than the limit of {MAX_ITEMS} items"))
}
