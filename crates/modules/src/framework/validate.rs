//! Checks arguments against a declaration, with Ansible's coercions and messages.

use itertools::Itertools;
use understudy_value::{Data, Map, Value, json};

use super::args::FREE_FORM;
use super::{Args, Failure, Kind, Module, Outcome, Parameter, Rule, fail};

/// Paths are left as written: only a host can expand them.
pub fn validate(module: &Module, written: &Map) -> Result<Args, Failure> {
    let (mut args, unknown) = under_main_names(module, written);
    check_rules(module, &args, true)?;
    let missing = module.parameters().filter(|known| known.required && !args.has(known.name));
    let missing = missing.map(|parameter| parameter.name).sorted().join(", ");
    if !missing.is_empty() {
        return fail!("missing required arguments: {missing}");
    }
    for parameter in module.parameters() {
        settle(parameter, &mut args.values)?;
    }
    check_rules(module, &args, false)?;
    if !unknown.is_empty() {
        return Err(unknown_parameters(module, unknown));
    }
    check_implemented(module, &args)?;
    Ok(args)
}

fn under_main_names(module: &Module, written: &Map) -> (Args, Vec<String>) {
    let mut args = Args::default();
    let mut unknown = Vec::new();
    for (key, value) in written.iter().filter(|(_, value)| !value.is_omit()) {
        let name = key.to_string();
        match module.parameter(&name) {
            Some(parameter) if parameter.name != name => {
                let main = parameter.name;
                if written.get(main).is_some_and(|value| !value.is_omit()) {
                    args.warnings.push(format!("Both option {main} and its alias {name} are set."));
                }
                args.values.set(main, value);
            }
            // An alias beats the main name, wherever it is written.
            Some(_) if args.has(&name) => {}
            None if name == FREE_FORM && module.free_form => {
                args.values.set(key, as_text(value));
            }
            None if !module.open => unknown.push(name),
            _ => args.values.set(key, value),
        }
    }
    (args, unknown)
}

/// Gives a parameter its default and its type, and checks its choices.
fn settle(parameter: &Parameter, values: &mut Map) -> Outcome<()> {
    let name = parameter.name;
    let Some(value) = values.get(name).cloned().or(parameter.default.map(Value::from)) else {
        return Ok(());
    };
    if value.is_null() && !parameter.required && parameter.default.is_none() {
        values.take(name);
        return Ok(());
    }
    let coerced = coerce(&value, parameter.kind).map_err(|cause| {
        let (found, wanted) = (value.type_name(), parameter.kind.name());
        let cause = if parameter.secret { "********".to_owned() } else { cause };
        Failure::new(format!(
            "argument '{name}' is of type {found} and we were unable to convert to {wanted}: {cause}"
        ))
    })?;
    values.set(name, choose(parameter, coerced)?);
    Ok(())
}

/// A value as a parameter of that kind takes it, or why it cannot.
pub fn coerce(value: &Value, kind: Kind) -> Result<Value, String> {
    let wrong_type =
        |wanted| format!("<class '{}'> cannot be converted to {wanted}", value.type_name());
    let coerced: Value = match (kind, &value.data) {
        (Kind::Raw, _) | (Kind::Dict, Data::Map(_)) => return Ok(value.clone()),
        (Kind::Text | Kind::Path, Data::Bytes(bytes)) if str::from_utf8(bytes).is_err() => {
            return Err("it is not UTF-8 text".to_owned());
        }
        (Kind::Text | Kind::Path, _) => as_text(value),
        (Kind::Flag, Data::Text(_) | Data::Bool(_) | Data::Int(_) | Data::Float(_)) => {
            value.to_flag().map(Value::from).ok_or_else(|| not_a_boolean(value))?
        }
        (Kind::Flag, _) => return Err(wrong_type("a bool")),
        (Kind::Int, _) => as_int(value)
            .ok_or_else(|| format!("\"{value:?}\" cannot be converted to an int"))?
            .into(),
        (Kind::Float, _) => as_number(value).ok_or_else(|| wrong_type("a float"))?.into(),
        (Kind::List(_), Data::Text(text)) if text.is_empty() => Vec::<Value>::new().into(),
        (Kind::List(item), Data::Text(text)) => {
            text.split(',').map(|part| coerce(&part.into(), *item)).try_collect()?
        }
        (Kind::List(item), Data::List(_) | Data::Int(_) | Data::Float(_) | Data::Bool(_)) => {
            value.listed().iter().map(|part| coerce(part, *item)).try_collect()?
        }
        (Kind::List(_), _) => return Err(wrong_type("a list")),
        (Kind::Dict, Data::Text(text)) => {
            as_dict(text).ok_or("dictionary requested, could not parse JSON or key=value")?
        }
        (Kind::Dict, _) => return Err(wrong_type("a dict")),
    };
    Ok(Value { data: coerced.data, ..value.clone() })
}

fn as_text(value: &Value) -> Value {
    match &value.data {
        Data::Text(_) => value.clone(),
        Data::Null => "".into(),
        Data::Bytes(bytes) => String::from_utf8_lossy(bytes).into(),
        _ => value.to_string().into(),
    }
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or_else(|| value.as_str()?.trim().parse().ok())
}

