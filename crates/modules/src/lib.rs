//! Ansible's modules, each written once against `System`.

mod call;

pub use call::{
    Attachment, Become, Content, Destination, Reply, Request, Target, Transfer, Transport, Verdict,
};
