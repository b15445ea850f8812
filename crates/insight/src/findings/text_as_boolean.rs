//! A condition leans on text such as "false", or compares numbers as text.

use itertools::Itertools;
use understudy_value::{Data, Evaluation, Operand, Value};

use super::{About, Finding, Rule, clauses};
use crate::words::code;
use crate::{Outline, Reading, Run, Shown};

pub(super) const ABOUT: About = About {
    name: "text-as-boolean",
    explanation: "`-e name=false`, INI group variables and a command's output are all text. Any \
                  text but the empty one counts as true; text never equals a number or a \
                  boolean; and it sorts by character, so \"10\" comes before \"9\".",
    fix: "Convert it where you test it: `name | bool`, `name | int`, or `name is version(...)`.",
};

const ALWAYS_TRUE: &str = "which is not a boolean, and counts as true whatever it says";

pub(super) fn in_run(run: &Run) -> Vec<Finding> {
    let mut found = Vec::new();
    for (step, cell) in run.cells() {
        found.extend(clauses(cell).filter_map(|(attempt, _, clause)| {
            let (part, trouble) = search(clause.evaluation.as_ref()?, true)?;
            let value = Shown::of_operand(&part.operand, attempt.no_log);
            let from = run.known_place(part.origin).map(|place| format!(" (from {place})"));
            let (part, from) = (code(&part.text), from.unwrap_or_default());
            let message = format!("{part} is the text {value}{from}, {trouble}.");
            Some(run.finding(Rule::TextAsBoolean, step, &cell.host, clause.span, message))
        }));
    }
    found
}

/// The first part whose text is misused, and how. `is_tested` says that only its truth matters.
fn search(evaluation: &Evaluation, is_tested: bool) -> Option<(&Evaluation, &'static str)> {
    let operator = &*evaluation.operator;
    let is_logic = matches!(operator, "and" | "or" | "not");
    if is_tested && !is_logic && value(evaluation).is_some_and(is_boolean_word) {
        return Some((evaluation, ALWAYS_TRUE));
    }
    if let [left, right] = evaluation.parts.as_slice()
        && let Some(found) =
            compared(left, operator, right).or_else(|| compared(right, operator, left))
    {
        return Some(found);
    }
    evaluation.parts.iter().enumerate().find_map(|(index, part)| {
        let decides = operator == "not" || (operator == "| ternary" && index == 0);
        search(part, decides || (is_logic && is_tested))
    })
}

fn compared<'a>(
    part: &'a Evaluation,
    operator: &str,
    other: &Evaluation,
) -> Option<(&'a Evaluation, &'static str)> {
    let is_literal = part.variable.is_none() && part.parts.is_empty();
    let (text, other) = (value(part).filter(|_| !is_literal)?, value(other)?);
    Some((part, misuse(operator, other, is_boolean_word(text), is_numeral(text))?))
}

/// What goes wrong when text that spells a boolean, or a number, is compared with `other`.
fn misuse(operator: &str, other: &Value, is_word: bool, is_digits: bool) -> Option<&'static str> {
    let is_order = matches!(operator, "<" | "<=" | ">" | ">=");
    Some(match (operator, &other.data) {
        ("==" | "!=", Data::Bool(_)) if is_word => "which never equals a boolean",
        ("==" | "!=", Data::Int(_) | Data::Float(_)) if is_digits => "which never equals a number",
        (_, Data::Int(_) | Data::Float(_)) if is_order && is_digits => {
            "which cannot be ordered against a number"
        }
        _ if is_order && is_digits && is_numeral(other) => {
            "so it is compared character by character, and not as a number"
        }
        _ => return None,
    })
}

pub(super) fn in_outline(outline: &Outline) -> Vec<Finding> {
    let facts = outline.tasks.iter().filter(|task| task.module == "set_fact");
    let facts = facts.flat_map(|task| &task.arguments).map(|(name, value)| (name.clone(), value));
    let variables = outline.variables.iter().map(|(name, value)| (name.to_string(), value));
    let definitions = variables.chain(facts).into_group_map();
    let mut found = Vec::new();
    for task in &outline.tasks {
        let readings = task.tests.iter().flat_map(|test| &test.readings);
        // `name is undefined or not name` asks whether it was given at all.
        let asks_if_given = readings.clone().any(Reading::asks_if_defined);
        found.extend(readings.filter_map(|reading| {
            let values = definitions.get(&*reading.variable).filter(|_| reading.field.is_none());
            let all = |is: fn(&Value) -> bool| values.is_some_and(|it| it.iter().copied().all(is));
            let is_text = is_always_text(reading);
            let trouble = match (&*reading.operator, &reading.compared_with) {
                _ if reading.is_tested() && !asks_if_given && all(is_boolean_word) => ALWAYS_TRUE,
                (operator, Some(other)) => {
                    let is_word = is_text || all(is_boolean_word);
                    misuse(operator, other, is_word, is_text || all(is_numeral))?
                }
                _ => return None,
            };
            let message = format!("{} is text, {trouble}.", code(&reading.text));
            Some(outline.finding(Rule::TextAsBoolean, task, reading.span, message))
        }));
    }
    found
}

/// A command's output, or a fact that looks like a number.
fn is_always_text(reading: &Reading) -> bool {
    let name = reading.field.as_deref().unwrap_or(&reading.variable);
    let fact = name.trim_start_matches("ansible_");
    reading.field.as_deref() == Some("stdout")
        || (reading.variable.starts_with("ansible_")
            && matches!(fact, "distribution_major_version" | "distribution_version"))
}

fn value(evaluation: &Evaluation) -> Option<&Value> {
    if let Operand::Value(value) = &evaluation.operand { Some(value) } else { None }
}

fn is_boolean_word(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.len() > 1 || text == "0") && value.to_flag().is_some()
}

fn is_numeral(value: &Value) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    value.as_str().is_some_and(|text| text.splitn(2, '.').all(is_digits))
}
