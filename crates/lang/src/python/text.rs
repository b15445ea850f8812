//! Python's string algorithms, shared by its methods and by filters.

use crate::error::fail;
use crate::limits::count;
use crate::{Result, Templar};
use understudy_text::lines;

pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

/// What `strip` removes: the given characters, or else white space.
pub(crate) fn stripped(chars: Option<&str>) -> impl Fn(char) -> bool + Copy {
    move |c| chars.map_or_else(|| is_space(c), |chars| chars.contains(c))
}

/// `split`, or `rsplit` if `from_end`. A negative `limit` is none.
pub(crate) fn split<'a>(
    text: &'a str,
    separator: Option<&str>,
    limit: i64,
    from_end: bool,
) -> Result<Vec<&'a str>> {
    let most = if limit < 0 { usize::MAX } else { count(limit).saturating_add(1) };
    let mut parts: Vec<&str> = match separator {
        Some("") => fail!("empty separator"),
        Some(separator) if from_end => text.rsplitn(most, separator).collect(),
        Some(separator) => text.splitn(most, separator).collect(),
        None => words(text, most, from_end),
    };
    if from_end {
        parts.reverse();
    }
    Ok(parts)
}

fn words(mut rest: &str, most: usize, from_end: bool) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        rest = if from_end {
            rest.trim_end_matches(is_space)
        } else {
            rest.trim_start_matches(is_space)
        };
        let cut = match from_end {
            true => rest.rsplit_once(is_space).map(|(rest, word)| (word, rest)),
            false => rest.split_once(is_space),
        };
        let Some((word, after)) = cut.filter(|_| words.len() + 1 < most) else {
            words.extend((!rest.is_empty()).then_some(rest));
            return words;
        };
        words.push(word);
        rest = after;
    }
}

pub(crate) fn lines(text: &str, keep_ends: bool) -> Vec<&str> {
    if keep_ends { lines::split_keeping_ends(text).collect() } else { lines::split(text).collect() }
}

/// A negative `limit` is none.
pub(crate) fn replace(
    text: &str,
    old: &str,
    new: &str,
    limit: i64,
    t: &Templar<'_>,
) -> Result<String> {
    let most = if limit < 0 { usize::MAX } else { count(limit) };
    t.afford_text(text.matches(old).take(most).count().saturating_mul(new.len().max(16)))?;
    Ok(text.replacen(old, new, most))
}

pub(crate) fn join<S: AsRef<str>>(parts: &[S], separator: &str, t: &Templar<'_>) -> Result<String> {
    let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
    t.afford_text(
        parts.iter().fold(0, |sum: usize, it| sum.saturating_add(it.len() + separator.len())),
    )?;
    Ok(parts.join(separator))
}

pub(crate) fn capitalize(text: &str) -> String {
    let mut chars = text.chars();
    let mut first = chars.next().into_iter().flat_map(char::to_uppercase);
    let head: String = first.next().into_iter().chain(first.flat_map(char::to_lowercase)).collect();
    head + &chars.as_str().to_lowercase()
}

fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

pub(super) fn title(text: &str) -> String {
    text.split_inclusive(|c| !is_cased(c)).map(capitalize).collect()
}

pub(crate) fn is_lower(text: &str) -> bool {
    text.chars().any(is_cased) && !text.chars().any(char::is_uppercase)
}

pub(crate) fn is_upper(text: &str) -> bool {
    text.chars().any(is_cased) && !text.chars().any(char::is_lowercase)
}

pub(super) fn is_title(text: &str) -> bool {
    text.chars().any(is_cased) && title(text) == text
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
    /// `str.center`, which leans left or right by the parity of the width.
    Center,
    /// `{:^}`, which always leans left.
    Middle,
}

pub(crate) fn pad(
    text: &str,
    width: usize,
    fill: char,
    align: Align,
    t: &Templar<'_>,
) -> Result<String> {
    let room = width.saturating_sub(text.chars().count());
    t.afford_text(room)?;
    let left = match align {
        Align::Left => 0,
        Align::Right => room,
        Align::Center => room / 2 + (room & width & 1),
        Align::Middle => room / 2,
    };
    let fill = fill.to_string();
    Ok([&fill.repeat(left), text, &fill.repeat(room - left)].concat())
}
