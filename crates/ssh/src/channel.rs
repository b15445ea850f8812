//! The input and output of a process on a host, as a stream that can be interrupted.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use rustix::net::{RecvFlags, recv};
use understudy_controller::Controller;

/// How often a wait looks up to see whether it should end.
const TICK: Duration = Duration::from_millis(100);
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

/// Reads and writes fail with [`ErrorKind::TimedOut`] past the deadline, and fail on Ctrl-C.
/// Dropping it closes the process's input.
pub struct Channel {
    reader: BufReader<Socket>,
    child: Child,
    /// A file never fills as a pipe does, so nothing has to drain it.
    stderr: File,
}

struct Socket {
    stream: UnixStream,
    deadline: Option<Instant>,
    controller: Arc<dyn Controller>,
}

impl Channel {
    pub(crate) fn spawn(mut command: Command, controller: Arc<dyn Controller>) -> io::Result<Self> {
        let (stream, theirs) = UnixStream::pair()?;
        stream.set_read_timeout(Some(TICK))?;
        stream.set_write_timeout(Some(TICK))?;
        let (theirs, stderr) = (OwnedFd::from(theirs), tempfile::tempfile()?);
        let child = command
            .stdin(theirs.try_clone()?)
            .stdout(theirs)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let socket = Socket { stream, deadline: None, controller };
        Ok(Self { reader: BufReader::with_capacity(1 << 15, socket), child, stderr })
    }

    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.reader.get_mut().deadline = deadline;
    }

    /// Whether it is still open, with nothing unread: fit for another request.
    pub fn is_quiet(&self) -> bool {
        let flags = RecvFlags::PEEK | RecvFlags::DONTWAIT;
        self.reader.buffer().is_empty()
            && recv(&self.reader.get_ref().stream, &mut [0], flags) == Err(rustix::io::Errno::AGAIN)
    }

    /// Copies all that comes before `marker` into `sink`, and drops the marker.
    pub fn copy_until(&mut self, marker: &[u8], sink: &mut dyn Write) -> io::Result<()> {
        let mut window = Vec::new();
        loop {
            let (held, fresh) = (window.len(), self.reader.fill_buf()?);
            if fresh.is_empty() {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            window.extend_from_slice(fresh);
            if let Some(at) = memchr::memmem::find(&window, marker) {
                self.reader.consume(at + marker.len() - held);
                return sink.write_all(&window[..at]);
            }
            self.reader.consume(window.len() - held);
            let settled = window.len().saturating_sub(marker.len());
            sink.write_all(&window[..settled])?;
            window.drain(..settled);
        }
    }

    /// Closes the input, lets the process end, and gives what `ssh` complained of.
    pub fn close(&mut self) -> String {
        let _ = self.reader.get_ref().stream.shutdown(Shutdown::Write);
        let started = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && started.elapsed() < TIME_TO_EXIT {
            thread::sleep(Duration::from_millis(1));
        }
        self.kill();
        let mut complaint = Vec::new();
        let _ = self.stderr.rewind().and_then(|()| self.stderr.read_to_end(&mut complaint));
        String::from_utf8_lossy(&complaint).trim().replace('\r', "")
    }

    /// For a process that is not listening. One that belongs to another user ends by itself.
    pub fn kill(&mut self) {
        let _ = self.reader.get_ref().stream.shutdown(Shutdown::Both);
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

impl Socket {
    fn patiently(
        &self,
        mut step: impl FnMut(&UnixStream) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            if self.controller.is_interrupted() {
                return Err(io::Error::other("interrupted"));
            }
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Err(ErrorKind::TimedOut.into());
            }
            match step(&self.stream) {
                Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                done => return done,
            }
        }
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.patiently(|mut stream| stream.read(buffer))
    }
}

impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl BufRead for Channel {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.reader.consume(amount);
    }
}

impl Write for Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.reader.get_ref().patiently(|mut stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
