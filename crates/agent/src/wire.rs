//! Messages and streams, as frames that each begin with their length.

use std::io::{self, ErrorKind, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use understudy_modules::Reply;

const CHUNK: usize = 1 << 16;

/// What the agent says.
#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
    Reply(Box<Reply>),
    /// Asks for a stream of this attachment.
    Open(String),
    /// A stream of the fetched file follows. The answer is an [`Outcome`].
    Deliver,
    /// Where in its source it panicked.
    Crashed(String),
}

pub(crate) type Outcome = Result<(), String>;

pub(crate) fn send(peer: &mut dyn Write, message: &(impl Serialize + ?Sized)) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    send_frame(peer, &mut frame)
}

pub(crate) fn receive<T: DeserializeOwned>(peer: &mut dyn Read) -> io::Result<T> {
    let length = receive_length(peer)?;
    let mut frame = Vec::with_capacity(length.min(CHUNK));
    if peer.take(length as u64).read_to_end(&mut frame)? < length {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    postcard::from_bytes(&frame).map_err(|error| io::Error::new(ErrorKind::InvalidData, error))
}

/// Sends chunks, an empty one, and whether `source` could be read to its end.
pub(crate) fn send_stream(peer: &mut dyn Write, source: io::Result<impl Read>) -> io::Result<()> {
    let mut frame = vec![0; 4 + CHUNK];
    let outcome = match source {
        Err(error) => Err(error),
        Ok(mut source) => loop {
            match source.read(&mut frame[4..]) {
                Ok(0) => break Ok(()),
                Ok(length) => send_frame(peer, &mut frame[..4 + length])?,
                Err(error) => break Err(error),
            }
        },
    };
    send_frame(peer, &mut [0; 4])?;
    send(peer, &outcome.map_err(|error| error.to_string()))
}

/// The first four bytes of `frame` are room for the length, so that it all goes in one write.
fn send_frame(peer: &mut dyn Write, frame: &mut [u8]) -> io::Result<()> {
    let length = u32::try_from(frame.len() - 4).map_err(|_| ErrorKind::FileTooLarge)?;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    peer.write_all(frame)
}

fn receive_length(peer: &mut dyn Read) -> io::Result<usize> {
    let mut length = [0; 4];
    peer.read_exact(&mut length)?;
    Ok(u32::from_le_bytes(length) as usize)
}

/// Reads what [`send_stream`] sent. One that was cut short is an error, never a shorter file.
pub(crate) struct Stream<R: Read> {
    peer: R,
    left_in_chunk: usize,
    ended: bool,
}

impl<R: Read> Stream<R> {
    pub(crate) fn new(peer: R) -> Self {
        Self { peer, left_in_chunk: 0, ended: false }
    }
}

impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ended || buffer.is_empty() {
            return Ok(0);
        }
        if self.left_in_chunk == 0 {
            self.left_in_chunk = receive_length(&mut self.peer)?;
        }
        if self.left_in_chunk == 0 {
            let outcome: Outcome = receive(&mut self.peer)?;
            self.ended = true;
            return outcome.map(|()| 0).map_err(io::Error::other);
        }
        let wanted = buffer.len().min(self.left_in_chunk);
        match self.peer.read(&mut buffer[..wanted])? {
            0 => Err(ErrorKind::UnexpectedEof.into()),
            length => {
                self.left_in_chunk -= length;
                Ok(length)
            }
        }
    }
}

impl<R: Read> Drop for Stream<R> {
    /// The next message comes after the rest of the stream.
    fn drop(&mut self) {
        let _ = io::copy(self, &mut io::sink());
    }
}

#[cfg(test)]
mod tests {
    use understudy_value::Value;

    use super::*;

    fn sent(content: &[u8]) -> Vec<u8> {
        let mut wire = Vec::new();
        send_stream(&mut wire, Ok(content)).unwrap();
        wire
    }

    #[test]
    fn a_stream_cut_anywhere_is_an_error() {
        let wire = sent(b"some content");
        for length in 0..wire.len() {
            assert!(Stream::new(&wire[..length]).read_to_end(&mut Vec::new()).is_err());
        }
    }

    #[test]
    fn a_reply_nested_without_end_is_refused() {
        let nested = |depth| (0..depth).fold(Value::null(), |inner, _| vec![inner].into());
        let through = |value: Value| {
            let mut wire = Vec::new();
            send(&mut wire, &value).unwrap();
            receive::<Value>(&mut wire.as_slice()).ok()
        };
        assert_eq!(through(nested(300)), None);
        assert_eq!(through(nested(200)), Some(nested(200)));
    }

    #[test]
    fn an_abandoned_stream_leaves_the_next_message_readable() {
        let mut wire = sent(&vec![7; 3 * CHUNK]);
        send(&mut wire, "next").unwrap();
        let mut peer = wire.as_slice();
        Stream::new(&mut peer).read_exact(&mut [0; 10]).unwrap();
        assert_eq!(receive::<String>(&mut peer).unwrap(), "next");
    }
}
