//! The controller's end.

use std::io::{self, Read, Write};

use understudy_modules::{Reply, Request, Transfer};

use crate::wire::{Message, Stream, receive, send, send_stream};

pub fn send_requests(agent: &mut dyn Write, requests: &[Request]) -> io::Result<()> {
    send(agent, requests)
}

/// Serves the streams of the request now running, until its reply comes.
pub fn receive_reply(agent: &mut (impl Read + Write), files: &dyn Transfer) -> io::Result<Reply> {
    loop {
        match receive(agent)? {
            Message::Reply(reply) => return Ok(*reply),
            Message::Open(path) => send_stream(agent, files.open(&path))?,
            Message::Deliver => {
                let outcome = files.deliver(&mut Stream::new(&mut *agent));
                send(agent, &outcome.map_err(|error| error.to_string()))?;
            }
            Message::Crashed(place) => {
                return Err(io::Error::other(format!("a bug in Understudy, at {place}")));
            }
        }
    }
}
