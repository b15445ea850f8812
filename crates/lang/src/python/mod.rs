//! The parts of Python that templates reach: its methods, formatting and conversions.

pub(crate) mod codec;
mod containers;
pub(crate) mod dates;
mod format;
pub(crate) mod numbers;
pub(crate) mod printf;
pub(crate) mod random;
pub(crate) mod set;
mod spec;
pub(crate) mod text;
mod text_methods;

use crate::error::fail;
use crate::object::{Args, Kind, Object, Shape, Special};
use crate::{Result, Templar};

pub(crate) type Method = fn(&Templar<'_>, &Object, &Args) -> Result<Object>;

pub(crate) fn method(receiver: &Object, name: &str) -> Option<Method> {
    match &receiver.kind {
        Kind::Text(_) | Kind::Markup(_) => text_methods::find(name),
        Kind::Dict(_) => containers::dict_method(name),
        Kind::List(list) => containers::list_method(name, list.shape == Shape::List),
        Kind::Bytes(_) => codec::bytes_method(name),
        Kind::Int(_) | Kind::BigInt(_) | Kind::Float(_) => numbers::method(receiver, name),
        Kind::Special(special) => match (&**special, name) {
            (Special::Loop(_), "cycle") | (Special::Cycler(..), "next") => Some(advance),
            (Special::Loop(_), "changed") | (Special::Cycler(..), "reset") => Some(restart),
            _ => None,
        },
        _ => dates::method(receiver, name),
    }
}

/// `loop.cycle` and `cycler.next`.
fn advance(t: &Templar<'_>, receiver: &Object, args: &Args) -> Result<Object> {
    match special(receiver)? {
        Special::Cycler(items, next) => {
            let current = next.replace((next.get() + 1) % items.len(t)?);
            items.nth(current, t).map(Object::from)
        }
        Special::Loop(state) => state.cycle(args),
        _ => Ok(Object::none()),
    }
}

/// `loop.changed` and `cycler.reset`.
fn restart(t: &Templar<'_>, receiver: &Object, args: &Args) -> Result<Object> {
    match special(receiver)? {
        Special::Loop(state) => return state.changed(args, t),
        Special::Cycler(_, next) => next.set(0),
        _ => {}
    }
    Ok(Object::none())
}

fn special(receiver: &Object) -> Result<&Special> {
    let Kind::Special(special) = &receiver.kind else { fail!("expected a loop or a cycler") };
    Ok(special)
}
