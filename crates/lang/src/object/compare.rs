//! Equality, order and membership, as Python has them.

use std::cmp::Ordering;

use chrono::TimeDelta;
use num_bigint::BigInt;
use num_traits::FromPrimitive;
use understudy_value::{Data, Value};

use super::{Kind, Object, Shape};
use crate::error::fail;
use crate::{Error, Result, Templar};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

impl Comparison {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::In => "in",
            Self::NotIn => "not in",
        }
    }

    pub(crate) fn holds(self, left: &Object, right: &Object, t: &Templar<'_>) -> Result<bool> {
        match self {
            Self::Equal => left.equals(right, t),
            Self::NotEqual => left.equals(right, t).map(|equal| !equal),
            Self::In => right.contains(left, t),
            Self::NotIn => right.contains(left, t).map(|found| !found),
            _ => Ok(left.order(right, self, t)?.is_some_and(|order| self.accepts(order))),
        }
    }

    pub(crate) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            Self::Equal | Self::In => order.is_eq(),
            Self::NotEqual | Self::NotIn => order.is_ne(),
        }
    }
}

impl Object {
    pub(crate) fn equals(&self, other: &Self, t: &Templar<'_>) -> Result<bool> {
        t.read(self.taint().and(other.taint()));
        t.spend(1)?;
        match (&self.usable()?.kind, &other.usable()?.kind) {
            (Kind::List(a), Kind::List(b)) => Ok(self.shape() == other.shape()
                && a.len() == b.len()
                && self.first_difference(other, t)?.is_none()),
            (Kind::Dict(_), Kind::Dict(_)) => self.has_same_entries(other, t),
            (Kind::None, Kind::None) | (Kind::Omit, Kind::Omit) => Ok(true),
            (Kind::Nothing, Kind::Nothing) => Ok(true),
            (Kind::Special(a), Kind::Special(b)) => Ok(std::rc::Rc::ptr_eq(a, b)),
            _ => self
                .pay_to_scan(t)
                .map(|()| self.scalar_order(other) == Some(Some(Ordering::Equal))),
        }
    }

