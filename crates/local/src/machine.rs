//! This machine as a host.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::{DateTime, FixedOffset, Local};
use parking_lot::Mutex;
use sha1::{Digest, Sha1};
use tempfile::TempDir;
use understudy_system::{
    Attributes, Command, Context, Errno, Error, FileKind, Identity, Machine, Metadata, Output,
    Result,
};

use crate::identity::IDENTITY;
use crate::{process, replace};

/// Several can be in use at once: none changes the process's folder or environment.
#[derive(Debug)]
pub struct LocalMachine {
    identity: Identity,
    context: Context,
    scratch: Mutex<Option<TempDir>>,
}

impl Default for LocalMachine {
    fn default() -> Self {
        Self::in_dir(&IDENTITY.current_dir)
    }
}

impl LocalMachine {
    /// With relative paths and programs starting from `folder`: for Ansible's `local`
    /// connection, the playbook's.
    pub fn in_dir(folder: &str) -> Self {
        Self {
            identity: Identity { current_dir: folder.to_owned(), ..IDENTITY.clone() },
            context: Context::default(),
            scratch: Mutex::default(),
        }
    }

    fn resolve(&self, path: &str) -> PathBuf {
        // An empty path names nothing, and must not come to name the current folder.
        if path.is_empty() {
            PathBuf::new()
        } else {
            Path::new(&self.identity.current_dir).join(path)
        }
    }

    fn at<T>(&self, path: &str, act: impl FnOnce(&Path) -> io::Result<T>) -> Result<T> {
        act(&self.resolve(path)).map_err(|error| explain(&error, path))
    }
}

impl Machine for LocalMachine {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn set_context(&mut self, context: Context) {
        self.context = context;
    }

    fn metadata(&self, path: &str, follow: bool) -> Result<Option<Metadata>> {
        match self.at(path, |path| describe(path, follow)) {
            Err(error) if error.is(Errno::NotFound) || error.is(Errno::NotADirectory) => Ok(None),
            found => found.map(Some),
        }
    }

    fn read_into(&self, path: &str, sink: &mut dyn Write) -> Result<()> {
        self.at(path, |path| io::copy(&mut File::open(path)?, sink).map(drop))
    }

    fn open(&self, path: &str) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.at(path, |path| File::open(path))?))
    }

    fn checksum(&self, path: &str) -> Result<String> {
        let mut hasher = Sha1::new();
        self.read_into(path, &mut hasher)?;
        Ok(hex::encode(hasher.finalize()))
    }

    fn list(&self, path: &str) -> Result<Vec<(String, Metadata)>> {
        self.at(path, |path| {
            let mut entries = Vec::new();
            for entry in fs::read_dir(path)? {
                let entry = entry?;
                match describe(&entry.path(), false) {
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    found => entries.push((entry.file_name().display().to_string(), found?)),
                }
            }
            entries.sort_by(|(a, _), (b, _)| a.cmp(b));
            Ok(entries)
        })
    }

    fn query(&self, command: &Command) -> Result<Output> {
        let folder = self.resolve(command.current_dir.as_deref().unwrap_or("."));
        process::run(&self.context.applied_to(command), &folder).map_err(|error| {
            let culprit =
                if folder.is_dir() { command.argv.first() } else { command.current_dir.as_ref() };
            explain(&error, culprit.map_or("", String::as_str))
        })
    }

    fn scratch_dir(&self) -> Result<String> {
        let mut scratch = self.scratch.lock();
        let folder = match scratch.take().filter(|folder| folder.path().is_dir()) {
            Some(folder) => folder,
            None => new_scratch(Path::new(&self.identity.home))
                .map_err(|error| explain(&error, &std::env::temp_dir().to_string_lossy()))?,
        };
        Ok(scratch.insert(folder).path().display().to_string())
    }

    fn write_scratch(&self, name: &str, content: &mut dyn Read, mode: u32) -> Result<String> {
        if name.contains('/') {
            return Err(Error::os(Errno::Invalid, name));
        }
        let path = format!("{}/{name}", self.scratch_dir()?);
        let attributes = Attributes { mode: Some(mode), ..Attributes::default() };
        self.at(&path, |path| replace::replace(path, content, &attributes))?;
        Ok(path)
    }

    fn now(&self) -> DateTime<FixedOffset> {
        Local::now().fixed_offset()
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }

    fn run(&mut self, command: &Command) -> Result<Output> {
        self.query(command)
    }

    fn write(&mut self, path: &str, content: &mut dyn Read, attributes: &Attributes) -> Result<()> {
        self.at(path, |path| replace::replace(path, content, attributes))
    }

    fn copy(&mut self, from: &str, to: &str, attributes: &Attributes) -> Result<()> {
        let mut content = self.at(from, |from| File::open(from))?;
        self.write(to, &mut content, attributes)
    }

    fn create_dir(&mut self, path: &str) -> Result<()> {
        self.at(path, |path| fs::create_dir(path))
    }

    fn remove(&mut self, path: &str) -> Result<()> {
        self.at(path, |path| {
            let is_tree = fs::symlink_metadata(path)?.is_dir();
            if is_tree { fs::remove_dir_all(path) } else { fs::remove_file(path) }
        })
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        self.at(from, |from| fs::rename(from, self.resolve(to)))
    }

    fn symlink(&mut self, target: &str, path: &str) -> Result<()> {
        self.at(path, |path| std::os::unix::fs::symlink(target, path))
    }

    fn hard_link(&mut self, target: &str, path: &str) -> Result<()> {
        self.at(path, |path| fs::hard_link(self.resolve(target), path))
    }

    fn set_attributes(&mut self, path: &str, attributes: &Attributes, follow: bool) -> Result<()> {
        self.at(path, |path| replace::set_attributes(path, attributes, follow))
    }
}

