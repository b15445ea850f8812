//! The value type.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use chrono::{NaiveDate, NaiveDateTime};
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::{Map, Span};

/// Data with its origin. Cloning is cheap; equality is Python's and ignores span and marks.
#[derive(Clone, Default)]
pub struct Value {
    pub data: Data,
    /// Where it was written. For a made-up or assumed value, the task that did not really run.
    pub span: Span,
    pub marks: Marks,
}

#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// Only for integers that do not fit `Int`.
    BigInt(Arc<BigInt>),
    Float(f64),
    Text(Arc<str>),
    Bytes(Arc<[u8]>),
    Date(NaiveDate),
    /// Wall-clock time, and its offset from UTC in seconds if it has one.
    DateTime(NaiveDateTime, Option<i32>),
    List(Arc<Vec<Value>>),
    Map(Arc<Map>),
    /// The ciphertext of a `!vault` value, decrypted only when read.
    Vaulted(Arc<str>),
    Omit,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Marks: u8 {
        /// Text that the author wrote, and so may be a template. Nothing else is ever templated.
        const TRUSTED = 1;
        /// From a vault or a `no_log` result: hidden in explanations.
        const SECRET = 1 << 1;
        /// From a command that check mode withheld.
        const MADE_UP = 1 << 2;
        /// From something not simulated, under `--assume-ok`.
        const ASSUMED = 1 << 3;
        /// The plain text of a `!vault` value itself, which `is vault_encrypted` asks about.
        const DECRYPTED = 1 << 4;
    }
}

impl Marks {
    /// Never measured.
    pub const BLIND: Self = Self::MADE_UP.union(Self::ASSUMED);
    /// The marks that pass to whatever is computed from a value.
    pub const CONTAGIOUS: Self = Self::BLIND.union(Self::SECRET);
}

impl Value {
    pub fn null() -> Self {
        Self::default()
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn marked(self, marks: Marks) -> Self {
        Self { marks: self.marks | marks, ..self }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_omit(&self) -> bool {
        matches!(self.data, Data::Omit)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(flag) = self.data { Some(flag) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Data::Int(number) = self.data { Some(number) } else { None }
    }

    /// Any number, booleans included, as Python's arithmetic sees it.
    pub fn as_float(&self) -> Option<f64> {
        match &self.data {
            Data::Bool(flag) => Some(f64::from(*flag)),
            Data::Int(number) => Some(*number as f64),
            Data::BigInt(number) => number.to_string().parse().ok(),
            Data::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Data::List(items) = &self.data { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Data::Map(map) = &self.data { Some(map) } else { None }
    }

    pub fn shared_map(&self) -> Option<Arc<Map>> {
        if let Data::Map(map) = &self.data { Some(map.clone()) } else { None }
    }

    pub fn into_map(self) -> Option<Map> {
        if let Data::Map(map) = self.data { Some(Arc::unwrap_or_clone(map)) } else { None }
    }

    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Data::Map(map) = &mut self.data { Some(Arc::make_mut(map)) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_map()?.get(key)
    }

    /// A list's items, nothing for null, and any other value alone.
    pub fn listed(&self) -> &[Value] {
        match &self.data {
            Data::Null => &[],
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Python's truth.
    pub fn is_truthy(&self) -> bool {
        match &self.data {
            Data::Null => false,
            Data::Bool(flag) => *flag,
            Data::Int(number) => *number != 0,
            Data::Float(number) => *number != 0.0,
            Data::Text(text) => !text.is_empty(),
            Data::Bytes(bytes) => !bytes.is_empty(),
            Data::List(items) => !items.is_empty(),
            Data::Map(map) => !map.is_empty(),
            _ => true,
        }
    }

    /// A boolean as Ansible accepts one for a keyword or a parameter: `yes`, `off`, `1` and so on.
    pub fn to_flag(&self) -> Option<bool> {
        let Some(text) = self.as_str() else {
            return self.as_float().filter(|n| *n == 0.0 || *n == 1.0).map(|n| n == 1.0);
        };
        match text.trim().to_ascii_lowercase().as_str() {
            "y" | "yes" | "on" | "1" | "true" | "t" => Some(true),
            "n" | "no" | "off" | "0" | "false" | "f" => Some(false),
            _ => None,
        }
    }

    /// The name of the Python type.
    pub fn type_name(&self) -> &'static str {
        match self.data {
            Data::Null => "NoneType",
            Data::Bool(_) => "bool",
            Data::Int(_) | Data::BigInt(_) => "int",
            Data::Float(_) => "float",
            Data::Text(_) | Data::Vaulted(_) => "str",
            Data::Bytes(_) => "bytes",
            Data::Date(_) => "date",
            Data::DateTime(..) => "datetime",
            Data::List(_) => "list",
            Data::Map(_) => "dict",
            Data::Omit => "_OmitType",
        }
    }

    /// The first value, this one or one inside it, that has any of `marks`.
    pub fn find_marked(&self, marks: Marks) -> Option<&Value> {
        match &self.data {
            _ if self.marks.intersects(marks) => Some(self),
            Data::List(items) => items.iter().find_map(|item| item.find_marked(marks)),
            Data::Map(map) => map.values().find_map(|item| item.find_marked(marks)),
            _ => None,
        }
    }

    /// Visits this value and everything inside it, keys aside.
    pub fn update_all(&mut self, update: &mut impl FnMut(&mut Value)) {
        update(self);
        match &mut self.data {
            Data::List(items) => Arc::make_mut(items).iter_mut().for_each(|v| v.update_all(update)),
            Data::Map(map) => Arc::make_mut(map).values_mut().for_each(|v| v.update_all(update)),
            _ => {}
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Null, Data::Null) | (Data::Omit, Data::Omit) => true,
            (Data::Int(a), Data::Int(b)) => a == b,
            (Data::BigInt(a), Data::BigInt(b)) => a == b,
            (Data::Text(a), Data::Text(b)) | (Data::Vaulted(a), Data::Vaulted(b)) => a == b,
            (Data::Bytes(a), Data::Bytes(b)) => a == b,
            (Data::Date(a), Data::Date(b)) => a == b,
            (Data::DateTime(a, x), Data::DateTime(b, y)) => (a, x) == (b, y),
            (Data::List(a), Data::List(b)) => a == b,
            (Data::Map(a), Data::Map(b)) => a == b,
            _ => self.as_float().is_some_and(|number| Some(number) == other.as_float()),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.data {
            // Exactly as `str` hashes, so that a map can be searched with one.
            Data::Text(text) | Data::Vaulted(text) => text.hash(state),
            Data::Bytes(bytes) => bytes.hash(state),
            Data::Date(date) => date.hash(state),
            Data::DateTime(time, _) => time.hash(state),
            Data::List(items) => items.hash(state),
            Data::Map(map) => map.len().hash(state),
            // Adding zero folds -0.0 into 0.0, which it equals.
            _ => self.as_float().map(|number| (number + 0.0).to_bits().swap_bytes()).hash(state),
        }
    }
}
