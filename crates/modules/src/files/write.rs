//! The one way to write a file: back it up, validate it, and replace it whole with its attributes.

use understudy_system::{Attributes, Command, Errno, Error, FileKind, Metadata, Output, Result};
use understudy_text::{path, shell};

use super::attributes::{difference, refusal};
use super::{Change, Source, Wanted, source};
use crate::framework::*;

pub(crate) const SAFEGUARDS: &[Parameter] = &[
    flag("backup", "Keep a dated copy of the old file").default("false"),
    text("validate", "A command that must accept the new file first; %s is its path"),
];

/// The default writes with no safeguard, and keeps the old file's attributes.
#[derive(Clone, Debug)]
pub(crate) struct Writer<'a> {
    pub(crate) wanted: Wanted<'a>,
    pub(crate) backup: bool,
    pub(crate) validate: Option<&'a str>,
    pub(crate) unsafe_writes: bool,
    /// Words a refusal by the `validate` command, which each module does in its own way.
    pub(crate) rejection: fn(&Output) -> Failure,
}

#[derive(Debug, Default)]
pub(crate) struct Written {
    pub(crate) backup: Option<String>,
    /// Of the attributes.
    pub(crate) change: Change,
}

impl Default for Writer<'_> {
    fn default() -> Self {
        let rejection = |output: &Output| {
            Failure::new(format!("failed to validate: rc:{} error:{}", output.rc, output.err()))
        };
        let wanted = Wanted::default();
        Self { wanted, backup: false, validate: None, unsafe_writes: false, rejection }
    }
}

impl<'a> Writer<'a> {
    /// From the parameters in [`super::ATTRIBUTES`] and [`SAFEGUARDS`].
    pub(crate) fn of(args: &'a Args) -> Self {
        Self {
            wanted: Wanted::of(args),
            backup: args.is("backup"),
            validate: args.filled("validate"),
            unsafe_writes: args.is("unsafe_writes"),
            ..Self::default()
        }
    }

    /// For a file that every user must be able to read, whatever the umask.
    pub(crate) fn readable() -> Self {
        Self {
            wanted: Wanted::default().with_mode(Some(super::Mode::of(&"0644".into()))),
            ..Self::default()
        }
    }

    /// Writes unless the file holds this already, and gives it its attributes either way.
    pub(crate) fn ensure(&self, host: &mut Host, path: &str, content: &[u8]) -> Outcome<()> {
        match host.exists(path)? && host.system().read(path)? == content {
            true => self.wanted.apply(host, path).map(drop),
            false => self.write(host, path, Source::Bytes(content)).map(drop),
        }
    }

    /// Replaces whatever is at `path`, a link too: see [`super::through_link`]. It counts as a
    /// change, so the caller compares first.
    pub(crate) fn write(&self, host: &mut Host, path: &str, source: Source) -> Outcome<Written> {
        host.changed = true;
        if host.is_check() {
            return Ok(Written { backup: None, change: self.wanted.apply(host, path)? });
        }
        let old = host.entry(path)?.filter(|old| old.kind == FileKind::File);
        let backup = if self.backup { back_up(host, path)? } else { None };
        let old = old.unwrap_or_else(|| new_file(host));
        let mode = self.wanted.mode_for(host, &old).unwrap_or_default();
        if let Some(command) = self.validate {
            self.check(host, command, path, source, mode.unwrap_or(0o600))?;
        }
        let refused = match self.wanted.resolve(host, &old) {
            Ok(attributes) => match self.put(host, path, source, &attributes) {
                Err(error) if error.is(Errno::NotPermitted) => refusal(&attributes, &error),
                written => {
                    written.or_fail(|error| unwritable(path, error))?;
                    let mut change = difference(&old, &attributes);
                    change.add(self.wanted.labels.apply(host, path)?);
                    return Ok(Written { backup, change });
                }
            },
            Err(failure) => failure,
        };
        // Ansible has written the file by the time it finds that it cannot give it away.
        self.put(host, path, source, &Attributes { mode, ..Attributes::default() })
            .or_fail(|error| unwritable(path, error))?;
        Err(refused.with("path", path))
    }

