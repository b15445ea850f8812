//! `blockinfile`

use understudy_text::Regex;

use super::edit::{Document, EDITING, last_match};
use super::{ATTRIBUTES, SAFEGUARDS};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "blockinfile",
    summary: "Keep a block of lines in a file, between two marker lines",
    diff_mode: Support::Full,
    parameters: &[
        text("block", "The lines; if empty, the block is removed")
            .default("")
            .aliases(&["content"]),
        text("state", "Whether it should be there")
            .choices(&["absent", "present"])
            .default("present"),
        text("marker", "The marker lines").default("# {mark} ANSIBLE MANAGED BLOCK"),
        text("marker_begin", "What {mark} is in the first").default("BEGIN"),
        text("marker_end", "What {mark} is in the second").default("END"),
        text("insertafter", "A new block goes after the last match of this, or at EOF"),
        text("insertbefore", "A new block goes before the last match of this, or at BOF"),
        flag("prepend_newline", "Keep a blank line before the block").default("false"),
        flag("append_newline", "Keep a blank line after the block").default("false"),
        flag("create", "Make the file if it is missing").default("false"),
    ],
    shared: &[EDITING, SAFEGUARDS, ATTRIBUTES],
    rules: &[Rule::Exclusive(&["insertbefore", "insertafter"])],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let document = Document::open(args, host)?;
    let before = document.require("Path")?;
    let is_wanted = args.str("state") == "present";
    if document.text.is_none() && !is_wanted {
        return Ok(map! { "msg" => format!("File {} not present", document.path) });
    }
    let block = args.filled("block").filter(|_| is_wanted);
    let after = with_block(args, before, block)?;
    let message = match (&document.text, block) {
        (None, _) => Some("File created"),
        _ if after == before => None,
        (_, None) => Some("Block removed"),
        _ => Some("Block inserted"),
    };
    let saved =
        document.save(host, message.map(|_| after.as_str()), message.unwrap_or_default())?;
    let diff = document.diffs(host, before, &after, &saved);
    let mut result = map! { "msg" => saved.message, "diff" => diff };
    result.extend(saved.backup.map(|name| ("backup_file".into(), name.into())));
    Ok(result)
}

fn with_block(args: &Args, text: &str, block: Option<&str>) -> Outcome<String> {
    let marker = |mark| format!("{}\n", args.str("marker").replace("{mark}", args.str(mark)));
    let (begin, end) = (marker("marker_begin"), marker("marker_end"));
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let last = |marker: &str| lines.iter().rposition(|line| *line == marker);
    let (start, stop) = match (last(&begin), last(&end)) {
        (Some(begin), Some(end)) => (begin.min(end), begin.max(end) + 1),
        _ => place(args, text, &lines).map(|index| (index, index))?,
    };
    let mut result = lines[..start].concat();
    if !result.is_empty() && !result.ends_with('\n') {
        result.push('\n');
    }
    let is_wanted = args.str("state") == "present";
    let is_filled = |line: Option<&&str>| is_wanted && line.is_some_and(|line| *line != "\n");
    if args.is("prepend_newline") && is_filled(lines[..start].last()) {
        result.push('\n');
    }
    if let Some(block) = block {
        result += &format!("{begin}{}\n{end}", block.strip_suffix('\n').unwrap_or(block));
    }
    if args.is("append_newline") && is_filled(lines.get(stop)) {
        result.push('\n');
    }
    Ok(result + &lines[stop..].concat())
}

/// The line before which a new block goes.
fn place(args: &Args, text: &str, lines: &[&str]) -> Outcome<usize> {
    let (pattern, is_after) = match (args.text("insertafter"), args.text("insertbefore")) {
        (_, Some("BOF")) => return Ok(0),
        (Some("EOF"), _) | (None, None) => return Ok(lines.len()),
        (Some(pattern), _) => (pattern, true),
        (None, Some(pattern)) => (pattern, false),
    };
    let flags = pattern.strip_prefix("(?").unwrap_or_default().chars();
    let spans_lines = flags.take_while(char::is_ascii_lowercase).any(|flag| flag == 'm');
    let pattern = Regex::new(pattern)?;
    let line = if spans_lines {
        let found = pattern.search(text)?;
        let offset = found.map(|found| if is_after { found.end() } else { found.start() });
        offset.map(|offset| text[..offset].matches('\n').count())
    } else {
        last_match(lines, &pattern)?
    };
    Ok(line.map_or(lines.len(), |line| (line + usize::from(is_after)).min(lines.len())))
}
