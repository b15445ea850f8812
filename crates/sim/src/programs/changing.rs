//! Programs that make and remove files, and change their attributes.

use understudy_system::{Attributes, Errno, Error, FileKind, Machine, Metadata, Result};
use understudy_text::path;

use super::Table;
use super::printing::{last_name, parse_date};
use crate::files::{Content, Node};
use crate::{Options, Process};

pub(super) const PROGRAMS: Table = &[
    ("chgrp", chown),
    ("chmod", chmod),
    ("chown", chown),
    ("mkdir", mkdir),
    ("mktemp", mktemp),
    ("rm", rm),
    ("rmdir", rmdir),
    ("touch", touch),
    ("truncate", truncate),
];

fn mkdir(p: &mut Process) -> Result<i32> {
    let options = p.options("p|parents m|mode=")?;
    let mode = options
        .value("m")
        .map(|mode| new_mode(mode, 0o777, true, 0).ok_or_else(|| p.unsupported(mode)));
    let attributes = Attributes { mode: mode.transpose()?, ..Attributes::default() };
    for path in &options.operands {
        let is_new = !options.has("p") || !p.is_dir(path)?;
        let made = if options.has("p") {
            p.session.create_dir_all(path)
        } else {
            p.session.create_dir(path)
        };
        let failed =
            if let Err(Error::Os { path, .. }) = &made { path.clone() } else { path.clone() };
        if p.attempt(made, || format!("cannot create directory ‘{failed}’"))?.is_some() && is_new
        {
            p.session.set_attributes(path, &attributes, true)?;
        }
    }
    p.finish(&options)
}

fn rmdir(p: &mut Process) -> Result<i32> {
    let options = p.options("ignore-fail-on-non-empty")?;
    for path in &options.operands {
        let removed = p.existing(path, false).and_then(|found| match found.kind {
            FileKind::Directory => p.session.change(|files, caller| files.unlink(caller, path)),
            _ => Err(Error::os(Errno::NotADirectory, path)),
        });
        if !(options.has("ignore-fail-on-non-empty")
            && removed.as_ref().is_err_and(|it| it.is(Errno::NotEmpty)))
        {
            p.attempt(removed, || format!("failed to remove '{path}'"))?;
        }
    }
    p.finish(&options)
}

fn rm(p: &mut Process) -> Result<i32> {
    let options = p.options("r|R|recursive f|force d|dir")?;
    for path in &options.operands {
        if options.has("r") && matches!(last_name(path), "." | "..") {
            p.status =
                p.fail(1, format!("refusing to remove '.' or '..' directory: skipping '{path}'"))?;
        } else if options.has("r") && last_name(path) == "/" {
            p.fail(1, "it is dangerous to operate recursively on '/'")?;
            p.status = p.fail(1, "use --no-preserve-root to override this failsafe")?;
        } else {
            remove(p, path, &options)?;
        }
    }
    if options.has("f") { Ok(p.status) } else { p.finish(&options) }
}

/// Whether it is gone.
fn remove(p: &mut Process, path: &str, options: &Options) -> Result<bool> {
    p.session.spend(1)?;
    let removed = match p.existing(path, false) {
        Err(error)
            if options.has("f")
                && (error.is(Errno::NotFound) || error.is(Errno::NotADirectory)) =>
        {
            return Ok(true);
        }
        Ok(Metadata { kind: FileKind::Directory, .. }) if options.has("r") => {
            match p.session.list(path) {
                Ok(entries) => {
                    let mut is_empty = true;
                    for (name, _) in entries {
                        is_empty &= remove(p, &path::join(path, &name), options)?;
                    }
                    if !is_empty {
                        return Ok(false);
                    }
                    p.session.remove(path)
                }
                Err(_) => p.session.remove(path),
            }
        }
        Ok(Metadata { kind: FileKind::Directory, .. }) if !options.has("d") => {
            Err(Error::os(Errno::IsADirectory, path))
        }
        found => found.and_then(|_| p.session.change(|files, caller| files.unlink(caller, path))),
    };
    Ok(p.attempt(removed, || format!("cannot remove '{path}'"))?.is_some())
}