    fn check(
        &self,
        host: &mut Host,
        line: &str,
        path: &str,
        source: Source,
        mode: u32,
    ) -> Outcome<()> {
        if !line.contains("%s") {
            return fail!("validate must contain %s: {line}");
        }
        let draft =
            source.stage(host, &format!(".source{}", path::splitext(path).1), mode | 0o600)?;
        let words =
            shell::split(line).map_err(|error| Failure::new(format!("validate: {error}")))?;
        let fill = |word: &String| {
            let parts = word.split("%%").map(|part| host.expand(part).replace("%s", &draft));
            parts.collect::<Vec<_>>().join("%")
        };
        let command = Command::new(words.iter().map(fill));
        let output = host
            .apply(|system| system.run(&command))
            .or_fail(|error| crate::programs::unstarted(&command, error))?;
        output
            .filter(|output| output.rc != 0)
            .map_or(Ok(()), |output| Err((self.rejection)(&output)))
    }

    fn put(
        &self,
        host: &mut Host,
        path: &str,
        source: Source,
        attributes: &Attributes,
    ) -> Result<()> {
        let transfer = host.transfer;
        let replaced = host.apply(|system| match source {
            Source::Bytes(mut bytes) => system.write(path, &mut bytes, attributes),
            Source::Path(from) => system.copy(from, path, attributes),
            Source::Stored { path: stored, checksum, .. } => {
                system.write(path, &mut source::open(transfer, stored, checksum)?, attributes)
            }
        });
        match replaced {
            Err(Error::Os { .. } | Error::Other(_)) if self.unsafe_writes => {
                overwrite(host, path, source, attributes)
            }
            other => other.map(drop),
        }
    }
}

/// In place, for a file that is a mount point or in a folder that this user cannot write.
fn overwrite(host: &mut Host, path: &str, source: Source, attributes: &Attributes) -> Result<()> {
    let draft = source.stage(host, ".source", 0o600)?;
    let command = Command::new(["/bin/sh", "-c", r#"cat "$1" > "$2""#, "sh", &draft, path]);
    let written = host.apply(|system| match system.run(&command)? {
        output if output.rc == 0 => system.set_attributes(path, attributes, true),
        output => Err(Error::Other(output.err().trim().to_owned())),
    });
    written.map(drop)
}

fn unwritable(path: &str, error: &Error) -> Failure {
    let folder = path::dirname(path);
    Failure::new(match error {
        _ if error.is(Errno::NotFound) => format!("Destination directory {folder} does not exist"),
        _ if error.is(Errno::PermissionDenied) => format!("Destination {folder} not writable"),
        _ => format!("Could not write {path}: {error}"),
    })
}

/// What a new file would be, if nothing were asked of it.
fn new_file(host: &Host) -> Metadata {
    let identity = host.system().identity();
    Metadata {
        kind: FileKind::File,
        mode: 0o666 & !identity.umask,
        uid: identity.uid,
        gid: identity.gid,
        size: 0,
        inode: 0,
        device: 0,
        links: 1,
        blocks: 0,
        block_size: 0,
        device_type: 0,
        accessed: 0.0,
        modified: 0.0,
        changed: 0.0,
        link_target: None,
    }
}

/// Ansible puts its process id in the name, to keep apart the backups of one second.
pub(crate) fn back_up(host: &mut Host, path: &str) -> Outcome<Option<String>> {
    let Some(old) = host.target(path)? else { return Ok(None) };
    let stamp = host.system().now().format("%F@%T").to_string();
    let mut number = 1000;
    while host.entry(&format!("{path}.{number}.{stamp}~"))?.is_some() {
        number += 1;
    }
    let name = format!("{path}.{number}.{stamp}~");
    let identity = host.system().identity();
    let is_root = identity.uid == 0;
    let attributes = Attributes {
        mode: Some(old.mode),
        uid: is_root.then_some(old.uid),
        gid: (is_root || identity.groups.contains(&old.gid)).then_some(old.gid),
        accessed: Some(old.accessed),
        modified: Some(old.modified),
    };
    let made = host.apply(|system| system.copy(path, &name, &attributes)).or_fail(|error| {
        Failure::new(format!("Could not make backup of {path} to {name}: {error}"))
    })?;
    Ok(made.map(|()| name))
}

/// A diff of text, with the same heading on both sides.
pub(crate) fn content_diff(header: &str, before: &str, after: &str) -> Map {
    map! { "before_header" => header, "before" => before, "after_header" => header, "after" => after }
}
