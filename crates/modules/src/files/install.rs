//! Putting one file's content at its destination, as `copy` and `template` do.

use understudy_system::{Error, FileKind, Metadata, Output};
use understudy_text::path;

use super::{Algorithm, Change, Mode, Source, Wanted, Writer, make_dirs, paths, through_link};
use crate::framework::*;

pub(super) const INSTALLING: &[Parameter] = &[
    path("dest", "Where it goes; with a final slash, a folder that is made if need be").required(),
    flag("force", "Replace a file that differs").default("true"),
    flag("follow", "If dest is a link, write to what it points to").default("false"),
    raw("directory_mode", "Permissions for the folders that it makes"),
];

/// Ansible shows no diff of a larger file.
const DIFF_LIMIT: u64 = 104_448;

pub(super) struct Installer<'a> {
    pub(super) writer: Writer<'a>,
    pub(super) makes_folders: bool,
    args: &'a Args,
    /// Where the content came from, for the result and the diff.
    origin: &'a str,
}

impl<'a> Installer<'a> {
    /// `source_mode` is what `mode: preserve` stands for.
    pub(super) fn new(args: &'a Args, origin: &'a str, source_mode: Option<u32>) -> Self {
        let mut writer = Writer { rejection, ..Writer::of(args) };
        if args.text("mode") == Some("preserve") {
            writer.wanted.mode = source_mode.map(Mode::Exact);
        }
        Self { writer, makes_folders: false, args, origin }
    }

    pub(super) fn for_folders(args: &'a Args) -> Wanted<'a> {
        Wanted::of(args).with_mode(args.get("directory_mode").map(Mode::of))
    }

    pub(super) fn install(&self, host: &mut Host, source: Source, dest: &str) -> Outcome {
        let dest = if self.args.is("follow") { through_link(host, dest)? } else { dest.to_owned() };
        let old = host.entry(&dest)?;
        if old.is_some() && !self.args.is("force") {
            host.describes_path = false;
            return Ok(map! { "dest" => dest, "src" => self.origin });
        }
        let checksum = source.checksum(host)?;
        if let Some(old) = &old
            && holds(host, &dest, old, source.size(host)?, &checksum)?
        {
            let mut change = Change::at(&dest);
            change.add(self.writer.wanted.apply_to(host, &dest, old)?);
            host.set_diff(change.into_diff());
            return Ok(map! { "path" => &dest, "dest" => &dest, "checksum" => checksum });
        }
        let diffs = host.request.diff.then(|| diff(host, &dest, self.origin, source));
        let mut result = map! { "diff" => diffs.transpose()?.into_iter().collect::<Value>() };

        if host.is_check() {
            host.changed = true;
            return Ok(result);
        }
        result.set("checksum", &checksum);
        let written = self.write(host, source, &dest, &checksum);
        result.extend(written.map_err(|failure| failure.with_all(result.clone()))?);
        Ok(result)
    }

    fn write(&self, host: &mut Host, source: Source, dest: &str, checksum: &str) -> Outcome {
        self.verify(checksum)?;
        if self.makes_folders {
            make_dirs(host, path::dirname(dest), &Self::for_folders(self.args))?;
        }
        let written = self.writer.write(host, dest, source)?;
        let md5sum = match source {
            Source::Bytes(bytes) => Some(Algorithm::MD5.of_bytes(bytes)),
            _ => md5sum(host, dest),
        };
        let mut result = map! { "dest" => dest, "src" => self.origin, "md5sum" => md5sum };
        result.extend(written.backup.map(|name| ("backup_file".into(), name.into())));
        Ok(result)
    }

    pub(super) fn verify(&self, checksum: &str) -> Outcome<()> {
        match self.args.filled("checksum") {
            Some(expected) if expected != checksum => {
                let message = "Copied file does not match the expected checksum. Transfer failed.";
                let keys = map! { "checksum" => checksum, "expected_checksum" => expected };
                Err(Failure::new(message).with_all(keys))
            }
            _ => Ok(()),
        }
    }
}

/// Whether the file described has this content. One that cannot be read does not.
pub(super) fn holds(
    host: &Host,
    path: &str,
    old: &Metadata,
    size: u64,
    checksum: &str,
) -> Outcome<bool> {
    if old.kind != FileKind::File || old.size != size {
        return Ok(false);
    }
    match host.system().checksum(path) {
        Err(Error::Os { .. }) => Ok(false),
        found => Ok(found? == checksum),
    }
}

/// Null if the file cannot be read, as it is in Ansible where MD5 is forbidden.
pub(super) fn md5sum(host: &Host, path: &str) -> Option<String> {
    Algorithm::MD5.of_file(host, path).ok()
}

pub(super) fn diff(host: &Host, dest: &str, origin: &str, source: Source) -> Outcome {
    let mut diff = Map::new();
    match host.target(dest).or_else(paths::hidden)? {
        None => diff.set("before", ""),
        Some(old) if old.size > DIFF_LIMIT => diff.set("dst_larger", DIFF_LIMIT),
        Some(old) if old.kind != FileKind::File => {}
        Some(_) => {
            if let Some(bytes) = host.system().read(dest).map(Some).or_else(paths::hidden)? {
                show(&mut diff, ("before", "dst_binary"), dest, &bytes);
            }
        }
    }
    match source {
        _ if source.size(host)? > DIFF_LIMIT => diff.set("src_larger", DIFF_LIMIT),
        _ => show(&mut diff, ("after", "src_binary"), origin, &source.read(host)?),
    }
    Ok(diff)
}

fn show(diff: &mut Map, (side, if_binary): (&str, &str), header: &str, bytes: &[u8]) {
    if bytes.contains(&0) {
        diff.set(if_binary, 1);
    } else {
        diff.set(format!("{side}_header"), header);
        diff.set(side, String::from_utf8_lossy(bytes));
    }
}

fn rejection(output: &Output) -> Failure {
    let keys =
        map! { "exit_status" => output.rc, "stdout" => output.out(), "stderr" => output.err() };
    Failure::new("failed to validate").with_all(keys)
}
