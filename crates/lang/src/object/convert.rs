//! Between objects, our values and Rust's. None of this copies a container.

use std::rc::Rc;
use std::sync::Arc;

use num_bigint::BigInt;
use understudy_value::{Data, Marks, Span, Value};

use super::{Dict, Entries, Kind, List, Object, Range, Shape, Special};
use crate::error::fail;
use crate::variables::{Home, is_live};
use crate::{Error, Result, Templar};

impl Object {
    /// A value as it stands. The members of a container will be templated in `home`.
    pub(crate) fn view(value: &Value, home: &Home) -> Self {
        let kind = match &value.data {
            Data::Null => Kind::None,
            Data::Bool(flag) => Kind::Bool(*flag),
            Data::Int(number) => Kind::Int(*number),
            Data::BigInt(number) => Kind::BigInt(number.clone()),
            Data::Float(number) => Kind::Float(*number),
            Data::Text(text) | Data::Vaulted(text) => Kind::Text(text.clone()),
            Data::Bytes(bytes) => Kind::Bytes(bytes.clone()),
            Data::Date(date) => Kind::Date(*date),
            Data::DateTime(time, offset) => Kind::DateTime(*time, *offset),
            Data::Omit => Kind::Omit,
            Data::List(items) => Kind::List(Rc::new(List::view(items.clone(), home.clone()))),
            Data::Map(map) => Kind::Dict(Rc::new(Dict::view(map.clone(), home.clone()))),
        };
        Self { kind, span: value.span, marks: value.marks }
    }

    /// A key is never templated, even after it has become a value.
    pub(crate) fn from_key(key: &Value) -> Self {
        match key.as_list() {
            Some(items) => Self::tuple(items.iter().map(Self::from_key)),
            None if is_live(key) => {
                Self { marks: key.marks - Marks::TRUSTED, ..key.clone().into() }
            }
            None => Self::view(key, &Home::default()),
        }
    }

    /// As a key of a mapping or a member of a set.
    pub(crate) fn key(&self, t: &Templar<'_>) -> Result<Value> {
        t.read(self.taint());
        let data = match self.usable()?.scalar() {
            Some(data) => data,
            None if self.shape() == Some(Shape::Tuple) => {
                let _level = t.descend()?;
                self.items(t)?.iter().map(|item| item.key(t)).collect::<Result<Value>>()?.data
            }
            None => fail!("unhashable type: '{}'", self.type_name()),
        };
        Ok(Value { data, span: self.span, marks: self.marks })
    }

    pub(crate) fn scalar(&self) -> Option<Data> {
        Some(match &self.kind {
            Kind::None => Data::Null,
            Kind::Bool(flag) => Data::Bool(*flag),
            Kind::Int(number) => Data::Int(*number),
            Kind::BigInt(number) => Data::BigInt(number.clone()),
            Kind::Float(number) => Data::Float(*number),
            Kind::Text(text) | Kind::Markup(text) => Data::Text(text.clone()),
            Kind::Bytes(bytes) => Data::Bytes(bytes.clone()),
            Kind::Date(date) => Data::Date(*date),
            Kind::DateTime(time, offset) => Data::DateTime(*time, *offset),
            Kind::Time(time) => Data::Text(crate::python::dates::clock(*time).into()),
            Kind::Omit => Data::Omit,
            _ => return None,
        })
    }

    /// The container behind a view that nothing has changed.
    pub(crate) fn viewed(&self) -> Option<Data> {
        match &self.kind {
            Kind::List(list) => list.viewed().map(Data::List),
            Kind::Dict(dict) => dict.viewed().map(Data::Map),
            _ => None,
        }
    }
}

impl From<Kind> for Object {
    fn from(kind: Kind) -> Self {
        Self { kind, span: Span::default(), marks: Marks::empty() }
    }
}

macro_rules! convert {
    ($($source:ty),* => |$it:ident| $kind:expr) => {
        $(impl From<$source> for Object {
            fn from($it: $source) -> Self {
                Self::from($kind)
            }
        })*
    };
}

convert!(bool => |flag| Kind::Bool(flag));
convert!(f64 => |number| Kind::Float(number));
convert!(i64 => |number| Kind::Int(number));
convert!(i32, u32, u8 => |number| Kind::Int(number.into()));
convert!(usize => |number| Kind::Int(i64::try_from(number).unwrap_or(i64::MAX)));
convert!(BigInt => |number| Value::from(number));
convert!(&str, String, std::borrow::Cow<'_, str> => |text| Kind::Text(text.into()));
convert!(Arc<str> => |text| Kind::Text(text));
convert!(char => |c| c.to_string());
convert!(Value => |value| Object::view(&value, &Home::default()));
convert!(Error => |error| Kind::Broken(error));
convert!(List => |list| Kind::List(Rc::new(list)));
convert!(Dict => |dict| Kind::Dict(Rc::new(dict)));
convert!(Special => |special| Kind::Special(Rc::new(special)));
convert!(Vec<Object> => |items| List::new(Shape::List, items));
convert!(Entries => |entries| Dict::new(entries));
convert!(Range => |range| List::range(range));

impl<T: Into<Object>> From<Option<T>> for Object {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl<T: Into<Object>> FromIterator<T> for Object {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().map(Into::into).collect::<Vec<Object>>().into()
    }
}