fn touch(p: &mut Process) -> Result<i32> {
    let options = p.options("c|no-create d|date= t= r|reference= a m")?;
    let now = p.session.now().to_utc();
    let stamped = |stamp: &str| {
        let formats =
            ["%Y%m%d%H%M", "%Y%m%d%H%M.%S"].into_iter().filter(|_| matches!(stamp.len(), 12 | 15));
        formats
            .filter_map(|format| chrono::NaiveDateTime::parse_from_str(stamp, format).ok())
            .next()
            .map(|it| it.and_utc())
    };
    let written =
        options.value("d").map(|date| parse_date(date, now)).or(options.value("t").map(stamped));
    let time = match (written, options.value("r")) {
        (Some(time), _) => {
            Some(time.ok_or_else(|| p.unsupported(&p.args.join(" ")))?.timestamp() as f64)
        }
        (_, Some(path)) => Some(p.existing(path, true)?.modified),
        _ => (options.has("a") != options.has("m")).then(|| p.session.host().clock.timestamp()),
    };
    let unless = |other, own| time.filter(|_| options.has(own) || !options.has(other));
    let times = Attributes {
        accessed: unless("m", "a"),
        modified: unless("a", "m"),
        ..Attributes::default()
    };
    for path in &options.operands {
        let touched = p.session.change(|files, caller| {
            match files.find(caller, path, true)? {
                None if options.has("c") => return Ok(()),
                None => _ = files.open_for_writing(caller, path, true)?,
                Some(_) => {}
            }
            if time.is_some() {
                files.set_attributes(caller, path, &times, true)
            } else {
                files.touch(caller, path)
            }
        });
        let verb = if p.is_dir(path)? { "setting times of" } else { "cannot touch" };
        p.attempt(touched, || format!("{verb} '{path}'"))?;
    }
    if options.operands.is_empty() { p.usage(1, "missing file operand") } else { Ok(p.status) }
}

fn truncate(p: &mut Process) -> Result<i32> {
    let options = p.options("s|size=")?;
    if options.value("s") != Some("0") {
        return Err(p.unsupported("to a size other than 0"));
    }
    for path in &options.operands {
        let emptied = p.write_file(path, b"", false);
        p.attempt(emptied, || format!("cannot open '{path}' for writing"))?;
    }
    p.finish(&options)
}

fn mktemp(p: &mut Process) -> Result<i32> {
    const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let options = p.options("d|directory u|dry-run t p= tmpdir=? suffix=")?;
    let given = options.value("p").or(options.value("tmpdir"));
    let is_temporary = options.operands.is_empty() || options.has("t") || given.is_some();
    let usual = p.session.env("TMPDIR").unwrap_or("/tmp");
    let folder = if is_temporary { given.filter(|it| !it.is_empty()).unwrap_or(usual) } else { "" };
    let template =
        path::join(folder, options.operands.first().map_or("tmp.XXXXXXXXXX", String::as_str));
    let Some((start, end)) = template.rsplit_once("XXX") else {
        return p.fail(1, format!("too few X's in template ‘{template}’"));
    };
    let (kept, suffix) = (start.trim_end_matches('X'), options.value("suffix").unwrap_or_default());
    let mut chance = fastrand::Rng::with_seed(
        p.session.host().clock.timestamp().to_bits() ^ p.session.limits.steps,
    );
    let letters: String = (kept.len()..start.len() + 3)
        .filter_map(|_| chance.choice(LETTERS))
        .map(|it| char::from(*it))
        .collect();
    let path = format!("{kept}{letters}{end}{suffix}");
    let (noun, node) = match options.has("d") {
        true => ("directory", Node::directory().mode(0o700)),
        false => ("file", Node::new(Content::Bytes(Default::default())).mode(0o600)),
    };
    let made = if options.has("u") {
        Ok(())
    } else {
        p.session.change(|files, by| files.create(by, &path, node)).map(drop)
    };
    if p.attempt(made, || format!("failed to create {noun} via template ‘{template}’"))?.is_some()
    {
        p.println(path);
    }
    Ok(p.status)
}

fn chmod(p: &mut Process) -> Result<i32> {
    // A mode such as `-x` looks like an option.
    let is_mode = |word: &String| {
        word.starts_with('-') && word.len() > 1 && new_mode(word, 0, false, 0).is_some()
    };
    let (modes, args): (Vec<_>, Vec<_>) = p.args.iter().cloned().partition(is_mode);
    let mut options = Options::parse("R|recursive", &args).map_err(|it| p.unsupported(&it))?;
    options.operands.splice(..0, modes);
    let [mode, paths @ ..] = &options.operands[..] else { return p.usage(1, "missing operand") };
    match (paths, new_mode(mode, 0, false, 0)) {
        ([], _) => return p.usage(1, format!("missing operand after ‘{mode}’")),
        (_, None) => return p.usage(1, format!("invalid mode: ‘{mode}’")),
        _ => {}
    }
    let umask = p.session.identity.umask;
    let change = Change {
        noun: "permissions",
        deep: options.has("R"),
        wanted: &|old| {
            let mode = new_mode(mode, old.mode, old.kind == FileKind::Directory, umask);
            Attributes {
                mode: mode.filter(|_| old.kind != FileKind::Link),
                ..Attributes::default()
            }
        },
    };
    paths.iter().try_for_each(|path| change.apply(p, path, true))?;
    Ok(p.status)
}

