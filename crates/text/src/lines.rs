//! Lines, as Python's `splitlines` finds them.

const BREAKS: [char; 10] =
    ['\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];

/// Each line, without what ends it.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    split_keeping_ends(text).map(|line| line.trim_end_matches(BREAKS))
}

pub fn split_keeping_ends(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.split_inclusive(BREAKS).next()?;
        let is_pair = first.ends_with('\r') && text[first.len()..].starts_with('\n');
        let line;
        (line, text) = text.split_at(first.len() + usize::from(is_pair));
        Some(line)
    })
}
