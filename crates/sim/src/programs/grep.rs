//! `grep`, `egrep` and `fgrep`.

use understudy_system::{Errno, Error, FileKind, Machine, Result};

use super::Table;
use super::regex::{Regex, Syntax};
use crate::shell::pattern;
use crate::{Options, Process};

pub(super) const PROGRAMS: Table = &[("grep", grep), ("egrep", grep), ("fgrep", grep)];

const OPTIONS: &str = "E|extended-regexp F|fixed-strings P|perl-regexp e|regexp= f|file= \
    i|ignore-case v|invert-match w|word-regexp x|line-regexp c|count l|files-with-matches \
    L|files-without-match m|max-count= o|only-matching q|quiet|silent s|no-messages \
    H|with-filename h|no-filename n|line-number r|R|recursive include= exclude= a|text \
    A|after-context= B|before-context= C|context=";

struct Search {
    options: Options,
    regexes: Vec<Regex>,
    shows_names: bool,
    /// Lines of context, before and after.
    context: [usize; 2],
    most: usize,
    has_matched: bool,
}

fn grep(p: &mut Process) -> Result<i32> {
    let mut options = p.options(OPTIONS)?;
    let mut patterns: Vec<String> =
        options.values("e").flat_map(|it| it.split('\n')).map(str::to_owned).collect();
    for path in options.values("f") {
        patterns.extend(p.read_text(path)?.lines().map(str::to_owned));
    }
    if !options.has("e") && !options.has("f") {
        if options.operands.is_empty() {
            return Err(p.unsupported("with no pattern"));
        }
        patterns.extend(options.operands.remove(0).split('\n').map(str::to_owned));
    }
    let count =
        |name| options.value(name).or(options.value("C")).map_or(Ok(0), |count| p.number(count));
    let paths = options.operands.clone();
    let mut search = Search {
        regexes: patterns
            .iter()
            .map(|pattern| compile(pattern, p.name, &options))
            .collect::<Result<_>>()?,
        shows_names: options.has("H") || (paths.len() > 1 && !options.has("h")),
        context: [count("B")?, count("A")?],
        most: options.value("m").map_or(Ok(usize::MAX), |count| p.number(count))?,
        has_matched: false,
        options,
    };
    let usual = [if search.options.has("r") { "" } else { "-" }.to_owned()];
    for path in if paths.is_empty() { &usual[..] } else { &paths } {
        search.visit(p, path)?;
    }
    Ok(if p.status != 0 && !(search.has_matched && search.options.has("q")) {
        2
    } else {
        i32::from(!search.has_matched)
    })
}

fn compile(pattern: &str, program: &str, options: &Options) -> Result<Regex> {
    let syntax = match program {
        _ if options.has("P") => Syntax::Perl,
        _ if options.has("F") || program == "fgrep" => Syntax::Fixed,
        _ if options.has("E") || program == "egrep" => Syntax::Extended,
        _ => Syntax::Basic,
    };
    let (before, after) = match (options.has("x"), options.has("w")) {
        (true, _) => (r"\A", r"\Z"),
        (_, true) => (r"(?<!\w)", r"(?!\w)"),
        _ => ("", ""),
    };
    Regex::between(before, pattern, after, syntax, options.has("i"))
}

impl Search {
    /// An empty path is the current folder, which goes unnamed.
    fn visit(&mut self, p: &mut Process, path: &str) -> Result<()> {
        let folder = if path.is_empty() { "." } else { path };
        let outcome = match self.options.has("r") && p.is_dir(folder)? {
            true => p.session.list(folder).and_then(|entries| {
                self.shows_names = !self.options.has("h");
                let mut inside = entries
                    .iter()
                    .filter(|(_, it)| matches!(it.kind, FileKind::File | FileKind::Directory));
                inside.try_for_each(|(name, _)| {
                    self.visit(p, &understudy_text::path::join(path, name))
                })
            }),
            false if self.is_left_out(path) => Ok(()),
            false => p.read_text(path).and_then(|text| self.scan(p, &text, path)),
        };
        // A folder opens, and only then fails to be read.
        let is_folder = outcome.as_ref().is_err_and(|error| error.is(Errno::IsADirectory));
        match outcome {
            Err(Error::Os { .. }) if self.options.has("s") => p.status = 2,
            outcome => _ = p.attempt(outcome, || path.to_owned())?,
        }
        if is_folder { self.scan(p, "", path) } else { Ok(()) }
    }

    fn is_left_out(&self, path: &str) -> bool {
        let fits = |option| {
            self.options
                .values(option)
                .any(|it| pattern::matches(it, understudy_text::path::basename(path)))
        };
        fits("exclude") || (self.options.has("include") && !fits("include"))
    }

    fn scan(&mut self, p: &mut Process, text: &str, path: &str) -> Result<()> {
        let name = if path == "-" { "(standard input)" } else { path };
        let lines: Vec<_> = text.split_terminator('\n').collect();
        p.session.spend((lines.len() * self.regexes.len()) as u64 / 4)?;
        let mut chosen = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let is_found = self
                .regexes
                .iter()
                .try_fold(false, |found, regex| Ok::<_, Error>(found || regex.is_found(line)?))?;
            if is_found != self.options.has("v") && chosen.len() < self.most {
                chosen.push(index);
            }
        }
        self.has_matched |= !chosen.is_empty();
        let has = |option| self.options.has(option);
        match () {
            () if has("q") => {}
            () if has(if chosen.is_empty() { "L" } else { "l" }) => p.println(name),
            () if has("l") || has("L") => {}
            () if has("c") && self.shows_names => p.println(format!("{name}:{}", chosen.len())),
            () if has("c") => p.println(chosen.len().to_string()),
            () => self.print(p, name, &lines, &chosen)?,
        }
        Ok(())
    }

    fn print(&self, p: &mut Process, name: &str, lines: &[&str], chosen: &[usize]) -> Result<()> {
        let [before, after] = self.context;
        let mut next = 0;
        for index in chosen {
            let shown = index.saturating_sub(before).max(next)
                ..index.saturating_add(after).min(lines.len() - 1) + 1;
            if next > 0 && shown.start > next && self.context != [0, 0] {
                p.println("--");
            }
            next = shown.end;
            for index in shown {
                let mark = if chosen.binary_search(&index).is_ok() { ':' } else { '-' };
                let name = if self.shows_names { format!("{name}{mark}") } else { String::new() };
                let number = if self.options.has("n") {
                    format!("{}{mark}", index + 1)
                } else {
                    String::new()
                };
                for part in self.parts(lines[index])? {
                    p.println(format!("{name}{number}{part}"));
                }
            }
        }
        Ok(())
    }

    fn parts<'l>(&self, line: &'l str) -> Result<Vec<&'l str>> {
        if !self.options.has("o") {
            return Ok(vec![line]);
        }
        let mut ranges = Vec::new();
        for regex in &self.regexes {
            ranges.extend(
                regex.find_all(line)?.iter().map(|found| found.range()).filter(|it| !it.is_empty()),
            );
        }
        ranges.sort_by_key(|range| (range.start, usize::MAX - range.end));
        ranges.dedup_by(|next, last| next.start < last.end);
        Ok(ranges.into_iter().filter_map(|range| line.get(range)).collect())
    }
}
