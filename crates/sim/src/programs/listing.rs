//! Programs that say what is on the disk: `ls`, `stat`, `readlink` and `realpath`.

use understudy_system::{Errno, FileKind, Machine, Metadata, Result};
use understudy_text::path;

use super::Table;
use super::printing::moment;
use crate::{Options, Process};

pub(super) const PROGRAMS: Table =
    &[("ls", ls), ("readlink", readlink), ("realpath", readlink), ("stat", stat)];

const HALF_A_YEAR: f64 = 15_778_476.0;

fn ls(p: &mut Process) -> Result<i32> {
    let options = p.options("1 a|all A|almost-all d|directory l h|human-readable r|reverse t p")?;
    let paths =
        if options.operands.is_empty() { vec![".".to_owned()] } else { options.operands.clone() };
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for path in &paths {
        let follow = !options.has("l") && !options.has("d") && p.is_dir(path)?;
        let found = p.existing(path, follow);
        let Some(found) = p.attempt(found, || format!("cannot access '{path}'"))? else { continue };
        let is_opened = found.kind == FileKind::Directory && !options.has("d");
        if is_opened { &mut folders } else { &mut files }.push((path.clone(), found));
    }
    let mut has_printed = !files.is_empty();
    print_entries(p, &options, files);
    sort_entries(&options, &mut folders);
    for (folder, own) in folders {
        let entries = p.session.list(&folder);
        let Some(mut entries) =
            p.attempt(entries, || format!("cannot open directory '{folder}'"))?
        else {
            continue;
        };
        entries.retain(|(name, _)| !name.starts_with('.') || options.has("a") || options.has("A"));
        if options.has("a") {
            entries.extend([
                (".".into(), own),
                ("..".into(), p.existing(&format!("{folder}/.."), true)?),
            ]);
        }
        if paths.len() > 1 {
            p.println(format!("{}{folder}:", if has_printed { "\n" } else { "" }));
        }
        if options.has("l") {
            let stored = entries.iter().filter(|(_, it)| it.kind != FileKind::Link);
            let total: u64 = stored.map(|(_, it)| it.size.div_ceil(4096) * 4).sum();
            p.println(format!(
                "total {}",
                if options.has("h") { human(total * 1024) } else { total.to_string() }
            ));
        }
        has_printed = true;
        print_entries(p, &options, entries);
    }
    Ok(p.status * 2)
}

fn sort_entries(options: &Options, entries: &mut [(String, Metadata)]) {
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    if options.has("t") {
        entries.sort_by(|a, b| b.1.modified.total_cmp(&a.1.modified));
    }
    if options.has("r") {
        entries.reverse();
    }
}

fn print_entries(p: &mut Process, options: &Options, mut entries: Vec<(String, Metadata)>) {
    sort_entries(options, &mut entries);
    let host = p.session.host();
    let now = host.clock.timestamp();
    let columns = |(_, it): &(String, Metadata)| {
        let size = if options.has("h") { human(it.size) } else { it.size.to_string() };
        [it.links.to_string(), host.user_label(it.uid), host.group_label(it.gid), size]
    };
    let rows: Vec<_> = entries.iter().map(columns).collect();
    drop(host);
    let [a, b, c, d] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for ((name, it), [links, user, group, size]) in entries.iter().zip(rows) {
        let slash = if options.has("p") && it.kind == FileKind::Directory { "/" } else { "" };
        if options.has("l") {
            let is_recent = (0.0..HALF_A_YEAR).contains(&(now - it.modified));
            let time = moment(it.modified).format(if is_recent { "%b %e %R" } else { "%b %e  %Y" });
            p.print(format!(
                "{} {links:>a$} {user:b$} {group:c$} {size:>d$} {time} ",
                permissions(it)
            ));
        }
        match it.link_target.as_ref().filter(|_| options.has("l")) {
            Some(target) => p.println(format!("{name} -> {target}")),
            None => p.println(format!("{name}{slash}")),
        }
    }
}

fn human(size: u64) -> String {
    let Some((unit, scale)) =
        [('G', 30), ('M', 20), ('K', 10)].into_iter().find(|(_, scale)| size >> scale > 0)
    else {
        return size.to_string();
    };
    match size.saturating_mul(10).div_ceil(1 << scale) {
        tenths @ ..100 => format!("{}.{}{unit}", tenths / 10, tenths % 10),
        _ => format!("{}{unit}", size.div_ceil(1 << scale)),
    }
}

/// As `find -type` names it.
pub(super) fn kind_letter(kind: FileKind) -> char {
    match kind {
        FileKind::Directory => 'd',
        FileKind::Link => 'l',
        FileKind::CharDevice => 'c',
        _ => 'f',
    }
}

