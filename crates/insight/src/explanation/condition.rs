//! A condition as a tree of typed values.

use serde::{Deserialize, Serialize};
use understudy_trace::{Attempt, Clause, Condition, Keyword};
use understudy_value::{Evaluation, Operand};

use crate::{Place, Run, Shown, words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConditionView {
    /// `when`, `failed_when`, `changed_when`, `until`, `break_when`, or `assert`'s `that`.
    pub keyword: String,
    /// `None` if a clause could not be evaluated.
    pub held: Option<bool>,
    /// How the clauses combine, if there are several.
    pub summary: Option<String>,
    pub clauses: Vec<ClauseView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClauseView {
    pub text: String,
    pub place: Option<Place>,
    /// Such as `the import of setup.yml`.
    pub inherited_from: Option<String>,
    /// `None` if it failed, or an earlier clause had settled the matter.
    pub held: Option<bool>,
    pub tree: Option<Node>,
}

/// A part of an expression. Literals are left out: they speak for themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub text: String,
    /// What joins the parts, such as `and`, `==` or `| int`. Empty for a leaf.
    pub operator: String,
    #[serde(flatten)]
    pub value: Shown,
    /// The variable that a leaf starts from.
    pub variable: Option<String>,
    /// Where a leaf's value was written, and so got its type; if made up, the task withheld.
    pub origin: Option<Place>,
    pub parts: Vec<Node>,
}

pub(super) fn view(run: &Run, condition: &Condition, attempt: &Attempt) -> ConditionView {
    let held = held(condition);
    let summary = (condition.clauses.len() > 1).then(|| {
        let effect = match condition.keyword {
            Keyword::When => "the task runs",
            Keyword::ChangedWhen => "the task counts as changed",
            Keyword::FailedWhen => "the task fails",
            Keyword::Until => "the retries end",
            Keyword::BreakWhen => "the loop stops",
            Keyword::That => "the assertion passes",
        };
        format!("The clauses are joined by `and`: {effect} only if every one is true.")
    });
    let clauses =
        condition.clauses.iter().map(|clause| clause_view(run, clause, attempt)).collect();
    ConditionView { keyword: words::keyword(condition.keyword).to_owned(), held, summary, clauses }
}

pub(super) fn held(condition: &Condition) -> Option<bool> {
    let mut clauses = condition.clauses.iter().map(|clause| clause.held);
    clauses.find(|held| *held != Some(true)).unwrap_or(Some(true))
}

fn clause_view(run: &Run, clause: &Clause, attempt: &Attempt) -> ClauseView {
    ClauseView {
        text: clause.text.to_string(),
        place: run.known_place(clause.span),
        inherited_from: clause.inherited_from.as_ref().map(words::enclosure),
        held: clause.held,
        tree: clause.evaluation.as_ref().map(|evaluation| node(run, evaluation, attempt)),
    }
}

fn node(run: &Run, evaluation: &Evaluation, attempt: &Attempt) -> Node {
    let has_failed = matches!(evaluation.operand, Operand::Failed(_));
    let is_secret = attempt.no_log || (has_failed && super::is_hidden(attempt));
    let is_literal = |part: &&Evaluation| {
        part.variable.is_none() && part.parts.is_empty() && part.operand != Operand::NotEvaluated
    };
    let was_evaluated = evaluation.operand != Operand::NotEvaluated;
    let parts = evaluation.parts.iter().filter(|part| was_evaluated && !is_literal(part));
    Node {
        text: evaluation.text.to_string(),
        operator: evaluation.operator.to_string(),
        value: Shown::of_operand(&evaluation.operand, is_secret),
        variable: evaluation.variable.as_deref().map(str::to_owned),
        origin: evaluation.variable.as_ref().and_then(|_| run.known_place(evaluation.origin)),
        parts: parts.map(|part| node(run, part, attempt)).collect(),
    }
}
