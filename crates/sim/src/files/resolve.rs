//! From a path to a node, as Linux walks it; and the ways of looking at what is there.

use std::sync::Arc;

use sha1::{Digest, Sha1};
use understudy_system::{Errno, Error, Metadata, Result};

use super::{Access, Caller, Content, FileSystem, Inode, Question};
use crate::{not_simulated, quoted};

const MAX_LINKS: usize = 40;
const MAX_PATH: usize = 4096;

/// Where a path ends.
pub(super) struct Place {
    /// The folders from the root down, with their names.
    pub above: Vec<(Inode, String)>,
    /// Empty for the root.
    pub name: String,
    pub inode: Option<Inode>,
    /// Nothing is known to be there, and nothing is known not to be.
    pub unknown: bool,
}

impl Place {
    pub(super) fn parent(&self) -> Inode {
        self.above.last().map_or(Inode::ROOT, |(inode, _)| *inode)
    }

    fn is_in_system_folder(&self) -> bool {
        let top = self.above.first().map(|(_, name)| name.as_str());
        self.above.len() < 3 && matches!(top, Some("etc" | "opt" | "run" | "usr" | "var"))
    }

    fn path(&self) -> String {
        let folders = self.above.iter().flat_map(|(_, name)| ["/", name]);
        folders.chain(["/", &self.name]).collect()
    }

    pub(super) fn known(self) -> Result<Self> {
        if self.unknown { Err(unknown_path(&self.path())) } else { Ok(self) }
    }
}

fn unknown_path(path: &str) -> Error {
    let remedy = format!("files:\n  {}: {{ state: absent }}", quoted(path));
    not_simulated(format!("whether {path} exists"), remedy)
}

pub(super) fn unknown_content(path: &str) -> Error {
    let remedy = format!("files:\n  {}: {{ content: \"\" }}", quoted(path));
    not_simulated(format!("the content of {path}"), remedy)
}

pub(super) fn unknown_entries(path: &str) -> Error {
    let remedy = format!("files:\n  {}: {{ state: directory, unknown: false }}", quoted(path));
    not_simulated(format!("what the folder {path} holds"), remedy)
}