    fn has_same_entries(&self, other: &Self, t: &Templar<'_>) -> Result<bool> {
        let _level = t.descend()?;
        if self.len(t)? != other.len(t)? {
            return Ok(false);
        }
        for (key, value) in self.entry_members(t)? {
            if !other.lookup(&key, t)?.map_or(Ok(false), |theirs| value.equals(&theirs, t))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn first_difference(&self, other: &Self, t: &Templar<'_>) -> Result<Option<(Self, Self)>> {
        let _level = t.descend()?;
        for index in 0.. {
            let Some((ours, theirs)) = self.nth(index, t)?.zip(other.nth(index, t)?) else { break };
            if !ours.equals(&theirs, t)? {
                return Ok(Some((ours, theirs)));
            }
        }
        Ok(None)
    }

    /// `None` if either is NaN.
    fn order(&self, other: &Self, asked: Comparison, t: &Templar<'_>) -> Result<Option<Ordering>> {
        t.read(self.taint().and(other.taint()));
        t.spend(2)?;
        if let Some(order) = self.usable()?.scalar_order(other.usable()?) {
            return Ok(order);
        }
        if self.shape() == other.shape() && matches!(self.shape(), Some(Shape::List | Shape::Tuple))
        {
            let _level = t.descend()?;
            return match self.first_difference(other, t)? {
                Some((ours, theirs)) => ours.order(&theirs, asked, t),
                None => Ok(Some(self.len(t)?.cmp(&other.len(t)?))),
            };
        }
        let (symbol, left, right) = (asked.symbol(), self.type_name(), other.type_name());
        let error = Error::new(format!(
            "'{symbol}' not supported between instances of '{left}' and '{right}'"
        ));
        Err(match (left, right) {
            ("str", "int" | "float") | ("int" | "float", "str") => error
                .with_help("one side is text: convert it with `| int`, or use `is version(...)`"),
            _ => error,
        })
    }

    /// The outer `None` means that the two cannot be compared.
    fn scalar_order(&self, other: &Self) -> Option<Option<Ordering>> {
        let utc = |time: &chrono::NaiveDateTime, offset: &i32| {
            time.checked_sub_signed(TimeDelta::seconds((*offset).into()))
        };
        Some(Some(match (&self.kind, &other.kind) {
            (Kind::Int(a), Kind::Int(b)) => a.cmp(b),
            (Kind::Text(a) | Kind::Markup(a), Kind::Text(b) | Kind::Markup(b)) => a.cmp(b),
            (Kind::Float(a), Kind::Float(b)) => return Some(a.partial_cmp(b)),
            (Kind::Float(a), _) => return Some(float_order(*a, &other.as_big()?)),
            (_, Kind::Float(b)) => {
                return Some(float_order(*b, &self.as_big()?).map(Ordering::reverse));
            }
            (Kind::Bytes(a), Kind::Bytes(b)) => a.cmp(b),
            (Kind::Date(a), Kind::Date(b)) => a.cmp(b),
            (Kind::Time(a), Kind::Time(b)) => a.cmp(b),
            (Kind::Delta(a), Kind::Delta(b)) => a.cmp(b),
            (Kind::DateTime(a, None), Kind::DateTime(b, None)) => a.cmp(b),
            (Kind::DateTime(a, Some(x)), Kind::DateTime(b, Some(y))) => utc(a, x).cmp(&utc(b, y)),
            _ => self.as_big()?.cmp(&other.as_big()?),
        }))
    }

    pub(crate) fn contains(&self, needle: &Self, t: &Templar<'_>) -> Result<bool> {
        t.read(self.taint().and(needle.taint()));
        match (&self.usable()?.kind, &needle.kind) {
            (Kind::List(_), _) => Ok(self.position(needle, 0, t)?.is_some()),
            (Kind::Dict(dict), _) => dict.contains(&needle.key(t)?, t),
            (Kind::Text(text) | Kind::Markup(text), _) => match needle.usable()?.as_str() {
                Some(part) => self.pay_to_scan(t).map(|()| text.contains(part)),
                None => {
                    fail!(
                        "'in <string>' requires string as left operand, not {}",
                        needle.type_name()
                    )
                }
            },
            (Kind::Bytes(bytes), Kind::Bytes(part)) => {
                Ok(part.is_empty() || bytes.windows(part.len()).any(|window| *window == **part))
            }
            (Kind::Nothing, _) => Ok(false),
            _ => fail!("argument of type '{}' is not iterable", self.type_name()),
        }
    }

    /// Where `needle` first is in a list, from `start` on.
    pub(crate) fn position(
        &self,
        needle: &Self,
        start: usize,
        t: &Templar<'_>,
    ) -> Result<Option<usize>> {
        if let Some(found) = self.indexed_position(needle, t)?.filter(|_| start == 0) {
            return Ok(found);
        }
        for index in start.. {
            let Some(item) = self.nth(index, t)? else { break };
            if item.equals(needle, t)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Answers without a scan for a range, and for a long list such as a group, which every host asks.
    fn indexed_position(&self, needle: &Self, t: &Templar<'_>) -> Result<Option<Option<usize>>> {
        if let Some((range, number)) =
            self.as_list().and_then(|it| it.as_range()).zip(needle.as_int())
        {
            return Ok(Some(range.position(number)));
        }
        let (Some(Data::List(items)), Kind::Text(_) | Kind::Int(_)) = (self.viewed(), &needle.kind)
        else {
            return Ok(None);
        };
        let Some(digest) = t.environment.digest(&items) else { return Ok(None) };
        if !t.is_inert(&Data::List(items.clone()))? {
            return Ok(None);
        }
        let scalars =
            || items.iter().cloned().zip(0..items.len()).rev().filter(|(it, _)| is_scalar(it));
        let positions = digest.positions.get_or_init(|| scalars().collect());
        Ok(Some(positions.get(&needle.key(t)?).copied()))
    }
}

fn is_scalar(value: &Value) -> bool {
    !matches!(value.data, Data::List(_) | Data::Map(_))
}

/// Exact, even where the integer has no float of its own.
fn float_order(float: f64, integer: &BigInt) -> Option<Ordering> {
    match BigInt::from_f64(float.floor()) {
        Some(whole) => Some(whole.cmp(integer).then(float.partial_cmp(&float.floor())?)),
        None => float.partial_cmp(&0.0),
    }
}

/// Sorts (key, item) pairs stably. The library's sorts cannot stop at an error, and panic on an
/// order that is not total, as one with NaN is.
pub(crate) fn sort_by_key(
    mut pairs: Vec<(Object, Object)>,
    reverse: bool,
    t: &Templar<'_>,
) -> Result<Vec<(Object, Object)>> {
    if pairs.len() < 2 {
        return Ok(pairs);
    }
    let second_half = pairs.split_off(pairs.len() / 2);
    let mut left = sort_by_key(pairs, reverse, t)?.into_iter().peekable();
    let mut right = sort_by_key(second_half, reverse, t)?.into_iter().peekable();
    let mut merged = Vec::with_capacity(left.len() + right.len());
    while let (Some((a, _)), Some((b, _))) = (left.peek(), right.peek()) {
        let (small, large) = if reverse { (a, b) } else { (b, a) };
        merged.extend(if Comparison::Less.holds(small, large, t)? {
            right.next()
        } else {
            left.next()
        });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}
