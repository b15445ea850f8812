//! Writing YAML, laid out as PyYAML lays it out through libyaml.

use base64::Engine;

use super::dump_scalar::{Quoting, Scalar};
use crate::{Data, Map, Value, float_repr};

/// The options of `yaml.dump`.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub indent: usize,
    /// Lines are folded at the first space after this column.
    pub width: usize,
    pub sort_keys: bool,
    /// Whether collections use brackets. With `None`, those that hold only scalars do.
    pub flow: Option<bool>,
    pub scalars: Scalars,
    pub explicit_start: bool,
    pub explicit_end: bool,
}

/// The preferred form. A scalar that cannot take it is quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalars {
    Plain,
    /// Plain, but a literal block for text of several lines.
    Readable,
    SingleQuoted,
    DoubleQuoted,
    Literal,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            indent: 2,
            width: 80,
            sort_keys: true,
            flow: Some(false),
            scalars: Scalars::Plain,
            explicit_start: false,
            explicit_end: false,
        }
    }
}

pub fn dump(value: &Value, mut style: Style) -> String {
    style.indent = if (2..10).contains(&style.indent) { style.indent } else { 2 };
    style.width = if style.width > 2 * style.indent { style.width } else { 80 };
    let mut writer = Writer {
        style,
        out: String::new(),
        column: 0,
        is_spaced: true,
        is_margin: true,
        is_open: false,
    };
    if style.explicit_start {
        writer.mark("---");
    }
    writer.node(value, Place::default());
    writer.new_line(0);
    let end = if style.explicit_end || writer.is_open { "...\n" } else { "" };
    writer.out + end
}

pub(super) struct Writer {
    pub(super) style: Style,
    out: String,
    pub(super) column: usize,
    /// No space is needed before the next token.
    is_spaced: bool,
    /// The line holds only indentation and indicators so far.
    is_margin: bool,
    /// The last scalar keeps its final blank lines, so the document's end must be marked.
    pub(super) is_open: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The enclosing collection's indentation.
    margin: Option<usize>,
    pub(super) is_in_flow: bool,
    is_in_mapping: bool,
    pub(super) is_simple_key: bool,
}

impl Writer {
    fn node(&mut self, value: &Value, place: Place) {
        let deeper = place.margin.unwrap_or(0) + self.style.indent;
        let block_margin = place.margin.map_or(0, |_| deeper);
        match &value.data {
            Data::List(items) if self.is_flow(items.iter(), place) => {
                self.flow(["[", "]"], items.iter().map(|item| (None, item)), deeper);
            }
            Data::Map(map) if self.is_flow(map.keys().chain(map.values()), place) => {
                self.flow(
                    ["{", "}"],
                    self.entries(map).map(|(key, item)| (Some(key), item)),
                    deeper,
                );
            }
            Data::List(items) if place.is_in_mapping && !self.is_margin => {
                self.block_list(items, place.margin.unwrap_or(0));
            }
            Data::List(items) => self.block_list(items, block_margin),
            Data::Map(map) => self.block_mapping(map, block_margin),
            _ => self.scalar(&self.spell(value), place, deeper),
        }
    }

