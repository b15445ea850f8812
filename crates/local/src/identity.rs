//! Who this process is.

use std::sync::LazyLock;
use std::{env, fs};

use rustix::fs::Mode;
use rustix::process;
use understudy_system::{Identity, User};

/// Read once, because the umask can only be read by setting it.
pub(crate) static IDENTITY: LazyLock<Identity> = LazyLock::new(|| {
    let umask = process::umask(Mode::from_raw_mode(0o077));
    process::umask(umask);
    let uid = process::geteuid().as_raw();
    let (name, home) = account(uid).unzip();
    Identity {
        user: name.or_else(|| env::var("USER").ok()).unwrap_or_else(|| uid.to_string()),
        uid,
        gid: process::getegid().as_raw(),
        groups: process::getgroups().unwrap_or_default().iter().map(|gid| gid.as_raw()).collect(),
        home: env::var("HOME").ok().or(home).unwrap_or_else(|| "/".to_owned()),
        current_dir: env::current_dir().unwrap_or_else(|_| "/".into()).display().to_string(),
        umask: umask.bits() as _,
        environment: env::vars_os()
            .map(|(name, value)| (name.display().to_string(), value.display().to_string()))
            .collect(),
    }
});

/// A user's name and home. A static binary cannot ask the C library, so this reads the file.
fn account(uid: u32) -> Option<(String, String)> {
    let accounts = fs::read_to_string("/etc/passwd").ok()?;
    let user = accounts.lines().filter_map(User::parse).find(|user| user.uid == uid)?;
    Some((user.name, user.home))
}
