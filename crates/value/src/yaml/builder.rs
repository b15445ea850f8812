//! The parser's events, put together into values.

use granit_parser::{Event, ScalarStyle, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::{QUOTE_TEMPLATES, too_deep};
use super::{MAX_ALIASED, MAX_DEPTH, Parsed, scalar, span_at};
use crate::{Data, FileName, Map, Marks, Problem, Span, Value};

pub(super) struct Builder {
    file: FileName,
    trusted: bool,
    is_json: bool,
    open: Vec<Collection>,
    anchors: FxHashMap<usize, Node>,
    anchor_names: FxHashSet<String>,
    aliased: usize,
    parsed: Parsed<Vec<Value>>,
}

/// A value, with the size and depth that it has once its aliases are written out.
#[derive(Clone)]
struct Node {
    value: Value,
    size: usize,
    depth: usize,
}

struct Collection {
    is_map: bool,
    span: Span,
    anchor: usize,
    tag: Option<String>,
    trusted: bool,
    /// For a mapping, keys and values in turn.
    items: Vec<Value>,
    /// Which of the items are `<<` keys.
    merge_keys: Vec<usize>,
    size: usize,
    depth: usize,
}

impl Builder {
    pub(super) fn new(file: FileName, trusted: bool, is_json: bool) -> Self {
        Self {
            file,
            trusted,
            is_json,
            open: Vec::new(),
            anchors: FxHashMap::default(),
            anchor_names: FxHashSet::default(),
            aliased: 0,
            parsed: Parsed::default(),
        }
    }

    pub(super) fn take(
        &mut self,
        event: Event<'_>,
        place: granit_parser::Span,
        source: &str,
    ) -> Result<(), Problem> {
        let span = span_at(self.file, &place.start);
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                // The parser spells a scalar that is not there as `~`.
                let is_absent = matches!(style, ScalarStyle::Plain { .. })
                    && value == "~"
                    && place.slice(source) != Some("~");
                let value = self.scalar(
                    if is_absent { "" } else { &value },
                    style,
                    tag.as_deref().map(tag_name),
                    span,
                )?;
                let size = 1 + value.as_str().map_or(0, |text| text.len() / 16);
                self.add(Node { value, size, depth: 0 }, anchor_id);
            }
            Event::SequenceStart { anchor_id, tag, .. } => {
                self.start(false, anchor_id, tag.as_deref().map(tag_name), span)?;
            }
            Event::MappingStart { anchor_id, tag, .. } => {
                self.start(true, anchor_id, tag.as_deref().map(tag_name), span)?;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end()?,
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span)?,
            Event::Anchor { name, .. } if !self.anchor_names.insert(name.to_string()) => {
                return Err(Problem::new(span, format!("the anchor '&{name}' is defined twice")));
            }
            Event::DocumentEnd { .. } => self.anchor_names.clear(),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Parsed<Vec<Value>> {
        self.parsed
    }

    fn is_trusted(&self, tag: Option<&str>) -> bool {
        tag != Some("!unsafe") && self.open.last().map_or(self.trusted, |parent| parent.trusted)
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<String>,
        mut span: Span,
    ) -> Result<Value, Problem> {
        if matches!(style, ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. }) {
            span.column += 1;
        }
        let data = match (&tag, style) {
            (Some(tag), _) => scalar::tagged(tag, text),
            (None, ScalarStyle::Plain { .. }) if self.is_json => scalar::json(text),
            (None, ScalarStyle::Plain { .. }) => {
                self.parsed.warnings.extend(super::curly_quotes(text, span));
                self.plain(text)
            }
            (None, _) => Ok(Data::Text(text.into())),
        };
        let data = data.map_err(|message| Problem::new(span, message))?;
        let marks = match data {
            Data::Text(_) if self.is_trusted(tag.as_deref()) => Marks::TRUSTED,
            Data::Vaulted(_) => Marks::SECRET,
            _ => Marks::empty(),
        };
        Ok(Value { data, span, marks })
    }

    fn plain(&mut self, text: &str) -> Result<Data, String> {
        let awaits_key =
            self.open.last_mut().filter(|open| open.is_map && open.items.len() % 2 == 0);
        match (text, awaits_key) {
            ("<<", Some(map)) => map.merge_keys.push(map.items.len()),
            ("=", Some(_)) => {}
            ("", Some(_)) => return Err("invalid YAML: there is no key before this colon".into()),
            ("<<" | "=", None) => return Err(format!("YAML reserves a lone `{text}`: quote it")),
            _ => return scalar::resolve(text),
        }
        Ok(Data::Text(text.into()))
    }

    fn start(
        &mut self,
        is_map: bool,
        anchor: usize,
        tag: Option<String>,
        span: Span,
    ) -> Result<(), Problem> {
        if self.open.len() >= MAX_DEPTH {
            return Err(too_deep(span));
        }
        let trusted = self.is_trusted(tag.as_deref());
        let (items, merge_keys) = Default::default();
        self.open.push(Collection {
            is_map,
            span,
            anchor,
            tag,
            trusted,
            items,
            merge_keys,
            size: 1,
            depth: 1,
        });
        Ok(())
    }

    fn end(&mut self) -> Result<(), Problem> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let value = match (open.is_map, open.tag.as_deref()) {
            (false, None | Some("!" | "!unsafe" | "!!seq")) => Value::from(open.items),
            (false, Some("!!omap" | "!!pairs")) => pairs(&open.items),
            (true, None) if self.is_json => json_object(self.mapping(open.items, &[])?),
            (true, None | Some("!" | "!unsafe" | "!!map" | "!!python/dict")) => {
                self.mapping(open.items, &open.merge_keys)?.into()
            }
            (true, Some("!!set")) => self.mapping(open.items, &open.merge_keys)?.keys().collect(),
            (_, Some(tag)) => return Err(Problem::new(open.span, scalar::misplaced(tag))),
        };
        self.add(
            Node { value: value.at(open.span), size: open.size, depth: open.depth },
            open.anchor,
        );
        Ok(())
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Result<(), Problem> {
        let Some(node) = self.anchors.get(&anchor) else {
            return Err(Problem::new(span, "an alias cannot be inside the value that it names"));
        };
        self.aliased += node.size;
        if self.aliased > MAX_ALIASED {
            let message = format!("aliases repeat more than the limit of {MAX_ALIASED} values");
            return Err(Problem::new(span, message));
        }
        if self.open.len() + node.depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        let mut node = node.clone();
        if self.trusted && !self.is_trusted(None) {
            node.value.update_all(&mut |value| value.marks.remove(Marks::TRUSTED));
        }
        self.add(node, 0);
        Ok(())
    }

    /// An `anchor` of 0 is none.
    fn add(&mut self, node: Node, anchor: usize) {
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        let Some(parent) = self.open.last_mut() else { return self.parsed.value.push(node.value) };
        parent.size += node.size;
        parent.depth = parent.depth.max(node.depth + 1);
        parent.items.push(node.value);
    }

    fn mapping(&mut self, items: Vec<Value>, merge_keys: &[usize]) -> Result<Map, Problem> {
        let (mut own, mut merged) = (Map::new(), None);
        own.reserve_exact(items.len() / 2);
        let mut items = items.into_iter().enumerate();
        while let (Some((index, key)), Some((_, value))) = (items.next(), items.next()) {
            if merge_keys.binary_search(&index).is_ok() {
                merged = Some(merge(&value)?);
                continue;
            }
            check_key(&key)?;
            if let Some(first) = put(&mut own, key.clone(), value).filter(|_| !self.is_json) {
                let message =
                    format!("the key '{key}' is repeated, and only its last value counts");
                let help = format!("it is also on line {}", first.span.line);
                self.parsed.warnings.push(Problem::new(key.span, message).with_help(help));
            }
        }
        let Some(mut merged) = merged else { return Ok(own) };
        own.into_iter().for_each(|(key, value)| _ = put(&mut merged, key, value));
        Ok(merged)
    }
}

