//! Taking things out of objects: attributes, items, slices and iteration.

use std::sync::Arc;

use understudy_value::{Data, Value};

use super::{Kind, List, Object, Range, Shape, Special};
use crate::error::{Missing, fail};
use crate::python::{self, dates};
use crate::{Error, Result, Templar};

impl Object {
    /// `object.name`: Python's attribute wins over a key.
    pub(crate) fn attribute(&self, name: &Value, t: &Templar<'_>) -> Result<Self> {
        if self.is_broken() {
            return Ok(self.clone());
        }
        let found = match self.python_attribute(name, t)? {
            None => self.lookup(name, t)?,
            found => found,
        };
        Ok(found.unwrap_or_else(|| self.lacks(name)))
    }

    /// `object[key]`: a key wins over Python's attribute.
    pub(crate) fn item(&self, key: &Self, t: &Templar<'_>) -> Result<Self> {
        if self.is_broken() {
            return Ok(self.clone());
        }
        let Ok(name) = key.usable()?.key(t) else { return Ok(self.lacks(&key.peek())) };
        let found = match self.lookup(&name, t)? {
            None if key.as_str().is_some() => self.python_attribute(&name, t)?,
            found => found,
        };
        Ok(found.unwrap_or_else(|| self.lacks(&name)).tainted(key.taint()))
    }

    pub(crate) fn python_attribute(&self, name: &Value, t: &Templar<'_>) -> Result<Option<Self>> {
        let Data::Text(text) = &name.data else { return Ok(None) };
        if let Some(method) = python::method(self, text) {
            return Ok(Some(Special::Method(self.clone(), text.clone(), method).into()));
        }
        let found = match (&self.kind, &**text) {
            (Kind::Dict(_), _) => None,
            (Kind::Special(special), _) => special.attribute(name, t)?,
            (Kind::List(list), "grouper") if list.shape == Shape::Group => list.get(0, t)?,
            (Kind::List(list), "list") if list.shape == Shape::Group => list.get(1, t)?,
            (Kind::Int(_) | Kind::Float(_), "real") => Some(self.clone()),
            _ => dates::attribute(self, text),
        };
        Ok(found.map(|found| found.tainted(self.taint())))
    }

