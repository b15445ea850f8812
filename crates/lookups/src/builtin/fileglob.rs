//! The files in one folder whose names fit a wildcard.

use understudy_lang::Error;
use understudy_text::{glob, path};
use understudy_value::Value;

use crate::call::Call;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let controller = call.context.project.controller();
    let fitting = |folder: &String, pattern: &str| {
        let list = |folder: &str| controller.list(folder).unwrap_or_default();
        Some(glob::expand(&path::join(folder, pattern), list, |file| controller.is_file(file)))
            .filter(|files| !files.is_empty())
    };
    let search_path = call.context.search_path;
    let mut files = Vec::new();
    for term in call.texts()? {
        let folders: Vec<_> = match path::dirname(term) {
            "" => search_path
                .iter()
                .flat_map(|folder| [path::join(folder, "files"), folder.clone()])
                .collect(),
            folder => call.context.project.find(search_path, "files", folder).into_iter().collect(),
        };
        files.extend(
            folders
                .iter()
                .find_map(|folder| fitting(folder, path::basename(term)))
                .into_iter()
                .flatten(),
        );
    }
    Ok(files.into_iter().map(Value::from).collect())
}
