//! Open files and pipes. Programs run one after another, so a pipe holds all that is written to it.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::io::BufRead;
use std::rc::Rc;

use understudy_system::Result;

use crate::files::{Inode, MAX_BYTES};
use crate::{Session, not_simulated};

#[derive(Clone)]
pub(crate) enum Stream {
    /// Also a file that is open for reading.
    Pipe(Rc<RefCell<VecDeque<u8>>>),
    /// A file that is open for writing, at its end.
    File(Inode),
}

impl Stream {
    pub(crate) fn pipe(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Pipe(Rc::new(RefCell::new(bytes.into().into())))
    }

    pub(crate) fn read_all(&self) -> Vec<u8> {
        if let Self::Pipe(pipe) = self { pipe.take().into() } else { Vec::new() }
    }

    /// Up to and including `end`.
    pub(crate) fn read_until(&self, end: u8) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Self::Pipe(pipe) = self {
            // Memory cannot fail to be read.
            let _ = pipe.borrow_mut().read_until(end, &mut bytes);
        }
        bytes
    }

    pub(crate) fn write(&self, session: &mut Session, bytes: &[u8]) -> Result<()> {
        session.spend(bytes.len() as u64 / 256)?;
        match self {
            Self::Pipe(pipe) if pipe.borrow().len() + bytes.len() > MAX_BYTES => {
                Err(not_simulated(format!("output of more than {} MiB", MAX_BYTES >> 20), ""))
            }
            Self::Pipe(pipe) => {
                pipe.borrow_mut().extend(bytes);
                Ok(())
            }
            Self::File(inode) => session.change(|files, by| files.append(*inode, bytes, by.now)),
        }
    }
}

/// The descriptor that a path such as `/dev/stderr` stands for.
pub(crate) fn descriptor_named(path: &str) -> Option<i32> {
    match path.strip_prefix("/dev/")? {
        "stdin" => Some(0),
        "stdout" => Some(1),
        "stderr" => Some(2),
        other => other.strip_prefix("fd/")?.parse().ok(),
    }
}

/// A process's streams, by descriptor.
#[derive(Clone, Default)]
pub(crate) struct Streams(pub BTreeMap<i32, Stream>);

impl Streams {
    /// A closed descriptor gives nothing and keeps nothing.
    pub(crate) fn get(&self, descriptor: i32) -> Stream {
        self.0.get(&descriptor).cloned().unwrap_or_else(|| Stream::pipe([]))
    }

    pub(crate) fn with(&self, descriptor: i32, stream: Stream) -> Self {
        let mut streams = self.clone();
        streams.0.insert(descriptor, stream);
        streams
    }
}
