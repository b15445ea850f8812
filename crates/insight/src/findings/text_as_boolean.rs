//! A condition leans on text such as "false", or compares numbers as text.

use understudy_value::{Data, Evaluation, Operand, Value};

use super::{About, Finding, Rule, clauses};
use crate::words::code;
use crate::{Run, Shown};

pub(super) const ABOUT: About = About {
    name: "text-as-boolean",
    explanation: "`-e name=false`, INI group variables and a command's output are all text. Any \
                  text but the empty one counts as true; text never equals a number or a \
                  boolean; and it sorts by character, so \"10\" comes before \"9\".",
    fix: "Convert it where you test it: `name | bool`, `name | int`, or `name is version(...)`.",
};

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
        return Some((evaluation, "which is not a boolean, and counts as true whatever it says"));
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
    let trouble = match (operator, &other.data) {
        ("==" | "!=", Data::Bool(_)) if is_boolean_word(text) => "which never equals a boolean",
        ("==" | "!=", Data::Int(_) | Data::Float(_)) if is_numeral(text) => {
            "which never equals a number"
        }
        ("<" | "<=" | ">" | ">=", Data::Int(_) | Data::Float(_)) if is_numeral(text) => {
            "which cannot be ordered against a number"
        }
        ("<" | "<=" | ">" | ">=", _) if is_numeral(text) && is_numeral(other) => {
            "so it is compared character by character, and not as a number"
        }
        _ => return None,
    };
    Some((part, trouble))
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