fn chown(p: &mut Process) -> Result<i32> {
    let options = p.options("R|recursive h|no-dereference")?;
    let [owner, paths @ ..] = &options.operands[..] else { return p.usage(1, "missing operand") };
    let old_style = || owner.split_once('.').filter(|_| p.session.host().uid_of(owner).is_none());
    let (user, group) = match owner.split_once(':').or_else(old_style) {
        _ if p.name == "chgrp" => ("", Some(&**owner)),
        Some((user, group)) => (user, Some(group)),
        None => (&**owner, None),
    };
    let ids = owner_ids(p, user, group);
    let attributes = match ids {
        _ if paths.is_empty() => return p.usage(1, format!("missing operand after ‘{owner}’")),
        Ok(attributes) => attributes,
        Err(noun) => return p.fail(1, format!("invalid {noun}: ‘{owner}’")),
    };
    let noun = if user.is_empty() { "group" } else { "ownership" };
    let change = Change { noun, deep: options.has("R"), wanted: &|_| attributes };
    paths
        .iter()
        .try_for_each(|path| change.apply(p, path, !options.has("h") && !options.has("R")))?;
    Ok(p.status)
}

/// An empty group is the user's own. The error says which of the two is not known.
pub(super) fn owner_ids(
    p: &Process,
    user: &str,
    group: Option<&str>,
) -> std::result::Result<Attributes, &'static str> {
    let host = p.session.host();
    let uid = (!user.is_empty()).then(|| host.uid_of(user).or(user.parse().ok()).ok_or("user"));
    let gid = group.map(|group| match group {
        "" => host.identity_of(user).map(|identity| identity.gid).ok_or("spec"),
        _ => host.gid_of(group).or(group.parse().ok()).ok_or("group"),
    });
    Ok(Attributes { uid: uid.transpose()?, gid: gid.transpose()?, ..Attributes::default() })
}

struct Change<'a> {
    noun: &'a str,
    deep: bool,
    wanted: &'a dyn Fn(&Metadata) -> Attributes,
}

impl Change<'_> {
    fn apply(&self, p: &mut Process, path: &str, follow: bool) -> Result<()> {
        p.session.spend(1)?;
        let found = p.existing(path, follow);
        let Some(found) = p.attempt(found, || format!("cannot access '{path}'"))? else {
            return Ok(());
        };
        let changed = p.session.set_attributes(path, &(self.wanted)(&found), follow);
        p.attempt(changed, || format!("changing {} of '{path}'", self.noun))?;
        if self.deep && found.kind == FileKind::Directory {
            let entries = p.session.list(path);
            for (name, _) in p
                .attempt(entries, || format!("cannot read directory '{path}'"))?
                .unwrap_or_default()
            {
                self.apply(p, &path::join(path, &name), false)?;
            }
        }
        Ok(())
    }
}

/// What GNU's `chmod` makes of a mode, in octal or in letters.
pub(super) fn new_mode(written: &str, old: u32, is_dir: bool, umask: u32) -> Option<u32> {
    // A folder keeps setuid and setgid unless they are named.
    let sticks = if is_dir { 0o6000 } else { 0 };
    if written.starts_with(|c: char| c.is_ascii_digit()) {
        let mode = u32::from_str_radix(written, 8).ok().filter(|mode| *mode <= 0o7777)?;
        return Some(if written.len() < 5 { mode | old & sticks } else { mode });
    }
    written.split(',').try_fold(old, |mut mode, clause| {
        let (who, mut actions) = clause.split_at(clause.find(['+', '-', '='])?);
        let class = |c| {
            [('u', 0o4700), ('g', 0o2070), ('o', 0o1007), ('a', 0o7777)]
                .into_iter()
                .find(|it| it.0 == c)
        };
        let whom = who.chars().try_fold(0, |bits, c| Some(bits | class(c)?.1))?;
        while let Some((operator, rest)) = actions.split_at_checked(1) {
            let letters;
            (letters, actions) = rest.split_at(rest.find(['+', '-', '=']).unwrap_or(rest.len()));
            let bits =
                letters.chars().try_fold(0, |bits, c| Some(bits | permission(c, mode, is_dir)?))?;
            let bits = bits & if who.is_empty() { !umask } else { whom };
            mode = match operator {
                "+" => mode | bits,
                "-" => mode & !bits,
                _ => mode & (sticks | if who.is_empty() { 0 } else { !whom }) | bits,
            };
        }
        Some(mode)
    })
}

fn permission(letter: char, mode: u32, is_dir: bool) -> Option<u32> {
    Some(match letter {
        'r' => 0o444,
        'w' => 0o222,
        'x' => 0o111,
        'X' => 0o111 * u32::from(is_dir || mode & 0o111 != 0),
        's' => 0o6000,
        't' => 0o1000,
        'u' => 0o111 * (mode >> 6 & 7),
        'g' => 0o111 * (mode >> 3 & 7),
        'o' => 0o111 * (mode & 7),
        _ => return None,
    })
}
