//! `find`. It visits a folder's entries by name, where a real one follows the disk's order.

use std::slice::Iter;

use understudy_system::{FileKind, Machine, Metadata, Result};
use understudy_text::path;

use super::Table;
use super::changing::new_mode;
use super::listing::{fill, kind_letter, stat_field};
use super::printing::last_name;
use crate::Process;
use crate::shell::pattern;

pub(super) const PROGRAMS: Table = &[("find", find)];

const MAX_WORDS: usize = 200;

enum Test<'a> {
    All(Vec<Test<'a>>),
    Any(Vec<Test<'a>>),
    Not(Box<Test<'a>>),
    /// A name such as `-type`, and its argument if it takes one.
    Primary(&'a str, &'a str),
    Exec(&'a [String]),
    /// `-exec ... {} +`, by its place among the batches.
    Collect(usize),
}

#[derive(Default)]
struct Walk<'a> {
    shallowest: usize,
    deepest: Option<usize>,
    /// A folder's entries come before the folder.
    inside_first: bool,
    has_action: bool,
    is_pruned: bool,
    has_quit: bool,
    /// For each `-exec ... +`, its words and then the paths.
    batches: Vec<(&'a [String], Vec<String>)>,
}

type Words<'a> = Iter<'a, String>;

fn find(p: &mut Process) -> Result<i32> {
    let count = p.args.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count();
    let (starts, words) = p.args.split_at(count);
    let (mut walk, mut words) = (Walk::default(), words.iter());
    let test = (words.len() <= MAX_WORDS)
        .then(|| walk.parse_any(&mut words))
        .flatten()
        .filter(|_| words.len() == 0);
    let mut test = test.ok_or_else(|| p.unsupported(&p.args.join(" ")))?;
    if !walk.has_action {
        test = Test::All(vec![test, Test::Primary("-print", "")]);
    }
    for start in if starts.is_empty() { vec![".".to_owned()] } else { starts.to_vec() } {
        let found = p.existing(&start, false);
        if let Some(found) = p.attempt(found, || format!("‘{start}’"))? {
            walk.visit(p, &test, &start, &found, 0)?;
        }
    }
    for (command, paths) in walk.batches.iter().filter(|(_, paths)| !paths.is_empty()) {
        p.status |= i32::from(p.spawn(&[*command, paths].concat())? != 0);
    }
    Ok(p.status)
}

fn take(words: &mut Words, wanted: &[&str]) -> bool {
    words.as_slice().first().is_some_and(|word| wanted.contains(&word.as_str()))
        && words.next().is_some()
}

impl<'a> Walk<'a> {
    fn parse_any(&mut self, words: &mut Words<'a>) -> Option<Test<'a>> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || take(words, &["-o", "-or"]) {
            let mut all = Vec::new();
            while words
                .as_slice()
                .first()
                .is_some_and(|word| !matches!(&**word, "-o" | "-or" | ")"))
            {
                take(words, &["-a", "-and"]);
                all.push(self.parse_one(words)?);
            }
            alternatives.push(Test::All(all));
        }
        Some(Test::Any(alternatives))
    }

    fn parse_one(&mut self, words: &mut Words<'a>) -> Option<Test<'a>> {
        let name = words.next()?.as_str();
        self.has_action |= matches!(name, "-print" | "-print0" | "-printf" | "-delete" | "-exec");
        self.inside_first |= matches!(name, "-depth" | "-delete");
        match name {
            "!" | "-not" => return Some(Test::Not(self.parse_one(words)?.into())),
            "(" => return self.parse_any(words).filter(|_| take(words, &[")"])),
            "-print" | "-print0" | "-delete" | "-prune" | "-quit" | "-empty" | "-nouser"
            | "-nogroup" => {
                return Some(Test::Primary(name, ""));
            }
            "-name" | "-iname" | "-path" | "-wholename" | "-type" | "-user" | "-group" | "-uid"
            | "-gid" | "-perm" | "-size" | "-mtime" | "-mmin" | "-newer" | "-printf" => {
                return Some(Test::Primary(name, words.next()?));
            }
            "-exec" => return self.parse_exec(words),
            "-mindepth" => self.shallowest = words.next()?.parse().ok()?,
            "-maxdepth" => self.deepest = Some(words.next()?.parse().ok()?),
            "-depth" | "-xdev" | "-mount" => {}
            _ => return None,
        }
        Some(Test::All(Vec::new()))
    }

    fn parse_exec(&mut self, words: &mut Words<'a>) -> Option<Test<'a>> {
        let all = words.as_slice();
        match &all[..=words.position(|word| word == ";" || word == "+")?] {
            [command @ .., end] if end == ";" => Some(Test::Exec(command)),
            [command @ .., mark, _] if mark == "{}" => {
                self.batches.push((command, Vec::new()));
                Some(Test::Collect(self.batches.len() - 1))
            }
            _ => None,
        }
    }

    fn visit(
        &mut self,
        p: &mut Process,
        test: &Test,
        path: &str,
        found: &Metadata,
        depth: usize,
    ) -> Result<()> {
        p.session.spend(1)?;
        let is_tested = depth >= self.shallowest && !self.has_quit;
        if is_tested && !self.inside_first {
            self.holds(p, test, path, found)?;
        }
        let is_open =
            !std::mem::take(&mut self.is_pruned) && !self.has_quit && self.deepest != Some(depth);
        if is_open && found.kind == FileKind::Directory {
            let entries = p.session.list(path);
            for (name, inner) in p.attempt(entries, || format!("‘{path}’"))?.unwrap_or_default()
            {
                self.visit(p, test, &path::join(path, &name), &inner, depth + 1)?;
            }
        }
        if is_tested && self.inside_first {
            self.holds(p, test, path, found)?;
        }
        Ok(())
    }

    fn holds(
        &mut self,
        p: &mut Process,
        test: &Test,
        path: &str,
        found: &Metadata,
    ) -> Result<bool> {
        match test {
            Test::All(tests) => {
                return tests
                    .iter()
                    .try_fold(true, |all, it| Ok(all && self.holds(p, it, path, found)?));
            }
            Test::Any(tests) => {
                return tests
                    .iter()
                    .try_fold(false, |any, it| Ok(any || self.holds(p, it, path, found)?));
            }
            Test::Not(test) => return Ok(!self.holds(p, test, path, found)?),
            Test::Exec(words) => {
                return Ok(p
                    .spawn(&Vec::from_iter(words.iter().map(|it| it.replace("{}", path))))?
                    == 0);
            }
            Test::Collect(index) => self.batches[*index].1.push(path.to_owned()),
            Test::Primary("-print", _) => p.println(path),
            Test::Primary("-print0", _) => p.print(format!("{path}\0")),
            Test::Primary("-printf", format) => {
                let format = super::escapes::decode_text(format);
                p.print(fill(p, &format, |letter| field(p, letter, path, found))?);
            }
            Test::Primary("-prune", _) => self.is_pruned = true,
            Test::Primary("-quit", _) => self.has_quit = true,
            Test::Primary("-delete", _) if path == "." => {}
            Test::Primary("-delete", _) => {
                let removed = p.session.change(|files, caller| files.unlink(caller, path));
                return Ok(p.attempt(removed, || format!("cannot delete ‘{path}’"))?.is_some());
            }
            Test::Primary("-empty", _) if found.kind == FileKind::Directory => {
                return Ok(p.session.list(path)?.is_empty());
            }
            Test::Primary("-newer", other) => {
                return Ok(found.modified > p.existing(other, false)?.modified);
            }
            Test::Primary(name, argument) => {
                return is_so(p, name, argument, path, found)
                    .ok_or_else(|| p.unsupported(&format!("{name} {argument}")));
            }
        }
        Ok(true)
    }
}

fn field(p: &Process, letter: char, path: &str, found: &Metadata) -> Option<String> {
    let in_stat =
        [('p', 'n'), ('m', 'a'), ('M', 'A'), ('U', 'u'), ('G', 'g'), ('s', 's'), ('n', 'h')];
    match letter {
        'f' => Some(last_name(path).to_owned()),
        'h' => Some(path.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned()),
        'u' => Some(p.session.host().user_label(found.uid)),
        'g' => Some(p.session.host().group_label(found.gid)),
        'y' => Some(kind_letter(found.kind).into()),
        'l' => Some(found.link_target.clone().unwrap_or_default()),
        _ => stat_field(p, in_stat.into_iter().find(|(own, _)| *own == letter)?.1, path, found),
    }
}

fn is_so(p: &Process, name: &str, argument: &str, path: &str, found: &Metadata) -> Option<bool> {
    let host = p.session.host();
    let age = host.clock.timestamp() - found.modified;
    Some(match name {
        "-name" => pattern::matches(argument, last_name(path)),
        "-iname" => pattern::matches(&argument.to_lowercase(), &last_name(path).to_lowercase()),
        "-path" | "-wholename" => pattern::matches(argument, path),
        "-type" => argument.contains(kind_letter(found.kind)),
        "-empty" => found.kind == FileKind::File && found.size == 0,
        "-user" => host.uid_of(argument).or(argument.parse().ok())? == found.uid,
        "-group" => host.gid_of(argument).or(argument.parse().ok())? == found.gid,
        "-uid" => compare(argument, found.uid.into())?,
        "-gid" => compare(argument, found.gid.into())?,
        "-nouser" => host.user_name(found.uid).is_none(),
        "-nogroup" => host.group_name(found.gid).is_none(),
        "-mtime" => compare(argument, (age / 86_400.0).floor())?,
        "-mmin" if argument.starts_with(['+', '-']) => compare(argument, age / 60.0)?,
        "-size" => {
            let units = [('c', 1), ('k', 1 << 10), ('M', 1 << 20), ('G', 1 << 30)];
            let given = units
                .into_iter()
                .find_map(|(unit, size)| Some((argument.strip_suffix(unit)?, size)));
            let (count, unit) = given.unwrap_or((argument, 512));
            compare(count, found.size.div_ceil(unit) as f64)?
        }
        "-perm" => match (
            argument.chars().next()?,
            new_mode(argument.trim_start_matches(['-', '/']), 0, false, 0)?,
        ) {
            ('-', bits) => found.mode & bits == bits,
            ('/', bits) => found.mode & bits != 0 || bits == 0,
            (_, bits) => found.mode == bits,
        },
        _ => return None,
    })
}

/// `+n` is more than n, and `-n` is less.
fn compare(written: &str, actual: f64) -> Option<bool> {
    let number: f64 = written.trim_start_matches(['+', '-']).parse().ok()?;
    Some(match written.chars().next()? {
        '+' => actual > number,
        '-' => actual < number,
        _ => actual == number,
    })
}
