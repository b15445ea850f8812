//! Wildcards, as Python's `fnmatch` and `glob` read them.

use crate::path;

pub fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(['*', '?', '['])
}

/// `fnmatchcase`: `*`, `?`, `[a-z]` and `[!a-z]`. Slashes, dots and backslashes are not special.
pub fn matches(pattern: &str, name: &str) -> bool {
    // A bracket after the last `]` is plain, and must not search for its end each time.
    let plain_tail = pattern.rsplit(']').next().unwrap_or_default().len();
    matches_by(pattern, name, |rest, c| step(rest, c, rest.len() > plain_tail))
}

/// For other dialects. `step` gives the rest of a pattern if its first item takes a character.
pub fn matches_by(pattern: &str, name: &str, step: impl Fn(&str, char) -> Option<&str>) -> bool {
    let (mut pattern, mut name) = (pattern, name);
    // Only the latest star ever needs to take more.
    let mut retry: Option<(&str, &str)> = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            retry = Some((rest, name));
            continue;
        }
        let Some((c, name_rest)) = split_first(name) else { return pattern.is_empty() };
        if let Some(rest) = step(pattern, c) {
            (pattern, name) = (rest, name_rest);
        } else if let Some((after_star, taken)) = retry {
            (pattern, name) = (after_star, split_first(taken).map_or("", |(_, rest)| rest));
            retry = Some((pattern, name));
        } else {
            return false;
        }
    }
}

/// `glob.glob`: the paths that fit. `list` gives a folder's names, or none if it is no folder.
/// A name that starts with a dot needs a pattern that does.
pub fn expand(
    pattern: &str,
    list: impl Fn(&str) -> Vec<String>,
    exists: impl Fn(&str) -> bool,
) -> Vec<String> {
    let mut found = vec![if pattern.starts_with('/') { "/" } else { "" }.to_owned()];
    for part in pattern.split('/') {
        let fitting = |folder: &String| {
            if !has_wildcard(part) {
                return vec![path::join(folder, part)];
            }
            let names = list(if folder.is_empty() { "." } else { folder }).into_iter();
            names
                .filter(|name| {
                    (part.starts_with('.') || !name.starts_with('.')) && matches(part, name)
                })
                .map(|name| path::join(folder, &name))
                .collect()
        };
        found = found.iter().flat_map(fitting).collect();
    }
    found.retain(|path| exists(path));
    found
}

fn split_first(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    Some((chars.next()?, chars.as_str()))
}

/// The rest of the pattern, if its first element accepts `c`.
fn step(pattern: &str, c: char, may_be_class: bool) -> Option<&str> {
    let (first, rest) = split_first(pattern)?;
    if first == '['
        && may_be_class
        && let Some((accepts, rest)) = class(rest, c)
    {
        return accepts.then_some(rest);
    }
    (first == '?' || first == c).then_some(rest)
}

/// `None` if the bracket never closes, and so is a plain character.
fn class(text: &str, c: char) -> Option<(bool, &str)> {
    let body = text.strip_prefix('!').unwrap_or(text);
    let (end, _) = body.char_indices().skip(1).find(|(_, c)| *c == ']')?;
    let (mut members, mut found) = (&body[..end], false);
    while let Some((low, rest)) = split_first(members) {
        let (high, rest) = rest.strip_prefix('-').and_then(split_first).unwrap_or((low, rest));
        found |= (low..=high).contains(&c);
        members = rest;
    }
    Some((found != text.starts_with('!'), &body[end + 1..]))
}
