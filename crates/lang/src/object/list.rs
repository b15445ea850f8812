//! Lists, tuples and ranges.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use understudy_value::{Data, Value};

use super::Object;
use crate::limits::release;
use crate::variables::{Home, is_live};
use crate::{Result, Templar};

pub(crate) struct List {
    pub(crate) shape: Shape,
    items: RefCell<Items>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    List,
    Tuple,
    /// A pair from `groupby`, whose members also have names.
    Group,
    Range,
}

enum Items {
    View(View<Vec<Value>>),
    Own(Vec<Object>),
    Range(Range),
}

/// A container from a variable.
pub(super) struct View<T> {
    pub(super) values: Arc<T>,
    home: Home,
    /// The templates and containers read so far, so that each is the same object when read again.
    opened: RefCell<FxHashMap<usize, Object>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) start: i64,
    pub(crate) stop: i64,
    pub(crate) step: i64,
}

impl<T> View<T> {
    pub(super) fn new(values: Arc<T>, home: Home) -> Self {
        Self { values, home, opened: RefCell::default() }
    }

    pub(super) fn open(&self, index: usize, value: &Value, t: &Templar<'_>) -> Result<Object> {
        if !is_live(value) && !matches!(value.data, Data::List(_) | Data::Map(_)) {
            return Ok(Object::view(value, &self.home));
        }
        if let Some(object) = self.opened.borrow().get(&index) {
            return Ok(object.clone());
        }
        let object = match is_live(value) {
            true => t.at_home(&self.home, |t| t.open(value, None))?,
            false => Object::view(value, &self.home),
        };
        self.opened.borrow_mut().insert(index, object.clone());
        Ok(object)
    }

    pub(super) fn opened(&self, index: usize) -> Option<Object> {
        self.opened.borrow().get(&index).cloned()
    }

    /// The values, unless a container among them has been changed.
    pub(super) fn unchanged(&self) -> Option<Arc<T>> {
        let is_changed = |it: &Object| it.viewed().is_none() && it.scalar().is_none();
        (!self.opened.borrow().values().any(is_changed)).then(|| self.values.clone())
    }
}

impl List {
    pub(crate) fn new(shape: Shape, items: Vec<Object>) -> Self {
        Self { shape, items: RefCell::new(Items::Own(items)) }
    }

    pub(super) fn view(values: Arc<Vec<Value>>, home: Home) -> Self {
        Self { shape: Shape::List, items: RefCell::new(Items::View(View::new(values, home))) }
    }

    pub(super) fn range(range: Range) -> Self {
        Self { shape: Shape::Range, items: RefCell::new(Items::Range(range)) }
    }

    pub(crate) fn len(&self) -> usize {
        match &*self.items.borrow() {
            Items::View(view) => view.values.len(),
            Items::Own(items) => items.len(),
            Items::Range(range) => range.len(),
        }
    }

    pub(super) fn owned_len(&self) -> usize {
        if let Items::Own(items) = &*self.items.borrow() { items.len() } else { 0 }
    }

    pub(crate) fn as_range(&self) -> Option<Range> {
        if let Items::Range(range) = &*self.items.borrow() { Some(*range) } else { None }
    }

    pub(super) fn viewed(&self) -> Option<Arc<Vec<Value>>> {
        if let Items::View(view) = &*self.items.borrow() { view.unchanged() } else { None }
    }

    pub(super) fn get(&self, index: usize, t: &Templar<'_>) -> Result<Option<Object>> {
        match &*self.items.borrow() {
            Items::View(view) => {
                view.values.get(index).map(|it| view.open(index, it, t)).transpose()
            }
            Items::Own(items) => Ok(items.get(index).cloned()),
            Items::Range(range) => Ok((index < range.len()).then(|| range.at(index as i64).into())),
        }
    }

    pub(super) fn all(&self, t: &Templar<'_>) -> Result<Vec<Object>> {
        if let Items::Own(items) = &*self.items.borrow() {
            t.spend(items.len())?;
            return Ok(items.clone());
        }
        t.afford_items(self.len())?;
        (0..self.len()).filter_map(|index| self.get(index, t).transpose()).collect()
    }

    /// Changes the list for all who hold it. The variable behind a view is not touched.
    pub(crate) fn change<T>(
        &self,
        t: &Templar<'_>,
        change: impl FnOnce(&mut Vec<Object>) -> T,
    ) -> Result<T> {
        if let Items::Own(items) = &mut *self.items.borrow_mut() {
            return Ok(change(items));
        }
        let mut items = self.all(t)?;
        let result = change(&mut items);
        self.items.replace(Items::Own(items));
        Ok(result)
    }

    /// Each item, through `peek` if it is an object already.
    pub(super) fn peek(&self, most: usize, mut peek: impl FnMut(&Object) -> Value) -> Value {
        match &*self.items.borrow() {
            Items::View(view) if view.opened.borrow().is_empty() => {
                Data::List(view.values.clone()).into()
            }
            Items::View(view) => (view.values.iter().enumerate())
                .map(|(index, raw)| view.opened(index).map_or_else(|| raw.clone(), |it| peek(&it)))
                .collect(),
            Items::Own(items) => items.iter().take(most).map(peek).collect(),
            Items::Range(range) => range.to_string().into(),
        }
    }
}

impl Drop for List {
    fn drop(&mut self) {
        if let Items::Own(items) = self.items.get_mut() {
            release(std::mem::take(items));
        }
    }
}

impl Shape {
    pub(super) fn type_name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Tuple => "tuple",
            Self::Group => "GroupTuple",
            Self::Range => "range",
        }
    }
}

impl Range {
    pub(crate) fn count(self) -> u64 {
        let (distance, step) =
            (i128::from(self.stop) - i128::from(self.start), i128::from(self.step));
        num_integer::div_ceil((distance * step.signum()).max(0), step.abs().max(1)) as u64
    }

    pub(super) fn len(self) -> usize {
        usize::try_from(self.count()).unwrap_or(usize::MAX).min(isize::MAX as usize)
    }

    pub(crate) fn at(self, index: i64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index))
    }

    pub(super) fn position(self, number: i64) -> Option<usize> {
        let distance = i128::from(number) - i128::from(self.start);
        let (index, rest) = num_integer::div_rem(distance, i128::from(self.step));
        usize::try_from(index).ok().filter(|index| rest == 0 && *index < self.len())
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.step {
            1 => write!(f, "range({}, {})", self.start, self.stop),
            step => write!(f, "range({}, {}, {step})", self.start, self.stop),
        }
    }
}