    /// A mapping's value or a sequence's item, if it has one.
    pub(crate) fn lookup(&self, key: &Value, t: &Templar<'_>) -> Result<Option<Self>> {
        let index = match (&self.kind, &key.data) {
            (Kind::Dict(dict), _) => {
                return Ok(dict.get(key, t)?.map(|it| it.tainted(self.taint())));
            }
            (Kind::List(_) | Kind::Text(_) | Kind::Markup(_) | Kind::Bytes(_), data) => {
                match data {
                    Data::Int(index) => *index,
                    Data::Bool(flag) => i64::from(*flag),
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        let from_start = if index < 0 { index + self.len(t)? as i64 } else { index };
        usize::try_from(from_start).map_or(Ok(None), |index| self.nth(index, t))
    }

    /// A mapping's value, which the operation under way depends on.
    pub(crate) fn field(&self, key: &str, t: &Templar<'_>) -> Result<Option<Self>> {
        let found = self.lookup(&key.into(), t)?;
        found.iter().try_for_each(|found| found.usable().map(|it| t.read(it.taint())))?;
        Ok(found)
    }

    pub(crate) fn nth(&self, index: usize, t: &Templar<'_>) -> Result<Option<Self>> {
        self.pay_to_scan(t)?;
        let found = match &self.kind {
            Kind::List(list) => list.get(index, t)?,
            Kind::Bytes(bytes) => bytes.get(index).map(|byte| (*byte).into()),
            _ => self.as_str().and_then(|text| text.chars().nth(index)).map(Self::from),
        };
        Ok(found.map(|found| found.tainted(self.taint())))
    }

    fn lacks(&self, key: &Value) -> Self {
        let mut error = Error::undefined(match self.type_name() {
            "HostVars" => format!("hostvars[{key:?}]"),
            name => format!("object of type '{name}' has no attribute {key:?}"),
        });
        if let (Data::Text(name), Some(owner)) = (&key.data, self.viewed()) {
            error = error.lacking(Missing::Key(name.clone(), owner.into()));
        } else if self.type_name() == "HostVars" {
            error = error.with_help("the inventory has no host of that name");
        }
        Self::from(error).tainted(self.taint())
    }

    pub(crate) fn len(&self, t: &Templar<'_>) -> Result<usize> {
        match &self.usable()?.kind {
            Kind::Text(text) | Kind::Markup(text) => Ok(text.chars().count()),
            Kind::Bytes(bytes) => Ok(bytes.len()),
            Kind::List(list) => Ok(list.len()),
            Kind::Dict(dict) => dict.len(t),
            Kind::Nothing => Ok(0),
            _ => fail!("object of type '{}' has no len()", self.type_name()),
        }
    }

    pub(crate) fn is_iterable(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Text(_) | Markup(_) | Bytes(_) | List(_) | Dict(_) | Nothing)
    }

    /// What iteration gives, broken members included.
    pub(crate) fn members(&self, t: &Templar<'_>) -> Result<Vec<Self>> {
        let members: Vec<Self> = match &self.usable()?.kind {
            Kind::List(list) => list.all(t)?,
            Kind::Dict(dict) => dict.keys(t)?.iter().map(Self::from_key).collect(),
            Kind::Text(text) | Kind::Markup(text) => {
                t.afford_items(text.len())?;
                text.chars().map(Self::from).collect()
            }
            Kind::Bytes(bytes) => {
                t.afford_items(bytes.len())?;
                bytes.iter().copied().map(Self::from).collect()
            }
            Kind::Nothing => Vec::new(),
            _ => fail!("'{}' object is not iterable", self.type_name()),
        };
        let taint = self.taint();
        if taint.marks.is_empty() {
            return Ok(members);
        }
        Ok(members.into_iter().map(|member| member.tainted(taint)).collect())
    }

    /// The members, for an operation that only rearranges them: each keeps its marks to itself.
    pub(crate) fn moved(&self, t: &Templar<'_>) -> Result<Vec<Self>> {
        let members = self.members(t)?;
        members.iter().try_for_each(|member| member.usable().map(drop))?;
        Ok(members)
    }

    /// The members, for an operation whose result depends on what they are.
    pub(crate) fn items(&self, t: &Templar<'_>) -> Result<Vec<Self>> {
        let members = self.moved(t)?;
        members.iter().for_each(|member| t.read(member.taint()));
        Ok(members)
    }

    /// A mapping's entries, broken values included.
    pub(crate) fn entry_members(&self, t: &Templar<'_>) -> Result<Vec<(Value, Self)>> {
        let Kind::Dict(dict) = &self.usable()?.kind else { return Err(self.mismatch("a mapping")) };
        Ok(dict.all(t)?.into_iter().map(|(key, it)| (key, it.tainted(self.taint()))).collect())
    }

    /// The entries, for an operation that only rearranges them.
    pub(crate) fn moved_entries(&self, t: &Templar<'_>) -> Result<Vec<(Value, Self)>> {
        let entries = self.entry_members(t)?;
        entries.iter().try_for_each(|(_, value)| value.usable().map(drop))?;
        Ok(entries)
    }

    /// `items()`.
    pub(crate) fn pairs(&self, t: &Templar<'_>) -> Result<Vec<Self>> {
        let pair = |(key, value)| Self::tuple([Self::from_key(&key), value]);
        Ok(self.moved_entries(t)?.into_iter().map(pair).collect())
    }

    /// `object[start:stop:step]`.
    pub(crate) fn slice(&self, bounds: &[Self; 3], t: &Templar<'_>) -> Result<Self> {
        if self.is_broken() {
            return Ok(self.clone());
        }
        if !self.is_iterable() || self.is_dict() {
            fail!("'{}' object cannot be sliced", self.type_name());
        }
        let picked = pick(bounds, self.len(t)?)?;
        let indexes = (0..picked.len()).map(|at| picked.at(at as i64) as usize);
        let slice: Self = match &self.kind {
            Kind::List(list) => match list.as_range() {
                Some(range) => {
                    let step = range.step.saturating_mul(picked.step);
                    Range { start: range.at(picked.start), stop: range.at(picked.stop), step }
                        .into()
                }
                None => {
                    let items = indexes.filter_map(|index| list.get(index, t).transpose());
                    List::new(self.shape().unwrap_or(Shape::List), items.collect::<Result<_>>()?)
                        .into()
                }
            },
            Kind::Bytes(bytes) => Kind::Bytes(indexes.map(|index| bytes[index]).collect()).into(),
            _ => {
                let chars: Vec<char> = self.as_str().unwrap_or_default().chars().collect();
                t.spend(chars.len() / 4)?;
                self.same_kind(indexes.map(|index| chars[index]).collect::<String>())
            }
        };
        Ok(bounds.iter().fold(slice.tainted(self.taint()), |it, bound| it.tainted(bound.taint())))
    }

    /// What was cut or made from markup is markup, also inside a list.
    pub(crate) fn pass_on_markup(&self, result: Self, t: &Templar<'_>) -> Result<Self> {
        let convert = |it: Self| it.as_str().map(|text| self.same_kind(text)).unwrap_or(it);
        Ok(match (&self.kind, result.shape()) {
            (Kind::Markup(_), Some(shape)) => {
                List::new(shape, result.members(t)?.into_iter().map(convert).collect()).into()
            }
            (Kind::Markup(_), None) => convert(result),
            _ => result,
        })
    }

    /// New text that is markup if this is.
    pub(crate) fn same_kind(&self, text: impl Into<Arc<str>>) -> Self {
        if let Kind::Markup(_) = self.kind {
            Kind::Markup(text.into()).into()
        } else {
            text.into().into()
        }
    }
}

/// The indexes that a slice takes from a sequence of `length` items.
fn pick([start, stop, step]: &[Object; 3], length: usize) -> Result<Range> {
    let given = |bound: &Object| (!bound.is_none()).then(|| bound.integer()).transpose();
    let step = given(step)?.unwrap_or(1);
    if step == 0 {
        fail!("slice step cannot be zero");
    }
    let length = i64::try_from(length).unwrap_or(i64::MAX);
    let (lowest, highest) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let place = |at: i64| (if at < 0 { at + length } else { at }).clamp(lowest, highest);
    let (first, last) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
    Ok(Range {
        start: given(start)?.map_or(first, place),
        stop: given(stop)?.map_or(last, place),
        step,
    })
}
