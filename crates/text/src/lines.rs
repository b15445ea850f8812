//! Lines, as Python's `splitlines` finds them.

const BREAKS: [char; 10] =
    ['\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];

/// Each line, without what ends it.
pub fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_once(BREAKS).unwrap_or((text, ""));
        let is_pair = text[line.len()..].starts_with("\r\n");
        let found = (!text.is_empty()).then_some(line);
        text = &rest[usize::from(is_pair)..];
        found
    })
}
