//! The objects that are not data: what can be called, and Jinja's own helpers.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use understudy_value::Value;

use super::Object;
use crate::globals::Function;
use crate::limits::release;
use crate::python::Method;
use crate::render::{Closure, Frame, Loop};
use crate::syntax::Name;
use crate::{Result, Templar};

pub(crate) enum Special {
    Function(&'static str, Function),
    Method(Object, Name, Method),
    /// It holds a mapping.
    Namespace(Object),
    /// It holds a list.
    Cycler(Object, Cell<usize>),
    Joiner(Arc<str>, Cell<bool>),
    Loop(Loop),
    Macro(Closure),
    /// An imported file's top-level names.
    Module(Rc<Frame>),
    /// `self`: the blocks of a file and of those that it extends.
    Blocks(Rc<Frame>),
    /// One block of these, and how many overrides of it to pass over.
    Block(Rc<Frame>, Name, usize),
}

impl Special {
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Function(..) => "function",
            Self::Method(..) => "builtin_function_or_method",
            Self::Namespace(_) => "Namespace",
            Self::Cycler(..) => "Cycler",
            Self::Joiner(..) => "Joiner",
            Self::Loop(_) => "LoopContext",
            Self::Macro(_) => "Macro",
            Self::Module(_) => "TemplateModule",
            Self::Blocks(_) => "TemplateReference",
            Self::Block(..) => "BlockReference",
        }
    }

    pub(crate) fn is_callable(&self) -> bool {
        !matches!(self, Self::Namespace(_) | Self::Cycler(..) | Self::Module(_) | Self::Blocks(_))
    }

    pub(super) fn attribute(&self, name: &Value, t: &Templar<'_>) -> Result<Option<Object>> {
        let text = name.as_str().unwrap_or_default();
        Ok(match self {
            Self::Namespace(names) => names.lookup(name, t)?,
            Self::Cycler(items, next) if text == "current" => items.nth(next.get(), t)?,
            Self::Loop(state) => state.attribute(text),
            Self::Macro(closure) if text == "name" => Some(closure.name().into()),
            Self::Module(frame) if !text.starts_with('_') => frame.own(text),
            Self::Blocks(frame) => Some(Self::Block(frame.clone(), text.into(), 0).into()),
            _ => None,
        })
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Self::Function(name, _) => format!("<function {name}>"),
            Self::Method(owner, name, _) => {
                format!("<built-in method {name} of {} object>", owner.type_name())
            }
            Self::Macro(closure) => format!("<Macro '{}'>", closure.name()),
            Self::Loop(state) => format!("<LoopContext {}>", state.progress()),
            _ => format!("<{}>", self.type_name()),
        }
    }
}

impl Drop for Special {
    fn drop(&mut self) {
        if let Self::Method(owner, ..) = self {
            release(std::mem::take(owner));
        }
    }
}
