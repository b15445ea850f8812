//! `json_query`. The jmespath crate parses; its own evaluator would sort the keys of mappings.

use std::cmp::Ordering;

use itertools::Itertools;
use jmespath::ast::{Ast, Comparator};
use understudy_value::{Data, Map, Value, json};

use super::Family;
use crate::error::fail;
use crate::limits::exceeded;
use crate::object::{Args, Object};
use crate::python::numbers::{parse_float, parse_int};
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[("json_query", json_query)];

/// Its parser recurses at each of these.
const MAX_OPERATORS: usize = 100;

fn json_query(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let query = args.one("expr")?.text()?;
    if query.matches(['.', '[', '(', '{', '|', '&', '!', '*', '<', '>', '=']).count()
        > MAX_OPERATORS
    {
        return Err(exceeded(format_args!(
            "has a json_query of more than {MAX_OPERATORS} operators"
        )));
    }
    t.spend(query.len() * 10)?;
    let tree = jmespath::parse(&quote_literals(query)).map_err(|error| {
        Error::new(format!("JMESPathError in json_query filter plugin: {}", error.reason))
    })?;
    search(t, &tree, &t.data(value)?).map(Object::from)
}

/// Python's jmespath still takes `` `web` `` for `` `"web"` ``, and playbooks rely on it.
fn quote_literals(query: &str) -> String {
    let piece = |(index, piece): (usize, &str)| match index % 2 == 1 && json::parse(piece).is_err()
    {
        true => format!("\"{}\"", piece.trim_start()),
        false => piece.to_owned(),
    };
    query.split('`').enumerate().map(piece).join("`")
}

fn search(t: &Templar<'_>, tree: &Ast, value: &Value) -> Result<Value> {
    let _level = t.descend()?;
    let here = |tree: &Ast| search(t, tree, value);
    Ok(match tree {
        Ast::Identity { .. } => value.clone(),
        Ast::Field { name, .. } => value.get(name).into(),
        Ast::Literal { value, .. } => json::parse(&value.to_string()).unwrap_or_default(),
        Ast::Subexpr { lhs, rhs, .. } => search(t, rhs, &here(lhs)?)?,
        Ast::Index { idx, .. } if value.as_list().is_some() => Object::from(value.clone())
            .lookup(&(*idx).into(), t)?
            .map_or(Ok(Value::null()), |it| t.data(&it))?,
        Ast::Slice { start, stop, step, .. } if value.as_list().is_some() => t.data(
            &Object::from(value.clone())
                .slice(&[*start, *stop, Some(*step)].map(Object::from), t)?,
        )?,
        Ast::Or { lhs, rhs, .. } => {
            here(lhs).and_then(|it| if is_true(&it) { Ok(it) } else { here(rhs) })?
        }
        Ast::And { lhs, rhs, .. } => {
            here(lhs).and_then(|it| if is_true(&it) { here(rhs) } else { Ok(it) })?
        }
        Ast::Not { node, .. } => (!is_true(&here(node)?)).into(),
        Ast::Condition { predicate, then, .. } if is_true(&here(predicate)?) => here(then)?,
        Ast::Comparison { comparator, lhs, rhs, .. } => {
            compare(comparator, &here(lhs)?, &here(rhs)?).into()
        }
        Ast::ObjectValues { node, .. } => {
            here(node)?.as_map().map(|map| map.values().collect::<Value>()).into()
        }
        Ast::Projection { lhs, rhs, .. } => match here(lhs)?.as_list() {
            Some(items) => items
                .iter()
                .map(|it| search(t, rhs, it))
                .filter_ok(|it| !it.is_null())
                .try_collect()?,
            None => Value::null(),
        },
        Ast::Flatten { node, .. } => {
            here(node)?.as_list().map(|items| flatten(t, items)).transpose()?.into()
        }
        Ast::MultiList { elements, .. } if !value.is_null() => {
            elements.iter().map(here).try_collect()?
        }
        Ast::MultiHash { elements, .. } if !value.is_null() => elements
            .iter()
            .map(|it| Ok((&it.key, here(&it.value)?)))
            .collect::<Result<Map>>()?
            .into(),
        Ast::Function { name, args, .. } => {
            let key = args
                .iter()
                .find_map(|it| if let Ast::Expref { ast, .. } = it { Some(ast) } else { None });
            let values: Vec<Value> = args
                .iter()
                .filter(|it| !matches!(it, Ast::Expref { .. }))
                .map(here)
                .try_collect()?;
            let result = function(t, name, &values, key.map(|key| &**key))?;
            result.ok_or_else(|| {
                Error::new(format!(
                    "JMESPathError: {name}() is unknown, or was given the wrong types"
                ))
            })?
        }
        _ => Value::null(),
    })
}

fn flatten(t: &Templar<'_>, items: &[Value]) -> Result<Value> {
    let runs = items.iter().map(|item| item.as_list().unwrap_or(std::slice::from_ref(item)));
    t.afford_items(runs.clone().map(<[Value]>::len).sum())?;
    Ok(runs.flatten().collect())
}

/// Zero is true.
fn is_true(value: &Value) -> bool {
    value.is_truthy() || number(value).is_some()
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().filter(|_| value.as_bool().is_none())
}

