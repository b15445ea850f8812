//! Changing one value in a YAML file, and leaving its comments and its layout alone.

use std::ops::Range;

use understudy_sim::flow;
use understudy_value::{Data, FileName, Map, Value, yaml};

/// Sets what is at `path`, or removes it for `None`. A number in the path is a place in a list,
/// and the place after the last adds an item.
pub(super) fn set(text: &str, path: &[Value], new: Option<Value>) -> Result<String, String> {
    let old = parse(text)?;
    let wanted = changed(&old, path, new).unwrap_or_default();
    if wanted == old {
        return Ok(text.to_owned());
    }
    let mut lines = Lines(text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect());
    if lines.is_block(&old) {
        lines.edit_block(&old, &wanted, path);
    } else {
        lines.0.retain(|line| line.starts_with("---") || is_idle(line));
        lines.0.extend(
            wanted
                .as_map()
                .iter()
                .flat_map(|map| map.iter())
                .flat_map(|(key, value)| written(key, value, 0, path.len())),
        );
    }
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let edited: String = lines.0.iter().flat_map(|line| [line, ending]).collect();
    // Anchors and tags can make an edit mean more, or less, than it should.
    let is_right =
        parse(&edited).is_ok_and(|it| it == wanted || (!it.is_truthy() && !wanted.is_truthy()));
    if is_right {
        Ok(edited)
    } else {
        Err("this part of the file is written in a way that needs editing by hand".into())
    }
}

pub(super) fn parse(text: &str) -> Result<Value, String> {
    yaml::parse(text, FileName::default(), false)
        .map_err(|it| format!("line {}: {}", it.span.line, it.message))
}

/// `None` if it is removed.
fn changed(old: &Value, path: &[Value], new: Option<Value>) -> Option<Value> {
    let Some((step, rest)) = path.split_first() else { return new };
    let present = child(old, step);
    if present.is_none() && new.is_none() {
        return Some(old.clone());
    }
    let inner = changed(present.unwrap_or(&Value::null()), rest, new);
    if let Some(index) = step.as_int().map(|index| index as usize) {
        let mut items = old.listed().to_vec();
        items.splice(index.min(items.len())..(index + 1).min(items.len()), inner);
        return Some(if items.is_empty() { Value::null() } else { items.into() });
    }
    let mut map: Map = old.as_map().cloned().unwrap_or_default();
    match inner {
        Some(value) => map.set(step, value),
        None => _ = map.shift_remove(step),
    }
    Some(if map.is_empty() { Value::null() } else { map.into() })
}

fn child<'v>(parent: &'v Value, step: &Value) -> Option<&'v Value> {
    match step.as_int() {
        Some(index) => parent.as_list()?.get(index as usize),
        None => parent.as_map()?.get(step),
    }
}

/// A key and its value, with `levels` of keys on lines of their own.
fn written(key: &Value, value: &Value, indent: usize, levels: usize) -> Vec<String> {
    let start = format!("{:indent$}{}:", "", flow(key));
    let below: Vec<_> = match &value.data {
        Data::Null => Vec::new(),
        Data::Map(map) if levels > 1 && indent < 6 && !map.is_empty() => map
            .iter()
            .flat_map(|(key, value)| written(key, value, indent + 2, levels - 1))
            .collect(),
        Data::List(items) if levels > 1 && !items.is_empty() => {
            items.iter().map(|item| format!("{:indent$}  - {}", "", flow(item))).collect()
        }
        _ => return vec![format!("{start} {}", flow(value))],
    };
    [vec![start], below].concat()
}

fn is_idle(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

struct Lines(Vec<String>);

impl Lines {
    fn line_of(&self, value: &Value) -> usize {
        (value.span.line as usize).clamp(1, self.0.len().max(1)) - 1
    }

    /// A mapping or a list whose every entry starts a line.
    fn is_block(&self, value: &Value) -> bool {
        let opener = self
            .0
            .get(self.line_of(value))
            .and_then(|line| line.chars().nth(value.span.column.max(1) as usize - 1));
        value.is_truthy()
            && matches!(value.data, Data::Map(_) | Data::List(_))
            && !matches!(opener, Some('{' | '['))
    }

    /// The lines of the entry that starts with this key or item, less the comments after it.
    fn extent(&self, start: &Value, is_key: bool) -> Range<usize> {
        let first = self.line_of(start);
        let indent = indent_of(&self.0[first]);
        let belongs = |line: &&String| {
            let hangs = line.trim_start().starts_with(['}', ']'])
                || (is_key && line.trim_start().starts_with("- "));
            is_idle(line) || indent_of(line) > indent || (indent_of(line) == indent && hangs)
        };
        let inside: Vec<_> = self.0[first + 1..].iter().take_while(belongs).collect();
        first..first + 1 + inside.iter().rposition(|line| !is_idle(line)).map_or(0, |last| last + 1)
    }

    fn edit_block(&mut self, old: &Value, wanted: &Value, path: &[Value]) {
        let Some(step) = path.first() else { return };
        let is_key = old.as_map().is_some();
        let (present, last) = match old.as_map() {
            Some(map) => (
                map.get_key_value(step).map(|(key, _)| key),
                map.keys().max_by_key(|key| key.span.line),
            ),
            None => (child(old, step), old.listed().last()),
        };
        let is_removed = if is_key {
            child(wanted, step).is_none()
        } else {
            wanted.listed().len() < old.listed().len()
        };
        let new = child(wanted, step).filter(|_| !is_removed);
        if let (Some(inner), Some(new)) = (child(old, step), new)
            && is_key
            && path.len() > 1
            && self.is_block(inner)
        {
            return self.edit_block(inner, new, &path[1..]);
        }
        let Some(extent) = present.or(last).map(|start| self.extent(start, is_key)) else { return };
        let indent = indent_of(&self.0[extent.start]);
        let was_inline = child(old, step).is_some_and(Value::is_truthy);
        let mut lines = match new {
            Some(value) if is_key => {
                written(step, value, indent, if was_inline { 1 } else { path.len() })
            }
            Some(item) => vec![format!("{:indent$}- {}", "", flow(item))],
            None => Vec::new(),
        };
        if let (Some(first), Some(_)) = (lines.first_mut(), present) {
            first.push_str(comment_on(&self.0[extent.start]));
        }
        self.0.splice(if present.is_some() { extent } else { extent.end..extent.end }, lines);
    }
}

/// The comment at the end of a line, with the spaces before it.
fn comment_on(line: &str) -> &str {
    let whole = parse(line);
    let cuts = line.match_indices(" #").take(8).filter_map(|(index, _)| line.get(..index));
    let mut codes = cuts.filter(|code| whole.is_ok() && parse(code) == whole);
    codes.next().and_then(|code| line.strip_prefix(code.trim_end())).unwrap_or_default()
}
