//! The part of a result that Ansible prints after `=>`.

use understudy_trace::Attempt;
use understudy_value::{Data, Map, Value, json, yaml};

use crate::{ResultFormat, Settings};

const CENSORED: &str =
    "the output has been hidden due to the fact that 'no_log: true' was specified for this result";
const WIDEST_INDENT: usize = 64;
const KEPT_UNDER_NO_LOG: [&str; 3] = ["attempts", "changed", "retries"];
const NEVER_SHOWN: [&str; 5] = ["failed", "skipped", "exception", "warnings", "deprecations"];
const SHOWN_FROM_VVV: [&str; 2] = ["diff", "invocation"];
const NOT_SHOWN_BY_DEBUG: [&str; 6] = [
    "changed",
    "invocation",
    "skip_reason",
    "ansible_loop",
    "ansible_loop_var",
    "ansible_index_var",
];

/// The keys of the result that may be printed at this verbosity.
pub(crate) fn visible(attempt: &Attempt, verbosity: u8) -> Map {
    let entries = attempt.result.as_map().into_iter().flatten();
    let is_visible = |key: &str| match attempt.no_log {
        true => KEPT_UNDER_NO_LOG.contains(&key),
        false => !NEVER_SHOWN.contains(&key) && (verbosity >= 3 || !SHOWN_FROM_VVV.contains(&key)),
    };
    let mut result: Map = entries.filter(|(key, _)| key.as_str().is_none_or(is_visible)).collect();
    if attempt.no_log {
        result.set("censored", CENSORED);
    }
    result
}

/// `debug` shows its message, or else its variable, without the usual keys.
pub(crate) fn trim_for_debug(result: &mut Map) {
    match result.contains_key("msg") {
        true => result.retain(|key, _| key.as_str() == Some("msg")),
        false => result.retain(|key, _| !key.as_str().is_some_and(is_hidden_by_debug)),
    }
}

fn is_hidden_by_debug(key: &str) -> bool {
    NOT_SHOWN_BY_DEBUG.contains(&key)
}

pub(crate) fn dump(result: Map, always_shown: bool, settings: &Settings) -> String {
    let mut result = Value::from(result);
    if has_odd_key(&result) {
        result.update_all(&mut |value| {
            if let Some(map) = value.as_map_mut() {
                map.retain(|key, _| !is_internal(key));
                // Here alone, Ansible spells a null key as Python does.
                let under_null = map.shift_remove(&Value::null());
                map.extend(under_null.map(|item| ("None".into(), item)));
            }
        });
    }
    let indent = " ".repeat(settings.result_indentation.min(WIDEST_INDENT));
    match settings.result_format {
        ResultFormat::Json => {
            let is_roomy = always_shown || settings.verbosity >= 3;
            let indent = (is_roomy || settings.pretty_results == Some(true)).then_some(&*indent);
            json::dump(&result, json::Style { indent, sort_keys: true, ..json::Style::default() })
        }
        ResultFormat::Yaml => {
            let is_pretty = settings.pretty_results != Some(false);
            if is_pretty {
                prettify(&mut result, settings.verbosity);
            }
            let scalars = if is_pretty { yaml::Scalars::Readable } else { yaml::Scalars::Plain };
            let style = yaml::Style { indent: indent.len(), scalars, ..yaml::Style::default() };
            let text = yaml::dump(&result, style);
            let lines = text
                .lines()
                .map(|line| if line.is_empty() { ["\n", "", ""] } else { ["\n", &indent, line] });
            lines.flatten().collect()
        }
    }
}

/// Gives up what a block of YAML cannot hold, and the lists that only repeat the output.
fn prettify(result: &mut Value, verbosity: u8) {
    if let Some(map) = result.as_map_mut().filter(|_| verbosity < 3) {
        for (whole, lines) in [("stdout", "stdout_lines"), ("stderr", "stderr_lines")] {
            if map.contains_key(whole) && map.contains_key(lines) {
                map.set(lines, "<omitted>");
            }
        }
    }
    result.update_all(&mut |value| {
        if let Some(text) = value.as_str().filter(|text| text.contains('\n')) {
            let lines: Vec<_> = text.trim().lines().map(tidy).collect();
            *value = lines.join("\n").into();
        }
    });
}

fn tidy(line: &str) -> String {
    let mut tidied = Vec::new();
    for character in line.trim_end().chars() {
        match character {
            '\t' => tidied.resize((tidied.len() + 1).next_multiple_of(8), ' '),
            _ if character.is_control() => {}
            _ => tidied.push(character),
        }
    }
    tidied.into_iter().collect()
}

fn has_odd_key(value: &Value) -> bool {
    match &value.data {
        Data::List(items) => items.iter().any(has_odd_key),
        Data::Map(map) => {
            map.iter().any(|(key, item)| is_internal(key) || key.is_null() || has_odd_key(item))
        }
        _ => false,
    }
}

fn is_internal(key: &Value) -> bool {
    key.as_str().is_some_and(|key| key.starts_with("_ansible_"))
}
