//! Questions about a run that has ended.

use std::sync::Arc;

use understudy_lang::Scope;
use understudy_playbook::Loop;
use understudy_trace::{Definition, Level, Provenance, StepId, Write};
use understudy_value::Operand;

use crate::host::Hosts;
use crate::templating::Services;
use crate::variables::{Stage, Variables};

/// How far a chain of variables that read one another is followed.
const MAX_CHAIN: usize = 8;

/// A run's exit code and, if it was asked to explain, the variables as each step saw them.
pub struct Finished {
    pub exit_code: i32,
    stages: Vec<Arc<Stage>>,
    hosts: Arc<Hosts>,
}

impl Finished {
    pub(crate) fn new(exit_code: i32, mut stages: Vec<Arc<Stage>>, hosts: Arc<Hosts>) -> Self {
        stages.sort_by_key(|stage| stage.step);
        Self { exit_code, stages, hosts }
    }

    /// The variables that a step could read on a host, sorted.
    pub fn names(&self, step: StepId, host: &str) -> Vec<Arc<str>> {
        let mut names =
            self.variables(step, host).map(|variables| variables.names()).unwrap_or_default();
        names.sort();
        names
    }

    /// The same names, each with the level of the definition that wins. Nothing is evaluated.
    pub fn levels(&self, step: StepId, host: &str) -> Vec<(Arc<str>, Level)> {
        let Some(variables) = self.variables(step, host) else { return Vec::new() };
        let level = |name: &str| variables.definitions(name).first().map(|winner| winner.level);
        let names = self.names(step, host).into_iter();
        names.filter_map(|name| Some((name.clone(), level(&name)?))).collect()
    }

    /// Where a variable came from as the step began. It has no definitions if it was undefined.
    pub fn provenance(&self, step: StepId, host: &str, name: &str) -> Option<Provenance> {
        let variables = self.variables(step, host)?;
        let mut provenance = trace_back(&variables, name, &mut Vec::new());
        let looping = variables.stage.task.as_ref().and_then(|task| task.looping.as_ref());
        if let Some(Loop { source, control, .. }) = looping
            && name == control.text("loop_var").unwrap_or("item")
        {
            let (level, span, written) = (Level::LoopVariable, source.span, source.clone());
            let each_item = Definition { level, owner: Arc::default(), span, written };
            provenance.definitions.insert(0, each_item);
            (provenance.value, provenance.reads) = (Operand::NotEvaluated, Vec::new());
        }
        Some(provenance)
    }

    /// Each time that `register` or `set_fact` wrote the name on the host.
    pub fn history(&self, host: &str, name: &str) -> Vec<Write> {
        self.hosts.named(host).memory.read().history(name)
    }

    fn variables(&self, step: StepId, host: &str) -> Option<Variables<'_>> {
        let stage =
            &self.stages[self.stages.binary_search_by_key(&step, |stage| stage.step).ok()?];
        Variables::of_task(stage, self.hosts.named(host), &mut Vec::new()).ok()
    }
}

/// `shown` holds the names already followed, so a cycle ends and a diamond is drawn once.
fn trace_back(
    variables: &Variables<'_>,
    name: &str,
    shown: &mut Vec<(String, usize)>,
) -> Provenance {
    let services = Services::new(variables.stage);
    let templar = services.templar(variables).noting_variables(true);
    let value = templar.variable(name);
    let notes = templar.take_notes();
    let value = match value {
        Ok(value) => Operand::Value(value),
        Err(error) if error.is_undefined() && variables.variable(name).is_none() => {
            Operand::Undefined
        }
        Err(error) => error.as_operand(notes.read_secret),
    };
    let definitions = variables.definitions(name);
    let mut provenance =
        Provenance { name: name.to_owned(), value, definitions, reads: Vec::new() };
    let depth = shown.last().map_or(0, |(_, depth)| *depth);
    if depth >= MAX_CHAIN || shown.iter().any(|(earlier, _)| earlier == name) {
        return provenance;
    }

    let written = provenance
        .definitions
        .first()
        .map(|winner| crate::templating::names_in(&winner.written))
        .unwrap_or_default();
    for read in notes.variables.iter().filter(|read| written.contains(*read)) {
        shown.push((name.to_owned(), depth + 1));
        provenance.reads.push(trace_back(variables, read, shown));
    }
    provenance
}
