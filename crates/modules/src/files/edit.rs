//! What the modules that edit a text file have in common.

use understudy_system::FileKind;
use understudy_text::{Regex, path};

use super::{
    Change, Encoding, Source, Wanted, Writer, content_diff, make_dirs, paths, through_link,
};
use crate::framework::*;

pub(super) const EDITING: &[Parameter] = &[
    path("path", "The file").required().aliases(&["dest", "destfile", "name"]),
    text("encoding", "The file's encoding").default("utf-8"),
];

pub(super) struct Document<'a> {
    pub(super) path: &'a str,
    /// `None` if there is no such file.
    pub(super) text: Option<String>,
    encoding: Encoding,
    args: &'a Args,
}

/// What became of an edit.
pub(super) struct Saved {
    pub(super) message: String,
    pub(super) backup: Option<String>,
    change: Change,
}

impl<'a> Document<'a> {
    pub(super) fn open(args: &'a Args, host: &Host) -> Outcome<Self> {
        let (path, encoding) = (args.str("path"), Encoding::named(args.str("encoding"))?);
        let text = match host.target(path).or_else(paths::hidden)? {
            None => None,
            Some(found) if found.kind == FileKind::Directory => {
                return Err(Failure::new(format!("Path {path} is a directory !")).with("rc", 256));
            }
            Some(_) => Some(encoding.decode(&host.system().read(path)?)?),
        };
        Ok(Self { path, text, encoding, args })
    }

    /// Fails if the file is missing and may not be created. `noun` is what the module calls it.
    pub(super) fn require(&self, noun: &str) -> Outcome<&str> {
        if self.text.is_none() && !self.args.is("create") {
            let message = format!("{noun} {} does not exist !", self.path);
            return Err(Failure::new(message).with("rc", 257));
        }
        Ok(self.text.as_deref().unwrap_or_default())
    }

    /// Writes the new text, if there is one, and sees to the attributes either way.
    pub(super) fn save(
        &self,
        host: &mut Host,
        text: Option<&str>,
        message: &str,
    ) -> Outcome<Saved> {
        let writer = Writer::of(self.args);
        let (backup, change) = match text {
            Some(text) => {
                if self.text.is_none() {
                    make_dirs(host, path::dirname(self.path), &Wanted::default())?;
                }
                let (target, bytes) = (through_link(host, self.path)?, self.encoding.encode(text)?);
                let written = writer.write(host, &target, Source::Bytes(&bytes))?;
                (written.backup, written.change)
            }
            None if self.text.is_none() => (None, Change::default()),
            None => (None, writer.wanted.apply(host, self.path)?),
        };
        let mut message = message.to_owned();
        if !change.is_empty() {
            message += if text.is_some() { " and " } else { "" };
            message += "ownership, perms or SE linux context changed";
        }
        Ok(Saved { message, backup, change })
    }

    /// The content's diff and the attributes'. Outside diff mode both are there, but empty.
    pub(super) fn diffs(&self, host: &Host, before: &str, after: &str, saved: &Saved) -> Value {
        let (before, after) = if host.request.diff { (before, after) } else { ("", "") };
        let content = content_diff(&format!("{} (content)", self.path), before, after);
        if self.text.is_none() && host.is_check() {
            return content.into();
        }
        let header = format!("{} (file attributes)", self.path);
        let mut attributes = map! { "before_header" => &header, "after_header" => &header };
        if !saved.change.is_empty() {
            attributes.extend(saved.change.clone().into_diff());
        }
        vec![content, attributes].into()
    }
}

/// As Python reads a text file: every kind of line end becomes `\n`.
pub(super) fn with_plain_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The index of the last line that a pattern is found in.
pub(super) fn last_match(lines: &[&str], pattern: &Regex) -> Outcome<Option<usize>> {
    for (index, line) in lines.iter().enumerate().rev() {
        if pattern.is_found(line)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
