//! Turning objects back into plain values, which templates whatever is still unread in them.

use std::sync::Arc;

use understudy_value::{Data, Map, Marks, Value};

use crate::error::fail;
use crate::object::{Kind, Object, Shape};
use crate::variables::is_live;
use crate::{Error, Result, Templar};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A template's result: `omit` is dropped from containers.
    Storage,
    /// The same, and undefined members are dropped too.
    Search,
    /// A filter's input: nothing is dropped or replaced.
    Data,
}

impl Templar<'_> {
    /// All of an object as data, for a filter that has no use for tuples or laziness.
    pub(crate) fn data(&self, object: &Object) -> Result<Value> {
        self.finish(object, Purpose::Data)
    }

    pub(crate) fn finish(&self, object: &Object, purpose: Purpose) -> Result<Value> {
        self.read(object.taint());
        let data = match &object.kind {
            Kind::Broken(error) => return self.replace(error, purpose),
            Kind::List(list) if list.shape != Shape::Range => self.finish_list(object, purpose)?,
            Kind::Dict(_) => self.finish_dict(object, purpose)?,
            Kind::Bytes(bytes) if purpose != Purpose::Data => match str::from_utf8(bytes) {
                Ok(text) => Data::Text(text.into()),
                Err(_) => Data::Bytes(bytes.clone()),
            },
            _ => match object.scalar() {
                Some(data) => data,
                None => fail!("Type '{}' is unsupported for variable storage.", object.type_name()),
            },
        };
        Ok(Value { data, span: object.span, marks: object.marks })
    }

    fn finish_list(&self, object: &Object, purpose: Purpose) -> Result<Data> {
        let _level = self.descend()?;
        if let Some(data) = self.unchanged(object)? {
            return Ok(data);
        }
        let mut items = Vec::new();
        for member in object.members(self)? {
            items.extend(self.finish_member(&member, purpose)?);
        }
        Ok(Data::List(Arc::new(items)))
    }

    fn finish_dict(&self, object: &Object, purpose: Purpose) -> Result<Data> {
        let _level = self.descend()?;
        if let Some(data) = self.unchanged(object)? {
            return Ok(data);
        }
        let mut map = Map::new();
        for (key, member) in object.entry_members(self)? {
            map.extend(self.finish_member(&member, purpose)?.map(|value| (key, value)));
        }
        Ok(Data::Map(Arc::new(map)))
    }

    fn finish_member(&self, member: &Object, purpose: Purpose) -> Result<Option<Value>> {
        match &member.kind {
            Kind::Omit if purpose != Purpose::Data => Ok(None),
            _ if purpose == Purpose::Search && member.is_undefined() => Ok(None),
            _ => self.finish(member, purpose).map(Some),
        }
    }

    /// The container that this object views, if finishing would only copy it.
    fn unchanged(&self, object: &Object) -> Result<Option<Data>> {
        match object.viewed().filter(|_| !object.marks.intersects(Marks::CONTAGIOUS)) {
            Some(data) if self.is_inert(&data)? => Ok(Some(data)),
            _ => Ok(None),
        }
    }

    /// Whether there is nothing inside to template, decrypt, drop or note.
    pub(crate) fn is_inert(&self, data: &Data) -> Result<bool> {
        match data {
            Data::Map(map) => self.are_inert(map.values()),
            Data::List(items) => match self.environment.digest(items) {
                None => self.are_inert(items.iter()),
                Some(digest) => match digest.is_inert.get() {
                    Some(known) => Ok(*known),
                    None => {
                        self.are_inert(items.iter()).map(|it| *digest.is_inert.get_or_init(|| it))
                    }
                },
            },
            other => Ok(!matches!(other, Data::Omit)),
        }
    }

    fn are_inert<'v>(&self, values: impl ExactSizeIterator<Item = &'v Value>) -> Result<bool> {
        let _level = self.descend()?;
        self.spend(values.len())?;
        for value in values {
            let is_marked = value.marks.intersects(Marks::CONTAGIOUS);
            if is_marked || is_live(value) || !self.is_inert(&value.data)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Raises the error, unless we are lenient and may print a marker in its place.
    fn replace(&self, error: &Error, purpose: Purpose) -> Result<Value> {
        match self.state.replaced.get() {
            Some(count) if error.is_undefined() && purpose == Purpose::Storage => {
                self.state.replaced.set(Some(count + 1));
                Ok(format!("<< error {} - {} >>", count + 1, error.message()).into())
            }
            _ => Err(error.clone()),
        }
    }
}
