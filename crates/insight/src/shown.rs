//! A value fit to show: typed, with its secrets taken out.

use std::fmt;

use serde::{Deserialize, Serialize};
use understudy_value::json::{self, Plain};
use understudy_value::{Data, Marks, Operand, Value};

use crate::count;

pub(crate) const HIDDEN: &str = "(hidden)";
const LONGEST: usize = 100;
const LONGEST_COLLECTION: usize = 48;

/// `Display` gives it on one short line. It sums up a long list or mapping, unless as `{:#}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// For an error, its message.
    pub value: Plain,
    #[serde(rename = "type")]
    pub kind: Kind,
    /// It, or something in it, was never measured.
    pub made_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Null,
    Boolean,
    Integer,
    Float,
    Text,
    Bytes,
    Date,
    List,
    Mapping,
    Omit,
    Undefined,
    Error,
    NotEvaluated,
    /// From a vault, or under `no_log`.
    Secret,
}

impl Shown {
    pub fn new(value: &Value, no_log: bool) -> Self {
        let made_up = value.find_marked(Marks::BLIND).is_some();
        if no_log || is_secret(value) {
            return Self { value: Plain(HIDDEN.into()), kind: Kind::Secret, made_up };
        }
        Self { value: Plain(mask(value)), kind: Kind::of(value), made_up }
    }

    pub(crate) fn of_operand(operand: &Operand, no_log: bool) -> Self {
        let (kind, value) = match operand {
            Operand::Value(value) => return Self::new(value, no_log),
            Operand::Undefined => (Kind::Undefined, Value::null()),
            Operand::NotEvaluated => (Kind::NotEvaluated, Value::null()),
            Operand::Failed(_) if no_log => (Kind::Error, HIDDEN.into()),
            Operand::Failed(message) => (Kind::Error, message.into()),
        };
        Self { value: Plain(value), kind, made_up: false }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = &self.value.0;
        let text = match self.kind {
            Kind::Omit | Kind::Undefined | Kind::NotEvaluated => self.kind.word().to_owned(),
            Kind::Error | Kind::Secret => return write!(f, "{value}"),
            _ => json::dump(value, json::Style::default()),
        };
        match summary(value).filter(|_| !f.alternate() && text.len() > LONGEST_COLLECTION) {
            Some(summary) => f.write_str(&summary),
            None => f.write_str(&shorten(&text)),
        }
    }
}

/// Cuts a long text, and shows that it did.
pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn summary(value: &Value) -> Option<String> {
    Some(match &value.data {
        Data::List(items) => format!("[{}]", count(items.len(), "item")),
        Data::Map(map) if map.contains_key("changed") && map.contains_key("failed") => {
            let status = ["failed", "skipped", "changed"].into_iter().find(|key| map.is(key));
            format!("{{result: {}}}", status.unwrap_or("ok"))
        }
        Data::Map(map) => format!("{{{}}}", count(map.len(), "key")),
        _ => return None,
    })
}

impl Kind {
    pub fn of(value: &Value) -> Self {
        match value.data {
            Data::Null => Self::Null,
            Data::Bool(_) => Self::Boolean,
            Data::Int(_) | Data::BigInt(_) => Self::Integer,
            Data::Float(_) => Self::Float,
            Data::Text(_) => Self::Text,
            Data::Bytes(_) => Self::Bytes,
            Data::Date(_) | Data::DateTime(..) => Self::Date,
            Data::List(_) => Self::List,
            Data::Map(_) => Self::Mapping,
            Data::Vaulted(_) => Self::Secret,
            Data::Omit => Self::Omit,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Float => "float",
            Self::Text => "text",
            Self::Bytes => "bytes",
            Self::Date => "date",
            Self::List => "list",
            Self::Mapping => "mapping",
            Self::Omit => "omit",
            Self::Undefined => "undefined",
            Self::Error => "error",
            Self::NotEvaluated => "not evaluated",
            Self::Secret => "secret",
        }
    }
}

/// The value with every secret in it replaced.
pub(crate) fn mask(value: &Value) -> Value {
    match &value.data {
        _ if is_secret(value) => HIDDEN.into(),
        Data::List(items) => items.iter().map(mask).collect(),
        Data::Map(map) if map.keys().any(is_secret) => HIDDEN.into(),
        Data::Map(map) => {
            Value::from(understudy_value::Map::from_iter(map.iter().map(|(k, v)| (k, mask(v)))))
        }
        _ => value.clone(),
    }
}

pub(crate) fn is_secret(value: &Value) -> bool {
    value.marks.contains(Marks::SECRET) || matches!(value.data, Data::Vaulted(_))
}
