//! The first of several paths that exists.

use understudy_lang::Error;
use understudy_text::path;
use understudy_value::Value;

use crate::call::Call;
use crate::options::Options;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let (mut options, mut names) = (call.options.clone(), Vec::new());
    let keyword_files = options.get("files").cloned().unwrap_or_default();
    gather(
        if call.terms.is_empty() { keyword_files.listed() } else { call.terms },
        &mut options,
        &mut names,
    )?;
    let kind = ["template", "var"].into_iter().find(|kind| call.context.module.contains(kind));
    let subfolder = format!("{}s", kind.unwrap_or("file"));
    let search_path = call.context.search_path;
    // An empty name finds the folder itself.
    let find = |name: &String| {
        call.context.project.find(search_path, &subfolder, if name.is_empty() { "." } else { name })
    };
    match names.iter().find_map(find) {
        Some(found) => Ok(vec![path::normalize(&found).into()]),
        None if options.flag("skip", false) => Ok(Vec::new()),
        None => Err(Error::new("No file was found when using first_found.")
            .with_help(format!("it looked for: {}", names.join(", ")))),
    }
}

/// A mapping replaces all the options, for itself and for the terms after it.
fn gather(terms: &[Value], options: &mut Options, names: &mut Vec<String>) -> Result<(), Error> {
    for term in terms {
        if let Some(terms) = term.as_list() {
            gather(terms, options, names)?;
            continue;
        }
        if let Some(map) = term.as_map() {
            *options = Options(map.clone());
        }
        let files = if term.as_map().is_some() { options.get("files") } else { Some(term) };
        let folders = split(options.get("paths"), &[',', ';', ':'])?;
        let files = split(files, &[',', ';'])?;
        names.extend(
            folders.iter().flat_map(|folder| files.iter().map(|file| path::join(folder, file))),
        );
        names.extend(files.into_iter().filter(|_| folders.is_empty()));
    }
    Ok(())
}

fn split(value: Option<&Value>, separators: &[char]) -> Result<Vec<String>, Error> {
    let Some(value) = value else { return Ok(Vec::new()) };
    match (value.as_str(), value.as_list()) {
        (Some(text), _) => Ok(text.split(separators).map(|part| part.trim().to_owned()).collect()),
        (_, Some(items)) => items
            .iter()
            .try_fold(Vec::new(), |all, item| Ok([all, split(Some(item), separators)?].concat())),
        _ => Err(Error::new(format!(
            "first_found takes text, lists and dicts, not a {}",
            value.type_name()
        ))),
    }
}