    fn is_flow<'v>(&self, members: impl Iterator<Item = &'v Value>, place: Place) -> bool {
        let is_plain = |it: &Value| {
            !matches!(it.data, Data::List(_) | Data::Map(_))
                && self.spell(it).wish == Quoting::Plain
        };
        let mut members = members.peekable();
        place.is_in_flow
            || members.peek().is_none()
            || self.style.flow.unwrap_or_else(|| members.all(is_plain))
    }

    /// Keys that cannot be compared stay in their order.
    fn entries<'v>(&self, map: &'v Map) -> std::vec::IntoIter<(&'v Value, &'v Value)> {
        let mut entries: Vec<_> = map.iter().collect();
        if self.style.sort_keys && map.keys().all(|key| key.as_str().is_some()) {
            entries.sort_by_key(|(key, _)| key.as_str());
        } else if self.style.sort_keys && map.keys().all(|key| key.as_float().is_some()) {
            entries.sort_by(|(a, _), (b, _)| {
                a.as_float().unwrap_or(0.0).total_cmp(&b.as_float().unwrap_or(0.0))
            });
        }
        entries.into_iter()
    }

    fn flow<'v>(
        &mut self,
        [open, close]: [&str; 2],
        entries: impl Iterator<Item = (Option<&'v Value>, &'v Value)>,
        margin: usize,
    ) {
        let place = Place { margin: Some(margin), is_in_flow: true, ..Place::default() };
        self.mark(open);
        self.is_spaced = true;
        for (index, (key, value)) in entries.enumerate() {
            if index > 0 {
                self.write(",");
            }
            self.fold(margin);
            match key {
                Some(key) if self.is_simple(key) => self.simple_key(key, place),
                Some(key) => {
                    self.mark("?");
                    self.node(key, place);
                    self.fold(margin);
                    self.mark(":");
                }
                None => {}
            }
            self.node(value, place);
        }
        self.write(close);
    }

    fn block_list(&mut self, items: &[Value], margin: usize) {
        for item in items {
            self.indicator("-", margin);
            self.node(item, Place { margin: Some(margin), ..Place::default() });
        }
    }

    fn block_mapping(&mut self, map: &Map, margin: usize) {
        let place = Place { margin: Some(margin), is_in_mapping: true, ..Place::default() };
        for (key, value) in self.entries(map) {
            if self.is_simple(key) {
                self.new_line(margin);
                self.simple_key(key, place);
            } else {
                self.indicator("?", margin);
                self.node(key, place);
                self.indicator(":", margin);
            }
            self.node(value, place);
        }
    }

    fn is_simple(&self, key: &Value) -> bool {
        key.as_list().is_none() && self.spell(key).fits_a_key()
    }

    fn simple_key(&mut self, key: &Value, place: Place) {
        self.node(key, Place { is_simple_key: true, ..place });
        self.write(":");
    }

    fn spell(&self, value: &Value) -> Scalar {
        let text = match &value.data {
            Data::Null => "null".to_owned(),
            Data::Bool(flag) => flag.to_string(),
            Data::Float(number) => match float_repr(*number) {
                text if !number.is_finite() => text.replace("inf", ".inf").replace("nan", ".nan"),
                text if text.contains('.') => text,
                text => text.replace('e', ".0e"),
            },
            Data::Bytes(bytes) => {
                let line = |bytes| base64::engine::general_purpose::STANDARD.encode(bytes) + "\n";
                return Scalar {
                    text: bytes.chunks(57).map(line).collect(),
                    wish: Quoting::Literal,
                    tag: "!!binary",
                };
            }
            _ => value.to_string(),
        };
        let wish = match self.style.scalars {
            Scalars::Readable if text.contains('\n') => Quoting::Literal,
            Scalars::Plain | Scalars::Readable => Quoting::Plain,
            Scalars::SingleQuoted => Quoting::Single,
            Scalars::DoubleQuoted => Quoting::Double,
            Scalars::Literal => Quoting::Literal,
        };
        Scalar {
            text,
            wish,
            tag: if matches!(value.data, Data::Text(_) | Data::Vaulted(_)) { "" } else { "!" },
        }
    }

    fn fold(&mut self, margin: usize) {
        if self.column > self.style.width {
            self.new_line(margin);
        }
    }

    /// Goes to `margin`, on this line if nothing but indicators is on it yet.
    pub(super) fn new_line(&mut self, margin: usize) {
        if !self.is_margin || self.column > margin || (self.column == margin && !self.is_spaced) {
            self.line_break('\n');
        }
        self.out.extend(std::iter::repeat_n(' ', margin - self.column));
        (self.column, self.is_spaced, self.is_margin) = (margin, true, true);
    }

    pub(super) fn line_break(&mut self, mark: char) {
        self.out.push(mark);
        (self.column, self.is_spaced, self.is_margin) = (0, true, true);
    }

    fn indicator(&mut self, indicator: &str, margin: usize) {
        self.new_line(margin);
        self.write(indicator);
        self.is_margin = true;
    }

    /// Writes a token, with a space before it if one is needed.
    pub(super) fn mark(&mut self, token: &str) {
        if !self.is_spaced {
            self.write(" ");
        }
        self.write(token);
    }

    pub(super) fn write(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.chars().count();
        (self.is_spaced, self.is_margin) = (false, false);
    }
}
