//! The serde form of a value: a tagged enum that loses no type, digit, order or mark.
//!
//! Positions stay behind. For plain data, see [`crate::json::Plain`].

use std::cell::Cell;
use std::sync::Arc;

use chrono::{NaiveDate, NaiveDateTime};
use num_bigint::BigInt;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Data, Map, Marks, Value};

/// Deeper than any real result, and too shallow for a host's answer to overflow the stack.
const MAX_DEPTH: usize = 256;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

#[derive(Serialize, Deserialize)]
enum Tagged {
    Null,
    Bool(bool),
    Int(i32),
    /// In digits, because JavaScript's numbers stop at 53 bits.
    Long(String),
    Float(f64),
    Text(Arc<str>),
    Bytes(Arc<[u8]>),
    Date(NaiveDate),
    DateTime(NaiveDateTime, Option<i32>),
    List(Arc<Vec<Value>>),
    Map(Arc<Map>),
    Vaulted(Arc<str>),
    Omit,
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tagged = match self.data.clone() {
            Data::Null => Tagged::Null,
            Data::Bool(flag) => Tagged::Bool(flag),
            Data::Int(n) => n.try_into().map_or_else(|_| Tagged::Long(n.to_string()), Tagged::Int),
            Data::BigInt(number) => Tagged::Long(number.to_string()),
            Data::Float(number) => Tagged::Float(number),
            Data::Text(text) => Tagged::Text(text),
            Data::Bytes(bytes) => Tagged::Bytes(bytes),
            Data::Date(date) => Tagged::Date(date),
            Data::DateTime(time, offset) => Tagged::DateTime(time, offset),
            Data::List(items) => Tagged::List(items),
            Data::Map(map) => Tagged::Map(map),
            Data::Vaulted(text) => Tagged::Vaulted(text),
            Data::Omit => Tagged::Omit,
        };
        (tagged, self.marks.bits()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let depth = DEPTH.get();
        if depth >= MAX_DEPTH {
            return Err(Error::custom(format!("a value is nested over {MAX_DEPTH} levels deep")));
        }
        DEPTH.set(depth + 1);
        let parts = Deserialize::deserialize(deserializer);
        DEPTH.set(depth);
        let (tagged, marks) = parts?;
        let data = match tagged {
            Tagged::Null => Data::Null,
            Tagged::Bool(flag) => Data::Bool(flag),
            Tagged::Int(number) => Data::Int(number.into()),
            Tagged::Long(digits) => {
                Value::from(digits.parse::<BigInt>().map_err(Error::custom)?).data
            }
            Tagged::Float(number) => Data::Float(number),
            Tagged::Text(text) => Data::Text(text),
            Tagged::Bytes(bytes) => Data::Bytes(bytes),
            Tagged::Date(date) => Data::Date(date),
            Tagged::DateTime(time, offset) => Data::DateTime(time, offset),
            Tagged::List(items) => Data::List(items),
            Tagged::Map(map) => Data::Map(map),
            Tagged::Vaulted(text) => Data::Vaulted(text),
            Tagged::Omit => Data::Omit,
        };
        // Trust never crosses a wire, so a host cannot hand back a template.
        Ok(Value::from(data).marked(Marks::from_bits_truncate(marks) - Marks::TRUSTED))
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<(Value, Value)>::deserialize(deserializer)?.into_iter().collect())
    }
}