fn tag_name(tag: &Tag) -> String {
    match tag.suffix_in_namespace("tag:yaml.org,2002:") {
        Some(name) => format!("!!{name}"),
        None => tag.original(),
    }
}

/// Inserts in an earlier equal key's place, and returns that key. The new key's position is kept.
fn put(map: &mut Map, key: Value, value: Value) -> Option<Value> {
    let (index, replaced) = map.insert_full(key.clone(), value);
    replaced.and_then(|_| map.replace_index(index, key).ok())
}

fn check_key(key: &Value) -> Result<(), Problem> {
    let problem = || Problem::new(key.span, "invalid YAML: a key cannot be a list or a mapping");
    match key.data {
        Data::Map(_) => Err(problem().with_help(QUOTE_TEMPLATES)),
        Data::List(_) => Err(problem()),
        _ => Ok(()),
    }
}

/// What `<<` brings in. Of several mappings, the first wins.
fn merge(sources: &Value) -> Result<Map, Problem> {
    let mut merged = Map::new();
    for source in sources.as_list().unwrap_or(std::slice::from_ref(sources)).iter().rev() {
        let Some(source) = source.as_map() else {
            return Err(Problem::new(source.span, "`<<` takes a mapping or a list of mappings"));
        };
        source.iter().for_each(|(key, value)| _ = put(&mut merged, key.clone(), value.clone()));
    }
    Ok(merged)
}

fn pairs(items: &[Value]) -> Value {
    let entries = items.iter().filter_map(Value::as_map).flatten();
    entries.map(|(key, value)| vec![key, value]).collect()
}

/// JSON has no tags, so Ansible spells `!unsafe` and `!vault` as objects.
fn json_object(object: Map) -> Value {
    if let Some(text) = object.text("__ansible_unsafe") {
        text.into()
    } else if let Some(vault) = object.text("__ansible_vault") {
        Value::from(Data::Vaulted(vault.into())).marked(Marks::SECRET)
    } else {
        object.into()
    }
}
