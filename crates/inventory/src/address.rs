//! How a host is written: a name or an address, with ranges and a port.

use std::net::{IpAddr, Ipv6Addr};

use itertools::Itertools;

use crate::edit::MAX_HOSTS;

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
pub(crate) const MAX_NAME_BYTES: usize = 1024;

/// `inventory_hostname_short`
pub fn short_name(host: &str) -> &str {
    let first_label = host.split_once('.').filter(|_| host.parse::<IpAddr>().is_err());
    first_label.map_or(host, |(label, _)| label)
}

/// `web1:2222` and `[::1]:22` in their parts. Anything else is all name.
pub fn split_port(text: &str) -> (&str, Option<i64>) {
    let split = text.rsplit_once(':').and_then(|(host, port)| {
        let port = port.parse().ok().filter(|_| port.bytes().all(|byte| byte.is_ascii_digit()))?;
        let bracketed = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
        let host = bracketed
            .filter(|host| is_ipv6(host) || is_name(host))
            .or(is_name(host).then_some(host))?;
        Some((host, Some(port)))
    });
    split.unwrap_or((text, None))
}

/// Whether the colons in `text` belong to one host, and so do not part a list.
pub(crate) fn is_address(text: &str) -> bool {
    is_ipv6(text) || split_port(text).1.is_some()
}

fn is_ipv6(text: &str) -> bool {
    without_ranges(text).parse::<Ipv6Addr>().is_ok()
}

fn is_name(text: &str) -> bool {
    without_ranges(text).split('.').all(|label| {
        label.ends_with(char::is_alphanumeric)
            && !label.starts_with('-')
            && label.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    })
}

/// With a digit in place of each range.
fn without_ranges(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((head, range, tail)) = first_range(rest) {
        if !range
            .split(':')
            .all(|bound| !bound.is_empty() && bound.chars().all(char::is_alphanumeric))
        {
            break;
        }
        out.extend([head, "0"]);
        rest = tail;
    }
    out + rest
}

fn first_range(text: &str) -> Option<(&str, &str, &str)> {
    let (head, rest) = text.split_once('[')?;
    rest.split_once(']').map(|(range, tail)| (head, range, tail))
}

pub(crate) enum RangeError {
    TooMany,
    TooLong,
    Invalid(&'static str),
}

/// The names that `web[01:10:2]-[a:c]` stands for.
pub(crate) fn expand_ranges(pattern: &str) -> Result<Vec<String>, RangeError> {
    if pattern.len() > MAX_NAME_BYTES {
        return Err(RangeError::TooLong);
    }
    let (mut names, mut rest) = (vec![String::new()], pattern);
    while let Some((head, range, tail)) = first_range(rest) {
        let items = range_items(range)?;
        if names.len().saturating_mul(items.len()) > MAX_HOSTS {
            return Err(RangeError::TooMany);
        }
        names = names
            .iter()
            .cartesian_product(&items)
            .map(|(name, item)| format!("{name}{head}{item}"))
            .collect();
        rest = tail;
    }
    if rest.contains('[') {
        return Err(RangeError::Invalid("this `[` is never closed"));
    }
    Ok(names.into_iter().map(|name| name + rest).collect())
}

fn range_items(range: &str) -> Result<Vec<String>, RangeError> {
    let invalid = |cause| Err(RangeError::Invalid(cause));
    let (first, last, step) = match range.split(':').collect_vec()[..] {
        [first, last] => (first, last, Some(1)),
        [first, last, step] => (first, last, step.parse().ok().filter(|step| *step > 0)),
        _ => return invalid("a host range must be [first:last] or [first:last:step]"),
    };
    let Some(step) = step else { return invalid("a host range's step must be 1 or more") };
    let first = if first.is_empty() { "0" } else { first };
    let width = if first.starts_with('0') { first.len() } else { 1 };
    let letter = |text: &str| LETTERS.find(text).filter(|_| text.len() == 1);
    match (first.parse::<u64>(), last.parse::<u64>(), letter(first).zip(letter(last))) {
        _ if width > 1 && last.len() != width => {
            invalid("both ends of a padded host range must have the same length")
        }
        (Ok(first), Ok(last), _) => Ok((first..=last)
            .step_by(step)
            .take(MAX_HOSTS + 1)
            .map(|n| format!("{n:0width$}"))
            .collect()),
        (_, _, Some((first, last))) if first <= last => {
            Ok(LETTERS[first..=last].chars().step_by(step).map(String::from).collect())
        }
        _ => invalid(
            "a host range must go up, from a number to a number or from a letter to a letter",
        ),
    }
}
