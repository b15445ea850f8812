//! Links, zips and the page's edits.
#![allow(clippy::unwrap_used)]

mod edits;
mod travel;

use understudy_scenario::{Flags, Scenario};

fn scenario(command: &str, files: &[(&str, &str)]) -> Scenario {
    let files = files.iter().map(|(path, text)| ((*path).to_owned(), (*text).into())).collect();
    Scenario { files, flags: Flags::from_arguments(command.split(' ')).unwrap() }
}
