//! Tests on a registered result.

use super::Family;
use crate::error::fail;
use crate::object::{Args, Object};
use crate::registry::Test;
use crate::{Result, Templar};

const FAILED: Test = |t, it, args| flag(t, it, args, "failed");
const SUCCEEDED: Test = |t, it, args| Ok(!FAILED(t, it, args)?);
const SKIPPED: Test = |t, it, args| flag(t, it, args, "skipped");

pub(super) const TESTS: Family = &[
    ("change", changed),
    ("changed", changed),
    ("failed", FAILED),
    ("failure", FAILED),
    ("finished", |t, it, args| progress(t, it, args, "finished")),
    ("reachable", |t, it, args| Ok(!flag(t, it, args, "unreachable")?)),
    ("skip", SKIPPED),
    ("skipped", SKIPPED),
    ("started", |t, it, args| progress(t, it, args, "started")),
    ("succeeded", SUCCEEDED),
    ("success", SUCCEEDED),
    ("successful", SUCCEEDED),
    ("timedout", timed_out),
    ("unreachable", |t, it, args| flag(t, it, args, "unreachable")),
];

fn field(t: &Templar<'_>, result: &Object, args: &Args, key: &str) -> Result<Option<Object>> {
    args.none()?;
    if !result.is_dict() {
        fail!("The '{key}' test expects a dictionary");
    }
    result.field(key, t)
}

fn flag(t: &Templar<'_>, result: &Object, args: &Args, key: &str) -> Result<bool> {
    Ok(field(t, result, args, key)?.is_some_and(|flag| flag.is_truthy()))
}

fn changed(t: &Templar<'_>, result: &Object, args: &Args) -> Result<bool> {
    if let Some(changed) = field(t, result, args, "changed")? {
        return Ok(changed.is_truthy());
    }
    let Some(items) = result.field("results", t)?.filter(|it| it.as_list().is_some()) else {
        return Ok(false);
    };
    for item in items.items(t)?.iter().filter(|item| item.is_dict()) {
        if flag(t, item, args, "changed")? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn timed_out(t: &Templar<'_>, result: &Object, args: &Args) -> Result<bool> {
    let details = field(t, result, args, "timedout")?.filter(Object::is_truthy);
    details.map_or(Ok(false), |details| flag(t, &details, args, "period"))
}

fn progress(t: &Templar<'_>, result: &Object, args: &Args, key: &str) -> Result<bool> {
    let flag = field(t, result, args, key)?;
    if flag.is_none() {
        t.warn(format!("The '{key}' test expects an async task, but a non-async task was tested"));
    }
    Ok(flag.is_none_or(|flag| flag.is_truthy()))
}
