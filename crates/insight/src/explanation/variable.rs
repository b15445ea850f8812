//! Where a variable's value came from.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use understudy_trace::{Definition, Level, Provenance, Status, StepId, Write};
use understudy_value::Operand;

use crate::words::{self, code};
use crate::{Place, Run, Shown};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariableView {
    pub name: String,
    #[serde(flatten)]
    pub value: Shown,
    /// The rule that chose the winner, and what else bears on the value.
    pub reasons: Vec<String>,
    /// The winner first, then those that it beat.
    pub definitions: Vec<DefinitionView>,
    /// The variables that the winner's templates read.
    pub reads: Vec<VariableView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DefinitionView {
    /// 1 to 22, as in Ansible's documentation. `None` for what Ansible sets itself.
    pub level: Option<u8>,
    /// Such as `role defaults of nginx`.
    pub source: String,
    pub place: Option<Place>,
    /// Before templating.
    pub written: Shown,
    pub wins: bool,
}

/// One entry in the history of a name on a host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteView {
    pub step: StepId,
    pub task: String,
    #[serde(flatten)]
    pub place: Place,
    /// Such as `registered a skip, in place of the result before it`.
    pub action: String,
    pub is_skip: bool,
    pub value: Shown,
}

impl Run {
    pub fn variable(&self, provenance: &Provenance) -> VariableView {
        self.variable_within(provenance, &mut Vec::new())
    }

    pub fn history(&self, writes: &[Write]) -> Vec<WriteView> {
        let view = |(index, write): (usize, &Write)| {
            let is_skip = write.registered == Some(Status::Skipped);
            let action = match write.registered {
                None => "set it".to_owned(),
                Some(_) if is_skip && index > 0 => {
                    "registered a skip, in place of the value before it".to_owned()
                }
                Some(status) => format!("registered its result: {}", status.word()),
            };
            WriteView {
                step: write.step,
                task: self.row(write.step).map(|row| row.step.name.clone()).unwrap_or_default(),
                place: self.place(write.span),
                action,
                is_skip,
                value: Shown::new(&write.value, false),
            }
        };
        writes.iter().enumerate().map(view).collect()
    }

    /// `readers` are the variables whose templates led here.
    fn variable_within<'a>(&self, it: &'a Provenance, readers: &mut Vec<&'a str>) -> VariableView {
        let value = Shown::of_operand(&it.value, false);
        let (name, none) = (it.name.clone(), Vec::new());
        if let Some(start) = readers.iter().position(|reader| *reader == it.name) {
            let cycle = [&readers[start..], &[&it.name]].concat().join(" → ");
            let reasons = vec![format!(
                "This is a cycle: {cycle}. A template cannot read the definition that it overrides."
            )];
            return VariableView { name, value, reasons, definitions: none, reads: Vec::new() };
        }
        readers.push(&it.name);
        let reads = variables_read(it).map(|read| self.variable_within(read, readers)).collect();
        readers.pop();
        let definitions = distinct(it).into_iter().enumerate().map(|(rank, it)| DefinitionView {
            level: it.level.number(),
            source: source(it),
            place: self.known_place(it.span),
            written: Shown::new(&it.written, false),
            wins: rank == 0,
        });
        VariableView {
            name,
            value,
            reasons: reasons(it),
            definitions: definitions.collect(),
            reads,
        }
    }
}

/// A role that is listed twice brings the same definition twice.
fn distinct(provenance: &Provenance) -> Vec<&Definition> {
    provenance.definitions.iter().unique_by(|it| (it.level, it.span)).collect()
}

fn variables_read(provenance: &Provenance) -> impl Iterator<Item = &Provenance> {
    provenance.reads.iter().filter(|read| read.name != "omit")
}

fn source(definition: &Definition) -> String {
    match &*definition.owner {
        "all" if definition.level.label().ends_with("/all") => definition.level.label().to_owned(),
        "" => definition.level.label().to_owned(),
        owner => format!("{} of {owner}", definition.level.label()),
    }
}

fn reasons(provenance: &Provenance) -> Vec<String> {
    let choice = match distinct(provenance).as_slice() {
        [] => Some("Nothing defines it for this host at this task.".to_owned()),
        [_] => None,
        [winner, next, ..] => Some(contest(winner, next)),
    };
    let names = words::list(variables_read(provenance).map(|read| code(&read.name)));
    let laziness = (!names.is_empty()).then(|| {
        format!("It holds a template, rendered afresh at each use from {names} as seen there.")
    });
    let omit = matches!(&provenance.value, Operand::Value(value) if value.is_omit()).then(|| {
        "`omit` is a value like any other: it wins, and `default()` does not replace it.".to_owned()
    });
    [choice, laziness, omit].into_iter().flatten().collect()
}

fn contest(winner: &Definition, next: &Definition) -> String {
    let ranked = |definition: &Definition| match definition.level.number() {
        Some(number) => format!("{} (level {number})", definition.level.label()),
        None => definition.level.label().to_owned(),
    };
    if winner.level == next.level {
        let order = match winner.level {
            Level::InventoryFileGroup | Level::InventoryGroup | Level::PlaybookGroup => {
                "a child group beats its parent; then the higher `ansible_group_priority` wins, \
                 and then the name that sorts last"
            }
            Level::RoleDefaults | Level::RoleVars => {
                "the task's own role wins, and otherwise the role listed last"
            }
            _ => "the one loaded last wins",
        };
        return format!("The top two are both {}. Within that level, {order}.", ranked(winner));
    }
    let mut text = format!(
        "The highest level wins, whichever was set last: {} beats {}.",
        ranked(winner),
        ranked(next)
    );
    if winner.level == Level::RoleVars && winner.owner != next.owner {
        text += " A role's vars are not private: the whole play sees them.";
    }
    text
}
