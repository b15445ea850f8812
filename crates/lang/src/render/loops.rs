//! `for`, and the `loop` object.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use super::statement::Flow;
use super::{Frame, Output, Render};
use crate::error::fail;
use crate::object::{Args, Kind, Object, Special};
use crate::syntax::{ForLoop, Name, Source};
use crate::{Error, Result, Templar};

static LOOP: LazyLock<Name> = LazyLock::new(|| "loop".into());

pub(crate) struct Loop {
    items: Vec<Object>,
    index: Cell<usize>,
    depth: usize,
    /// What `loop.changed` was last given.
    watched: RefCell<Option<Object>>,
    recursion: Option<(Arc<ForLoop>, Source, Rc<Frame>)>,
}

impl Render<'_> {
    pub(super) fn for_loop(&self, definition: &Arc<ForLoop>, out: &mut Output) -> Result<()> {
        let items = self.eval(&definition.items)?;
        self.iterate(definition, &items, 0, out)
            .map_err(|error| error.at(self.source.span_of(&definition.items)))
    }

    /// `loop(items)`.
    pub(super) fn recurse(&self, state: &Loop, items: &Object) -> Result<Object> {
        let Some((definition, source, frame)) = &state.recursion else {
            fail!("The loop must have the 'recursive' marker to be called recursively.");
        };
        let mut out = Output::default();
        Render { source, frame, ..*self }.iterate(definition, items, state.depth + 1, &mut out)?;
        out.join(self.t)
    }

    fn iterate(
        &self,
        definition: &Arc<ForLoop>,
        items: &Object,
        depth: usize,
        out: &mut Output,
    ) -> Result<()> {
        self.run.went_by(items);
        let items = self.selected(definition, items.members(self.t)?)?;
        if items.is_empty() {
            let inside = Render { frame: &self.frame.child(), ..*self };
            return inside.statements(&definition.otherwise, out).map(drop);
        }
        let place = || (definition.clone(), self.source.clone(), self.frame.clone());
        let (index, watched) = Default::default();
        let state =
            Loop { items, index, depth, watched, recursion: definition.is_recursive.then(place) };
        let special = Rc::new(Special::Loop(state));
        let Special::Loop(state) = &*special else { return Ok(()) };
        for (index, item) in state.items.iter().enumerate() {
            state.index.set(index);
            let inside = Render { frame: &self.frame.child(), ..*self };
            inside.assign(&definition.target, item.clone())?;
            inside.frame.set(&LOOP, Kind::Special(special.clone()).into());
            if inside.statements(&definition.body, out)? == Flow::Break {
                break;
            }
        }
        Ok(())
    }

    fn selected(&self, definition: &ForLoop, items: Vec<Object>) -> Result<Vec<Object>> {
        let Some(filter) = &definition.filter else { return Ok(items) };
        let inside = Render { frame: &self.frame.child(), ..*self };
        let mut selected = Vec::new();
        for item in items {
            inside.assign(&definition.target, item.clone())?;
            selected.extend(inside.decide(filter)?.then_some(item));
        }
        Ok(selected)
    }
}

impl Loop {
    pub(crate) fn attribute(&self, name: &str) -> Option<Object> {
        let (index, length) = (self.index.get(), self.items.len());
        let neighbour = |at: Option<usize>, which: &str| {
            let missing = || Error::undefined(format!("there is no {which} item")).into();
            at.and_then(|at| self.items.get(at)).cloned().unwrap_or_else(missing)
        };
        Some(match name {
            "index" => (index + 1).into(),
            "index0" => index.into(),
            "revindex" => (length - index).into(),
            "revindex0" => (length - index - 1).into(),
            "first" => (index == 0).into(),
            "last" => (index + 1 == length).into(),
            "length" => length.into(),
            "depth" => (self.depth + 1).into(),
            "depth0" => self.depth.into(),
            "previtem" => neighbour(index.checked_sub(1), "previous"),
            "nextitem" => neighbour(Some(index + 1), "next"),
            _ => return None,
        })
    }

    pub(crate) fn progress(&self) -> String {
        format!("{}/{}", self.index.get() + 1, self.items.len())
    }

    pub(crate) fn cycle(&self, args: &Args) -> Result<Object> {
        match args.only_positional()? {
            [] => fail!("no items for cycling given"),
            items => Ok(items[self.index.get() % items.len()].clone()),
        }
    }

    pub(crate) fn changed(&self, args: &Args, t: &Templar<'_>) -> Result<Object> {
        let current = Object::tuple(args.only_positional()?.iter().cloned());
        let last = self.watched.replace(Some(current.clone()));
        Ok((!last.map_or(Ok(false), |last| last.equals(&current, t))?).into())
    }
}

impl Drop for Loop {
    fn drop(&mut self) {
        crate::limits::release(std::mem::take(&mut self.items));
    }
}
