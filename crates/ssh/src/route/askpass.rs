//! Hands `ssh` a password without putting it in a file, an argument or the environment.
//!
//! `ssh` runs this same program to ask for it, which fetches it through a private socket.

use std::fs::Permissions;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::thread;

use tempfile::TempDir;

use crate::helper;

pub(crate) const SOCKET_VARIABLE: &str = "UNDERSTUDY_ASKPASS_SOCKET";

/// Offers the password until it is dropped.
pub(super) struct Offer {
    folder: TempDir,
    password: Option<Arc<str>>,
}

impl Offer {
    pub(super) fn to(ssh: &mut Command, password: &str) -> io::Result<Self> {
        let program = helper::program().ok_or(ErrorKind::Unsupported)?;
        let folder =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
        let socket = folder.path().join("socket");
        let listener = UnixListener::bind(&socket)?;
        ssh.env("SSH_ASKPASS", program).env("SSH_ASKPASS_REQUIRE", "force");
        ssh.env(SOCKET_VARIABLE, socket);
        let password: Arc<str> = password.into();
        let offered = Arc::downgrade(&password);
        thread::Builder::new().spawn(move || {
            while let (Ok((mut asker, _)), Some(password)) = (listener.accept(), offered.upgrade())
            {
                let _ = writeln!(asker, "{password}");
            }
        })?;
        Ok(Self { folder, password: Some(password) })
    }
}

impl Drop for Offer {
    /// Wakes the thread, to find that there is nothing left to offer.
    fn drop(&mut self) {
        self.password.take();
        let _ = UnixStream::connect(self.folder.path().join("socket"));
    }
}

/// `ssh` also asks this way whether to trust a host key, and for a key's passphrase.
pub(crate) fn answer(prompt: &str, socket: &Path) -> io::Result<()> {
    if prompt.contains("(yes/no") || prompt.starts_with("Enter passphrase") {
        return Err(ErrorKind::InvalidInput.into());
    }
    io::copy(&mut UnixStream::connect(socket)?, &mut io::stdout()).map(drop)
}
