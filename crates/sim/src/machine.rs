//! Files, programs and time, as modules ask for them.

use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use understudy_system::{
    Attributes, Command, Context, Errno, Error, Identity, Machine, Metadata, Output, Result,
};

use crate::Session;
use crate::files::{Content, MAX_BYTES, Node};

impl Machine for Session {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn set_context(&mut self, context: Context) {
        self.context = context;
    }

    fn metadata(&self, path: &str, follow: bool) -> Result<Option<Metadata>> {
        self.look(|files, caller| match files.find(caller, path, follow) {
            Err(error) if error.is(Errno::NotADirectory) => Ok(None),
            found => Ok(found?.map(|inode| files.node(inode).metadata(inode))),
        })
    }

    fn read_into(&self, path: &str, sink: &mut dyn Write) -> Result<()> {
        let bytes = self.look(|files, caller| files.read(caller, path))?;
        sink.write_all(&bytes).map_err(|error| Error::Other(error.to_string()))
    }

    fn checksum(&self, path: &str) -> Result<String> {
        self.look(|files, caller| files.checksum(caller, path))
    }

    fn list(&self, path: &str) -> Result<Vec<(String, Metadata)>> {
        self.look(|files, caller| files.list(caller, path))
    }

    /// It runs on a copy of the host, so it cannot change the host even by mistake.
    fn query(&self, command: &Command) -> Result<Output> {
        let mut copy = Session::new(self.host().clone(), self.identity.clone());
        (copy.login, copy.assumed) = (self.login.clone(), self.assumed.clone());
        let output = copy.run(&self.context.applied_to(command));
        self.host.borrow_mut().clock = copy.host().clock;
        output
    }

    fn scratch_dir(&self) -> Result<String> {
        let mut scratch = self.scratch.borrow_mut();
        let folder = scratch.get_or_insert_with(|| {
            let folder = "/tmp/.understudy-scratch".to_owned();
            self.put_own(&folder, Node::directory().mode(0o700));
            folder
        });
        Ok(folder.clone())
    }

    fn write_scratch(&self, name: &str, content: &mut dyn Read, mode: u32) -> Result<String> {
        let path = format!("{}/{name}", self.scratch_dir()?);
        self.put_own(&path, Node::new(drain(content, &path)?).mode(mode));
        Ok(path)
    }

    fn now(&self) -> DateTime<FixedOffset> {
        self.host().clock.now()
    }

    fn sleep(&self, duration: Duration) {
        self.host.borrow_mut().clock.advance(duration);
    }

    fn run(&mut self, command: &Command) -> Result<Output> {
        self.run_to_end(&self.context.applied_to(command))
    }

    /// The program runs at once, and the clock is put back. Its status is dated for its end.
    fn start(&mut self, command: &Command, stem: &str) -> Result<()> {
        let clock = self.host().clock;
        let output = match self.run(command) {
            Err(error @ Error::Os { .. }) => Output::failure(127, error.to_string()),
            output => output?,
        };
        let status = if output.timed_out { 137 } else { output.rc }.to_string().into_bytes();
        for (stream, bytes) in [("out", output.stdout), ("err", output.stderr), ("rc", status)] {
            self.write(&format!("{stem}.{stream}"), &mut bytes.as_slice(), &Attributes::default())?;
        }
        self.host_mut().clock = clock;
        Ok(())
    }

    fn write(&mut self, path: &str, content: &mut dyn Read, attributes: &Attributes) -> Result<()> {
        let content = drain(content, path)?;
        self.change(|files, caller| files.replace(caller, path, content, attributes))
    }

    fn create_dir(&mut self, path: &str) -> Result<()> {
        self.change(|files, caller| files.create(caller, path, Node::directory().mode(0o777)))?;
        Ok(())
    }

    fn remove(&mut self, path: &str) -> Result<()> {
        self.change(|files, caller| files.remove_tree(caller, path))
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        self.change(|files, caller| files.rename(caller, from, to))
    }

    fn symlink(&mut self, target: &str, path: &str) -> Result<()> {
        self.change(|files, caller| files.create(caller, path, Node::link(target)))?;
        Ok(())
    }

    fn hard_link(&mut self, target: &str, path: &str) -> Result<()> {
        self.change(|files, caller| files.hard_link(caller, target, path))
    }

    fn set_attributes(&mut self, path: &str, attributes: &Attributes, follow: bool) -> Result<()> {
        self.change(|files, caller| files.set_attributes(caller, path, attributes, follow))
    }
}

impl Session {
    fn put_own(&self, path: &str, node: Node) {
        let mut host = self.host.borrow_mut();
        let node = node.owner(self.identity.uid, self.identity.gid).dated(host.clock.timestamp());
        host.files.put(path, node);
    }
}

fn drain(content: &mut dyn Read, path: &str) -> Result<Content> {
    let mut bytes = Vec::new();
    let read = content.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    match read.map_err(|error| Error::Other(error.to_string()))? {
        ..=MAX_BYTES => Ok(Content::Bytes(Arc::new(bytes))),
        _ => {
            Err(crate::not_simulated(format!("{path}, of more than {} MiB,", MAX_BYTES >> 20), ""))
        }
    }
}
