//! `validate_argument_spec`: checks variables against a role's or a play's declared options.

use understudy_lang::Scope;
use understudy_modules::{Args, Kind, Rule};
use understudy_trace::Phase;
use understudy_value::{Data, Map, Value, map};

use crate::task::{Trial, Tried};

pub(super) fn run(args: &Args, trial: &Trial<'_>) -> Tried<Map> {
    let mapping = |key| args.get(key).and_then(Value::as_map).cloned().unwrap_or_default();
    let mut spec = Map::new();
    let written = match args.get("argument_spec") {
        Some(template) if template.as_str().is_some() => {
            trial.resolve(Phase::Arguments, "", template)?
        }
        given => given.into(),
    };
    for (name, option) in written.into_map().unwrap_or_default() {
        spec.insert(name, resolve_option(&option, trial)?);
    }
    let mut given = Map::new();
    for name in spec.keys() {
        if let Some(written) = trial.variables().variable(&name.to_string()) {
            given.set(name, trial.resolve(Phase::Arguments, "", &written)?);
        }
    }
    given.extend(mapping("provided_arguments"));

    let mut errors = Vec::new();
    check(&map! { "options" => spec.clone() }.into(), &given, &[], &mut errors);
    let context = mapping("validate_args_context");
    if errors.is_empty() {
        return Ok(
            map! { "msg" => "The arg spec validation passed", "validate_args_context" => context },
        );
    }
    Ok(map! {
        "failed" => true,
        "msg" => format!("Validation of arguments failed:\n{}", errors.join("\n")),
        "validate_args_context" => context,
        "argument_spec_data" => spec,
        "argument_errors" => errors,
    })
}

/// Descriptions often show templates by way of example, so only what is checked is templated.
fn resolve_option(option: &Value, trial: &Trial<'_>) -> Tried<Value> {
    if option.as_str().is_some() {
        return trial.resolve(Phase::Arguments, "", option);
    }
    let mut resolved = Map::new();
    for (key, written) in option.as_map().into_iter().flatten() {
        let value = match key.as_str() {
            Some("description") => written.listed().iter().map(Value::to_string).collect(),
            Some("options") => {
                let inner = written
                    .as_map()
                    .into_iter()
                    .flatten()
                    .map(|(name, option)| Ok((name, resolve_option(option, trial)?)));
                inner.collect::<Tried<Map>>()?.into()
            }
            _ => trial.resolve(Phase::Arguments, "", written)?,
        };
        resolved.insert(key.clone(), value);
    }
    Ok(resolved.into())
}

/// `holder` has the `options`, and the rules between them.
fn check(holder: &Value, given: &Map, parents: &[String], errors: &mut Vec<String>) {
    let Some(spec) = holder.get("options").and_then(Value::as_map) else { return };
    let place = if parents.is_empty() {
        String::new()
    } else {
        format!(" found in {}", parents.join(" -> "))
    };
    let spellings = |name: &Value| {
        [name]
            .into_iter()
            .chain(spec[name].get("aliases").map_or(&[][..], Value::listed))
            .cloned()
            .collect::<Vec<_>>()
    };
    let value_of = |name: &Value| spellings(name).iter().find_map(|spelling| given.get(spelling));
    let is_required =
        |option: &Value| option.get("required").and_then(Value::to_flag) == Some(true);

    let missing = spec.iter().filter(|(name, option)| {
        is_required(option) && value_of(name).or(option.get("default")).is_none()
    });
    let mut missing: Vec<_> = missing.map(|(name, _)| name.to_string()).collect();
    missing.sort();
    if !missing.is_empty() {
        errors.push(format!("missing required arguments: {}{place}", missing.join(", ")));
    }
    let written: Map = spec.keys().filter_map(|name| Some((name, value_of(name)?))).collect();
    let mut filled = written.clone();
    for (name, option) in spec {
        let default = option.get("default").filter(|default| !default.is_null());
        if default.is_some() && is_required(option) {
            errors.push(format!(
                "internal error: required and default are mutually exclusive for {name}"
            ));
        }
        let empty = option.get("apply_defaults").filter(|it| it.is_truthy()).map(|_| Map::new());
        let value = value_of(name).or(default).cloned().or(empty.map(Value::from));
        if let Some(value) =
            value.filter(|value| !value.is_null() || is_required(option) || default.is_some())
        {
            filled.set(name, &value);
            errors.extend(check_value(&name.to_string(), option, &value, parents).into_iter().map(
                |error| match error.contains(" found in ") {
                    true => error,
                    false => format!("{error}{place}"),
                },
            ));
        }
    }
    errors.extend(broken_rules(holder, &written, &filled).into_iter().map(|it| it + &place));
    let known: Vec<_> = spec.keys().flat_map(spellings).collect();
    let unknown: Vec<_> = given
        .keys()
        .filter(|name| !known.contains(name))
        .map(|name| [parents, &[name.to_string()]].concat().join("."))
        .collect();
    if !unknown.is_empty() {
        let mut supported: Vec<_> = spec.keys().map(Value::to_string).collect();
        supported.sort();
        errors.push(format!(
            "{}. Supported parameters include: {}.",
            unknown.join(", "),
            supported.join(", ")
        ));
    }
}

