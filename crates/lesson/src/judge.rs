//! Running a learner's project against a lesson's checks.

use understudy_controller::Controller;
use understudy_insight::{Coverage, Entry};
use understudy_lang::{Analysis, Environment, Error, Services, Templar};
use understudy_scenario::{Flags, Recording, Scenario, Simulator};
use understudy_text::glob;
use understudy_value::{Map, Problem, Value};

use crate::format::Check;
use crate::{Files, Lesson, outcome};

/// The variables that need a check run beside a real one.
const COMPARED: [&str; 2] = ["coverage", "verdicts"];

#[derive(Clone, Debug)]
pub struct Verdict {
    pub goal: String,
    pub miss: Option<Miss>,
}

/// Why a check failed, and the run in which to see it.
#[derive(Clone, Debug)]
pub struct Miss {
    pub why: String,
    /// The learner's files with the check's hosts and flags.
    pub scenario: Scenario,
    /// It takes a check run beside a real one to see.
    pub compares: bool,
    /// The task and the host.
    pub cell: Option<(String, String)>,
    /// False if the project or the check is broken, so that nothing was really judged.
    pub(crate) was_judged: bool,
}

impl Lesson {
    pub fn judge(&self, project: &Files) -> Vec<Verdict> {
        let mut files = project.clone();
        for path in &self.fixed {
            files.remove(path);
            files.extend(self.start.files.get(path).map(|file| (path.clone(), file.clone())));
        }
        self.checks
            .iter()
            .map(|check| Verdict {
                goal: check.goal.clone(),
                miss: check.judge(&files).err().map(|miss| *miss),
            })
            .collect()
    }
}

impl Check {
    fn judge(&self, project: &Files) -> Result<(), Box<Miss>> {
        let files = project.clone().into_iter().chain(self.unseen.clone()).collect();
        let mut scenario = Scenario { files, flags: self.flags.clone() };
        for earlier in &self.after {
            // The hosts go on as a file, so that the learner can open the very run that is judged.
            let left = self.record(&scenario, earlier)?.rehearsal.save();
            scenario.files.insert(self.flags.simulation_path(), left.as_str().into());
        }
        let judged = self.record(&scenario, &self.flags)?;
        let coverage = self.compare(&scenario, &judged)?;
        let shared = outcome::of_run(&judged, coverage.as_ref());
        let hosts = judged
            .rehearsal
            .job
            .inventory()
            .select(&[self.hosts.to_string()], self.hosts.span)
            .unwrap_or_default();
        if hosts.is_empty() {
            return Err(self.miss(&scenario, format!("No host matches `{}`.", self.hosts)));
        }
        for host in hosts {
            let mut variables = shared.clone();
            variables.extend(
                shared["hosts"].get(&host).and_then(Value::as_map).cloned().unwrap_or_default(),
            );
            if !self
                .holds(&variables, &*judged.rehearsal.simulation)
                .map_err(|fault| self.miss(&scenario, format!("The lesson is at fault: {fault}")))?
            {
                let cell = self.telling_task(&judged, &host).map(|task| (task, host.to_string()));
                return Err(Box::new(Miss {
                    cell,
                    was_judged: true,
                    ..*self.miss(&scenario, self.describe(&host))
                }));
            }
        }
        Ok(())
    }

    fn record(&self, scenario: &Scenario, flags: &Flags) -> Result<Recording, Box<Miss>> {
        let scenario = Scenario { flags: flags.clone(), ..scenario.clone() };
        Simulator::of(&scenario).record(&|_, _| {}).map_err(|refusal| {
            let cause = refusal
                .problems
                .first()
                .map(|problem| problem.message.as_str())
                .unwrap_or_default();
            self.miss(&scenario, format!("The project does not load: {cause}"))
        })
    }

    fn compares(&self) -> bool {
        let analyses = self
            .that
            .iter()
            .filter_map(|clause| Analysis::of_expression(clause.as_str()?, clause.span).ok());
        analyses.flat_map(|analysis| analysis.reads).any(|read| COMPARED.contains(&&*read.variable))
    }

    fn compare(
        &self,
        scenario: &Scenario,
        judged: &Recording,
    ) -> Result<Option<Coverage>, Box<Miss>> {
        if !self.compares() {
            return Ok(None);
        }
        let other =
            self.record(scenario, &Flags { check: !self.flags.check, ..self.flags.clone() })?;
        let (check, real) = if self.flags.check { (judged, &other) } else { (&other, judged) };
        Ok(Some(Coverage::compare(&check.run, &real.run)))
    }

    /// Reading a file or a task that is not there makes a condition false.
    fn holds(&self, variables: &Map, controller: &dyn Controller) -> Result<bool, Problem> {
        let (environment, services) = (Environment::default(), NoLookups(controller));
        let templar = Templar::new(&environment, &services, variables);
        for clause in &self.that {
            match templar.condition(clause, false).0 {
                Ok(true) => {}
                Err(error) if !error.is_undefined() => return Err(error.into()),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// The host's first failure, or else the task that the check names, or else its last.
    fn telling_task(&self, judged: &Recording, host: &str) -> Option<String> {
        let rows = || judged.run.rows().iter().filter(|row| row.entries.contains_key(host));
        let has_failed = |entry: &Entry| {
            entry.cell().is_some_and(|cell| cell.outcome.status.is_failure() && !cell.ignored)
        };
        let named = || {
            rows()
                .find(|row| self.see.as_ref().is_some_and(|see| glob::matches(see, &row.step.name)))
        };
        let row = rows()
            .find(|row| has_failed(&row.entries[host]))
            .or_else(named)
            .or_else(|| rows().next_back());
        row.map(|row| row.step.name.clone())
    }

    fn describe(&self, host: &str) -> String {
        let earlier = match self.after.len() {
            0 => "",
            1 => ", on the second run",
            _ => ", after several runs",
        };
        let unseen =
            if self.unseen.is_empty() { "" } else { ", in a fleet that you have not seen" };
        format!("Not so on `{host}`{unseen}{earlier}.")
    }

    fn miss(&self, scenario: &Scenario, why: String) -> Box<Miss> {
        Box::new(Miss {
            why,
            scenario: scenario.clone(),
            compares: self.compares(),
            cell: None,
            was_judged: false,
        })
    }
}

/// A check sees outcomes alone, so it cannot look at the learner's files.
struct NoLookups<'a>(&'a dyn Controller);

impl Services for NoLookups<'_> {
    fn controller(&self) -> &dyn Controller {
        self.0
    }

    fn decrypt(&self, _: &str) -> Result<String, String> {
        Err("a check has no vault password".to_owned())
    }

    fn lookup(
        &self,
        name: &str,
        _: &[Value],
        _: &Map,
        _: &Templar<'_>,
    ) -> Result<Vec<Value>, Error> {
        Err(Error::unsupported(format!("a check cannot use the lookup '{name}'")))
    }
}
