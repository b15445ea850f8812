//! Paths on the controller, and Windows paths.

use understudy_text::{glob, path};

use super::Family;
use crate::error::fail;
use crate::object::{Args, Object};
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("basename", |_, it, args| Ok(path::basename(sole(it, args)?).into())),
    ("commonpath", common),
    ("dirname", |_, it, args| Ok(path::dirname(sole(it, args)?).into())),
    ("expanduser", |t, it, args| Ok(t.controller().expand_user(sole(it, args)?).into())),
    ("expandvars", |t, it, args| {
        Ok(path::expand_vars(sole(it, args)?, |name| t.controller().env(name)).into())
    }),
    ("fileglob", file_glob),
    ("normpath", |_, it, args| Ok(path::normalize(sole(it, args)?).into())),
    ("path_join", join),
    ("realpath", |t, it, args| Ok(t.controller().real_path(sole(it, args)?).into())),
    ("relpath", relative),
    ("splitext", |_, it, args| Ok(pair(it, path::splitext(sole(it, args)?)))),
    ("win_basename", |_, it, args| Ok(windows_split(sole(it, args)?).1.into())),
    ("win_dirname", |_, it, args| Ok(windows_split(sole(it, args)?).0.into())),
    ("win_splitdrive", |_, it, args| match windows_drive(sole(it, args)?) {
        ("", _) => Ok(Object::tuple(["".into(), it.clone()])),
        parts => Ok(pair(it, parts)),
    }),
];

const WINDOWS_SEPARATORS: [char; 2] = ['\\', '/'];

fn sole<'a>(value: &'a Object, args: &Args) -> Result<&'a str> {
    args.none().and_then(|()| value.text())
}

fn pair(whole: &Object, (first, second): (&str, &str)) -> Object {
    Object::tuple([first, second].map(|part| whole.same_kind(part)))
}

fn join(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    if value.as_str().is_some() {
        return Ok(value.clone());
    }
    if value.as_list().is_none_or(|parts| parts.len() == 0) {
        return Err(value.mismatch("a string or a list of them"));
    }
    let mut joined = String::new();
    for part in value.items(t)? {
        joined = path::join(&joined, part.text()?);
        t.afford_text(joined.len())?;
    }
    Ok(joined.into())
}

fn relative(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [start] = args.bind(["start"])?;
    if value.text()?.is_empty() {
        fail!("no path specified");
    }
    let absolute = |path| path::absolute(&t.controller().current_dir(), path);
    Ok(path::relative(&absolute(value.text()?), &absolute(start.optional_text()?.unwrap_or(".")))
        .into())
}

fn common(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    let items = value.as_list().map_or(Ok(Vec::new()), |_| value.items(t))?;
    let paths = items.iter().map(Object::text).collect::<Result<Vec<_>>>()?;
    let Some(first) = paths.first() else { fail!("expected a list of paths") };
    let mut shared: Vec<&str> = path::parts(first).collect();
    for other in &paths {
        if other.starts_with('/') != first.starts_with('/') {
            fail!("Can't mix absolute and relative paths");
        }
        shared
            .truncate(shared.iter().zip(path::parts(other)).take_while(|(a, b)| **a == *b).count());
    }
    Ok(format!("{}{}", if first.starts_with('/') { "/" } else { "" }, shared.join("/")).into())
}

fn file_glob(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let controller = t.controller();
    let list = |folder: &str| controller.list(folder).unwrap_or_default();
    let found = glob::expand(sole(value, args)?, list, |path| controller.entry(path).is_some());
    t.spend(1000 * (1 + found.len()))?;
    Ok(found.into_iter().filter(|path| controller.is_file(path)).collect())
}

/// `C:` or `\\server\share`, and the rest.
fn windows_drive(path: &str) -> (&str, &str) {
    let mut separators = path.match_indices(WINDOWS_SEPARATORS).map(|(at, _)| at);
    let length = match (separators.next(), separators.next()) {
        (Some(0), Some(1)) => separators.nth(1).unwrap_or(path.len()),
        (Some(0), _) => 0,
        _ => path.char_indices().nth(1).filter(|(_, c)| *c == ':').map_or(0, |(at, _)| at + 1),
    };
    path.split_at(length)
}

fn windows_split(path: &str) -> (String, &str) {
    let (drive, rest) = windows_drive(path);
    let (folder, name) = rest.split_at(rest.rfind(WINDOWS_SEPARATORS).map_or(0, |at| at + 1));
    let trimmed = folder.trim_end_matches(WINDOWS_SEPARATORS);
    (
        [drive, if trimmed.is_empty() { &folder[..folder.len().min(1)] } else { trimmed }].concat(),
        name,
    )
}
