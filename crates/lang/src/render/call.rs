//! Calling functions, methods and macros.

use std::rc::Rc;
use std::sync::Arc;

use super::{Frame, Output, Render};
use crate::error::fail;
use crate::object::{Args, Entries, Kind, Object, Special};
use crate::syntax::{Argument, Expr, ExprKind, Macro, Name, Source};
use crate::{Error, Result};

/// A macro, and the place where it was defined.
pub(crate) struct Closure {
    definition: Arc<Macro>,
    source: Source,
    frame: Rc<Frame>,
}

impl Closure {
    pub(crate) fn name(&self) -> Name {
        self.definition.name.clone()
    }
}

impl Render<'_> {
    pub(super) fn closure(&self, definition: &Arc<Macro>) -> Object {
        self.t.state.captured.borrow_mut().push(self.frame.clone());
        let (source, frame) = (self.source.clone(), self.frame.clone());
        Special::Macro(Closure { definition: definition.clone(), source, frame }).into()
    }

    pub(super) fn arguments(&self, written: &[Argument]) -> Result<Args> {
        let mut args = Args::default();
        for argument in written {
            match argument {
                Argument::Positional(it) => args.positional.push(self.eval(it)?),
                Argument::Named(name, it) => args.named.push((name.clone(), self.eval(it)?)),
                Argument::Spread(it) => args.positional.extend(self.eval(it)?.members(self.t)?),
                Argument::SpreadNamed(it) => {
                    for (key, value) in self.eval(it)?.entry_members(self.t)? {
                        let Some(name) = key.as_str() else { fail!("keywords must be strings") };
                        args.named.push((name.into(), value));
                    }
                }
            }
        }
        Ok(args)
    }

    pub(super) fn call(
        &self,
        expr: &Expr,
        callee: &Expr,
        arguments: &[Argument],
        caller: Option<Object>,
    ) -> Result<Object> {
        let (callee, receiver) = match &callee.kind {
            ExprKind::Attribute(receiver, name) => {
                let receiver = self.eval(receiver)?;
                (receiver.attribute(name, self.t)?, receiver.taint())
            }
            _ => self.eval(callee).map(|callee| (callee.clone(), callee.taint()))?,
        };
        let mut args = self.arguments(arguments)?;
        args.named.extend(caller.map(|caller| ("caller".into(), caller)));
        self.operate(expr, receiver.and(args.taint()), || {
            let _level = self.t.descend()?;
            let result = Object::deferring(self.invoke(&callee, args))?;
            result.pay_if_new(self.t).map(|()| result)
        })
    }

    fn invoke(&self, callee: &Object, args: Args) -> Result<Object> {
        let not_callable =
            || Error::new(format!("'{}' object is not callable", callee.type_name()));
        let Kind::Special(special) = &callee.usable()?.kind else { return Err(not_callable()) };
        if let Special::Macro(closure) = &**special {
            return self.expand(closure, args);
        }
        if !matches!(&**special, Special::Function("lookup" | "query" | "q", _)) {
            args.all().try_for_each(|argument| argument.usable().map(drop))?;
        }
        match &**special {
            // These only hold their arguments, each of which keeps its own marks.
            Special::Function("dict" | "namespace", function) => function(self.t, &args),
            Special::Function(_, function) => Ok(function(self.t, &args)?.tainted(args.taint())),
            Special::Method(receiver, _, method) => {
                receiver.pay_to_scan(self.t)?;
                let result = receiver.pass_on_markup(method(self.t, receiver, &args)?, self.t)?;
                Ok(result.tainted(receiver.taint().and(args.taint())))
            }
            Special::Joiner(separator, is_used) => {
                Ok(if is_used.replace(true) { separator.clone().into() } else { "".into() })
            }
            Special::Loop(state) => self.recurse(state, args.one("iterable")?),
            Special::Block(frame, name, skipped) => {
                let mut out = Output::default();
                self.block(frame, name, *skipped, &mut out)?;
                out.join(self.t)
            }
            _ => Err(not_callable()),
        }
    }

    fn expand(&self, closure: &Closure, args: Args) -> Result<Object> {
        let frame = &closure.frame.child();
        let inside = Render { source: &closure.source, frame, explainer: None, ..*self };
        inside.bind_parameters(&closure.definition, args)?;
        let mut out = Output::default();
        inside.statements(&closure.definition.body, &mut out)?;
        out.join(self.t)
    }

    fn bind_parameters(&self, definition: &Macro, args: Args) -> Result<()> {
        let Macro { name: title, parameters, implicit, .. } = definition;
        let (mut positional, mut named) = (args.positional.into_iter(), args.named);
        let mut take = |wanted: &str| {
            named.iter().position(|(name, _)| **name == *wanted).map(|at| named.remove(at).1)
        };
        let absent = |message: String| Object::from(Error::undefined(message));
        for (name, default) in parameters {
            let value = match (positional.next().or_else(|| take(name)), default) {
                (Some(value), _) => value,
                (None, Some(default)) => self.eval(default)?,
                (None, None) => absent(format!("parameter '{name}' was not provided")),
            };
            self.frame.set(name, value);
        }
        if implicit.caller && self.frame.own("caller").is_none() {
            let caller = take("caller").unwrap_or_else(|| absent("No caller defined".into()));
            self.frame.set(&"caller".into(), caller);
        }
        if implicit.varargs {
            self.frame.set(&"varargs".into(), Object::tuple(positional));
        } else if positional.next().is_some() {
            fail!("macro '{title}' takes not more than {} argument(s)", parameters.len());
        }
        if implicit.kwargs {
            let rest: Entries = named.into_iter().map(|(name, it)| (name.into(), it)).collect();
            self.frame.set(&"kwargs".into(), rest.into());
        } else if let Some((name, _)) = named.first() {
            fail!("macro '{title}' takes no keyword argument '{name}'");
        }
        Ok(())
    }
}
