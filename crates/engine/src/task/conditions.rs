//! Lists of conditions, which are joined by "and".

use understudy_trace::{Clause, Condition, Enclosure, Keyword, Phase, Skip};
use understudy_value::{Map, Value, map};

use super::{Stop, Trial, Tried};

impl Trial<'_> {
    /// The result of a skip, if `when` calls for one.
    pub(super) fn check_when(&mut self) -> Tried<Option<Map>> {
        let guards = self
            .on
            .task
            .heritage
            .when
            .iter()
            .map(|guard| (&guard.clause, guard.inherited_from.as_ref()));
        let Some(clause) = self.first_false_of(Keyword::When, guards)? else { return Ok(None) };
        self.attempt.skip = Some(Skip::Condition);
        Ok(Some(
            map! { "skipped" => true, "skip_reason" => "Conditional result was False", "false_condition" => clause },
        ))
    }

    /// The first clause that is false, as plain data.
    pub(crate) fn first_false(&self, keyword: Keyword, clauses: &[Value]) -> Tried<Option<Value>> {
        self.first_false_of(keyword, clauses.iter().map(|clause| (clause, None)))
    }

    fn first_false_of<'c>(
        &self,
        keyword: Keyword,
        clauses: impl Iterator<Item = (&'c Value, Option<&'c Enclosure>)>,
    ) -> Tried<Option<Value>> {
        let explains = self.on.run.explains();
        let (phase, context) = describe(keyword);
        let mut verdict = Ok(None);
        let mut recorded = Vec::new();
        for (clause, inherited_from) in clauses {
            let (mut held, mut evaluation) = (None, None);
            if matches!(verdict, Ok(None)) {
                let outcome;
                (outcome, evaluation) =
                    self.evaluate(phase, |templar| templar.condition(clause, explains));
                held = outcome.as_ref().ok().copied();
                let outcome = outcome.map_err(|error| Stop::templating(phase, context, error));
                verdict = outcome.map(|holds| (!holds).then(|| Value::from(clause.data.clone())));
            }
            if explains {
                let (text, inherited_from) = (clause.to_string().into(), inherited_from.cloned());
                recorded.push(Clause { text, span: clause.span, inherited_from, held, evaluation });
            }
        }
        if !recorded.is_empty() {
            // Of a task that is retried, the last try is the one explained.
            let conditions = &mut self.seen.borrow_mut().detail.conditions;
            conditions.retain(|condition| condition.keyword != keyword);
            conditions.push(Condition { keyword, clauses: recorded });
        }
        verdict
    }
}

/// The phase, and what Ansible puts before an error.
fn describe(keyword: Keyword) -> (Phase, &'static str) {
    match keyword {
        Keyword::When => (Phase::When, "A 'when' expression failed: "),
        Keyword::That => (Phase::Arguments, ""),
        Keyword::Until => (Phase::Judgement, "An 'until' expression failed: "),
        Keyword::ChangedWhen | Keyword::FailedWhen | Keyword::BreakWhen => (Phase::Judgement, ""),
    }
}
