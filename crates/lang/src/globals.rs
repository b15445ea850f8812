//! The names that every template has.

use std::cell::Cell;

use itertools::Itertools;
use understudy_value::{Map, Value};

use crate::error::fail;
use crate::finish::Purpose;
use crate::object::{Args, Dict, Entries, Kind, Object, Range, Special};
use crate::python::dates;
use crate::{Error, ErrorKind, Result, Templar};

pub(crate) type Function = fn(&Templar<'_>, &Args) -> Result<Object>;

const FUNCTIONS: &[(&str, Function)] = &[
    ("cycler", cycler),
    ("dict", |t, args| entries(t, args).map(Object::from)),
    ("joiner", joiner),
    ("lipsum", |_, _| Err(Error::unsupported("The function 'lipsum' is not supported."))),
    ("lookup", |t, args| lookup(t, args, false)),
    ("namespace", |t, args| Ok(Special::Namespace(entries(t, args)?.into()).into())),
    ("now", now),
    ("q", |t, args| lookup(t, args, true)),
    ("query", |t, args| lookup(t, args, true)),
    ("range", range),
    ("undef", undef),
];

pub fn global_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|(name, _)| *name).chain(["hostvars", "omit", "vars"])
}

pub(crate) fn find(t: &Templar<'_>, name: &str) -> Option<Object> {
    match name {
        "omit" => Some(Kind::Omit.into()),
        "hostvars" => Some(Dict::hosts().into()),
        "vars" => {
            t.deprecate("The internal \"vars\" dictionary is deprecated.", "2.24");
            Some(Dict::variables(t.home.clone(), true).into())
        }
        _ => function(name),
    }
}

pub(crate) fn function(name: &str) -> Option<Object> {
    let (name, function) = FUNCTIONS.iter().find(|(known, _)| *known == name)?;
    Some(Special::Function(name, *function).into())
}

/// The arguments of `dict()` and `update()`: a mapping or pairs, then names.
pub(crate) fn entries(t: &Templar<'_>, args: &Args) -> Result<Entries> {
    let mut entries = Entries::default();
    match args.positional.as_slice() {
        [] => {}
        [mapping] if mapping.is_dict() => entries.extend(mapping.moved_entries(t)?),
        [pairs] => {
            for (index, pair) in pairs.items(t)?.iter().enumerate() {
                let pair = pair.moved(t)?;
                let [key, value] = pair.as_slice() else {
                    let length = pair.len();
                    fail!(
                        "dictionary update sequence element #{index} has length {length}; 2 is required"
                    );
                };
                entries.insert(key.key(t)?, value.clone());
            }
        }
        many => fail!("dict expected at most 1 argument, got {}", many.len()),
    }
    entries.extend(args.named.iter().map(|(name, value)| (name.clone().into(), value.clone())));
    Ok(entries)
}

fn range(_: &Templar<'_>, args: &Args) -> Result<Object> {
    let numbers: Vec<i64> = args.only_positional()?.iter().map(Object::integer).try_collect()?;
    let (start, stop, step) = match numbers[..] {
        [stop] => (0, stop, 1),
        [start, stop] => (start, stop, 1),
        [_, _, 0] => fail!("range() arg 3 must not be zero"),
        [start, stop, step] => (start, stop, step),
        _ => fail!("range expected 1 to 3 arguments, got {}", numbers.len()),
    };
    Ok(Range { start, stop, step }.into())
}

fn cycler(_: &Templar<'_>, args: &Args) -> Result<Object> {
    if args.only_positional()?.is_empty() {
        fail!("at least one item has to be provided");
    }
    Ok(Special::Cycler(args.positional.clone().into(), Cell::new(0)).into())
}

fn joiner(t: &Templar<'_>, args: &Args) -> Result<Object> {
    let [separator] = args.bind(["sep"])?;
    Ok(Special::Joiner(separator.or(", ").to_text(t)?, Cell::new(false)).into())
}

fn undef(t: &Templar<'_>, args: &Args) -> Result<Object> {
    let [hint] = args.bind(["hint"])?;
    Err(Error::undefined(match hint.given().filter(|hint| hint.is_truthy()) {
        Some(hint) => hint.to_text(t)?.to_string(),
        None => "Mandatory variable has not been overridden".to_owned(),
    }))
}

fn now(t: &Templar<'_>, args: &Args) -> Result<Object> {
    let [utc, format] = args.bind(["utc", "fmt"])?;
    let now = t.controller().now();
    let time = if utc.flag() { now.naive_utc() } else { now.naive_local() };
    match format.optional_text()?.filter(|format| !format.is_empty()) {
        Some(format) => Ok(dates::strftime(t, time, None, format).into()),
        None => Ok(Kind::DateTime(time, None).into()),
    }
}

fn lookup(t: &Templar<'_>, args: &Args, is_query: bool) -> Result<Object> {
    let Some((name, terms)) = args.positional.split_first() else {
        fail!("a lookup needs the name of a plugin");
    };
    let name = name.text()?;
    let finish = |object| t.finish(object, Purpose::Storage);
    let terms: Vec<Value> = terms.iter().map(finish).try_collect()?;
    let mut options = Map::new();
    // With `default=undef()`, `env` fails only for a variable that is not set.
    let is_set = |term: &Value| t.controller().env(&term.to_string()).is_some();
    let needs_no_default = understudy_text::short_name(name) == "env" && terms.iter().all(is_set);
    for (option, value) in args.named.iter().filter(|it| !(needs_no_default && &*it.0 == "default"))
    {
        options.set(option.clone(), finish(value)?);
    }
    let wants_list = options.take("wantlist").is_some_and(|it| it.is_truthy()) || is_query;
    let errors = options.take("errors").unwrap_or_default();
    let found = match (t.services.lookup(name, &terms, &options, t), errors.as_str()) {
        (Ok(found), _) => found,
        (Err(error), Some(mode @ ("warn" | "ignore"))) if error.kind() == ErrorKind::Failed => {
            if mode == "warn" {
                let reason = error.message();
                t.warn(format!(
                    "An error occurred while running the lookup plugin '{name}': {reason}"
                ));
            }
            return Ok(if wants_list { Vec::<Object>::new().into() } else { Object::none() });
        }
        (Err(error), _) => {
            return Err(error.within(format_args!("The lookup plugin '{name}' failed")));
        }
    };
    let found = Object::view(&found.into(), &t.home);
    if wants_list {
        return Ok(found);
    }
    let items = found.items(t)?;
    Ok(match items.as_slice() {
        [only] => only.clone(),
        [_, ..] if items.iter().all(|item| item.as_str().is_some()) => {
            items.iter().filter_map(Object::as_str).join(",").into()
        }
        _ => found,
    })
}
