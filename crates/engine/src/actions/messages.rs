//! `debug` and `assert`.

use understudy_modules::Args;
use understudy_trace::{Keyword, Phase};
use understudy_value::{Map, Problem, Value, map};

use crate::task::{Stop, Trial, Tried};

pub(super) fn debug(args: &Args, written: &Map, trial: &mut Trial<'_>) -> Tried<Map> {
    if args.int("verbosity").unwrap_or(0) > trial.on.run.shared.options.verbosity.into() {
        return Ok(map! { "skipped" => true, "skipped_reason" => "Verbosity threshold not met." });
    }
    trial.attempt.always_shown = true;
    let Some(expression) = args.get("var").filter(|expression| expression.is_truthy()) else {
        let is_null = written.get("msg").is_some_and(Value::is_null);
        return Ok(if is_null {
            Map::new()
        } else {
            map! { "msg" => args.get("msg") }
        });
    };
    let value = trial.evaluate(Phase::Arguments, |templar| {
        templar.leniently(|templar| templar.expression(expression))
    });
    let value = value.map_err(|error| {
        Stop::templating(Phase::Arguments, "Error while resolving `var` expression: ", error)
    })?;
    Ok(map! { expression.to_string() => value })
}

pub(super) fn assert(args: &Args, trial: &mut Trial<'_>) -> Tried<Map> {
    let that = args.get("that").cloned().unwrap_or_default();
    // A lone template may stand for a whole list of conditions.
    let listed = that.as_str().filter(|text| text.trim_start().starts_with("{{")).and_then(|_| {
        trial
            .resolve(Phase::Arguments, "", &that)
            .ok()
            .filter(|resolved| resolved.as_list().is_some())
    });
    let clauses = listed.unwrap_or(that);
    let false_clause = trial.first_false(Keyword::That, clauses.listed())?;
    trial.attempt.always_shown = !args.is("quiet");
    let message = |key, usual: &str| args.get(key).cloned().unwrap_or_else(|| usual.into());
    let Some(clause) = false_clause else {
        return Ok(map! { "msg" => message("success_msg", "All assertions passed") });
    };
    let message = message("fail_msg", "Assertion failed");
    let span = clauses
        .listed()
        .iter()
        .find(|written| **written == clause)
        .map(|written| written.span)
        .unwrap_or_default();
    trial.attempt.error =
        Some((Phase::Module, Problem::new(span.or(trial.on.task.span), message.to_string())));
    Ok(map! { "failed" => true, "msg" => message, "evaluated_to" => false, "assertion" => clause })
}