fn order(a: &Value, b: &Value) -> Option<Ordering> {
    let texts = a.as_str().zip(b.as_str()).map(|(a, b)| a.cmp(b));
    texts.or_else(|| Some(number(a)?.total_cmp(&number(b)?)))
}

fn compare(comparator: &Comparator, a: &Value, b: &Value) -> Option<bool> {
    let is_equal = || a == b && a.as_bool().is_some() == b.as_bool().is_some();
    match comparator {
        Comparator::Equal => Some(is_equal()),
        Comparator::NotEqual => Some(!is_equal()),
        Comparator::LessThan => order(a, b).map(Ordering::is_lt),
        Comparator::LessThanEqual => order(a, b).map(Ordering::is_le),
        Comparator::GreaterThan => order(a, b).map(Ordering::is_gt),
        Comparator::GreaterThanEqual => order(a, b).map(Ordering::is_ge),
    }
}

/// `None` if there is no such function for these arguments.
fn function(
    t: &Templar<'_>,
    name: &str,
    values: &[Value],
    key: Option<&Ast>,
) -> Result<Option<Value>> {
    let data: Vec<&Data> = values.iter().map(|value| &value.data).collect();
    let filter = |name: &str, subject: &Value, arguments: &[Value]| {
        let Some(plugin) = crate::registry::Role::Filter.find(name) else {
            fail!("no filter {name}")
        };
        let args = Args {
            positional: arguments.iter().cloned().map(Object::from).collect(),
            named: Vec::new(),
        };
        t.data(&plugin.apply(t, &subject.clone().into(), &args)?)
    };
    Ok(Some(match (name, data.as_slice()) {
        ("abs", [_]) | ("sum", [Data::List(_)]) | ("length" | "reverse", [_]) => {
            filter(name, &values[0], &[])?
        }
        ("ceil", [_]) => return Ok(number(&values[0]).map(|it| (it.ceil() as i64).into())),
        ("floor", [_]) => return Ok(number(&values[0]).map(|it| (it.floor() as i64).into())),
        ("avg", [Data::List(items)]) => filter("sum", &values[0], &[])?
            .as_float()
            .filter(|_| !items.is_empty())
            .map(|sum| sum / items.len() as f64)
            .into(),
        ("contains", [Data::List(items), _]) => items.contains(&values[1]).into(),
        ("contains", [Data::Text(text), Data::Text(part)]) => text.contains(&**part).into(),
        ("starts_with", [Data::Text(text), Data::Text(part)]) => text.starts_with(&**part).into(),
        ("ends_with", [Data::Text(text), Data::Text(part)]) => text.ends_with(&**part).into(),
        ("join", [Data::Text(_), Data::List(items)])
            if items.iter().all(|it| it.as_str().is_some()) =>
        {
            filter("join", &values[1], &values[..1])?
        }
        ("keys", [Data::Map(map)]) => map.keys().map(|key| Value::from(key.data.clone())).collect(),
        ("values", [Data::Map(map)]) => map.values().collect(),
        ("merge", [Data::Map(_), ..]) => filter("combine", &values[0], &values[1..])?,
        ("not_null", [_, ..]) => values.iter().find(|it| !it.is_null()).into(),
        ("to_array", [Data::List(_)]) | ("to_string", [Data::Text(_)]) => values[0].clone(),
        ("to_array", [_]) => values.iter().collect(),
        ("to_string", [_]) => json::dump(
            &values[0],
            json::Style { separators: Some((",", ":")), ensure_ascii: true, ..Default::default() },
        )
        .into(),
        ("to_number", [Data::Text(text)]) => {
            parse_int(text, 10).map(Value::from).or(parse_float(text).map(Value::from)).into()
        }
        ("to_number", [_]) => number(&values[0]).map(|_| &values[0]).into(),
        ("type", [data]) => type_name(data).into(),
        ("map" | "sort" | "sort_by" | "min" | "min_by" | "max" | "max_by", [Data::List(items)]) => {
            return by_key(t, name, items, key);
        }
        _ => return Ok(None),
    }))
}

fn by_key(
    t: &Templar<'_>,
    name: &str,
    items: &[Value],
    key: Option<&Ast>,
) -> Result<Option<Value>> {
    t.afford_items(items.len())?;
    let keys: Vec<Value> = items
        .iter()
        .map(|it| key.map_or(Ok(it.clone()), |key| search(t, key, it)))
        .try_collect()?;
    if name == "map" {
        return Ok(Some(keys.into()));
    }
    if !keys.iter().all(|key| order(key, &keys[0]).is_some()) {
        return Ok(None);
    }
    let direction = |it: Ordering| if name.starts_with("max") { it.reverse() } else { it };
    let sorted =
        keys.iter().zip(items).sorted_by(|a, b| order(a.0, b.0).map_or(Ordering::Equal, direction));
    let mut sorted = sorted.map(|(_, item)| item);
    Ok(Some(if name.starts_with("sort") { sorted.collect() } else { sorted.next().into() }))
}

fn type_name(data: &Data) -> &'static str {
    match data {
        Data::Null => "null",
        Data::Bool(_) => "boolean",
        Data::Int(_) | Data::BigInt(_) | Data::Float(_) => "number",
        Data::List(_) => "array",
        Data::Map(_) => "object",
        _ => "string",
    }
}