/// Scripts are run from it, and hardened hosts mount /tmp `noexec`.
fn new_scratch(home: &Path) -> io::Result<TempDir> {
    let mut private = tempfile::Builder::new();
    private.prefix("understudy-").permissions(fs::Permissions::from_mode(0o700));
    let lets_programs_run = |folder: &TempDir| {
        let probe = private.tempfile_in(folder);
        probe.is_ok_and(|it| rustix::fs::access(it.path(), rustix::fs::Access::EXEC_OK).is_ok())
    };
    let places = [&std::env::temp_dir(), home, Path::new("/var/tmp")];
    let mut made = places.into_iter().filter_map(|place| private.tempdir_in(place).ok());
    made.find(lets_programs_run).map_or_else(|| private.tempdir(), Ok)
}

fn describe(path: &Path, follow: bool) -> io::Result<Metadata> {
    let found = if follow { fs::metadata(path) } else { fs::symlink_metadata(path) }?;
    let seconds = |whole: i64, nanos: i64| whole as f64 + nanos as f64 * 1e-9;
    let link = found.is_symlink().then(|| fs::read_link(path)).transpose()?;
    Ok(Metadata {
        kind: kind(found.file_type()),
        mode: found.mode() & 0o7777,
        uid: found.uid(),
        gid: found.gid(),
        size: found.size(),
        inode: found.ino(),
        device: found.dev(),
        links: found.nlink(),
        blocks: found.blocks(),
        block_size: found.blksize(),
        device_type: found.rdev(),
        accessed: seconds(found.atime(), found.atime_nsec()),
        modified: seconds(found.mtime(), found.mtime_nsec()),
        changed: seconds(found.ctime(), found.ctime_nsec()),
        link_target: link.map(|target| target.display().to_string()),
    })
}

fn kind(found: fs::FileType) -> FileKind {
    match found {
        _ if found.is_dir() => FileKind::Directory,
        _ if found.is_symlink() => FileKind::Link,
        _ if found.is_char_device() => FileKind::CharDevice,
        _ if found.is_block_device() => FileKind::BlockDevice,
        _ if found.is_fifo() => FileKind::Fifo,
        _ if found.is_socket() => FileKind::Socket,
        _ => FileKind::File,
    }
}

fn explain(error: &io::Error, path: &str) -> Error {
    use rustix::io::Errno as Os;
    let errno = match (Os::from_io_error(error), error.kind()) {
        (Some(Os::PERM), _) => Errno::NotPermitted,
        (Some(Os::NOEXEC), _) => Errno::NotExecutable,
        (Some(Os::LOOP), _) => Errno::LinkLoop,
        (_, ErrorKind::NotFound) => Errno::NotFound,
        (_, ErrorKind::PermissionDenied) => Errno::PermissionDenied,
        (_, ErrorKind::AlreadyExists) => Errno::Exists,
        (_, ErrorKind::NotADirectory) => Errno::NotADirectory,
        (_, ErrorKind::IsADirectory) => Errno::IsADirectory,
        (_, ErrorKind::InvalidInput) => Errno::Invalid,
        (_, ErrorKind::StorageFull) => Errno::NoSpace,
        (_, ErrorKind::ReadOnlyFilesystem) => Errno::ReadOnly,
        (_, ErrorKind::DirectoryNotEmpty) => Errno::NotEmpty,
        _ => return Error::Other(format!("{error}: '{path}'")),
    };
    Error::os(errno, path)
}
