//! Rust values into ours. They come out with no position, and untrusted.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::{Data, Map, Value};

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, ..Self::default() }
    }
}

macro_rules! convert {
    ($($source:ty),* => |$it:ident| $data:expr) => {
        $(impl From<$source> for Value {
            fn from($it: $source) -> Self {
                Self::from($data)
            }
        })*
    };
}

convert!(bool => |flag| Data::Bool(flag));
convert!(f64 => |number| Data::Float(number));
convert!(i64 => |number| Data::Int(number));
convert!(i32, u32, u16 => |number| Data::Int(number.into()));
convert!(u64, usize, i128 => |number| BigInt::from(number));
convert!(BigInt => |n| i64::try_from(&n).map_or_else(|_| Data::BigInt(Arc::new(n)), Data::Int));
convert!(Arc<str> => |text| Data::Text(text));
convert!(&str, String, std::borrow::Cow<'_, str> => |text| Data::Text(text.into()));
convert!(&String => |text| text.as_str());
convert!(Map => |map| Data::Map(Arc::new(map)));

impl From<&Value> for Value {
    fn from(value: &Value) -> Self {
        value.clone()
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Data::List(Arc::new(items.into_iter().map(Into::into).collect())).into()
    }
}
