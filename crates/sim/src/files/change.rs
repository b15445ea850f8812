//! The system calls that change files, with Linux's checks and errors.

use std::sync::Arc;

use understudy_system::{Attributes, Errno, Error, Result};

use super::resolve::{Place, unknown_content, unknown_entries};
use super::{Access, Caller, Content, FileSystem, Inode, MAX_BYTES, Node};
use crate::not_simulated;

const SETUID: u32 = 0o4000;
const SETGID: u32 = 0o2000;
const STICKY: u32 = 0o1000;

fn fail<T>(errno: Errno, path: &str) -> Result<T> {
    Err(Error::os(errno, path))
}

impl FileSystem {
    /// Opens a file to write to it in place, creating it if need be.
    pub fn open_for_writing(&mut self, caller: &Caller, path: &str, keep: bool) -> Result<Inode> {
        let place = self.place(caller, path, true)?;
        let place = if keep { place.known()? } else { place };
        let inode = match place.inode {
            None if path.ends_with('/') => return fail(Errno::IsADirectory, path),
            None => return self.create_at(caller, &place, path, Node::file([]).mode(0o666)),
            Some(inode) if self.node(inode).is_dir() => return fail(Errno::IsADirectory, path),
            Some(_) => self.allowed(caller, path, Access::Write)?,
        };
        if !keep {
            self.set_content(inode, Content::Bytes(Arc::default()), caller.now);
        }
        Ok(inode)
    }

    pub fn set_content(&mut self, inode: Inode, content: Content, now: f64) {
        if self.node(inode).content != Content::Null {
            let node = self.node_mut(inode);
            (node.content, node.modified, node.changed) = (content, now, now);
        }
    }

    pub fn append(&mut self, inode: Inode, more: &[u8], now: f64) -> Result<()> {
        if more.is_empty() || self.node(inode).content == Content::Null {
            return Ok(());
        }
        let node = self.node_mut(inode);
        (node.modified, node.changed) = (now, now);
        match &mut node.content {
            Content::Bytes(bytes) if bytes.len() + more.len() > MAX_BYTES => {
                return Err(not_simulated(
                    format!("a file of more than {} MiB", MAX_BYTES >> 20),
                    "",
                ));
            }
            Content::Bytes(bytes) => Arc::make_mut(bytes).extend_from_slice(more),
            content => *content = Node::unknown_file().content,
        }
        Ok(())
    }

    /// Puts a new file in the place of whatever is there, as writing beside it and renaming does.
    pub fn replace(
        &mut self,
        caller: &Caller,
        path: &str,
        content: Content,
        attributes: &Attributes,
    ) -> Result<()> {
        let place = self.place(caller, path, false)?;
        let mut node = self.fresh(caller, &place, Node::new(content).mode(0o666));
        match place.inode.map(|inode| self.node(inode)) {
            Some(old) if old.is_dir() => return fail(Errno::IsADirectory, path),
            Some(Node { content: Content::Link(_), .. }) | None => {}
            Some(old) if caller.owns(old) => node = node.mode(old.mode).owner(old.uid, old.gid),
            Some(old) => node.mode = old.mode,
        }
        self.check_unlink(caller, &place, path)?;
        apply(caller, &mut node, attributes).or_else(|errno| fail(errno, path))?;
        self.add(place.parent(), &place.name, node);
        self.stamp(place.parent(), caller);
        Ok(())
    }

    /// Makes a file, a folder or a link, owned by the caller, where nothing is yet.
    pub fn create(&mut self, caller: &Caller, path: &str, node: Node) -> Result<Inode> {
        let place = self.vacant(caller, path)?;
        self.create_at(caller, &place, path, node)
    }

    pub fn hard_link(&mut self, caller: &Caller, target: &str, path: &str) -> Result<()> {
        let inode = self.existing(caller, target, false)?;
        let place = self.vacant(caller, path)?;
        let node = self.node(inode);
        let open_to_caller = caller.may(Access::Read, node) && caller.may(Access::Write, node);
        if !caller.owns(node) && !open_to_caller {
            return fail(Errno::NotPermitted, path);
        }
        self.check_unlink(caller, &place, path)?;
        if node.is_dir() {
            return fail(Errno::NotPermitted, path);
        }
        self.set_name(place.parent(), &place.name, Some(inode));
        self.stamp(place.parent(), caller);
        Ok(())
    }

