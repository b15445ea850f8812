//! What a project from elsewhere may hold.

use std::collections::BTreeMap;

use crate::File;

pub const MAX_BYTES: usize = 16 << 20;
pub const MAX_FILES: usize = 5_000;
const MAX_PATH: usize = 1_000;

pub(crate) fn too_large() -> String {
    format!("a project may hold at most {} MiB in {MAX_FILES} files", MAX_BYTES >> 20)
}

pub(crate) fn check(files: &BTreeMap<String, File>) -> Result<(), String> {
    if files.len() > MAX_FILES
        || files.values().map(|file| file.content.len()).sum::<usize>() > MAX_BYTES
    {
        return Err(too_large());
    }
    for path in files.keys() {
        if !is_safe(path) {
            return Err(format!(
                "the path '{}' is not allowed: it must be a plain one inside the project",
                path.escape_debug()
            ));
        }
        let mut folders = path.match_indices('/').filter_map(|(index, _)| path.get(..index));
        if let Some(folder) = folders.find(|folder| files.contains_key(*folder)) {
            return Err(format!("'{folder}' is both a file and a folder"));
        }
    }
    Ok(())
}

/// A `.git` folder is refused too: its settings can name programs that `git` then runs unasked.
fn is_safe(path: &str) -> bool {
    let is_plain =
        |name: &str| !matches!(name, "" | "." | "..") && !name.eq_ignore_ascii_case(".git");
    path.len() <= MAX_PATH
        && path.split('/').all(is_plain)
        && !path.contains(|c: char| c.is_control() || c == '\\')
}
