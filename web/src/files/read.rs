//! Reads what the browser hands over from the user's disk.

use std::collections::BTreeMap;

use js_sys::{Array, Promise, Reflect};
use understudy_protocol::File;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, HtmlInputElement,
};

const MOST_FILES: usize = 5000;
const MOST_MEGABYTES: u32 = 16;
/// Folders that are never part of a playbook, and often dwarf it.
const LEFT_OUT: [&str; 5] = [".git", ".venv", "venv", "node_modules", "__pycache__"];

/// Files with their paths, not yet read.
pub(super) type Found = Vec<(String, web_sys::File)>;

pub(super) fn picked(input: &HtmlInputElement) -> Found {
    let files = input
        .files()
        .into_iter()
        .flat_map(|list| (0..list.length()).filter_map(move |n| list.get(n)));
    let named = files.map(|file| {
        // web-sys has no binding for this.
        let path = Reflect::get(&file, &"webkitRelativePath".into())
            .ok()
            .and_then(|path| path.as_string());
        (path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file)
    });
    named.filter(|(path, _)| !path.split('/').any(|part| LEFT_OUT.contains(&part))).collect()
}

/// The entries are taken at once, as the browser empties the transfer when the event returns.
pub(super) fn dropped(
    transfer: &DataTransfer,
) -> impl Future<Output = Result<Found, String>> + use<> {
    let items = transfer.items();
    let entries = (0..items.length()).filter_map(|n| items.get(n)?.webkit_get_as_entry().ok()?);
    let entries = entries.collect();
    async { walk(entries).await.map_err(|_| "the browser could not read it".to_owned()) }
}

pub(super) async fn contents(found: Found) -> Result<BTreeMap<String, File>, String> {
    let bytes: f64 = found.iter().map(|(_, file)| file.size()).sum();
    if found.len() > MOST_FILES || bytes > f64::from(MOST_MEGABYTES << 20) {
        return Err(format!("the page takes at most {MOST_FILES} files and {MOST_MEGABYTES} MB"));
    }
    let mut files = BTreeMap::new();
    for (path, file) in found {
        let bytes = gloo::file::futures::read_as_bytes(&gloo::file::File::from(file)).await;
        let bytes = bytes.map_err(|error| format!("{path}: {error}"))?;
        // Browsers do not tell which files are executable.
        let executable = bytes.starts_with(b"#!");
        files.insert(path, File::new(bytes, executable));
    }
    Ok(files)
}

async fn walk(mut entries: Vec<FileSystemEntry>) -> Result<Found, JsValue> {
    let mut found = Found::new();
    while let Some(entry) = entries.pop().filter(|_| found.len() <= MOST_FILES) {
        if entry.is_file() {
            let path = entry.full_path().trim_start_matches('/').to_owned();
            let entry: FileSystemFileEntry = entry.unchecked_into();
            let file =
                Promise::new(&mut |ok, fail| entry.file_with_callback_and_callback(&ok, &fail));
            found.push((path, JsFuture::from(file).await?.unchecked_into()));
        } else if !LEFT_OUT.contains(&entry.name().as_str()) {
            entries.extend(children(entry.unchecked_into()).await?);
        }
    }
    Ok(found)
}

/// A reader gives a folder in batches, and an empty one at the end.
async fn children(folder: FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let reader = folder.create_reader();
    let mut children = Vec::new();
    loop {
        let batch = Promise::new(&mut |ok, fail| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&ok, &fail) {
                fail.call1(&JsValue::NULL, &error).ok();
            }
        });
        let batch: Array = JsFuture::from(batch).await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(children);
        }
        children.extend(batch.iter().map(JsCast::unchecked_into));
    }
}