    /// Removes a file, a link or an empty folder.
    pub fn unlink(&mut self, caller: &Caller, path: &str) -> Result<()> {
        let (place, inode) = self.occupied(caller, path)?;
        self.check_unlink(caller, &place, path)?;
        self.check_empty(inode, path)?;
        self.set_name(place.parent(), &place.name, None);
        self.stamp(place.parent(), caller);
        Ok(())
    }

    /// Removes a whole tree, with whatever unknown things it holds.
    pub fn remove_tree(&mut self, caller: &Caller, path: &str) -> Result<()> {
        let (_, inode) = self.occupied(caller, path)?;
        if let Some(folder) = self.node(inode).as_directory() {
            let names: Vec<_> =
                folder.entries().map(|(name, _)| format!("{path}/{name}")).collect();
            if folder.partial || !names.is_empty() {
                self.allowed(caller, path, Access::Read)?;
            }
            if folder.partial {
                self.allowed(caller, path, Access::Write)?;
            }
            names.iter().try_for_each(|inner| self.remove_tree(caller, inner))?;
            if let Content::Directory(folder) = &mut self.node_mut(inode).content {
                folder.partial = false;
            }
        }
        self.unlink(caller, path)
    }

    pub fn rename(&mut self, caller: &Caller, from: &str, to: &str) -> Result<()> {
        // Linux walks to both folders before it looks for the source.
        self.place(caller, from, false)?;
        let target = self.place(caller, to, false)?;
        let (source, inode) = self.occupied(caller, from)?;
        let is_dir = self.node(inode).is_dir();
        if to.ends_with('/') && !is_dir {
            return fail(Errno::NotADirectory, to);
        }
        if target.above.iter().any(|(folder, _)| *folder == inode) {
            return fail(Errno::Invalid, from);
        }
        if source.above.iter().any(|(folder, _)| Some(*folder) == target.inode) {
            return fail(Errno::NotEmpty, to);
        }
        if target.inode == Some(inode) {
            return Ok(());
        }
        self.check_unlink(caller, &source, from)?;
        self.check_unlink(caller, &target, to)?;
        match target.inode.map(|old| self.node(old).is_dir()) {
            Some(false) if is_dir => return fail(Errno::NotADirectory, to),
            Some(true) if !is_dir => return fail(Errno::IsADirectory, to),
            _ => {}
        }
        if is_dir && source.parent() != target.parent() {
            self.allowed(caller, from, Access::Write)?;
        }
        target.inode.map_or(Ok(()), |old| self.check_empty(old, to))?;
        self.set_name(target.parent(), &target.name, Some(inode));
        self.set_name(source.parent(), &source.name, None);
        self.node_mut(inode).changed = caller.now;
        self.stamp(source.parent(), caller);
        self.stamp(target.parent(), caller);
        Ok(())
    }

    pub fn set_attributes(
        &mut self,
        caller: &Caller,
        path: &str,
        attributes: &Attributes,
        follow: bool,
    ) -> Result<()> {
        let inode = self.existing(caller, path, follow)?;
        apply(caller, self.node_mut(inode), attributes).or_else(|errno| fail(errno, path))
    }

    /// Sets a file's times to now, which anyone who may write to it can do.
    pub fn touch(&mut self, caller: &Caller, path: &str) -> Result<()> {
        let inode = self.existing(caller, path, true)?;
        if !caller.owns(self.node(inode)) {
            self.allowed(caller, path, Access::Write)?;
        }
        self.node_mut(inode).accessed = caller.now;
        self.stamp(inode, caller);
        Ok(())
    }

    /// A file's content as `cp` takes it, known or not.
    pub fn content(&self, caller: &Caller, path: &str) -> Result<Content> {
        match &self.node(self.allowed(caller, path, Access::Read)?).content {
            Content::Directory(_) => fail(Errno::IsADirectory, path),
            Content::Link(_) => Err(unknown_content(path)),
            Content::Null => Ok(Content::Bytes(Arc::default())),
            content => Ok(content.clone()),
        }
    }