impl FileSystem {
    /// `None` if nothing is there.
    pub fn find(&self, caller: &Caller, path: &str, follow: bool) -> Result<Option<Inode>> {
        match self.place(caller, path, follow) {
            Ok(place) => Ok(place.known()?.inode),
            Err(error) if error.is(Errno::NotFound) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn existing(&self, caller: &Caller, path: &str, follow: bool) -> Result<Inode> {
        self.find(caller, path, follow)?.ok_or_else(|| Error::os(Errno::NotFound, path))
    }

    /// The node, if it exists and allows this.
    pub fn allowed(&self, caller: &Caller, path: &str, access: Access) -> Result<Inode> {
        let inode = self.existing(caller, path, true)?;
        let allowed = caller.may(access, self.node(inode));
        if allowed { Ok(inode) } else { Err(Error::os(Errno::PermissionDenied, path)) }
    }

    /// The absolute path with no link in it. Only the last name need not exist.
    pub fn real_path(&self, caller: &Caller, path: &str) -> Result<String> {
        Ok(self.place(caller, path, true)?.path())
    }

    /// Whether something was removed from this path, or declared absent.
    pub fn is_known_absent(&self, caller: &Caller, path: &str) -> bool {
        self.place(caller, path, true).is_ok_and(|place| {
            let folder = self.node(place.parent()).as_directory();
            folder.is_some_and(|folder| folder.entries.get(&*place.name) == Some(&None))
        })
    }

    pub fn read(&self, caller: &Caller, path: &str) -> Result<Arc<Vec<u8>>> {
        match &self.node(self.allowed(caller, path, Access::Read)?).content {
            Content::Bytes(bytes) => Ok(bytes.clone()),
            Content::Directory(_) => Err(Error::os(Errno::IsADirectory, path)),
            Content::Unknown { .. } => {
                let path = self.real_path(caller, path)?;
                self.note(caller, || Question::Content(path.clone()));
                Err(unknown_content(&path))
            }
            Content::Link(_) | Content::Null => Ok(Arc::default()),
        }
    }

    pub fn checksum(&self, caller: &Caller, path: &str) -> Result<String> {
        match &self.node(self.allowed(caller, path, Access::Read)?).content {
            Content::Unknown { checksum: Some(checksum), .. } => Ok(checksum.clone()),
            _ => Ok(hex::encode(Sha1::digest(&*self.read(caller, path)?))),
        }
    }

    pub fn list(&self, caller: &Caller, path: &str) -> Result<Vec<(String, Metadata)>> {
        let node = self.node(self.existing(caller, path, true)?);
        let folder = node.as_directory().ok_or_else(|| Error::os(Errno::NotADirectory, path))?;
        if !caller.may(Access::Read, node) {
            return Err(Error::os(Errno::PermissionDenied, path));
        }
        if folder.partial {
            let path = self.real_path(caller, path)?;
            self.note(caller, || Question::Entries(path.clone()));
            return Err(unknown_entries(&path));
        }
        let described = |(name, inode): (&str, _)| (name.into(), self.node(inode).metadata(inode));
        Ok(folder.entries().map(described).collect())
    }

    pub(crate) fn doubts(&self, name: &str) -> bool {
        self.doubted.iter().any(|stem| name.starts_with(stem))
    }

    pub(super) fn place(&self, caller: &Caller, path: &str, follow: bool) -> Result<Place> {
        let fail = |errno| Err(Error::os(errno, path));
        match path.len() {
            0 => return fail(Errno::NotFound),
            MAX_PATH.. => return fail(Errno::Invalid),
            _ => {}
        }
        let wants_folder = path.ends_with('/');
        let mut pending: Vec<&str> = names_in_reverse(path).collect();
        let named = pending.len();
        if !path.starts_with('/') {
            pending.extend(names_in_reverse(caller.current_dir));
        }
        let mut place =
            Place { above: Vec::new(), name: String::new(), inode: None, unknown: false };
        let mut links = 0;
        while let Some(name) = pending.pop() {
            let node = self.node(place.parent());
            // A process is already in its folder, whatever those above it allow.
            if (pending.len() < named || links > 0) && !caller.may(Access::Execute, node) {
                return fail(Errno::PermissionDenied);
            }
            if name == ".." {
                place.above.pop();
            }
            let Some(folder) = node.as_directory().filter(|_| !matches!(name, "." | "..")) else {
                continue;
            };
            let is_last = pending.is_empty();
            let is_unverified =
                |inode: &Inode| is_last && !caller.trusts && self.node(*inode).unverified;
            let Some(inode) = folder.get(name).filter(|inode| !is_unverified(inode)) else {
                let in_doubt = folder.partial || place.is_in_system_folder() && self.doubts(name);
                place.unknown = folder.entries.get(name).map_or(in_doubt, Option::is_some);
                place.name = name.to_owned();
                if place.unknown {
                    let whole = || {
                        pending.iter().rfold(place.path(), |path, name| format!("{path}/{name}"))
                    };
                    self.note(caller, || {
                        Question::Exists(understudy_text::path::normalize(&whole()))
                    });
                }
                return if is_last { Ok(place) } else { place.known().and(fail(Errno::NotFound)) };
            };
            match &self.node(inode).content {
                Content::Link(target) if follow || wants_folder || !is_last => {
                    links += 1;
                    if links > MAX_LINKS {
                        return fail(Errno::LinkLoop);
                    }
                    if target.starts_with('/') {
                        place.above.clear();
                    }
                    pending.extend(names_in_reverse(target));
                }
                Content::Directory(_) => place.above.push((inode, name.to_owned())),
                _ if wants_folder || !is_last => return fail(Errno::NotADirectory),
                _ => return Ok(Place { name: name.to_owned(), inode: Some(inode), ..place }),
            }
        }
        let (inode, name) = place.above.pop().unwrap_or((Inode::ROOT, String::new()));
        Ok(Place { name, inode: Some(inode), ..place })
    }
}

fn names_in_reverse(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').filter(|name| !name.is_empty())
}