fn permissions(metadata: &Metadata) -> String {
    let mut text = String::from(kind_letter(metadata.kind)).replace('f', "-");
    for (shift, special, letters) in
        [(6, 0o4000, ['S', 's']), (3, 0o2000, ['S', 's']), (0, 0o1000, ['T', 't'])]
    {
        let bits = (metadata.mode >> shift) as usize;
        let last = if metadata.mode & special == 0 { ['-', 'x'] } else { letters };
        text.extend([['-', 'r'][bits >> 2 & 1], ['-', 'w'][bits >> 1 & 1], last[bits & 1]]);
    }
    text
}

fn stat(p: &mut Process) -> Result<i32> {
    let options = p.options("L|dereference c|format= printf=")?;
    let format = options.value("c").map(|format| format!("{format}\n"));
    let format = format.or(options.value("printf").map(super::escapes::decode_text));
    let format = format.ok_or_else(|| p.unsupported("without a format"))?;
    for path in &options.operands {
        let found = p.existing(path, options.has("L"));
        if let Some(found) = p.attempt(found, || format!("cannot statx '{path}'"))? {
            p.print(fill(p, &format, |letter| stat_field(p, letter, path, &found))?);
        }
    }
    p.finish(&options)
}

/// Replaces each `%` and letter.
pub(super) fn fill(
    p: &Process,
    format: &str,
    field: impl Fn(char) -> Option<String>,
) -> Result<String> {
    let mut text = String::new();
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        match (character == '%').then(|| characters.next()).flatten() {
            None | Some('%') => text.push(character),
            Some(letter) => {
                text += &field(letter).ok_or_else(|| p.unsupported(&format!("%{letter}")))?
            }
        }
    }
    Ok(text)
}

pub(super) fn stat_field(p: &Process, letter: char, path: &str, it: &Metadata) -> Option<String> {
    Some(match letter {
        'n' => path.to_owned(),
        'a' => format!("{:o}", it.mode),
        'A' => permissions(it),
        'u' => it.uid.to_string(),
        'g' => it.gid.to_string(),
        'U' => p.session.host().user_name(it.uid).unwrap_or("UNKNOWN").to_owned(),
        'G' => p.session.host().group_name(it.gid).unwrap_or("UNKNOWN").to_owned(),
        's' => it.size.to_string(),
        'h' => it.links.to_string(),
        'i' => it.inode.to_string(),
        'X' => it.accessed.floor().to_string(),
        'Y' => it.modified.floor().to_string(),
        'Z' => it.changed.floor().to_string(),
        'y' => moment(it.modified).format("%F %T%.9f %z").to_string(),
        'F' => match it.kind {
            FileKind::Directory => "directory",
            FileKind::Link => "symbolic link",
            FileKind::CharDevice => "character special file",
            _ if it.size == 0 => "regular empty file",
            _ => "regular file",
        }
        .to_owned(),
        _ => return None,
    })
}

fn readlink(p: &mut Process) -> Result<i32> {
    let is_realpath = p.name == "realpath";
    let options =
        p.options("f|canonicalize e|canonicalize-existing m|canonicalize-missing n|no-newline")?;
    for path in &options.operands {
        let resolved = match is_realpath || ["f", "e", "m"].iter().any(|name| options.has(name)) {
            true if options.has("e") => {
                p.existing(path, true).and_then(|_| real_path(p, path, false)).map(Some)
            }
            true => real_path(p, path, options.has("m")).map(Some),
            false => p.existing(path, false).map(|found| found.link_target),
        };
        let resolved = match resolved {
            Err(understudy_system::Error::Os { .. }) if !is_realpath => None,
            resolved => p.attempt(resolved, || path.clone())?.flatten(),
        };
        match resolved {
            Some(text) if options.has("n") => p.print(text),
            Some(text) => p.println(text),
            None => p.status = 1,
        }
    }
    p.finish(&options)
}

fn real_path(p: &Process, path: &str, may_be_missing: bool) -> Result<String> {
    let resolve = |path: &str| p.session.look(|files, caller| files.real_path(caller, path));
    if !may_be_missing {
        return resolve(path);
    }
    let start = if path.starts_with('/') { "/".to_owned() } else { resolve(".")? };
    path::parts(path).try_fold(start, |folder, name| match resolve(&path::join(&folder, name)) {
        Err(error) if error.is(Errno::NotFound) || error.is(Errno::NotADirectory) => {
            Ok(path::absolute(&folder, name))
        }
        resolved => resolved,
    })
}