fn broken_rules(holder: &Value, written: &Map, filled: &Map) -> Vec<String> {
    fn names(list: &Value) -> Vec<&str> {
        list.listed().iter().filter_map(Value::as_str).collect()
    }
    let entries = |key| holder.get(key).map_or(&[][..], Value::listed);
    let mut faults = Vec::new();
    for group in entries("mutually_exclusive") {
        faults.extend(Rule::Exclusive(&names(group)).fault(written));
    }
    for group in entries("required_together") {
        faults.extend(Rule::Together(&names(group)).fault(filled));
    }
    for group in entries("required_one_of") {
        faults.extend(Rule::OneOf(&names(group)).fault(filled));
    }
    for entry in entries("required_if") {
        let [name, value, needed, is_any @ ..] = entry.listed() else { continue };
        let rule =
            if is_any.iter().any(Value::is_truthy) { Rule::OneOfIf } else { Rule::RequiredIf };
        faults.extend(rule(&name.to_string(), &value.to_string(), &names(needed)).fault(filled));
    }
    for (name, needed) in holder.get("required_by").and_then(Value::as_map).into_iter().flatten() {
        faults.extend(Rule::RequiredBy(&name.to_string(), &names(needed)).fault(filled));
    }
    faults
}

fn check_value(name: &str, option: &Value, value: &Value, parents: &[String]) -> Vec<String> {
    let kind = option.get("type").and_then(Value::as_str).unwrap_or("str");
    let typed = |value: &Value, kind: &str, what: &str| {
        convert(value, kind).map_err(|cause| {
            vec![format!(
                "{what} '{name}' is of type {} and we were unable to convert to {kind}: {cause}",
                value.type_name()
            )]
        })
    };
    let converted = typed(value, kind, "argument").and_then(|value| {
        match option.get("elements").and_then(Value::as_str) {
            Some(elements) => value
                .listed()
                .iter()
                .map(|item| typed(item, elements, "Elements value for option"))
                .collect(),
            None => Ok(value),
        }
    });
    let converted: Value = match converted {
        Ok(converted) => converted,
        Err(errors) => return errors,
    };
    let mut errors = Vec::new();
    if let Some(choices) = option.get("choices").and_then(Value::as_list) {
        // A boolean that became text still matches the one choice that means the same.
        let is_allowed = |item: &Value| {
            choices.iter().any(|choice| {
                choice == item || (value.as_bool().is_some() && choice.to_flag() == value.as_bool())
            })
        };
        let allowed = choices.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        let strays: Vec<_> = converted
            .listed()
            .iter()
            .filter(|item| !is_allowed(item))
            .map(Value::to_string)
            .collect();
        match (strays.is_empty(), kind) {
            (true, _) => {}
            (false, "list") => errors.push(format!(
                "value of {name} must be one or more of: {allowed}. Got no match for: {}",
                strays.join(", ")
            )),
            (false, _) => {
                errors.push(format!("value of {name} must be one of: {allowed}, got: {converted}"))
            }
        }
    }
    let path = [parents, &[name.to_owned()]].concat();
    for given in converted.listed().iter().filter_map(Value::as_map) {
        check(option, given, &path, &mut errors);
    }
    errors
}

fn convert(value: &Value, kind: &str) -> Result<Value, String> {
    use Kind::{Dict, Flag, Float, Int, List, Path, Raw, Text};
    let kinds = [Text, Path, Flag, Int, Float, List(&Raw), Dict, Raw];
    let fits = match kind {
        "bytes" | "bits" => value.to_string().starts_with(|c: char| c.is_ascii_digit() || c == '.'),
        "json" | "jsonarg" => matches!(value.data, Data::Text(_) | Data::List(_) | Data::Map(_)),
        _ => {
            let known = kinds.into_iter().find(|known| known.name() == kind);
            return understudy_modules::coerce(value, known.ok_or("there is no such type")?);
        }
    };
    fits.then(|| value.clone()).ok_or_else(|| format!("{value:?} cannot be read as that"))
}
