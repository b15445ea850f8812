//! A result's `diff`, as a unified diff.

use std::ops::Range;

use similar::{DiffOp, DiffTag};
use understudy_value::{Data, Map, Value, json};

use crate::{Style, Text, alignment};

/// Takes one diff or a list of them, and shows `context` unchanged lines round each change.
pub fn diff(diffs: &Value, context: usize) -> Text {
    let mut out = Text::default();
    for diff in diffs.listed().iter().filter_map(Value::as_map) {
        excuses(diff, &mut out);
        if diff.contains_key("before") && diff.contains_key("after") {
            unified(diff, context, &mut out);
        }
        out.plain(diff.text("prepared").unwrap_or_default());
    }
    out
}

fn excuses(diff: &Map, out: &mut Text) {
    let sides = [("dst", "destination"), ("src", "source")];
    for (key, side) in sides {
        if diff.contains_key(format!("{key}_binary").as_str()) {
            out.plain(format!("diff skipped: {side} file appears to be binary\n"));
        }
    }
    for (key, side) in sides {
        if let Some(limit) = diff.get(format!("{key}_larger").as_str()) {
            out.plain(format!("diff skipped: {side} file size is greater than {limit}\n"));
        }
    }
}

fn unified(diff: &Map, context: usize, out: &mut Text) {
    let (before, after) = (side(diff, "before"), side(diff, "after"));
    let (before, after) = (lines(&before), lines(&after));
    let hunks = similar::group_diff_ops(alignment::edits(&before, &after), context);
    if hunks.is_empty() {
        return;
    }
    for (style, sign, name) in [(Style::Removed, "---", "before"), (Style::Added, "+++", "after")] {
        let header = diff.get(format!("{name}_header").as_str());
        let header = header.map(|header| format!(": {header}")).unwrap_or_default();
        out.line(style, format!("{sign} {name}{header}"));
    }
    for edits in &hunks {
        hunk(edits, &before, &after, out);
    }
    out.plain("\n");
}

fn hunk(edits: &[DiffOp], before: &[&str], after: &[&str], out: &mut Text) {
    let (Some(first), Some(last)) = (edits.first(), edits.last()) else { return };
    let old = extent(first.old_range().start..last.old_range().end);
    let new = extent(first.new_range().start..last.new_range().end);
    out.line(Style::Place, format!("@@ -{old} +{new} @@"));
    let mut show = |style, sign, lines: &[&str]| {
        for line in lines {
            out.push(style, sign).push(style, line);
            if !line.ends_with('\n') {
                out.push(style, "\n\\ No newline at end of file\n");
            }
        }
    };
    for edit in edits {
        if edit.tag() == DiffTag::Equal {
            show(Style::Plain, " ", &before[edit.old_range()]);
        } else {
            show(Style::Removed, "-", &before[edit.old_range()]);
            show(Style::Added, "+", &after[edit.new_range()]);
        }
    }
}

fn extent(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn side(diff: &Map, name: &str) -> String {
    let Some(value) = diff.get(name) else { return String::new() };
    match &value.data {
        Data::Null => String::new(),
        Data::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        Data::Map(_) => {
            let style = json::Style {
                indent: Some("    "),
                sort_keys: true,
                ensure_ascii: true,
                separators: None,
            };
            json::dump(value, style) + "\n"
        }
        _ => value.to_string(),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}
