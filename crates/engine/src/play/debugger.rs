//! The task debugger, which the `debugger` keyword and the `debug` strategy open.

use understudy_trace::{Event, Status};
use understudy_value::{Marks, Value, json, map};

use super::Batch;
use super::step::Started;
use super::walk::Walk;
use crate::run::{Abortable, interrupted};
use crate::task::{Debugging, Done, Execution};

const HELP: &str =
    "Type `p EXPRESSION` to print, `r` to redo the task, `c` to continue or `q` to quit.";

enum Decision {
    Continue,
    Redo,
}

impl Batch<'_> {
    pub(super) fn debugging(&self, execution: &Execution<'_>) -> Debugging {
        let by_default = if self.rules.debugs { Debugging::OnTrouble } else { Debugging::Never };
        match self.run.shared.options.debugs {
            true => execution.debugging().unwrap_or(by_default),
            false => Debugging::Never,
        }
    }

    /// Runs and reports the task, as often as the user asks.
    pub(super) fn with_debugger(
        &self,
        started: &Started,
        execution: &Execution<'_>,
        when: Debugging,
        walk: &Walk,
    ) -> Abortable<Done> {
        let before = execution.host.state.lock().clone();
        loop {
            let done = self.account(started, execution.run(), walk)?;
            let is_trouble = done.stops_the_host();
            let opens = match when {
                Debugging::Always => true,
                Debugging::Never => false,
                Debugging::OnTrouble => is_trouble,
                Debugging::On(status) => {
                    done.outcome.status == status && (is_trouble || status == Status::Skipped)
                }
            };
            if !opens || matches!(self.converse(execution, &done)?, Decision::Continue) {
                return Ok(done);
            }
            *execution.host.state.lock() = before.clone();
            self.hosts_changed();
        }
    }

    fn converse(&self, execution: &Execution<'_>, done: &Done) -> Abortable<Decision> {
        let _one_host_at_a_time = self.terminal.lock();
        let question = format!("[{}] TASK: {} (debug)> ", done.host.name, execution.title());
        let mut answer = HELP.to_owned();
        loop {
            (self.run.emit)(Event::Notice(answer));
            let Some(line) = self.run.controller().prompt(&question, true) else {
                let cause = "the task debugger opens here, and needs a terminal";
                self.run.warn(execution.task.span, cause);
                return Err(interrupted());
            };
            answer = match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
                ("c" | "continue", _) => return Ok(Decision::Continue),
                ("r" | "redo", _) => return Ok(Decision::Redo),
                ("q" | "quit", _) => return Err(interrupted()),
                ("p" | "pprint", expression) => show(execution, done, expression),
                _ => HELP.to_owned(),
            };
        }
    }
}

fn show(execution: &Execution<'_>, done: &Done, expression: &str) -> String {
    if done.outcome.no_log {
        return "the task has `no_log`".to_owned();
    }
    let expression = match expression.strip_prefix("task_vars[") {
        Some(rest) => format!("lookup('vars', {}", rest.replacen(']', ")", 1)),
        None => expression.to_owned(),
    };
    let expression = Value::from(expression).marked(Marks::TRUSTED);
    let locals = map! {
        "result" => map! { "_result" => &done.outcome.result },
        "task" => done.failed_task(execution.task),
        "host" => done.host.name.clone(),
    };
    match execution.evaluate(&expression, locals) {
        Ok(value) => json::dump(&value, json::Style { indent: Some("    "), ..Default::default() }),
        Err(problem) => problem.message,
    }
}
