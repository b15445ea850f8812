//! Lists, pipelines and compound commands.

use std::rc::Rc;

use brush_parser::ast::{
    AndOr, AndOrList, ArithmeticForClauseCommand, CaseClauseCommand, CaseItemPostAction, Command,
    CompoundCommand, CompoundList, CompoundListItem, ForClauseCommand, IfClauseCommand, Pipeline,
    RedirectList, SeparatorOperator, SourceLocation, UnexpandedArithmeticExpr,
};

use super::arithmetic::is_arithmetic;
use super::{Flow, Setting, Shell, Stop, pattern, unsupported};
use crate::streams::Stream;

impl Shell<'_> {
    pub(super) fn run_list(&mut self, list: &CompoundList) -> Flow {
        list.0.iter().try_fold(0, |_, CompoundListItem(chain, separator)| match separator {
            SeparatorOperator::Sequence => self.run_chain(chain),
            SeparatorOperator::Async => self.run_in_background(chain),
        })
    }

    fn run_in_background(&mut self, chain: &AndOrList) -> Flow {
        let start = self.session.host().clock;
        let deadline = self.session.limits.deadline.take();
        let outcome = self.subshell(self.streams.with(0, Stream::pipe([])), |s| s.run_chain(chain));
        self.session.limits.deadline = deadline;
        let end = std::mem::replace(&mut self.session.host_mut().clock, start);
        self.state.background_ends = self.state.background_ends.max(end);
        self.state.status = 0;
        outcome.map(|_| 0)
    }

    fn run_chain(&mut self, chain: &AndOrList) -> Flow {
        let mut status = self.run_pipeline(&chain.first, !chain.additional.is_empty())?;
        for (index, next) in chain.additional.iter().enumerate() {
            if let (AndOr::And(pipeline), 0) | (AndOr::Or(pipeline), 1..) = (next, status) {
                status = self.run_pipeline(pipeline, index + 1 < chain.additional.len())?;
            }
        }
        Ok(status)
    }

    fn run_pipeline(&mut self, pipeline: &Pipeline, is_tested: bool) -> Flow {
        if pipeline.timed.is_some() {
            return unsupported("`time`");
        }
        let is_tested = is_tested || pipeline.bang || self.state.is_tested;
        let statuses = self.testing(is_tested, |shell| match &pipeline.seq[..] {
            [command] => Ok(vec![shell.run_command(command)?]),
            commands => shell.run_piped(commands),
        })?;
        let counts = |status: &i32| *status != 0 || !self.is_set(Setting::PipeFail);
        let status = statuses.iter().copied().rfind(counts).unwrap_or(0);
        if self.state.is_bash {
            self.set_array("PIPESTATUS", statuses.iter().map(i32::to_string).collect());
        }
        self.state.status = if pipeline.bang { i32::from(status == 0) } else { status };
        // A group has applied `set -e` to its own commands.
        let is_group = matches!(&pipeline.seq[..], [Command::Compound(inner, _)]
            if !matches!(inner, CompoundCommand::Subshell(_) | CompoundCommand::Arithmetic(_)));
        if status != 0 && !is_tested && !is_group && self.is_set(Setting::ExitOnError) {
            return Err(Stop::Exit(status));
        }
        Ok(self.state.status)
    }

    fn run_piped(&mut self, commands: &[Command]) -> Flow<Vec<i32>> {
        let mut input = self.streams.get(0);
        let mut statuses = Vec::new();
        for (index, command) in commands.iter().enumerate() {
            let is_last = index + 1 == commands.len();
            let output = if is_last { self.streams.get(1) } else { Stream::pipe([]) };
            let streams = self.streams.with(0, input).with(1, output.clone());
            statuses.push(self.subshell(streams, |shell| shell.run_command(command))?);
            input = output;
        }
        Ok(statuses)
    }

    fn testing<T>(&mut self, is_tested: bool, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let outer = std::mem::replace(&mut self.state.is_tested, is_tested);
        let outcome = work(self);
        self.state.is_tested = outer;
        outcome
    }

    fn holds(&mut self, condition: &CompoundList) -> Flow<bool> {
        Ok(self.testing(true, |shell| shell.run_list(condition))? == 0)
    }

    fn run_command(&mut self, command: &Command) -> Flow {
        self.session.spend(1)?;
        self.state.line = command.location().map_or(self.state.line, |span| span.start.line);
        match command {
            Command::Simple(simple) => self.run_simple(simple),
            Command::Compound(compound, redirects) => self.run_compound(compound, redirects),
            Command::Function(function) => {
                let body = Rc::new(function.body.clone());
                self.state.functions.insert(function.fname.value.clone(), body);
                Ok(0)
            }
            Command::ExtendedTest(test, redirects) => {
                let redirects = redirects.iter().flat_map(|list| &list.0);
                self.redirected(redirects, |shell| Ok(i32::from(!shell.is_true(&test.expr)?)))
            }
        }
    }

    pub(super) fn run_compound(
        &mut self,
        compound: &CompoundCommand,
        redirects: &Option<RedirectList>,
    ) -> Flow {
        let run = |shell: &mut Self| match compound {
            CompoundCommand::BraceGroup(group) => shell.run_list(&group.list),
            CompoundCommand::Subshell(inner) => {
                shell.subshell(shell.streams.clone(), |shell| shell.run_list(&inner.list))
            }
            CompoundCommand::IfClause(clause) => shell.run_if(clause),
            CompoundCommand::CaseClause(clause) => shell.run_case(clause),
            CompoundCommand::ForClause(clause) => shell.run_for(clause),
            CompoundCommand::ArithmeticForClause(clause) => shell.run_counting(clause),
            CompoundCommand::WhileClause(clause) => {
                shell.repeat(&clause.1.list, |shell| shell.holds(&clause.0))
            }
            CompoundCommand::UntilClause(clause) => {
                shell.repeat(&clause.1.list, |shell| Ok(!shell.holds(&clause.0)?))
            }
            // The parser takes `( (a b) )` for arithmetic.
            CompoundCommand::Arithmetic(sum)
                if !sum.expr.value.contains('$') && !is_arithmetic(&sum.expr.value) =>
            {
                unsupported(&format!("`(({}))`", sum.expr.value))
            }
            CompoundCommand::Arithmetic(sum) => {
                Ok(i32::from(shell.calculate(&sum.expr.value)? == 0))
            }
            CompoundCommand::Coprocess(_) => unsupported("`coproc`"),
        };
        self.nested(|shell| shell.redirected(redirects.iter().flat_map(|list| &list.0), run))
    }

    fn run_if(&mut self, clause: &IfClauseCommand) -> Flow {
        if self.holds(&clause.condition)? {
            return self.run_list(&clause.then);
        }
        for branch in clause.elses.iter().flatten() {
            if branch.condition.as_ref().map_or(Ok(true), |condition| self.holds(condition))? {
                return self.run_list(&branch.body);
            }
        }
        Ok(0)
    }

    fn run_case(&mut self, clause: &CaseClauseCommand) -> Flow {
        let value = self.expand_whole(&clause.value.value)?.text;
        let (mut status, mut falls_in) = (0, false);
        for case in &clause.cases {
            for word in &case.patterns {
                falls_in =
                    falls_in || pattern::matches(&self.expand_whole(&word.value)?.pattern, &value);
            }
            if falls_in {
                status = case.cmd.as_ref().map_or(Ok(0), |list| self.run_list(list))?;
                match case.post_action {
                    CaseItemPostAction::ExitCase => break,
                    CaseItemPostAction::UnconditionallyExecuteNextCaseItem => {}
                    CaseItemPostAction::ContinueEvaluatingCases => falls_in = false,
                }
            }
        }
        Ok(status)
    }

    fn run_for(&mut self, clause: &ForClauseCommand) -> Flow {
        let mut values =
            if clause.values.is_some() { Vec::new() } else { self.state.arguments.clone() };
        for word in clause.values.iter().flatten() {
            values.extend(self.expand(&word.value)?);
        }
        let mut values = values.into_iter();
        self.repeat(&clause.body.list, |shell| match values.next() {
            Some(value) => shell.assign(&clause.variable_name, value).map(|()| true),
            None => Ok(false),
        })
    }

    fn run_counting(&mut self, clause: &ArithmeticForClauseCommand) -> Flow {
        let value = |shell: &mut Self, part: &Option<UnexpandedArithmeticExpr>| match part {
            Some(part) if !part.value.trim().is_empty() => shell.calculate(&part.value),
            _ => Ok(1),
        };
        let mut step = &clause.initializer;
        self.repeat(&clause.body.list, |shell| {
            value(shell, std::mem::replace(&mut step, &clause.updater))?;
            Ok(value(shell, &clause.condition)? != 0)
        })
    }

    fn repeat(
        &mut self,
        body: &CompoundList,
        mut goes_on: impl FnMut(&mut Self) -> Flow<bool>,
    ) -> Flow {
        self.state.loops += 1;
        let mut status = 0;
        let outcome = loop {
            match goes_on(self).and_then(|more| more.then(|| self.run_list(body)).transpose()) {
                Ok(Some(last)) => status = last,
                Ok(None) => break Ok(status),
                Err(Stop::Continue(..=1)) => status = 0,
                Err(Stop::Break(..=1)) => break Ok(0),
                Err(Stop::Continue(levels)) => break Err(Stop::Continue(levels - 1)),
                Err(Stop::Break(levels)) => break Err(Stop::Break(levels - 1)),
                Err(stop) => break Err(stop),
            }
        };
        self.state.loops -= 1;
        outcome
    }
}
