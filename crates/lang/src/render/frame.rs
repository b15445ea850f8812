//! A template's local names.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::limits::release;
use crate::object::Object;
use crate::syntax::{Block, Name, Source};

#[derive(Default)]
pub(crate) struct Frame {
    names: RefCell<Vec<(Name, Object)>>,
    parent: Option<Rc<Frame>>,
    /// False in a file brought in without context.
    pub(super) sees_variables: bool,
    /// Only a file's outermost frame has this.
    inheritance: Option<RefCell<Inheritance>>,
}

#[derive(Default)]
pub(super) struct Inheritance {
    /// A child's blocks come before its parent's.
    pub(super) blocks: Vec<(Arc<Block>, Source)>,
    /// The file that an `extends` has named, and that is yet to be rendered.
    pub(super) parent: Option<Source>,
}

impl Frame {
    pub(super) fn of_file(parent: Option<Rc<Self>>, sees_variables: bool) -> Rc<Self> {
        let inheritance = Some(RefCell::default());
        Rc::new(Self { names: RefCell::default(), parent, sees_variables, inheritance })
    }

    pub(super) fn child(self: &Rc<Self>) -> Rc<Self> {
        let (parent, sees_variables) = (Some(self.clone()), self.sees_variables);
        Rc::new(Self { names: RefCell::default(), parent, sees_variables, inheritance: None })
    }

    pub(crate) fn own(&self, name: &str) -> Option<Object> {
        self.names.borrow().iter().find(|(known, _)| **known == *name).map(|(_, it)| it.clone())
    }

    pub(super) fn get(&self, name: &str) -> Option<Object> {
        std::iter::successors(Some(self), |frame| frame.parent.as_deref())
            .find_map(|it| it.own(name))
    }

    pub(super) fn set(&self, name: &Name, value: Object) {
        let mut names = self.names.borrow_mut();
        match names.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value,
            None => names.push((name.clone(), value)),
        }
    }

    pub(crate) fn clear(&self) {
        release(self.names.take());
    }

    /// The outermost frame of the file that this one is in.
    pub(super) fn file(self: &Rc<Self>) -> &Rc<Self> {
        match &self.parent {
            Some(parent) if self.inheritance.is_none() => parent.file(),
            _ => self,
        }
    }

    pub(super) fn with_inheritance<T>(
        self: &Rc<Self>,
        work: impl FnOnce(&mut Inheritance) -> T,
    ) -> T {
        match &self.file().inheritance {
            Some(inheritance) => work(&mut inheritance.borrow_mut()),
            None => work(&mut Inheritance::default()),
        }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        if !self.names.get_mut().is_empty() {
            self.clear();
        }
    }
}
