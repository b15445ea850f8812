//! Sending files from the controller with a request.

use std::io::{self, Read};

use understudy_text::{path, vault};

use super::Algorithm;
use crate::framework::*;
use crate::{Attachment, Content};

/// A larger file is sent only if the host asks for it.
const INLINE_LIMIT: u64 = 128 << 10;
/// Once a folder's files come to this much, the rest wait to be asked for too.
const INLINE_TOTAL: u64 = 1 << 20;
const MAX_DEPTH: usize = 64;

pub(crate) struct Packer<'a> {
    task: &'a dyn Task,
    decrypt: bool,

    inlined: u64,
    pub(crate) attachments: Vec<Attachment>,
}

impl<'a> Packer<'a> {
    pub(crate) fn new(task: &'a dyn Task, decrypt: bool) -> Self {
        Self { task, decrypt, inlined: 0, attachments: Vec::new() }
    }

    pub(crate) fn file(&mut self, path: &str, name: &str) -> Outcome<()> {
        let controller = self.task.controller();
        let unreadable = |error: io::Error| Failure::new(format!("could not read {path}: {error}"));
        let mut stream = controller.open(path).map_err(unreadable)?;
        let (size, mode) = controller.entry(path).map_or((0, 0o644), |it| (it.size, it.mode));
        let is_small = size <= INLINE_LIMIT && self.inlined < INLINE_TOTAL;
        let mut head = Vec::new();
        let wanted = if is_small { u64::MAX } else { 64 };
        stream.by_ref().take(wanted).read_to_end(&mut head).map_err(unreadable)?;
        let content = if self.decrypt && vault::is_encrypted(&head) {
            Content::Inline(self.task.read(path)?)
        } else if is_small {
            self.inlined += size;
            Content::Inline(head)
        } else {
            let checksum =
                Algorithm::SHA1.of_stream(&mut head.chain(stream)).map_err(unreadable)?;
            Content::Stored { path: path.to_owned(), size, checksum }
        };
        self.attachments.push(Attachment { name: name.to_owned(), mode, content });
        Ok(())
    }

    /// A folder, then all that it holds.
    pub(crate) fn tree(&mut self, folder: &str, name: &str, follow: bool) -> Outcome<()> {
        if path::parts(name).count() > MAX_DEPTH {
            return fail!("{folder} is more than {MAX_DEPTH} folders deep");
        }
        let controller = self.task.controller();
        self.attachments.push(Attachment {
            name: name.to_owned(),
            mode: 0,
            content: Content::Directory,
        });
        let listing = controller.list(folder);
        for child in
            listing.map_err(|error| Failure::new(format!("could not read {folder}: {error}")))?
        {
            let (source, name) = (path::join(folder, &child), path::join(name, &child));
            let stays_link = |target: &String| {
                let target = path::absolute(folder, target);
                let leads_back = path::join(folder, "").starts_with(&path::join(&target, ""));
                !follow || leads_back || controller.entry(&source).is_none()
            };
            match controller.link_target(&source).filter(stays_link) {
                Some(target) => {
                    self.attachments.push(Attachment {
                        name,
                        mode: 0,
                        content: Content::Link(target),
                    });
                }
                None if controller.is_dir(&source) => self.tree(&source, &name, follow)?,
                None => self.file(&source, &name)?,
            }
        }
        Ok(())
    }
}
