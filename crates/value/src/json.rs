//! JSON, laid out as Python's `json` module does.

use std::fmt::Write;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::python::iso_format;
use crate::{Data, FileName, Map, Value, float_repr};

/// The options of `json.dumps`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style<'a> {
    pub indent: Option<&'a str>,
    pub sort_keys: bool,
    pub ensure_ascii: bool,
    /// Between items, and after a key.
    pub separators: Option<(&'a str, &'a str)>,
}

pub fn dump(value: &Value, style: Style<'_>) -> String {
    let mut writer = Writer { out: String::new(), style };
    writer.value(value, 0);
    writer.out
}

/// The values come out untrusted. An integer beyond 64 bits keeps all its digits.
pub fn parse(text: &str) -> Result<Value, serde_json::Error> {
    let plainly = || serde_json::from_str(text).map(|Plain(value)| value);
    // serde_json rounds or refuses such an integer. The slower YAML reader does not.
    if text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 19) {
        serde_json::from_str::<serde::de::IgnoredAny>(text)?;
        return crate::yaml::parse(text, FileName::default(), false).or_else(|_| plainly());
    }
    plainly()
}

struct Writer<'a> {
    out: String,
    style: Style<'a>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, depth: usize) {
        match &value.data {
            Data::Null => self.out.push_str("null"),
            Data::Bool(flag) => self.out.push_str(if *flag { "true" } else { "false" }),
            Data::Int(_) | Data::BigInt(_) => self.out.push_str(&value.to_string()),
            Data::Float(number) => {
                self.out.push_str(
                    &float_repr(*number).replace("inf", "Infinity").replace("nan", "NaN"),
                );
            }
            Data::Text(text) => self.text(text),
            Data::List(items) => self.entries(['[', ']'], items.iter().map(|v| (None, v)), depth),
            Data::Map(map) => {
                let mut entries: Vec<_> = map.iter().map(|(key, v)| (Some(key), v)).collect();
                if self.style.sort_keys {
                    // Ansible turns keys into text first, so 10 comes before 9.
                    entries.sort_by_cached_key(|(key, _)| key.map(as_text));
                }
                self.entries(['{', '}'], entries.into_iter(), depth);
            }
            _ => self.text(&as_text(value)),
        }
    }

    fn entries<'v>(
        &mut self,
        [open, close]: [char; 2],
        entries: impl ExactSizeIterator<Item = (Option<&'v Value>, &'v Value)>,
        depth: usize,
    ) {
        let usual = (if self.style.indent.is_some() { "," } else { ", " }, ": ");
        let (comma, colon) = self.style.separators.unwrap_or(usual);
        let is_empty = entries.len() == 0;
        self.out.push(open);
        for (index, (key, value)) in entries.enumerate() {
            if index > 0 {
                self.out.push_str(comma);
            }
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.text(&as_text(key));
                self.out.push_str(colon);
            }
            self.value(value, depth + 1);
        }
        if !is_empty {
            self.new_line(depth);
        }
        self.out.push(close);
    }

    fn new_line(&mut self, depth: usize) {
        if let Some(indent) = self.style.indent {
            self.out.push('\n');
            self.out.extend(std::iter::repeat_n(indent, depth));
        }
    }

    fn text(&mut self, text: &str) {
        let quoted = serde_json::Value::from(text).to_string();
        if !self.style.ensure_ascii {
            return self.out.push_str(&quoted);
        }
        for unit in quoted.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..0x7f) => self.out.push(char::from(byte)),
                _ => _ = write!(self.out, "\\u{unit:04x}"),
            }
        }
    }
}

/// How a key, or a value for which JSON has no type, is spelt.
fn as_text(value: &Value) -> String {
    match &value.data {
        Data::Null | Data::Bool(_) => dump(value, Style::default()),
        Data::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        Data::DateTime(time, offset) => iso_format(*time, *offset, 'T'),
        _ => value.to_string(),
    }
}

/// A value that serde sees as ordinary untagged data.
#[derive(Clone, Debug, PartialEq)]
pub struct Plain(pub Value);

impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.data {
            Data::Null => serializer.serialize_unit(),
            Data::Bool(flag) => serializer.serialize_bool(*flag),
            Data::Int(number) => serializer.serialize_i64(*number),
            Data::Float(number) => serializer.serialize_f64(*number),
            Data::List(items) => serializer.collect_seq(items.iter().cloned().map(Plain)),
            Data::Map(map) => {
                serializer.collect_map(map.iter().map(|(key, v)| (as_text(key), Plain(v.clone()))))
            }
            _ => serializer.serialize_str(&as_text(&self.0)),
        }
    }
}

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Plain)
    }
}

struct AnyValue;

macro_rules! visit_scalars {
    ($($method:ident($scalar:ty)),*) => {
        $(fn $method<E>(self, scalar: $scalar) -> Result<Value, E> {
            Ok(scalar.into())
        })*
    };
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("any value")
    }

    visit_scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::null())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .map(|item| item.map(|Plain(value)| value))
            .collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some((Plain(key), Plain(value))) = entries.next_entry()? {
            map.insert(key, value);
        }
        Ok(map.into())
    }
}
