//! The controller's end of the streams that a request opens.

use std::io::{self, Read};

use understudy_controller::Controller;

use crate::{Content, Request, Transfer};

/// Serves a request's own attachments and takes the file that it fetches. Nothing else.
pub struct ControllerFiles<'a> {
    pub request: &'a Request,
    pub controller: &'a dyn Controller,
}

impl Transfer for ControllerFiles<'_> {
    fn open(&self, stored_path: &str) -> io::Result<Box<dyn Read + '_>> {
        let is_attached = self.request.attachments.iter().any(
            |file| matches!(&file.content, Content::Stored { path, .. } if path == stored_path),
        );
        if !is_attached {
            return Err(refusal("the host asked for a file that the task does not send"));
        }
        self.controller.open(stored_path)
    }

    fn deliver(&self, content: &mut dyn Read) -> io::Result<()> {
        match &self.request.destination {
            Some(destination) => self.controller.write(&destination.path, content, None),
            None => Err(refusal("the host sent a file that the task does not fetch")),
        }
    }
}

fn refusal(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, reason)
}
