//! Answering a twin's questions about files from the real host.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use understudy_sim::files::Question;
use understudy_text::{glob, path};
use understudy_value::{Map, Value, map};

use super::reader::Reader;

const MAX_ENTRIES: usize = 1_000;
const MAX_CONTENT: i64 = 1 << 20;
/// The first two follow from `users` and `groups`, and the others hold password hashes.
const NEVER_READ: [&str; 4] = ["/etc/passwd", "/etc/group", "/etc/shadow", "/etc/gshadow"];

#[derive(Default)]
pub(super) struct Files {
    known: BTreeMap<String, Map>,
    asked: BTreeSet<Question>,
    pub wanted_content: BTreeSet<String>,
}

impl Files {
    /// A folder comes before what it holds.
    pub(super) fn entries(&self) -> Map {
        self.known.iter().map(|(path, entry)| (path, entry.clone())).collect()
    }

    /// Says whether any question was new.
    pub(super) fn answer(
        &mut self,
        reader: &Reader,
        questions: Vec<Question>,
        globs: &[String],
    ) -> Result<bool, String> {
        let before = self.asked.len();
        for question in questions {
            match question {
                Question::Exists(path) => self.look_along(reader, &path, globs)?,
                _ if !self.asked.insert(question.clone()) => {}
                Question::Entries(folder) => self.list(reader, &folder, globs)?,
                Question::Content(path) => _ = self.wanted_content.insert(path),
            }
        }
        Ok(self.asked.len() > before)
    }

    /// Each step of the path, up to the first that is no folder.
    fn look_along(&mut self, reader: &Reader, path: &str, globs: &[String]) -> Result<(), String> {
        let mut so_far = String::new();
        for name in path::parts(path) {
            so_far.extend(["/", name]);
            self.look_at(reader, &so_far, globs)?;
            if self.known.get(&so_far).is_none_or(|entry| entry.text("state") != Some("directory"))
            {
                break;
            }
        }
        Ok(())
    }

    fn look_at(&mut self, reader: &Reader, path: &str, globs: &[String]) -> Result<(), String> {
        if !self.asked.insert(Question::Exists(path.to_owned()))
            || NEVER_READ.contains(&path.trim_end_matches('-'))
        {
            return Ok(());
        }
        // Reading what the kernel serves may block, or have effects.
        let is_stored = !["/proc/", "/sys/", "/dev/"].iter().any(|top| path.starts_with(top));
        let arguments = map! { "path" => path, "get_checksum" => is_stored, "get_mime" => false, "get_attributes" => false };
        let stat =
            reader.look("stat", [arguments])?.pop().and_then(|mut result| result.take("stat"));
        let Some(mut entry) = stat.as_ref().and_then(Value::as_map).and_then(described) else {
            return Ok(());
        };
        let size = entry.get("size").and_then(Value::as_int).filter(|size| *size <= MAX_CONTENT);
        if size.is_some() && globs.iter().any(|glob| glob::matches(glob, path)) {
            let content = reader.content(path)?.map(|bytes| match String::from_utf8(bytes) {
                Ok(text) => ("content", text),
                Err(error) => ("base64", BASE64_STANDARD.encode(error.as_bytes())),
            });
            if let Some((key, content)) = content {
                entry.retain(|key, _| {
                    !matches!(key.as_str(), Some("checksum" | "size" | "unknown"))
                });
                entry.set(key, content);
            }
        }
        self.known.insert(path.to_owned(), entry);
        Ok(())
    }

    fn list(&mut self, reader: &Reader, folder: &str, globs: &[String]) -> Result<(), String> {
        self.look_along(reader, folder, globs)?;
        let arguments = map! { "paths" => vec![folder], "hidden" => true, "file_type" => "any" };
        let result = reader.look("find", [arguments])?.pop().unwrap_or_default();
        let is_whole = !result.is("failed") && !result.is("skipped_paths");
        let Some(found) = result
            .get("files")
            .and_then(Value::as_list)
            .filter(|it| is_whole && it.len() <= MAX_ENTRIES)
        else {
            return Ok(());
        };
        let paths: Vec<_> = found.iter().filter_map(|file| file.get("path")?.as_str()).collect();
        paths.iter().try_for_each(|path| self.look_at(reader, path, globs))?;
        let is_complete = paths.iter().all(|path| self.known.contains_key(*path));
        if let Some(entry) = self.known.get_mut(folder) {
            entry.set("unknown", !is_complete);
        }
        Ok(())
    }
}

/// `None` for a device, a pipe or a socket, which stays unknown.
fn described(stat: &Map) -> Option<Map> {
    let mut entry = match () {
        () if !stat.is("exists") => return Some(map! { "state" => "absent" }),
        () if stat.is("islnk") => map! { "state" => "link", "src" => stat.get("lnk_target")? },
        () if stat.is("isdir") => map! { "state" => "directory", "unknown" => true },
        () if stat.is("isreg") => {
            map! { "state" => "file", "unknown" => true, "size" => stat.get("size")? }
        }
        () => return None,
    };
    for (key, name) in
        [("checksum", "checksum"), ("mode", "mode"), ("owner", "uid"), ("group", "gid")]
    {
        entry.extend(stat.get(name).map(|value| (key.into(), value.clone())));
    }
    entry.set("mtime", stat.get("mtime")?.as_float()? as i64);
    Some(entry)
}
