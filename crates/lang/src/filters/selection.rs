//! `map`, `select` and their kin, which apply another filter or test to each item.

use understudy_value::Value;

use super::Family;
use crate::error::fail;
use crate::object::{Args, Object};
use crate::registry::{Plugin, Role};
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[
    ("attr", attr),
    ("extract", extract),
    ("map", map),
    ("reject", |t, it, args| select(t, it, None, args, false)),
    ("rejectattr", |t, it, args| select_by_attribute(t, it, args, false)),
    ("select", |t, it, args| select(t, it, None, args, true)),
    ("selectattr", |t, it, args| select_by_attribute(t, it, args, true)),
];

/// An `attribute=` argument: keys joined by dots, in which digits are indexes.
pub(super) struct AttributePath(Vec<Object>);

impl AttributePath {
    pub(super) fn new(attribute: Option<&Object>) -> Self {
        let step = |step: &str| match step.parse::<i64>() {
            Ok(index) if step.bytes().all(|b| b.is_ascii_digit()) => index.into(),
            _ => step.into(),
        };
        Self(match attribute.and_then(Object::as_str) {
            Some(path) => path.split('.').map(step).collect(),
            None => attribute.into_iter().cloned().collect(),
        })
    }

    /// What the path leads to, or `default` from the first step that is undefined.
    pub(super) fn follow(
        &self,
        item: &Object,
        default: Option<&Object>,
        t: &Templar<'_>,
    ) -> Result<Object> {
        t.spend(crate::limits::STEP)?;
        self.0.iter().try_fold(item.clone(), |owner, step| {
            let found = owner.item(step, t)?;
            Ok(default.filter(|_| found.is_undefined()).cloned().unwrap_or(found))
        })
    }

    /// For an operation whose result depends on what is found.
    pub(super) fn read(&self, item: &Object, t: &Templar<'_>) -> Result<Object> {
        let found = self.follow(item, None, t)?;
        t.read(found.usable()?.taint());
        Ok(found)
    }
}

/// Anything false, even `None`, counts as empty.
fn members(t: &Templar<'_>, value: &Object) -> Result<Vec<Object>> {
    if value.truth()? { value.members(t) } else { Ok(Vec::new()) }
}

/// The plugin that the first argument names, and the arguments that are left for it.
fn named_plugin(role: Role, args: &Args) -> Result<Option<(&'static Plugin, Args)>> {
    let Some((name, rest)) = args.positional.split_first() else { return Ok(None) };
    let name = name.text()?;
    let plugin = role.find(name).ok_or_else(|| role.unknown(name))?;
    Ok(Some((plugin, Args { positional: rest.to_vec(), named: args.named.clone() })))
}

fn map(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let items = members(t, value)?;
    if items.is_empty() {
        return Ok(items.into());
    }
    if let Some((filter, args)) = named_plugin(Role::Filter, args)? {
        let apply = |item| {
            let (result, seen) = t.watch(|| filter.apply(t, item, &args));
            result.map(|result| result.tainted(seen))
        };
        return items.iter().map(apply).collect();
    }
    let [attribute, default] = args.bind_named(["attribute", "default"])?;
    let Some(attribute) = attribute.value else { fail!("map requires a filter argument") };
    let path = AttributePath::new(Some(attribute));
    let taken = |item| path.follow(item, default.given(), t).inspect(|it| t.read(it.taint()));
    items.iter().map(taken).collect()
}

fn select_by_attribute(
    t: &Templar<'_>,
    value: &Object,
    args: &Args,
    wanted: bool,
) -> Result<Object> {
    let mut args = args.clone();
    if args.positional.is_empty() && value.truth()? {
        fail!("Missing parameter for attribute name");
    }
    let attribute = args.positional.drain(..args.positional.len().min(1)).next();
    select(t, value, attribute.as_ref(), &args, wanted)
}

fn select(
    t: &Templar<'_>,
    value: &Object,
    attribute: Option<&Object>,
    args: &Args,
    wanted: bool,
) -> Result<Object> {
    let (items, path) = (members(t, value)?, AttributePath::new(attribute));
    let test = if items.is_empty() { None } else { named_plugin(Role::Test, args)? };
    let mut kept = Vec::new();
    for item in items {
        let subject = path.follow(&item, None, t)?;
        let answer = match &test {
            Some((test, args)) => test.apply(t, &subject, args)?,
            None => subject,
        };
        t.read(answer.taint());
        kept.extend((answer.truth()? == wanted).then_some(item));
    }
    Ok(kept.into())
}

fn attr(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let name = args.one("name")?.text()?;
    let missing = || {
        Error::undefined(format!(
            "object of type '{}' has no attribute '{name}'",
            value.type_name()
        ))
    };
    value.python_attribute(&Value::from(name), t)?.ok_or_else(missing)
}

fn extract(t: &Templar<'_>, key: &Object, args: &Args) -> Result<Object> {
    let [container, more] = args.bind(["container", "morekeys"])?;
    let mut keys = vec![key.clone()];
    match more.given() {
        Some(more) if more.as_list().is_some() => keys.extend(more.items(t)?),
        more => keys.extend(more.cloned()),
    }
    let found = AttributePath(keys).follow(container.required()?, None, t)?;
    t.read(found.taint());
    Ok(found)
}
