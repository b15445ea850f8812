//! `find`

use std::collections::BTreeSet;

use understudy_system::{Error, FileKind, Metadata};
use understudy_text::{Regex, glob, path};

use super::edit::with_plain_newlines;
use super::stat::{CHECKSUM_ALGORITHM, add_checksum};
use super::{Encoding, Mode, describe, paths};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "find",
    summary: "List the files that meet some tests",
    writes: false,
    parameters: &[
        Parameter::new(Kind::List(&Kind::Path), "paths", "The folders to search")
            .required()
            .aliases(&["name", "path"]),
        list("patterns", "Names to take, as globs").aliases(&["pattern"]),
        list("excludes", "Names to leave out").aliases(&["exclude"]),
        flag("use_regex", "Patterns are regular expressions").default("false"),
        text("file_type", "The kind of file")
            .choices(&["any", "directory", "file", "link"])
            .default("file"),
        flag("recurse", "Search the folders below too").default("false"),
        int("depth", "How many levels to search"),
        flag("hidden", "Take names that start with a dot").default("false"),
        flag("follow", "Search folders that links lead to").default("false"),
        text("age", "At least this old, such as 2d; if negative, at most"),
        text("age_stamp", "Which time gives the age")
            .choices(&["atime", "ctime", "mtime"])
            .default("mtime"),
        text("size", "At least this large, such as 1m; if negative, at most"),
        text("contains", "A pattern that a line must start with"),
        flag("read_whole_file", "Look for that pattern anywhere").default("false"),
        text("encoding", "The encoding of the files"),
        raw("mode", "Permissions that a file must have"),
        flag("exact_mode", "Just those, and not any one of them").default("true"),
        flag("get_checksum", "Give each file's checksum").default("false"),
        CHECKSUM_ALGORITHM,
        int("limit", "Stop at this many"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

const SECONDS: &[(char, i64)] = &[('s', 1), ('m', 60), ('h', 3600), ('d', 86_400), ('w', 604_800)];
const BYTES: &[(char, i64)] =
    &[('b', 1), ('k', 1 << 10), ('m', 1 << 20), ('g', 1 << 30), ('t', 1 << 40)];

struct Search<'a> {
    args: &'a Args,
    /// The limit, and the present.
    age: Option<(i64, f64)>,
    size: Option<i64>,
    mode: Option<u32>,
    limit: usize,
    files: Vec<Map>,
    examined: usize,
    skipped: Map,
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    let mut search = Search::new(args, host)?;
    let mut message = "All paths examined";
    for top in args.texts("paths") {
        if host.is_dir(top)? {
            search.walk(host, top)?;
        } else {
            let cause = format!("'{top}' is not a directory");
            host.warn(format!("Skipped '{top}' path due to this access issue: {cause}\n"));
            search.skipped.set(top, cause);
            message = "Not all paths examined, check warnings for details";
        }
    }
    let Search { files, examined, skipped, limit, .. } = search;
    Ok(map! {
        "msg" => if files.len() == limit { "Limit of matches reached" } else { message },
        "matched" => files.len(), "files" => files, "examined" => examined,
        "skipped_paths" => skipped,
    })
}

impl<'a> Search<'a> {
    fn new(args: &'a Args, host: &Host) -> Outcome<Self> {
        let mode = match args.get("mode").filter(|mode| mode.is_truthy()) {
            Some(mode) if mode.as_str().is_none() => {
                return fail!(
                    "argument 'mode' is not a string and conversion is not allowed, \
                              value is of type {}",
                    mode.type_name()
                );
            }
            mode => mode.map(|mode| Mode::of(mode).applied_to(0, false, 0)).transpose()?,
        };
        let limit = match args.int("limit") {
            Some(limit @ ..=0) => {
                return fail!("limit cannot be {limit} (use None for unlimited)");
            }
            limit => limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX),
        };
        let now = || host.system().now().timestamp_micros() as f64 / 1e6;
        let age = quantity(args, "age", SECONDS)?.map(|age| (age, now()));
        let size = quantity(args, "size", BYTES)?;
        Ok(Self {
            args,
            age,
            size,
            mode,
            limit,
            files: Vec::new(),
            examined: 0,
            skipped: Map::new(),
        })
    }

    fn walk(&mut self, host: &Host, top: &str) -> Outcome<()> {
        let deepest = self.args.int("depth").filter(|depth| *depth != 0).unwrap_or(i64::MAX);
        let mut pending = vec![(top.to_owned(), 1)];
        let mut followed = BTreeSet::new();
        while let Some((folder, depth)) = pending.pop().filter(|_| self.files.len() < self.limit) {
            let mut entries = match host.system().list(&folder) {
                Err(error @ Error::Os { .. }) => {
                    self.skipped.set(folder, error.to_string());
                    continue;
                }
                entries => entries?,
            };
            self.examined += entries.len();
            // Like Python's walk, it gives a folder's files before its folders.
            entries.sort_by_key(|(_, entry)| entry.kind == FileKind::Directory);
            let mut below = Vec::new();
            for (name, entry) in entries.iter().filter(|_| depth <= deepest) {
                let path = path::normalize(&path::join(&folder, name));
                self.consider(host, &path, entry)?;
                let is_followed = self.args.is("follow")
                    && entry.kind == FileKind::Link
                    && host.is_dir(&path)?
                    && followed.insert((entry.device, entry.inode));
                if self.args.is("recurse") && (entry.kind == FileKind::Directory || is_followed) {
                    below.push((path, depth + 1));
                }
            }
            pending.extend(below.into_iter().rev());
        }
        Ok(())
    }

    fn consider(&mut self, host: &Host, path: &str, entry: &Metadata) -> Outcome<()> {
        let is_match = self.files.len() < self.limit
            && self.fits(entry)
            && self.is_named(path::basename(path))?
            && (self.args.str("file_type") != "file" || self.contains(host, path)?);
        if is_match {
            let mut file = map! { "pw_name" => "", "gr_name" => "" };
            file.extend(describe::details(host, path, entry));
            if self.args.is("get_checksum") {
                add_checksum(self.args, host, path, entry, &mut file)?;
            }
            self.files.push(file);
        }
        Ok(())
    }

    fn fits(&self, entry: &Metadata) -> bool {
        let is_kind = match self.args.str("file_type") {
            "file" => entry.kind == FileKind::File,
            "directory" => entry.kind == FileKind::Directory,
            "link" => entry.kind == FileKind::Link,
            _ => true,
        };
        let stamp = match self.args.str("age_stamp") {
            "atime" => entry.accessed,
            "ctime" => entry.changed,
            _ => entry.modified,
        };
        let passes = |actual: f64, limit: i64| match limit as f64 {
            least @ 0.0.. => actual >= least,
            most => actual <= -most,
        };
        let has_mode = |mode| match self.args.is("exact_mode") {
            true => entry.mode == mode,
            false => entry.mode & mode != 0,
        };
        is_kind
            && self.age.is_none_or(|(age, now)| passes(now - stamp, age))
            && self
                .size
                .is_none_or(|size| entry.kind != FileKind::File || passes(entry.size as f64, size))
            && self.mode.is_none_or(has_mode)
    }

    fn is_named(&self, name: &str) -> Outcome<bool> {
        let any = |parameter| {
            for pattern in self.args.texts(parameter) {
                let is_match = match self.args.is("use_regex") {
                    true => Regex::new(pattern)?.match_start(name)?.is_some(),
                    false => glob::matches(pattern, name),
                };
                if is_match {
                    return Outcome::Ok(true);
                }
            }
            Ok(false)
        };
        let is_shown = self.args.is("hidden") || !name.starts_with('.');
        Ok(is_shown && (!self.args.is("patterns") || any("patterns")?) && !any("excludes")?)
    }

    fn contains(&self, host: &Host, path: &str) -> Outcome<bool> {
        let Some(pattern) = self.args.text("contains") else { return Ok(true) };
        let pattern = Regex::new(pattern)?;
        let Some(bytes) = host.system().read(path).map(Some).or_else(paths::hidden)? else {
            return Ok(false);
        };
        let text = match Encoding::named(self.args.str("encoding"))? {
            Encoding::UTF8 => with_plain_newlines(&String::from_utf8_lossy(&bytes)),
            other => with_plain_newlines(&other.decode(&bytes)?),
        };
        if self.args.is("read_whole_file") {
            return Ok(pattern.is_found(&text)?);
        }
        for line in text.split_inclusive('\n') {
            if pattern.match_start(line)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A whole number, and perhaps the letter of a unit.
fn quantity(args: &Args, name: &str, units: &[(char, i64)]) -> Outcome<Option<i64>> {
    let Some(written) = args.text(name) else { return Ok(None) };
    let text = written.to_lowercase();
    let unit = units.iter().find_map(|(letter, size)| Some((text.strip_suffix(*letter)?, *size)));
    let (digits, size) = unit.unwrap_or((&text, 1));
    match digits.parse::<i64>() {
        Ok(count) => Ok(Some(count.saturating_mul(size))),
        Err(_) => Err(Failure::new(format!("failed to process {name}")).with(name, written)),
    }
}
