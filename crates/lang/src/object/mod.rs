//! Values as a running template sees them.
//!
//! They are our values plus what Python has and data lacks: tuples, lists that can be changed
//! through any alias, functions, and the undefined. A container from a variable is a view, which
//! costs nothing to make and templates a member only when it is read.

mod access;
mod args;
mod arithmetic;
mod compare;
mod convert;
mod dict;
mod list;
mod print;
mod special;

use std::rc::Rc;
use std::sync::Arc;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use num_bigint::BigInt;
use understudy_value::{Marks, Span, Value};

pub(crate) use args::{Arg, Args};
pub(crate) use arithmetic::Operator;
pub(crate) use compare::{Comparison, sort_by_key};
pub(crate) use dict::{Dict, Entries};
pub(crate) use list::{List, Range, Shape};
pub(crate) use special::Special;

use crate::notes::Taint;
use crate::{Error, ErrorKind, Result, Templar};

#[derive(Clone, Default)]
pub(crate) struct Object {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
    /// A container's contagious marks pass to each member taken from it.
    pub(crate) marks: Marks,
}

#[derive(Clone, Default)]
pub(crate) enum Kind {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    BigInt(Arc<BigInt>),
    Float(f64),
    Text(Arc<str>),
    /// Text that `escape` leaves alone.
    Markup(Arc<str>),
    Bytes(Arc<[u8]>),
    Date(NaiveDate),
    DateTime(NaiveDateTime, Option<i32>),
    Time(NaiveTime),
    Delta(TimeDelta),
    Omit,
    List(Rc<List>),
    Dict(Rc<Dict>),
    Special(Rc<Special>),
    /// Undefined, or a variable whose template failed. It can be passed around, but not used.
    Broken(Error),
    /// What `a if false` gives: empty as text, and an error as a result.
    Nothing,
}

impl Object {
    pub(crate) fn none() -> Self {
        Self::default()
    }

    pub(crate) fn tuple<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        List::new(Shape::Tuple, items.into_iter().map(Into::into).collect()).into()
    }

    /// The failure of a call is its result, and hurts only if that is used.
    pub(crate) fn deferring(result: Result<Self>) -> Result<Self> {
        result.or_else(|error| match error.kind() {
            ErrorKind::Limit | ErrorKind::Unsupported => Err(error),
            _ => Ok(error.into()),
        })
    }

    pub(crate) fn taint(&self) -> Taint {
        Taint { marks: self.marks & Marks::CONTAGIOUS, source: self.span }
    }

    pub(crate) fn tainted(mut self, taint: Taint) -> Self {
        if taint.is_blind() && !self.marks.intersects(Marks::BLIND) {
            self.span = taint.source;
        }
        self.marks |= taint.marks;
        self
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self.kind, Kind::None)
    }

    pub(crate) fn is_dict(&self) -> bool {
        matches!(self.kind, Kind::Dict(_))
    }

    pub(crate) fn is_broken(&self) -> bool {
        matches!(self.kind, Kind::Broken(_))
    }

    pub(crate) fn is_undefined(&self) -> bool {
        matches!(&self.kind, Kind::Broken(error) if error.is_undefined())
    }

    /// Raises a broken object's error.
    pub(crate) fn usable(&self) -> Result<&Self> {
        if let Kind::Broken(error) = &self.kind { Err(error.clone()) } else { Ok(self) }
    }

    pub(crate) fn truth(&self) -> Result<bool> {
        self.usable().map(Self::is_truthy)
    }

    pub(crate) fn is_truthy(&self) -> bool {
        match &self.kind {
            Kind::None | Kind::Nothing | Kind::Broken(_) => false,
            Kind::Bool(flag) => *flag,
            Kind::Int(number) => *number != 0,
            Kind::Float(number) => *number != 0.0,
            Kind::Text(text) | Kind::Markup(text) => !text.is_empty(),
            Kind::Bytes(bytes) => !bytes.is_empty(),
            Kind::Delta(delta) => !delta.is_zero(),
            Kind::List(list) => list.len() > 0,
            Kind::Dict(dict) => !dict.is_empty(),
            _ => true,
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Kind::Text(text) | Kind::Markup(text) = &self.kind { Some(text) } else { None }
    }

    /// Booleans count.
    pub(crate) fn as_int(&self) -> Option<i64> {
        match self.kind {
            Kind::Int(number) => Some(number),
            Kind::Bool(flag) => Some(flag.into()),
            _ => None,
        }
    }

    pub(crate) fn as_big(&self) -> Option<BigInt> {
        match &self.kind {
            Kind::BigInt(number) => Some(BigInt::clone(number)),
            _ => self.as_int().map(BigInt::from),
        }
    }

    /// Any number.
    pub(crate) fn as_float(&self) -> Option<f64> {
        match &self.kind {
            Kind::Float(number) => Some(*number),
            Kind::BigInt(number) => num_traits::ToPrimitive::to_f64(&**number),
            _ => self.as_int().map(|number| number as f64),
        }
    }

    /// A list, a tuple or a range.
    pub(crate) fn as_list(&self) -> Option<&List> {
        if let Kind::List(list) = &self.kind { Some(list) } else { None }
    }

    pub(crate) fn shape(&self) -> Option<Shape> {
        self.as_list()
            .map(|list| if list.shape == Shape::Group { Shape::Tuple } else { list.shape })
    }

    pub(crate) fn text(&self) -> Result<&str> {
        self.usable()?.as_str().ok_or_else(|| self.mismatch("a string"))
    }

    pub(crate) fn integer(&self) -> Result<i64> {
        self.usable()?.as_int().ok_or_else(|| match self.kind {
            Kind::BigInt(_) => Error::new("the integer is too large"),
            _ => self.mismatch("an integer"),
        })
    }

    pub(crate) fn number(&self) -> Result<f64> {
        self.usable()?.as_float().ok_or_else(|| self.mismatch("a number"))
    }

    pub(crate) fn mismatch(&self, expected: &str) -> Error {
        Error::new(format!("expected {expected}, got {}", self.type_name()))
    }

    pub(crate) fn type_name(&self) -> &'static str {
        match &self.kind {
            Kind::Markup(_) => "Markup",
            Kind::Time(_) => "time",
            Kind::Delta(_) => "timedelta",
            Kind::List(list) => list.shape.type_name(),
            Kind::Dict(dict) => dict.type_name(),
            Kind::Special(special) => special.type_name(),
            Kind::Broken(error) if error.is_undefined() => "UndefinedMarker",
            Kind::Broken(_) => "CapturedExceptionMarker",
            Kind::Nothing => "Undefined",
            _ => Value::from(self.scalar().unwrap_or_default()).type_name(),
        }
    }

    /// Charges for an operation that may read all of a text.
    pub(crate) fn pay_to_scan(&self, t: &Templar<'_>) -> Result<()> {
        self.as_str().map_or(Ok(()), |text| t.spend(text.len() / 16))
    }

    /// Charges for the memory of a result that an operation has just made.
    pub(crate) fn pay_if_new(&self, t: &Templar<'_>) -> Result<()> {
        match &self.kind {
            Kind::Text(text) | Kind::Markup(text) if Arc::strong_count(text) == 1 => {
                t.afford_text(text.len())
            }
            Kind::Bytes(bytes) => t.afford_text(bytes.len()),
            Kind::BigInt(number) => t.spend(number.bits() as usize),
            Kind::List(list) if Rc::strong_count(list) == 1 => t.afford_items(list.owned_len()),
            _ => Ok(()),
        }
    }
}
