//! Comparisons, sets and truth.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use understudy_value::Value;

use super::Family;
use super::types::plain;
use crate::object::Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::object::{Args, Kind, Object, Operator};
use crate::registry::Test;
use crate::{Result, Templar};

const EQUAL: Test = |t, it, args| Equal.holds(whole(it, t)?, whole(args.one("other")?, t)?, t);
const NOT_EQUAL: Test =
    |t, it, args| NotEqual.holds(whole(it, t)?, whole(args.one("other")?, t)?, t);
const LESS: Test = |t, it, args| Less.holds(it, args.one("other")?, t);
const AT_MOST: Test = |t, it, args| LessOrEqual.holds(it, args.one("other")?, t);
const GREATER: Test = |t, it, args| Greater.holds(it, args.one("other")?, t);
const AT_LEAST: Test = |t, it, args| GreaterOrEqual.holds(it, args.one("other")?, t);
const SUBSET: Test = |t, it, args| Ok(set(it, t)?.is_subset(&set(args.one("b")?, t)?));
const SUPERSET: Test = |t, it, args| Ok(set(it, t)?.is_superset(&set(args.one("b")?, t)?));

pub(super) const TESTS: Family = &[
    ("!=", NOT_EQUAL),
    ("<", LESS),
    ("<=", AT_MOST),
    ("==", EQUAL),
    (">", GREATER),
    (">=", AT_LEAST),
    ("all", |t, it, args| plain(args, !has_member_that_is(false, it, t)?)),
    ("any", |t, it, args| plain(args, has_member_that_is(true, it, t)?)),
    ("contains", |t, it, args| has_member(it, args.one("value")?, t)),
    ("divisibleby", |t, it, args| leaves(it, args.one("num")?, 0, t)),
    ("eq", EQUAL),
    ("equalto", EQUAL),
    ("even", |t, it, args| plain(args, leaves(it, &2.into(), 0, t)?)),
    ("falsy", |t, it, args| truthy(t, it, args).map(|truth| !truth)),
    ("ge", AT_LEAST),
    ("greaterthan", GREATER),
    ("gt", GREATER),
    ("in", |t, it, args| has_member(args.one("seq")?, it, t)),
    ("issubset", SUBSET),
    ("issuperset", SUPERSET),
    ("le", AT_MOST),
    ("lessthan", LESS),
    ("lt", LESS),
    ("ne", NOT_EQUAL),
    ("odd", |t, it, args| plain(args, leaves(it, &2.into(), 1, t)?)),
    ("sameas", same_as),
    ("subset", SUBSET),
    ("superset", SUPERSET),
    ("truthy", truthy),
];

fn set(value: &Object, t: &Templar<'_>) -> Result<FxHashSet<Value>> {
    value.items(t)?.iter().map(|item| item.key(t)).collect()
}

fn leaves(number: &Object, divisor: &Object, remainder: i64, t: &Templar<'_>) -> Result<bool> {
    Operator::Modulo.apply(number, divisor, t)?.equals(&remainder.into(), t)
}

fn same_as(t: &Templar<'_>, value: &Object, args: &Args) -> Result<bool> {
    let other = args.one("other")?;
    Ok(match (&value.kind, &other.kind) {
        (Kind::List(a), Kind::List(b)) => Rc::ptr_eq(a, b),
        (Kind::Dict(a), Kind::Dict(b)) => Rc::ptr_eq(a, b),
        // A number or a text that Ansible has read from a file is an object of its own.
        (Kind::Int(_) | Kind::Float(_) | Kind::Text(_), _) if value.span != other.span => false,
        _ => value.type_name() == other.type_name() && value.equals(other, t)?,
    })
}

fn truthy(t: &Templar<'_>, value: &Object, args: &Args) -> Result<bool> {
    let [convert] = args.bind(["convert_bool"])?;
    if convert.flag() {
        // Ansible trips here on anything undefined inside.
        value.repr(t)?;
    }
    let converted =
        value.scalar().filter(|_| convert.flag()).and_then(|it| Value::from(it).to_flag());
    Ok(converted.unwrap_or(value.is_truthy()))
}

/// Stops at the first, so an undefined member after it does no harm.
fn has_member_that_is(wanted: bool, list: &Object, t: &Templar<'_>) -> Result<bool> {
    for member in list.members(t)? {
        t.read(member.taint());
        if member.truth()? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Unlike the operator, a test that compares a list or a mapping fails if any of it is broken.
fn whole<'o>(object: &'o Object, t: &Templar<'_>) -> Result<&'o Object> {
    match object.kind {
        Kind::List(_) => object.moved(t).map(|_| object),
        Kind::Dict(_) => object.moved_entries(t).map(|_| object),
        _ => Ok(object),
    }
}

fn has_member(holder: &Object, member: &Object, t: &Templar<'_>) -> Result<bool> {
    let is_compared = matches!(holder.kind, Kind::List(_)) && holder.is_truthy();
    holder.contains(if is_compared { whole(member, t)? } else { member }, t)
}
