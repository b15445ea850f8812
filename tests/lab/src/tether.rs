//! A child that cleans up and ends when its input closes, as it does even if we are killed.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

pub(crate) struct Tethered(pub(crate) Child);

impl Tethered {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        // In a group of its own, so that Ctrl-C does not cut the cleaning short.
        command.stdin(Stdio::piped()).process_group(0).spawn().map(Self)
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        // Waiting closes the input first.
        let _ = self.0.wait();
    }
}
