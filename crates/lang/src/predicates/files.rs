//! Tests on the controller's files, and on vaults.

use std::io::Read;

use understudy_controller::Controller;
use understudy_text::vault;
use understudy_value::Marks;

use super::Family;
use super::types::plain;
use crate::error::fail;
use crate::object::{Args, Object};
use crate::registry::Test;
use crate::{Error, Result, Templar};

const ABSOLUTE: Test = |_, it, args| plain(args, it.text()?.starts_with('/'));
const DIRECTORY: Test = |t, it, args| ask(t, it, args, |files, path| files.is_dir(path));
const FILE: Test = |t, it, args| ask(t, it, args, |files, path| files.is_file(path));
const LINK: Test = |t, it, args| ask(t, it, args, |files, path| files.link_target(path).is_some());
const MOUNT: Test = |t, it, args| ask(t, it, args, is_mount);

pub(super) const TESTS: Family = &[
    ("abs", ABSOLUTE),
    ("directory", DIRECTORY),
    ("exists", |t, it, args| ask(t, it, args, |files, path| files.entry(path).is_some())),
    ("file", FILE),
    ("is_abs", ABSOLUTE),
    ("is_dir", DIRECTORY),
    ("is_file", FILE),
    ("is_link", LINK),
    ("is_mount", MOUNT),
    ("is_same_file", same_file),
    ("link", LINK),
    ("link_exists", |t, it, args| {
        ask(t, it, args, |files, path| {
            files.entry(path).is_some() || files.link_target(path).is_some()
        })
    }),
    ("mount", MOUNT),
    ("same_file", same_file),
    ("vault_encrypted", vault_encrypted),
    ("vaulted_file", vaulted_file),
];

fn ask(
    t: &Templar<'_>,
    path: &Object,
    args: &Args,
    question: fn(&dyn Controller, &str) -> bool,
) -> Result<bool> {
    t.spend(500)?;
    let path = path.text()?;
    plain(args, !path.is_empty() && question(t.controller(), path))
}

fn is_mount(files: &dyn Controller, path: &str) -> bool {
    let (real, table) = (files.real_path(path), files.read("/proc/mounts").unwrap_or_default());
    let is_listed =
        String::from_utf8_lossy(&table).lines().any(|line| line.split(' ').nth(1) == Some(&real));
    files.link_target(path).is_none() && (real == "/" || is_listed)
}

fn same_file(t: &Templar<'_>, path: &Object, args: &Args) -> Result<bool> {
    let real = |path: &str| match t.controller().entry(path) {
        Some(_) => Ok(t.controller().real_path(path)),
        None => fail!("No such file or directory: '{path}'"),
    };
    Ok(real(path.text()?)? == real(args.one("f2")?.text()?)?)
}

fn vault_encrypted(_: &Templar<'_>, value: &Object, args: &Args) -> Result<bool> {
    plain(args, value.marks.contains(Marks::DECRYPTED) || value.usable().map(|_| false)?)
}

fn vaulted_file(t: &Templar<'_>, path: &Object, args: &Args) -> Result<bool> {
    let (path, mut start) = (path.text()?, Vec::new());
    let read = t.controller().open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    read.map_err(|error| {
        Error::new(format!("Cannot test if the file '{path}' is a vault: {error}"))
    })?;
    plain(args, vault::is_encrypted(&start))
}