fn as_int(value: &Value) -> Option<i64> {
    let exact = value.as_int().or_else(|| value.as_str()?.trim().parse().ok());
    exact.or_else(|| as_number(value).filter(|number| number.fract() == 0.0).map(|n| n as i64))
}

fn as_dict(text: &str) -> Option<Value> {
    if text.starts_with('{') {
        return json::parse(text).or_else(|_| json::parse(&text.replace('\'', "\""))).ok();
    }
    let pairs = text.split([',', ' ']).filter(|pair| !pair.is_empty());
    let map: Map = pairs.map(|pair| pair.split_once('=')).collect::<Option<_>>()?;
    (!map.is_empty()).then(|| map.into())
}

fn not_a_boolean(value: &Value) -> String {
    format!(
        "The value '{value}' is not a valid boolean. Valid booleans include: \
         'true', 't', 'yes', 'y', 'on', '1', 1, 'false', 'f', 'no', 'n', 'off', '0', 0"
    )
}

fn choose(parameter: &Parameter, value: Value) -> Outcome<Value> {
    let Parameter { name, choices, .. } = parameter;
    let allowed = |value: &Value| choices.is_empty() || choices.contains(&&*value.to_string());
    if let Some(items) = value.as_list() {
        let strays = items.iter().filter(|item| !allowed(item)).join(", ");
        if strays.is_empty() {
            return Ok(value);
        }
        let choices = choices.join(", ");
        return fail!(
            "value of {name} must be one or more of: {choices}. Got no match for: {strays}"
        );
    }
    if allowed(&value) {
        return Ok(value);
    }
    // YAML reads a bare `yes` as a boolean, which then stands for the one choice that means it.
    let flag = value.to_flag().filter(|_| matches!(value.as_str(), Some("True" | "False")));
    let meant =
        choices.iter().filter(|choice| flag.is_some() && Value::from(**choice).to_flag() == flag);
    match meant.exactly_one() {
        Ok(choice) => Ok((*choice).into()),
        Err(_) => fail!("value of {name} must be one of: {}, got: {value}", choices.join(", ")),
    }
}

impl Rule<'_> {
    /// What is wrong, if these values break the rule.
    pub fn fault(&self, values: &Map) -> Option<String> {
        let has = |name: &str| values.contains_key(name);
        let given = |names: &[&str]| names.iter().filter(|name| has(name)).count();
        let missing = |names: &[&str]| names.iter().filter(|name| !has(name)).join(", ");
        let holds = |name, wanted| values.get(name).is_some_and(|it| it.to_string() == wanted);
        Some(match *self {
            Self::Exclusive(names) if given(names) > 1 => {
                format!("parameters are mutually exclusive: {}", names.join("|"))
            }
            Self::Together(names) if (1..names.len()).contains(&given(names)) => {
                format!("parameters are required together: {}", names.join(", "))
            }
            Self::OneOf(names) if given(names) == 0 => {
                format!("one of the following is required: {}", names.join(", "))
            }
            Self::RequiredIf(name, value, names)
                if holds(name, value) && given(names) < names.len() =>
            {
                format!(
                    "{name} is {value} but all of the following are missing: {}",
                    missing(names)
                )
            }
            Self::OneOfIf(name, value, names) if holds(name, value) && given(names) == 0 => {
                format!(
                    "{name} is {value} but any of the following are missing: {}",
                    missing(names)
                )
            }
            Self::RequiredBy(name, names) if has(name) && given(names) < names.len() => {
                format!("missing parameter(s) required by '{name}': {}", missing(names))
            }
            _ => return None,
        })
    }
}

/// Exclusion is judged on what was written, and the other rules once defaults are filled in.
fn check_rules(module: &Module, args: &Args, of_exclusion: bool) -> Outcome<()> {
    let mut rules =
        module.rules.iter().filter(|it| matches!(it, Rule::Exclusive(_)) == of_exclusion);
    rules.find_map(|rule| rule.fault(&args.values)).map_or(Ok(()), |it| Err(Failure::new(it)))
}

fn unknown_parameters(module: &Module, unknown: Vec<String>) -> Failure {
    let unknown = unknown.iter().sorted().join(", ");
    let names = module.parameters().map(|parameter| parameter.name).sorted().join(", ");
    let aliases = module.parameters().flat_map(|parameter| parameter.aliases).sorted().join(", ");
    let aliases = if aliases.is_empty() { aliases } else { format!(" ({aliases})") };
    Failure::new(format!(
        "Unsupported parameters for ({}) module: {unknown}. \
         Supported parameters include: {names}{aliases}.",
        module.name
    ))
}

fn check_implemented(module: &Module, args: &Args) -> Outcome<()> {
    for parameter in module.parameters().filter(|parameter| !parameter.implemented) {
        let default = parameter.default.and_then(|text| coerce(&text.into(), parameter.kind).ok());
        if args.get(parameter.name) != default.as_ref() {
            let (module, name) = (module.name, parameter.name);
            return Err(Failure::unsupported(format!(
                "Understudy does not implement the parameter '{name}' of {module}"
            )));
        }
    }
    Ok(())
}
