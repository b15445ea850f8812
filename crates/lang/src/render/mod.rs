//! Walking a template's tree.

mod call;
mod explain;
mod expression;
mod files;
mod frame;
mod loops;
mod output;
mod statement;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(crate) use call::Closure;
pub(crate) use explain::Explainer;
pub(crate) use frame::Frame;
pub(crate) use loops::Loop;
use output::Output;

use crate::notes::Taint;
use crate::object::{Kind, Object};
use crate::syntax::{Name, Source};
use crate::{Result, Templar};

/// One rendering of a template, with the files that it brings in.
pub(crate) struct Run<'a> {
    t: &'a Templar<'a>,
    search_path: Option<&'a [String]>,
    /// Each variable is read once, so that a change to it lasts to the end of the template.
    variables: RefCell<Vec<(Name, Object)>>,
    files: RefCell<Vec<(Name, Source)>>,
    /// The marks of every value that an `if` or a `for` went by.
    control: Cell<Taint>,
}

/// A place in a run: a template, and the locals in sight.
#[derive(Clone, Copy)]
struct Render<'a> {
    t: &'a Templar<'a>,
    run: &'a Run<'a>,
    source: &'a Source,
    frame: &'a Rc<Frame>,
    explainer: Option<&'a Explainer>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(t: &'a Templar<'a>, search_path: Option<&'a [String]>) -> Self {
        let (variables, files, control) = Default::default();
        Self { t, search_path, variables, files, control }
    }

    /// Evaluates a template that is one expression.
    pub(crate) fn expression(
        &self,
        source: &Source,
        explainer: Option<&Explainer>,
    ) -> Result<Object> {
        let frame = &Frame::of_file(None, true);
        let render = Render { t: self.t, run: self, source, frame, explainer };
        source.template.lone_expression().map_or(Ok(Object::none()), |expr| render.eval(expr))
    }

    pub(crate) fn template(&self, source: &Source) -> Result<Object> {
        let result = match source.template.lone_expression() {
            Some(_) => self.expression(source, None)?,
            None if source.template.text.is_empty() => "".into(),
            None => {
                let (frame, mut out) = (&Frame::of_file(None, true), Output::default());
                Render { t: self.t, run: self, source, frame, explainer: None }.file(&mut out)?;
                out.join(self.t)?
            }
        };
        Ok(with_trailing_newlines(result, source).tainted(self.control.get()))
    }

    fn went_by(&self, value: &Object) {
        self.control.set(self.control.get().and(value.taint()));
    }
}

/// Jinja drops a final newline, and `trim_blocks` may drop more. Ansible puts them back.
fn with_trailing_newlines(result: Object, source: &Source) -> Object {
    let template = &source.template;
    let Some(text) = result.as_str().filter(|_| template.trailing_newlines > 0) else {
        return result;
    };
    let newline = template.syntax.newline_sequence.as_str();
    let present = text.len() - text.trim_end_matches('\n').len();
    let missing = newline.repeat(template.trailing_newlines.saturating_sub(present));
    Object { kind: Kind::Text([text, &missing].concat().into()), ..result }
}
