//! Tasks as they are written, for the findings that need no run.

use std::sync::Arc;

use understudy_trace::{Enclosure, Keyword, Phase};
use understudy_value::{Span, Value};

use crate::{Finding, Place, Rule};

/// The tasks of a play or a role, in the order that a host would meet them.
#[derive(Debug, Default)]
pub struct Outline {
    /// Files are named as seen from here.
    pub folder: String,
    pub tasks: Vec<Sketch>,
    /// The variables that the play and its roles define, each as often as it is defined.
    pub variables: Vec<(Value, Value)>,
}

#[derive(Debug)]
pub struct Sketch {
    pub name: String,
    /// Without its collection.
    pub module: String,
    pub span: Span,
    pub arguments: Vec<(String, Value)>,
    pub register: Option<Arc<str>>,
    /// Where the `check_mode: false` is that applies to it.
    pub forced_by: Option<Span>,
    /// Its conditions, with the `when` of all that encloses it, includes too, first.
    pub tests: Vec<Test>,
    /// What its loop, keywords, variables, arguments and template read.
    pub readings: Vec<Reading>,
}

/// One clause of a condition.
#[derive(Clone, Debug)]
pub struct Test {
    pub keyword: Keyword,
    pub text: String,
    pub span: Span,
    pub inherited_from: Option<Enclosure>,
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub phase: Phase,
    pub variable: Arc<str>,
    /// The last attribute or subscript after the variable, if there is one.
    pub field: Option<String>,
    /// As written, such as `probe.rc`.
    pub text: String,
    /// What is done to it first: `is skipped`, `==`, `not`. Empty if it stands alone.
    pub operator: String,
    pub compared_with: Option<Value>,
    pub span: Span,
}

impl Outline {
    pub(crate) fn finding(&self, rule: Rule, task: &Sketch, at: Span, message: String) -> Finding {
        Finding {
            rule,
            host: None,
            task: task.name.clone(),
            place: Place::new(task.span, &self.folder),
            message,
            at: Place::new(at.or(task.span), &self.folder),
            step: None,
        }
    }

    /// `"Probe" (site.yml:4)`
    pub(crate) fn mention(&self, task: &Sketch) -> String {
        format!("\"{}\" ({})", task.name, Place::new(task.span, &self.folder))
    }
}

impl Sketch {
    pub(crate) fn guards(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.keyword == Keyword::When)
    }

    /// All that it reads before it has a result of its own.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Reading> {
        let is_own_result = |it: &Reading| {
            it.phase == Phase::Judgement && Some(&it.variable) == self.register.as_ref()
        };
        let tested = self.tests.iter().flat_map(|test| &test.readings);
        tested.chain(&self.readings).filter(move |reading| !is_own_result(reading))
    }

    pub(crate) fn argument(&self, name: &str) -> Option<&Value> {
        self.arguments.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// The value that it gives a name with `set_fact`.
    pub(crate) fn sets(&self, name: &str) -> Option<&Value> {
        self.argument(name).filter(|_| self.module == "set_fact")
    }

    pub(crate) fn asks_for_mode(&self) -> bool {
        self.inputs().any(|reading| &*reading.variable == "ansible_check_mode")
    }
}

impl Reading {
    pub(crate) fn asks_if_skipped(&self) -> bool {
        self.field.as_deref() == Some("skipped") || self.operator.contains(" skip")
    }

    pub(crate) fn asks_if_defined(&self) -> bool {
        self.operator.ends_with("defined")
    }

    /// Whether a condition asks only for its truth.
    pub(crate) fn is_tested(&self) -> bool {
        matches!(self.phase, Phase::When | Phase::Judgement)
            && matches!(&*self.operator, "" | "not" | "and" | "or")
    }
}
