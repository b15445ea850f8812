//! The traps that a playbook has fallen into. One file a rule.

mod blind_decision;
mod braces_in_condition;
mod effect;
mod forced_may_change;
mod guard_flips;
mod handler_lost;
mod register_overwritten;
mod text_as_boolean;
mod write_in_check;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use understudy_trace::{Attempt, Cell, Clause, Keyword, Step, StepId};
use understudy_value::Span;

pub(crate) use self::effect::is_command;
pub(crate) use self::write_in_check::writes_in_check;
use crate::{Outline, Place, Run};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    /// `None` if it was found without a run.
    pub host: Option<String>,
    pub task: String,
    /// The task's.
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
    /// The very expression or keyword at fault, to underline.
    pub at: Place,
    pub step: Option<StepId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    BlindDecision,
    WriteInCheck,
    ForcedMayChange,
    GuardFlips,
    RegisterOverwritten,
    TextAsBoolean,
    BracesInCondition,
    HandlerLost,
}

struct About {
    name: &'static str,
    explanation: &'static str,
    fix: &'static str,
}

impl Rule {
    pub const ALL: [Self; 8] = [
        Self::BlindDecision,
        Self::WriteInCheck,
        Self::ForcedMayChange,
        Self::GuardFlips,
        Self::RegisterOverwritten,
        Self::TextAsBoolean,
        Self::BracesInCondition,
        Self::HandlerLost,
    ];

    pub fn name(self) -> &'static str {
        self.about().name
    }

    pub fn explanation(self) -> &'static str {
        self.about().explanation
    }

    pub fn fix(self) -> &'static str {
        self.about().fix
    }

    fn about(self) -> About {
        match self {
            Self::BlindDecision => blind_decision::ABOUT,
            Self::WriteInCheck => write_in_check::ABOUT,
            Self::ForcedMayChange => forced_may_change::ABOUT,
            Self::GuardFlips => guard_flips::ABOUT,
            Self::RegisterOverwritten => register_overwritten::ABOUT,
            Self::TextAsBoolean => text_as_boolean::ABOUT,
            Self::BracesInCondition => braces_in_condition::ABOUT,
            Self::HandlerLost => handler_lost::ABOUT,
        }
    }
}

impl Run {
    /// In the order of the steps.
    pub fn findings(&self) -> Vec<Finding> {
        let found = [
            blind_decision::in_run(self),
            write_in_check::in_run(self),
            forced_may_change::in_run(self),
            guard_flips::in_run(self),
            register_overwritten::in_run(self),
            text_as_boolean::in_run(self),
            braces_in_condition::in_run(self),
            handler_lost::in_run(self),
        ];
        Finding::merge(
            found.into_iter().flatten().sorted_by_key(|it| it.step).collect(),
            Vec::new(),
        )
    }

    fn finding(&self, rule: Rule, step: &Step, host: &str, at: Span, message: String) -> Finding {
        Finding {
            rule,
            host: Some(host.to_owned()),
            task: step.name.clone(),
            place: self.place(step.span),
            message,
            at: self.place(at.or(step.span)),
            step: Some(step.id),
        }
    }
}

impl Outline {
    pub fn findings(&self) -> Vec<Finding> {
        let found = [
            blind_decision::in_outline(self),
            write_in_check::in_outline(self),
            forced_may_change::in_outline(self),
            guard_flips::in_outline(self),
            register_overwritten::in_outline(self),
            text_as_boolean::in_outline(self),
            braces_in_condition::in_outline(self),
        ];
        found.into_iter().flatten().unique_by(Finding::subject).collect()
    }
}

impl Finding {
    /// What it is about, whatever the host. A condition that many tasks inherit is one fault,
    /// but each task that inherits `check_mode: false` is its own.
    pub fn subject(&self) -> (Rule, Place, Option<Place>) {
        let is_of_task = matches!(self.rule, Rule::WriteInCheck | Rule::ForcedMayChange);
        (self.rule, self.at.clone(), is_of_task.then(|| self.place.clone()))
    }

    /// Keeps the first for each rule, host and spot.
    pub(crate) fn merge(first: Vec<Self>, second: Vec<Self>) -> Vec<Self> {
        let all = first.into_iter().chain(second);
        all.unique_by(|it| (it.rule, it.host.clone(), it.place.clone(), it.at.clone())).collect()
    }
}

/// Every clause that a task tested, with its keyword.
fn clauses(cell: &Cell) -> impl Iterator<Item = (&Attempt, Keyword, &Clause)> {
    crate::run::attempts(cell).flat_map(|attempt| {
        let conditions = attempt.detail.iter().flat_map(|detail| &detail.conditions);
        conditions.flat_map(move |it| it.clauses.iter().map(move |c| (attempt, it.keyword, c)))
    })
}
