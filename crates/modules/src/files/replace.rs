//! `replace`

use std::ops::Range;

use understudy_text::Regex;
use understudy_text::regex::Flags;

use super::edit::{Document, EDITING, with_plain_newlines};
use super::{ATTRIBUTES, SAFEGUARDS, content_diff};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "replace",
    summary: "Replace every match of a pattern in a file",
    diff_mode: Support::Full,
    parameters: &[
        text("regexp", "What to replace; ^ and $ match at every line").required(),
        text("replace", r"What to put there, with \1 for a group").default(""),
        text("after", "Only after the first match of this"),
        text("before", "Only before a match of this"),
    ],
    shared: &[EDITING, SAFEGUARDS, ATTRIBUTES],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let document = Document::open(args, host)?;
    let before = with_plain_newlines(document.require("Path")?);
    let section = match section(args, &before)? {
        Ok(section) => section,
        Err(pattern) => {
            let message = "Pattern for before/after params did not match the given file";
            return Ok(map! { "rc" => 0, "msg" => format!("{message}: {pattern}") });
        }
    };
    let (replaced, count) = Regex::with_flags(args.str("regexp"), Flags::MULTILINE)?
        .substitute(&before[section.clone()], args.str("replace"), 0)
        .map_err(|error| {
            Failure::new(format!("Unable to process replace due to error: {error}"))
        })?;
    let after = [&before[..section.start], &replaced, &before[section.end..]].concat();
    let saved = if after == before {
        document.save(host, None, "")?
    } else {
        host.set_diff(content_diff(document.path, &before, &after));
        document.save(host, Some(&after), &format!("{count} replacements made"))?
    };
    let mut result = map! { "rc" => 0, "msg" => saved.message };
    result.extend(saved.backup.map(|name| ("backup_file".into(), name.into())));
    Ok(result)
}

/// The part of the text that `after` and `before` leave, or the pattern that found none.
fn section(args: &Args, text: &str) -> Outcome<Result<Range<usize>, String>> {
    let (after, before) = (args.str("after"), args.str("before"));
    let middle = match (after, before) {
        ("", "") => return Ok(Ok(0..text.len())),
        ("", _) | (_, "") => ".*",
        _ => ".*?",
    };
    let written = format!("{after}(?P<subsection>{middle}){before}");
    let pattern = Regex::with_flags(&written, Flags::DOT_ALL)?;
    let group = pattern.group_names().find(|(name, _)| *name == "subsection").map(|(_, n)| n);
    Ok(pattern.search(text)?.and_then(|found| found.span(group?)).ok_or(written))
}
