//! The shell's patterns, which unlike Python's know backslashes, `[^...]` and `[:classes:]`.

use understudy_system::{Error, Machine, Result};
use understudy_text::glob;

use crate::Session;

pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    glob::matches_by(pattern, text, take_one)
}

fn first(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}

fn literal(pattern: &str) -> Option<(char, &str)> {
    first(pattern.strip_prefix('\\').filter(|rest| !rest.is_empty()).unwrap_or(pattern))
}

/// The rest of the pattern, if its first item takes the character.
fn take_one(pattern: &str, character: char) -> Option<&str> {
    if let Some((takes, rest)) = pattern.strip_prefix('[').and_then(|set| in_set(set, character)) {
        return takes.then_some(rest);
    }
    let (wanted, rest) = literal(pattern)?;
    (wanted == character || pattern.starts_with('?')).then_some(rest)
}

/// `None` if the bracket is never closed.
fn in_set(set: &str, character: char) -> Option<(bool, &str)> {
    let mut rest = set.strip_prefix(['!', '^']).unwrap_or(set);
    let negated = rest.len() < set.len();
    let mut found = false;
    loop {
        if let Some((class, after)) = rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]"))
        {
            found |= class_named(class)?(&character);
            rest = after;
        } else {
            let (low, after) = literal(rest)?;
            let range = after.strip_prefix('-').filter(|end| !end.starts_with(']'));
            let (high, after) = range.and_then(literal).unwrap_or((low, after));
            found |= (low..=high).contains(&character);
            rest = after;
        }
        if let Some(after) = rest.strip_prefix(']') {
            return Some((found != negated, after));
        }
    }
}

pub(crate) fn class_named(name: &str) -> Option<fn(&char) -> bool> {
    Some(match name {
        "alnum" => char::is_ascii_alphanumeric,
        "alpha" => char::is_ascii_alphabetic,
        "blank" => |c| matches!(c, ' ' | '\t'),
        "cntrl" => char::is_ascii_control,
        "digit" => char::is_ascii_digit,
        "graph" => char::is_ascii_graphic,
        "lower" => char::is_ascii_lowercase,
        "print" => |c| c.is_ascii_graphic() || *c == ' ',
        "punct" => char::is_ascii_punctuation,
        "space" => |c| c.is_ascii_whitespace() || *c == '\x0b',
        "upper" => char::is_ascii_uppercase,
        "xdigit" => char::is_ascii_hexdigit,
        _ => return None,
    })
}

pub(super) fn is_special(pattern: &str) -> bool {
    let mut rest = pattern;
    while let Some((_, after)) = literal(rest) {
        if rest.starts_with(['*', '?']) || (rest.starts_with('[') && after.contains(']')) {
            return true;
        }
        rest = after;
    }
    false
}

fn unescaped(pattern: &str) -> String {
    std::iter::successors(literal(pattern), |(_, rest)| literal(rest)).map(|(c, _)| c).collect()
}

/// The paths that match, sorted.
pub(super) fn glob(session: &mut Session, pattern: &str) -> Result<Vec<String>> {
    let mut paths = vec![String::new()];
    for (index, part) in pattern.split('/').enumerate() {
        let mut longer = Vec::new();
        for path in paths {
            let folder = if index == 0 { path } else { path + "/" };
            if !is_special(part) {
                longer.push(folder + &unescaped(part));
                continue;
            }
            let entries = or_nothing(session.list(if folder.is_empty() { "." } else { &folder }))?;
            session.spend(1 + entries.len() as u64)?;
            let shown = |name: &String| !name.starts_with('.') || unescaped(part).starts_with('.');
            let names = entries.into_iter().map(|(name, _)| name).filter(shown);
            longer.extend(
                names.filter(|name| matches(part, name)).map(|name| format!("{folder}{name}")),
            );
        }
        paths = longer;
    }
    let mut found = Vec::new();
    for path in paths {
        found.extend(or_nothing(session.metadata(&path, false))?.map(|_| path));
    }
    found.sort();
    Ok(found)
}

/// A glob passes over what it may not read.
fn or_nothing<T: Default>(outcome: Result<T>) -> Result<T> {
    if let Err(Error::Os { .. }) = outcome { Ok(T::default()) } else { outcome }
}
