//! The shape of a result, and the marks on it.

use understudy_trace::{Basis, Phase, Status};
use understudy_value::{Map, Marks, Problem, Value, map};

use super::Trial;

pub(super) const NO_TRACEBACK: &str = "(traceback unavailable)";

/// Ansible gives these first, in this order.
const LEADING: &[&str] =
    &["skipped", "unreachable", "warnings", "ansible_facts", "exception", "finished", "msg", "rc"];

pub(super) fn failure(message: String) -> Map {
    map! { "failed" => true, "exception" => NO_TRACEBACK, "msg" => message }
}

/// With `changed` and `failed` always there, and the empty extras gone.
pub(super) fn normalized(mut result: Map) -> Map {
    let mut flag = |key| result.take(key).unwrap_or_else(|| false.into());
    let mut ordered = map! { "changed" => flag("changed"), "failed" => flag("failed") };
    ordered.reserve(result.len());
    for key in LEADING {
        let Some((key, value)) = result.shift_remove_entry(*key) else { continue };
        if value.is_truthy()
            || !matches!(key.as_str(), Some("skipped" | "unreachable" | "warnings"))
        {
            ordered.insert(key, value);
        }
    }
    ordered.extend(result);
    ordered
}

pub(super) fn status(result: &Map) -> Status {
    let flags = [
        ("unreachable", Status::Unreachable),
        ("failed", Status::Failed),
        ("skipped", Status::Skipped),
        ("changed", Status::Changed),
    ];
    flags.into_iter().find(|(key, _)| result.is(key)).map_or(Status::Ok, |(_, status)| status)
}

pub(super) fn distrust(value: &mut Value) {
    value.update_all(&mut |inner| inner.marks -= Marks::TRUSTED);
}

impl Trial<'_> {
    /// The result as `register` holds it.
    pub(super) fn finished(&mut self, mut result: Map) -> Map {
        if result.is("unreachable") && !result.contains_key("results") {
            result.set("exception", NO_TRACEBACK);
        }
        let mut result = normalized(result);
        if result.is("failed") && self.attempt.error.is_none() && !result.contains_key("results") {
            let cause =
                result.get("msg").map_or_else(|| "the module failed".to_owned(), Value::to_string);
            self.attempt.error = Some((Phase::Module, Problem::new(self.on.task.span, cause)));
        }
        self.mark_blind(&mut result);
        let seen = self.seen.borrow();
        let may_quote =
            self.attempt.error.as_ref().is_some_and(|(phase, _)| *phase != Phase::Module);
        if self.attempt.no_log || seen.has_secret || (may_quote && seen.read_secret) {
            let is_status =
                |key: &Value| matches!(key.as_str(), Some("changed" | "failed" | "skipped"));
            let contents = result.iter_mut().filter(|(key, _)| !is_status(key));
            contents
                .for_each(|(_, value)| value.update_all(&mut |inner| inner.marks |= Marks::SECRET));
        }
        result.extend(self.loop_vars.clone());
        result
    }

    /// Of a withheld result, only `skipped` was measured, and `changed` under `creates` or `removes`.
    fn mark_blind(&self, result: &mut Map) {
        let mark = match self.attempt.basis {
            Basis::Withheld => Marks::MADE_UP,
            Basis::Assumed => Marks::ASSUMED,
            _ => return,
        };
        let is_change_measured = mark == Marks::MADE_UP && !result.is("skipped");
        for (key, value) in result.iter_mut() {
            if key.as_str() != Some("skipped")
                && !(is_change_measured && key.as_str() == Some("changed"))
            {
                value.update_all(&mut |inner| {
                    (inner.marks, inner.span) = (inner.marks | mark, self.on.task.span)
                });
            }
        }
    }
}
