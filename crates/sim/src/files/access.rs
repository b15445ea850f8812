//! Who may do what to a file.

use understudy_system::Identity;

use super::Node;

/// The part of a process that the file system asks about.
#[derive(Clone, Copy, Debug)]
pub struct Caller<'a> {
    pub uid: u32,
    pub gid: u32,
    pub groups: &'a [u32],
    pub current_dir: &'a str,
    pub umask: u32,
    /// Seconds since the epoch.
    pub now: f64,
    /// It takes the preset's word for what is unverified.
    pub trusts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read = 4,
    Write = 2,
    Execute = 1,
}

impl<'a> Caller<'a> {
    pub const ROOT: Caller<'static> = Caller {
        uid: 0,
        gid: 0,
        groups: &[],
        current_dir: "/",
        umask: 0o022,
        now: 0.0,
        trusts: true,
    };

    pub fn new(identity: &'a Identity, now: f64) -> Self {
        let Identity { uid, gid, groups, current_dir, umask, .. } = identity;
        Self { uid: *uid, gid: *gid, groups, current_dir, umask: *umask, now, trusts: false }
    }

    pub fn trusting(&self) -> Self {
        Self { trusts: true, ..*self }
    }

    pub fn may(&self, access: Access, node: &Node) -> bool {
        if self.uid == 0 {
            return access != Access::Execute || node.is_dir() || node.mode & 0o111 != 0;
        }
        let shift = match () {
            () if self.uid == node.uid => 6,
            () if self.is_in(node.gid) => 3,
            () => 0,
        };
        (node.mode >> shift) & access as u32 != 0
    }

    pub(super) fn owns(&self, node: &Node) -> bool {
        self.uid == 0 || self.uid == node.uid
    }

    pub(super) fn is_in(&self, gid: u32) -> bool {
        self.gid == gid || self.groups.contains(&gid)
    }
}
