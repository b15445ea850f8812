//! The agent: runs modules on the machine where it is, for a controller at the other end of its
//! standard input and output. Both ends of the conversation are here.
//!
//! It prints [`GREETING`]. Then the controller sends a batch of requests, and the agent answers
//! each in turn, streaming files either way as a module needs them. It ends when its input does.
#![allow(clippy::disallowed_methods)]

mod client;
mod server;
mod wire;

pub use client::{receive_reply, send_requests};
pub use server::serve;

/// The same for any two builds that behave alike.
pub const SOURCE_HASH: &str = env!("SOURCE_HASH");
pub const GREETING: &str = concat!("understudy-agent ", env!("SOURCE_HASH"), "\n");
