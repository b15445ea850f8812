//! Reading a file a chunk at a time, from a descriptor that the shell keeps open.

use std::collections::VecDeque;
use std::io::{self, Read};

use understudy_system::Result;

use super::{Shell, explain, word};

/// A shell has one of these at a time.
pub(super) struct Download<'a> {
    shell: &'a Shell,
    path: String,
    chunk: VecDeque<u8>,
}

impl<'a> Download<'a> {
    pub(super) fn start(shell: &'a Shell, path: &str) -> Result<Self> {
        shell.text(&format!("command exec 6<{}", word(path)), path)?;
        Ok(Self { shell, path: path.to_owned(), chunk: VecDeque::new() })
    }

    fn refill(&mut self) -> Result<()> {
        // Unlike head, dd never takes more from the descriptor than it passes on.
        let ending = self.shell.stream("dd bs=65536 count=64 <&6", &mut self.chunk)?;
        if ending.status == 0 { Ok(()) } else { Err(explain(&ending.note, &self.path)) }
    }
}

impl Read for Download<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.is_empty() {
            self.refill().map_err(io::Error::other)?;
        }
        self.chunk.read(buffer)
    }
}

impl Drop for Download<'_> {
    fn drop(&mut self) {
        let _ = self.shell.text("exec 6<&-", &self.path);
    }
}
