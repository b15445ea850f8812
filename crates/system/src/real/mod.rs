//! A [`System`] made from any [`Machine`], by reading its files and running its own programs.

mod accounts;
mod facts;
mod network;
mod packages;
mod plain_http;
mod services;

use std::io::{Read, Write};
use std::time::Duration;

use chrono::{DateTime, FixedOffset};

use crate::{
    Attributes, Command, Context, Errno, Identity, Machine, Metadata, Output, Result, System,
};

pub struct Real<M>(pub M);

impl<M: Machine> System for Real<M> {}

impl<M: Machine> Real<M> {
    /// What a program that changes nothing prints. `None` if the host lacks it.
    fn ask<S: Into<String>>(&self, argv: impl IntoIterator<Item = S>) -> Result<Option<Output>> {
        found(self.query(&Command::tool(self.identity(), argv)))
    }

    fn tell<S: Into<String>>(&mut self, argv: impl IntoIterator<Item = S>) -> Result<Output> {
        self.run(&Command::tool(self.identity(), argv))
    }

    fn exists(&self, path: &str) -> Result<bool> {
        Ok(self.metadata(path, true)?.is_some())
    }
}

fn found<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is(Errno::NotFound) => Ok(None),
        other => other.map(Some),
    }
}

impl<M: Machine> Machine for Real<M> {
    fn identity(&self) -> &Identity {
        self.0.identity()
    }

    fn set_context(&mut self, context: Context) {
        self.0.set_context(context);
    }

    fn metadata(&self, path: &str, follow: bool) -> Result<Option<Metadata>> {
        self.0.metadata(path, follow)
    }

    fn read_into(&self, path: &str, sink: &mut dyn Write) -> Result<()> {
        self.0.read_into(path, sink)
    }

    fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.0.read(path)
    }

    fn open(&self, path: &str) -> Result<Box<dyn Read + '_>> {
        self.0.open(path)
    }

    fn checksum(&self, path: &str) -> Result<String> {
        self.0.checksum(path)
    }

    fn list(&self, path: &str) -> Result<Vec<(String, Metadata)>> {
        self.0.list(path)
    }

    fn query(&self, command: &Command) -> Result<Output> {
        self.0.query(command)
    }

    fn scratch_dir(&self) -> Result<String> {
        self.0.scratch_dir()
    }

    fn write_scratch(&self, name: &str, content: &mut dyn Read, mode: u32) -> Result<String> {
        self.0.write_scratch(name, content, mode)
    }

    fn now(&self) -> DateTime<FixedOffset> {
        self.0.now()
    }

    fn sleep(&self, duration: Duration) {
        self.0.sleep(duration);
    }

    fn run(&mut self, command: &Command) -> Result<Output> {
        self.0.run(command)
    }

    fn write(&mut self, path: &str, content: &mut dyn Read, attributes: &Attributes) -> Result<()> {
        self.0.write(path, content, attributes)
    }

    fn copy(&mut self, from: &str, to: &str, attributes: &Attributes) -> Result<()> {
        self.0.copy(from, to, attributes)
    }

    fn create_dir(&mut self, path: &str) -> Result<()> {
        self.0.create_dir(path)
    }

    fn remove(&mut self, path: &str) -> Result<()> {
        self.0.remove(path)
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        self.0.rename(from, to)
    }

    fn symlink(&mut self, target: &str, path: &str) -> Result<()> {
        self.0.symlink(target, path)
    }

    fn hard_link(&mut self, target: &str, path: &str) -> Result<()> {
        self.0.hard_link(target, path)
    }

    fn set_attributes(&mut self, path: &str, attributes: &Attributes, follow: bool) -> Result<()> {
        self.0.set_attributes(path, attributes, follow)
    }
}
