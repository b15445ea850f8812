//! What kind of thing a value is.

use super::Family;
use crate::Result;
use crate::object::{Args, Kind, Object};
use crate::registry::Role;

pub(super) const TESTS: Family = &[
    ("boolean", |_, it, args| plain(args, matches!(it.kind, Kind::Bool(_)))),
    ("callable", |_, it, args| {
        plain(args, matches!(&it.kind, Kind::Special(it) if it.is_callable()))
    }),
    ("defined", |_, it, args| plain(args, is_defined(it)?)),
    ("escaped", |_, it, args| plain(args, matches!(it.kind, Kind::Markup(_)))),
    ("false", |_, it, args| plain(args, matches!(it.kind, Kind::Bool(false)))),
    ("filter", |_, it, args| plain(args, Role::Filter.find(it.text()?).is_some())),
    ("float", |_, it, args| plain(args, matches!(it.kind, Kind::Float(_)))),
    ("integer", |_, it, args| plain(args, matches!(it.kind, Kind::Int(_) | Kind::BigInt(_)))),
    ("isnan", |_, it, args| plain(args, it.as_float().is_some_and(f64::is_nan))),
    ("iterable", |_, it, args| plain(args, it.is_iterable())),
    ("mapping", |_, it, args| plain(args, it.is_dict())),
    ("nan", |_, it, args| plain(args, it.as_float().is_some_and(f64::is_nan))),
    ("none", |_, it, args| plain(args, it.is_none())),
    ("number", |_, it, args| plain(args, it.as_float().is_some())),
    ("sequence", |_, it, args| plain(args, it.is_iterable())),
    ("string", |_, it, args| plain(args, it.as_str().is_some())),
    ("test", |_, it, args| plain(args, Role::Test.find(it.text()?).is_some())),
    ("true", |_, it, args| plain(args, matches!(it.kind, Kind::Bool(true)))),
    ("undefined", |_, it, args| plain(args, !is_defined(it)?)),
];

/// The answer of a test that takes no arguments.
pub(super) fn plain(args: &Args, answer: bool) -> Result<bool> {
    args.none().map(|()| answer)
}

fn is_defined(value: &Object) -> Result<bool> {
    Ok(!value.is_undefined() && !matches!(value.usable()?.kind, Kind::Nothing))
}
