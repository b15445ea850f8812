//! Content on its way into a file, and checksums of it.

use std::io::{self, Read, Write};

use md5::Md5;
use sha1::digest::DynDigest;
use sha1::{Digest, Sha1};
use understudy_system::{Error, Result};

use crate::framework::*;
use crate::{Content, Transfer};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Bytes(&'a [u8]),
    /// On the controller.
    Stored {
        path: &'a str,
        size: u64,
        checksum: &'a str,
    },
    /// A file on the host itself.
    Path(&'a str),
}

impl<'a> Source<'a> {
    /// `None` for a folder or a link.
    pub(crate) fn of(content: &'a Content) -> Option<Self> {
        match content {
            Content::Inline(bytes) => Some(Self::Bytes(bytes)),
            Content::Stored { path, size, checksum } => {
                Some(Self::Stored { path, size: *size, checksum })
            }
            Content::Directory | Content::Link(_) => None,
        }
    }

    pub(crate) fn size(self, host: &Host) -> Result<u64> {
        Ok(match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Stored { size, .. } => size,
            Self::Path(path) => host.target(path)?.map_or(0, |found| found.size),
        })
    }

    pub(crate) fn checksum(self, host: &Host) -> Result<String> {
        match self {
            Self::Bytes(bytes) => Ok(Algorithm::SHA1.of_bytes(bytes)),
            Self::Stored { checksum, .. } => Ok(checksum.to_owned()),
            Self::Path(path) => host.system().checksum(path),
        }
    }

    pub(crate) fn read(self, host: &Host) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.to_vec()),
            Self::Path(path) => host.system().read(path),
            Self::Stored { path, checksum, .. } => {
                let mut bytes = Vec::new();
                let read = open(host.transfer, path, checksum)?.read_to_end(&mut bytes);
                read.map(|_| bytes).map_err(|error| Error::Other(format!("{path}: {error}")))
            }
        }
    }

    /// A copy of it in the host's scratch folder.
    pub(crate) fn stage(self, host: &Host, name: &str, mode: u32) -> Result<String> {
        let system = host.system();
        match self {
            Self::Bytes(mut bytes) => system.write_scratch(name, &mut bytes, mode),
            Self::Stored { path, checksum, .. } => {
                system.write_scratch(name, &mut open(host.transfer, path, checksum)?, mode)
            }
            Self::Path(path) => {
                system.write_scratch(name, &mut system.read(path)?.as_slice(), mode)
            }
        }
    }
}

/// A file from the controller. Its last read fails unless it is whole and as it was announced,
/// so a transfer that is cut short replaces nothing.
pub(super) fn open<'a>(
    transfer: &'a dyn Transfer,
    path: &str,
    checksum: &'a str,
) -> Result<impl Read + use<'a>> {
    let stream = transfer.open(path).map_err(|error| Error::Other(format!("{path}: {error}")))?;
    Ok(Verified { stream, hasher: Sha1::new(), checksum })
}

struct Verified<'a> {
    stream: Box<dyn Read + 'a>,
    hasher: Sha1,
    checksum: &'a str,
}

impl Read for Verified<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        Digest::update(&mut self.hasher, &buffer[..count]);
        let is_over = count == 0 && !buffer.is_empty();
        if is_over && hex::encode(self.hasher.clone().finalize()) != self.checksum {
            return Err(io::Error::other("the file changed or was cut short on its way"));
        }
        Ok(count)
    }
}

/// A hash function, by Python's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Algorithm(&'static str);

impl Algorithm {
    pub(crate) const NAMES: &'static [&'static str] =
        &["md5", "sha1", "sha224", "sha256", "sha384", "sha512"];
    pub(crate) const MD5: Self = Self("md5");
    pub(crate) const SHA1: Self = Self("sha1");

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|known| **known == name).map(|known| Self(known))
    }

    pub(crate) fn of_bytes(self, bytes: &[u8]) -> String {
        let mut hasher = self.hasher();
        hasher.0.update(bytes);
        hasher.finish()
    }

    pub(crate) fn of_stream(self, stream: &mut dyn Read) -> io::Result<String> {
        let mut hasher = self.hasher();
        io::copy(stream, &mut hasher)?;
        Ok(hasher.finish())
    }

    pub(crate) fn of_file(self, host: &Host, path: &str) -> Result<String> {
        if self == Self::SHA1 {
            return host.system().checksum(path);
        }
        let mut hasher = self.hasher();
        host.system().read_into(path, &mut hasher)?;
        Ok(hasher.finish())
    }

    fn hasher(self) -> Hasher {
        Hasher(match self.0 {
            "md5" => Box::new(Md5::new()),
            "sha1" => Box::new(Sha1::new()),
            "sha224" => Box::new(sha2::Sha224::new()),
            "sha256" => Box::new(sha2::Sha256::new()),
            "sha384" => Box::new(sha2::Sha384::new()),
            _ => Box::new(sha2::Sha512::new()),
        })
    }
}

struct Hasher(Box<dyn DynDigest>);

impl Hasher {
    fn finish(self) -> String {
        hex::encode(self.0.finalize())
    }
}

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