    fn vacant(&self, caller: &Caller, path: &str) -> Result<Place> {
        let place = self.place(caller, without_final_slash(path), false)?.known()?;
        if place.inode.is_some() { fail(Errno::Exists, path) } else { Ok(place) }
    }

    fn occupied(&self, caller: &Caller, path: &str) -> Result<(Place, Inode)> {
        let place = self.place(caller, without_final_slash(path), false)?.known()?;
        match place.inode {
            None => fail(Errno::NotFound, path),
            Some(Inode::ROOT) => fail(Errno::Invalid, path),
            Some(inode) if path.ends_with('/') && !self.node(inode).is_dir() => {
                fail(Errno::NotADirectory, path)
            }
            Some(inode) => Ok((place, inode)),
        }
    }

    fn create_at(
        &mut self,
        caller: &Caller,
        place: &Place,
        path: &str,
        node: Node,
    ) -> Result<Inode> {
        self.check_unlink(caller, place, path)?;
        let node = self.fresh(caller, place, node);
        self.stamp(place.parent(), caller);
        Ok(self.add(place.parent(), &place.name, node))
    }

    /// The node as the caller would create it there.
    fn fresh(&self, caller: &Caller, place: &Place, mut node: Node) -> Node {
        let parent = self.node(place.parent());
        let inherits = parent.mode & SETGID != 0;
        if !matches!(node.content, Content::Link(_)) {
            node.mode &= !caller.umask;
        }
        if inherits && node.is_dir() {
            node.mode |= SETGID;
        }
        node.owner(caller.uid, if inherits { parent.gid } else { caller.gid }).dated(caller.now)
    }

    /// Whether the caller may give this name to something else, or to nothing.
    fn check_unlink(&self, caller: &Caller, place: &Place, path: &str) -> Result<()> {
        let parent = self.node(place.parent());
        if !caller.may(Access::Write, parent) {
            return fail(Errno::PermissionDenied, path);
        }
        let foreign = place.inode.is_some_and(|inode| !caller.owns(self.node(inode)));
        if parent.mode & STICKY != 0 && foreign && !caller.owns(parent) {
            return fail(Errno::NotPermitted, path);
        }
        Ok(())
    }

    fn check_empty(&self, inode: Inode, path: &str) -> Result<()> {
        match self.node(inode).as_directory() {
            Some(folder) if folder.entries().next().is_some() => fail(Errno::NotEmpty, path),
            Some(folder) if folder.partial => Err(unknown_entries(path)),
            _ => Ok(()),
        }
    }

    fn stamp(&mut self, inode: Inode, caller: &Caller) {
        let node = self.node_mut(inode);
        (node.modified, node.changed) = (caller.now, caller.now);
    }
}

fn without_final_slash(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" => path,
        trimmed => trimmed,
    }
}

/// `chown`, then `chmod`, then `utime`.
fn apply(caller: &Caller, node: &mut Node, wanted: &Attributes) -> std::result::Result<(), Errno> {
    if *wanted == Attributes::default() {
        return Ok(());
    }
    let gives_away = wanted.uid.is_some_and(|uid| uid != node.uid)
        || wanted.gid.is_some_and(|gid| gid != node.gid && !caller.is_in(gid));
    if !caller.owns(node) || (gives_away && caller.uid != 0) {
        return Err(Errno::NotPermitted);
    }
    if (wanted.uid.is_some() || wanted.gid.is_some()) && !node.is_dir() {
        node.mode &= if node.mode & 0o010 == 0 { !SETUID } else { !(SETUID | SETGID) };
    }
    node.uid = wanted.uid.unwrap_or(node.uid);
    node.gid = wanted.gid.unwrap_or(node.gid);
    if let Some(mode) = wanted.mode.filter(|_| !matches!(node.content, Content::Link(_))) {
        let may_set_group = caller.uid == 0 || caller.is_in(node.gid);
        node.mode = mode & if may_set_group { 0o7777 } else { 0o7777 & !SETGID };
    }
    node.accessed = wanted.accessed.unwrap_or(node.accessed);
    node.modified = wanted.modified.unwrap_or(node.modified);
    node.changed = caller.now;
    Ok(())
}
