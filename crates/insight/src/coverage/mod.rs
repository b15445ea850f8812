//! A check run beside a real run from the same state: how much of it did the check foresee?

mod cause;
mod pairing;
mod verdict;

use serde::{Deserialize, Serialize};
use understudy_trace::{Basis, Status, StepId};

use self::cause::Causes;
use self::pairing::Pair;
pub use self::verdict::Verdict;
use crate::run::attempts;
use crate::{Finding, Place, Run, Shown};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    #[serde(flatten)]
    pub all: Share,
    /// Without `debug`, `set_fact` and the other tasks that never leave the controller.
    pub on_hosts: Share,
    /// False if the real run stopped at an error, or at something that is not simulated.
    pub complete: bool,
    /// Each task on each host that has a result in either run, in order.
    pub tasks: Vec<Compared>,
    /// Those of both runs.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// What the real run ran.
    pub executed: usize,
    /// How much of that was predicted or forced.
    pub covered: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    pub host: String,
    pub task: String,
    #[serde(flatten)]
    pub place: Place,
    /// `None` if that run has no result for it.
    pub real: Option<Status>,
    pub check: Option<Status>,
    pub verdict: Verdict,
    /// How the runs differ here, if they do.
    pub difference: Option<String>,
    /// The first cause upstream of that difference. It may be this task itself.
    pub cause: Option<Cause>,
    pub items: Vec<ComparedItem>,
    /// Its row in each run, even one where the host has no result.
    pub real_step: Option<StepId>,
    pub check_step: Option<StepId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComparedItem {
    pub item: Shown,
    pub real: Option<Status>,
    pub check: Option<Status>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cause {
    pub task: String,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

impl Coverage {
    /// Both runs must be ones that explain.
    pub fn compare(check: &Run, real: &Run) -> Self {
        let pairs = pairing::pair(check, real);
        let mut causes = Causes::new(check, &pairs);
        let (mut all, mut on_hosts) = (Share::default(), Share::default());
        let mut tasks = Vec::with_capacity(pairs.len());
        for (index, pair) in pairs.iter().enumerate() {
            let mut compared = compare(pair, check, real);
            compared.cause = causes.next(index, compared.verdict);
            // Ansible neither shows nor counts a `meta` task, so it is here only as a difference.
            if pair.step.module() == "meta" && !compared.verdict.diverges() {
                continue;
            }
            all.add(compared.verdict);
            if !pair.step.controller_only {
                on_hosts.add(compared.verdict);
            }
            tasks.push(compared);
        }
        let mut real_attempts = real.cells().flat_map(|(_, cell)| attempts(cell));
        let complete = real.has_ended
            && !real_attempts.any(|it| matches!(it.basis, Basis::Unsupported { .. }));
        let findings = Finding::merge(check.findings(), real.findings());
        Self { all, on_hosts, complete, tasks, findings }
    }

    pub fn reaches(&self, percent: f64) -> bool {
        self.complete && self.all.covered as f64 * 100.0 >= percent * self.all.executed as f64
    }

    /// `Check mode covers 5 of 9 tasks (55%).`
    pub fn summary(&self) -> String {
        let Share { executed, covered } = self.all;
        let tasks = crate::count(executed, "task");
        format!("Check mode covers {covered} of {tasks} ({}%).", self.all.percent())
    }
}

impl Share {
    /// Rounded down, so that only all of it is 100.
    pub fn percent(self) -> usize {
        (self.covered * 100).checked_div(self.executed).unwrap_or(100)
    }

    fn add(&mut self, verdict: Verdict) {
        self.executed += usize::from(!matches!(verdict, Verdict::Skipped | Verdict::Phantom));
        self.covered += usize::from(matches!(verdict, Verdict::Predicted | Verdict::Forced));
    }
}

fn compare(pair: &Pair<'_>, check: &Run, real: &Run) -> Compared {
    let (verdict, items) = verdict::judge(pair);
    Compared {
        host: pair.host.to_owned(),
        task: pair.step.name.clone(),
        place: real.place(pair.step.span),
        real: pair.real.cell().map(|cell| cell.outcome.status),
        check: pair.check.cell().map(|cell| cell.outcome.status),
        verdict,
        difference: verdict::difference(pair, verdict, &items, [check, real]),
        cause: None,
        items,
        real_step: pair.real.step.map(|step| step.id),
        check_step: pair.check.step.map(|step| step.id),
    }
}
