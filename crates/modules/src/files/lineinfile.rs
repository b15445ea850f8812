//! `lineinfile`

use understudy_text::Regex;

use super::edit::{Document, EDITING, with_plain_newlines};
use super::{ATTRIBUTES, SAFEGUARDS};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "lineinfile",
    summary: "See that a line is in a file, or is not",
    diff_mode: Support::Full,
    parameters: &[
        text("line", "The line").aliases(&["value"]),
        text("regexp", "Finds the line to replace, or the lines to remove").aliases(&["regex"]),
        text("search_string", "As regexp, but plain text"),
        text("state", "Whether it should be there")
            .choices(&["absent", "present"])
            .default("present"),
        flag("backrefs", r"Fill in \1 from regexp; do nothing without a match").default("false"),
        text("insertafter", "A new line goes after the last match of this, or at EOF"),
        text("insertbefore", "A new line goes before the last match of this, or at BOF"),
        flag("firstmatch", "Use the first match, and not the last").default("false"),
        flag("create", "Make the file if it is missing").default("false"),
    ],
    shared: &[EDITING, SAFEGUARDS, ATTRIBUTES],
    rules: &[
        Rule::Exclusive(&["insertbefore", "insertafter"]),
        Rule::Exclusive(&["regexp", "search_string"]),
        Rule::Exclusive(&["backrefs", "search_string"]),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    warn_of_empty_search(args, host);
    let document = Document::open(args, host)?;
    let finder = Finder::of(args)?;
    if args.str("state") == "absent" {
        return remove(args, host, &document, finder);
    }
    if args.is("backrefs") && !args.has("regexp") {
        return fail!("regexp is required with backrefs=true");
    }
    let Some(line) = args.text("line") else { return fail!("line is required with state=present") };
    let before = with_plain_newlines(document.require("Destination")?);
    let (after, message) = ensure(args, &before, line, finder)?.unzip();
    let saved = document.save(host, after.as_deref(), message.unwrap_or_default())?;
    let diff = document.diffs(host, &before, after.as_deref().unwrap_or(&before), &saved);
    Ok(
        map! { "msg" => saved.message, "backup" => saved.backup.unwrap_or_default(), "diff" => diff },
    )
}

enum Finder<'a> {
    Pattern(Regex),
    Part(&'a str),
    Whole(&'a str),
}

impl<'a> Finder<'a> {
    fn of(args: &'a Args) -> Outcome<Option<Self>> {
        let pattern = args.text("regexp").map(Regex::new).transpose()?;
        Ok(pattern.map(Self::Pattern).or(args.text("search_string").map(Self::Part)))
    }

    fn finds(&self, line: &str) -> Outcome<bool> {
        Ok(match self {
            Self::Pattern(pattern) => pattern.is_found(line)?,
            Self::Part(part) => line.contains(part),
            Self::Whole(whole) => line.trim_end_matches('\n') == *whole,
        })
    }

    fn position(&self, lines: &[&str], first: bool) -> Outcome<Option<usize>> {
        for step in 0..lines.len() {
            let index = if first { step } else { lines.len() - 1 - step };
            if self.finds(lines[index])? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

/// The new text and what was done to it, unless it is right already.
fn ensure(
    args: &Args,
    text: &str,
    line: &str,
    finder: Option<Finder>,
) -> Outcome<Option<(String, &'static str)>> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let first = args.is("firstmatch");
    if let Some(finder) = finder
        && let Some(index) = finder.position(&lines, first)?
    {
        return Ok(match &finder {
            Finder::Pattern(pattern) if args.is("backrefs") => {
                let expanded = pattern.search(lines[index])?.map(|found| found.expand(line));
                replaced(&lines, index, &expanded.transpose()?.unwrap_or_default())
            }
            _ => replaced(&lines, index, line),
        });
    }
    let (after, before) = (args.filled("insertafter"), args.filled("insertbefore"));
    let anchor =
        after.filter(|it| !matches!(*it, "BOF" | "EOF")).or(before.filter(|it| *it != "BOF"));
    let anchor = match anchor {
        Some(pattern) => Finder::Pattern(Regex::new(pattern)?).position(&lines, first)?,
        None => None,
    };
    // With `firstmatch`, Ansible stops looking for the line itself at the anchor.
    let searched = anchor.filter(|_| first).map_or(lines.len(), |index| index + 1);
    if let Some(index) = Finder::Whole(line).position(&lines[..searched], false)? {
        return Ok(replaced(&lines, index, line));
    }
    if args.is("backrefs") {
        return Ok(None);
    }
    let is_next =
        |index: usize| lines.get(index).is_some_and(|it| it.trim_end_matches('\n') == line);
    let (index, joint) = match anchor {
        _ if after.or(before) == Some("BOF") => (0, ""),
        None if text.is_empty() || text.ends_with('\n') => (lines.len(), ""),
        None => (lines.len(), "\n"),
        Some(index) if after.is_none() => (index, ""),
        Some(index) if is_next(index + 1) => return Ok(None),
        Some(index) => (index + 1, ""),
    };
    let (head, tail) = (lines[..index].concat(), lines[index..].concat());
    Ok(Some((format!("{head}{joint}{line}\n{tail}"), "line added")))
}

fn replaced(lines: &[&str], index: usize, line: &str) -> Option<(String, &'static str)> {
    let line = format!("{}\n", line.strip_suffix('\n').unwrap_or(line));
    let with_line =
        || [lines[..index].concat(), line.clone(), lines[index + 1..].concat()].concat();
    (lines[index] != line).then(|| (with_line(), "line replaced"))
}

fn remove(args: &Args, host: &mut Host, document: &Document, finder: Option<Finder>) -> Outcome {
    let Some(finder) = finder.or(args.text("line").map(Finder::Whole)) else {
        return fail!("one of line, search_string, or regexp is required with state=absent");
    };
    let Some(text) = &document.text else { return Ok(map! { "msg" => "file not present" }) };
    let before = with_plain_newlines(text);
    let (mut after, mut found) = (String::new(), 0);
    for line in before.split_inclusive('\n') {
        if finder.finds(line)? { found += 1 } else { after += line }
    }
    let saved = match found {
        0 => document.save(host, None, "")?,
        _ => document.save(host, Some(&after), &format!("{found} line(s) removed"))?,
    };
    let diff = document.diffs(host, &before, &after, &saved);
    let backup = saved.backup.unwrap_or_default();
    Ok(map! { "found" => found, "msg" => saved.message, "backup" => backup, "diff" => diff })
}

fn warn_of_empty_search(args: &Args, host: &mut Host) {
    for name in ["regexp", "search_string"] {
        if args.text(name) == Some("") {
            host.warn(format!("{name} is empty, so it matches every line in the file"));
        }
    }
}
