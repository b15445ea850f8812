//! Regular expressions.

use understudy_text::Regex;
use understudy_text::regex::{self, Flags, Match};

use super::Family;
use crate::error::fail;
use crate::limits::count;
use crate::object::{Arg, Args, Object};
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[
    ("regex_escape", escape),
    ("regex_findall", find_all),
    ("regex_replace", replace),
    ("regex_search", search),
];

/// Compiles a pattern, and pays for running it over `subject`.
pub(crate) fn compile(
    t: &Templar<'_>,
    pattern: &str,
    [ignore_case, multiline]: [Arg<'_>; 2],
    subject: &str,
) -> Result<Regex> {
    let mut flags = Flags::empty();
    flags.set(Flags::IGNORE_CASE, ignore_case.flag());
    flags.set(Flags::MULTILINE, multiline.flag());
    t.spend(100 + subject.len())?;
    Regex::with_flags(pattern, flags).map_err(failed)
}

pub(crate) fn failed(error: regex::Error) -> Error {
    Error::new(error.to_string())
}

fn replace(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [pattern, replacement, ignore_case, multiline, limit, required] = args.bind([
        "pattern",
        "replacement",
        "ignorecase",
        "multiline",
        "count",
        "mandatory_count",
    ])?;
    let (text, replacement) = (value.to_text(t)?, replacement.text_or("")?);
    let regex = compile(t, pattern.text_or("")?, [ignore_case, multiline], &text)?;
    // Only when the result could be huge is it worth counting the matches first.
    if text.len().saturating_mul(replacement.len()) > 1 << 20 {
        let matches = regex.find_all(&text).map_err(failed)?.len();
        let copies = replacement.matches('\\').count().saturating_mul(text.len());
        t.afford_text(matches.saturating_mul(replacement.len()).saturating_add(copies))?;
    }
    let (result, made) =
        regex.substitute(&text, replacement, count(limit.int_or(0)?)).map_err(failed)?;
    match count(required.int_or(0)?) {
        required if required != 0 && required != made => {
            fail!(
                "'{}' should match {required} times, but matches {made} times in '{text}'",
                regex.as_str()
            )
        }
        _ => Ok(result.into()),
    }
}

fn search(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [named_pattern, ignore_case, multiline] =
        args.bind_named(["regex", "ignorecase", "multiline"])?;
    let (pattern, references) = match args.positional.split_first() {
        Some((pattern, references)) => (pattern.text()?, references),
        None => (named_pattern.text()?, &[][..]),
    };
    let groups = references.iter().map(|it| group_name(it.text()?)).collect::<Result<Vec<_>>>()?;
    let text = value.to_text(t)?;
    let regex = compile(t, pattern, [ignore_case, multiline], &text)?;
    match regex.search(&text).map_err(failed)? {
        None => Ok(Object::none()),
        Some(found) if groups.is_empty() => Ok(found.as_str().into()),
        Some(found) => groups.into_iter().map(|name| group(&regex, &found, name)).collect(),
    }
}

/// What is inside `\1` or `\g<name>`.
fn group_name(reference: &str) -> Result<&str> {
    let named = reference.strip_prefix("\\g<").and_then(|rest| rest.strip_suffix('>'));
    let numbered = reference.strip_prefix('\\').filter(|number| number.parse::<usize>().is_ok());
    named.or(numbered).ok_or_else(|| {
        Error::new(format!("Unknown argument '{reference}': expected \\1 or \\g<name>"))
    })
}

fn group(regex: &Regex, found: &Match<'_>, name: &str) -> Result<Object> {
    let named = regex.group_names().find(|(known, _)| *known == name).map(|(_, number)| number);
    match named.or(name.parse().ok()).filter(|number| *number <= regex.group_count()) {
        Some(number) => Ok(found.group(number).into()),
        None => fail!("no such group: {name}"),
    }
}

fn find_all(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [pattern, multiline, ignore_case] = args.bind(["regex", "multiline", "ignorecase"])?;
    let text = value.to_text(t)?;
    let regex = compile(t, pattern.text()?, [ignore_case, multiline], &text)?;
    let found = regex.find_all(&text).map_err(failed)?;
    t.afford_items(found.len().saturating_mul(regex.group_count().max(1)))?;
    let item = |found: &Match<'_>| match regex.group_count() {
        group @ (0 | 1) => Object::from(found.group(group).unwrap_or_default()),
        _ => Object::tuple(found.groups().map(Option::unwrap_or_default)),
    };
    Ok(found.iter().map(item).collect())
}

fn escape(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [dialect] = args.bind(["re_type"])?;
    let text = value.to_text(t)?;
    match dialect.text_or("python")? {
        "python" => Ok(regex::escape(&text).into()),
        "posix_basic" => {
            let escaped = text
                .chars()
                .flat_map(|c| "[].^$*\\".contains(c).then_some('\\').into_iter().chain([c]));
            Ok(escaped.collect::<String>().into())
        }
        other => fail!("Regex type ({other}) is not implemented"),
    }
}
