//! Everything that can be said of one step on one host.

mod condition;
mod notes;
mod reason;
mod variable;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use understudy_trace::{Argument, Attempt, EnclosureKind, Phase, Status, Step, StepId, Tag};
use understudy_value::json::Plain;
use understudy_value::{Map, Marks, Value};

pub use self::condition::{ClauseView, ConditionView, Node};
pub(crate) use self::notes::blind_read;
pub use self::variable::{DefinitionView, VariableView, WriteView};
use crate::run::reads;
use crate::shown::{HIDDEN, is_secret, mask};
use crate::{Entry, Mark, Note, Place, Run, Shown, words};

/// What a result may show of itself when it is secret.
const NEVER_SECRET: [&str; 4] = ["changed", "failed", "skipped", "unreachable"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub step: StepId,
    pub host: String,
    pub task: String,
    pub action: String,
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub outcome: Outcome,
    pub items: Vec<Outcome>,
    /// The roles, imports, includes and blocks that hold it, outermost first.
    pub within: Vec<Note>,
    pub tags: Vec<TagView>,
    pub registered: Option<String>,
    /// The variables that the task read, directly or through others.
    pub reads: Vec<String>,
}

/// What the task, or one item of its loop, came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub item: Option<Shown>,
    /// `None` if the host has no result.
    pub status: Option<Status>,
    pub mark: Mark,
    pub reason: Note,
    /// What else bears on it.
    pub notes: Vec<Note>,
    /// For a failure: the parts of running a task, and how far it got.
    pub stages: Vec<Stage>,
    pub conditions: Vec<ConditionView>,
    pub arguments: Vec<ArgumentView>,
    pub result: Option<Plain>,
    /// The keys of the result that were never measured.
    pub made_up: Vec<String>,
    /// In the form of a result's `diff`.
    pub diff: Option<Plain>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub state: StageState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StageState {
    Passed,
    Failed,
    NotReached,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArgumentView {
    pub name: String,
    pub value: Shown,
    /// The template that it came from, if it was one.
    pub written: Option<Shown>,
    /// The module never saw it.
    pub omitted: bool,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TagView {
    pub name: String,
    pub place: Option<Place>,
    /// Such as `the import of setup.yml`.
    pub inherited_from: Option<String>,
}

impl Run {
    /// `None` if the host was not in that step's play.
    pub fn explain(&self, step: StepId, host: &str) -> Option<Explanation> {
        let row = self.row(step)?;
        let (step, entry) = (&*row.step, row.entries.get(host)?);
        let cell = entry.cell();
        let mut outcome = match entry {
            Entry::Result(cell) => self.outcome(step, &cell.outcome),
            Entry::Absent(_) => Outcome::bare(Mark::of(entry), self.reason(step, host, entry)),
        };
        (outcome.mark, outcome.reason) = (Mark::of(entry), self.reason(step, host, entry));
        outcome.notes.extend(cell.into_iter().flat_map(|cell| notes::of_cell(self, cell)));
        let items = cell.into_iter().flat_map(|cell| &cell.items);
        Some(Explanation {
            step: step.id,
            host: host.to_owned(),
            task: step.name.clone(),
            action: step.action.to_string(),
            place: self.place(step.span),
            outcome,
            items: items.map(|item| self.outcome(step, item)).collect(),
            within: self.within(step),
            tags: step.tags.iter().map(|tag| self.tag(tag)).collect(),
            registered: cell.and_then(|cell| cell.registered.as_deref()).map(str::to_owned),
            reads: cell
                .into_iter()
                .flat_map(reads)
                .filter(|name| *name != "omit")
                .unique()
                .map(str::to_owned)
                .collect(),
        })
    }

    /// The one sentence that says why.
    pub fn reason(&self, step: &Step, host: &str, entry: &Entry) -> Note {
        match entry {
            Entry::Result(cell) => reason::of_cell(self, step, cell),
            Entry::Absent(absence) => reason::of_absence(self, step, host, absence),
        }
    }

    fn outcome(&self, step: &Step, attempt: &Attempt) -> Outcome {
        let no_log = attempt.no_log;
        let detail = attempt.detail.as_deref();
        let conditions = detail.into_iter().flat_map(|detail| &detail.conditions);
        let conditions = conditions.filter(|condition| !condition.clauses.is_empty());
        let arguments = detail.into_iter().flat_map(|detail| &detail.arguments);
        let diff = attempt.result.get("diff").filter(|diff| {
            !is_hidden(attempt) && diff.is_truthy() && diff.find_marked(Marks::SECRET).is_none()
        });
        Outcome {
            item: attempt.label.as_ref().map(|label| Shown::new(label, no_log)),
            status: Some(attempt.status),
            notes: notes::of_attempt(self, attempt),
            stages: attempt.error.as_ref().map(|(phase, _)| stages(*phase)).unwrap_or_default(),
            conditions: conditions.map(|it| condition::view(self, it, attempt)).collect(),
            arguments: arguments.map(|argument| self.argument(argument, no_log)).collect(),
            result: Some(Plain(result(attempt))),
            made_up: made_up_keys(&attempt.result),
            diff: diff.cloned().map(Plain),
            ..Outcome::bare(Mark::of_attempt(attempt), reason::of_attempt(self, step, attempt))
        }
    }

    fn argument(&self, argument: &Argument, no_log: bool) -> ArgumentView {
        let is_template = argument.written != argument.value;
        ArgumentView {
            name: argument.name.clone(),
            value: Shown::new(&argument.value, no_log),
            written: is_template.then(|| Shown::new(&argument.written, no_log)),
            omitted: argument.value.is_omit(),
            place: self.known_place(argument.span),
        }
    }

    fn within(&self, step: &Step) -> Vec<Note> {
        let inner = step.path.iter().filter(|enclosure| enclosure.kind != EnclosureKind::Play);
        inner.map(|it| self.note(it.span, words::enclosure(it))).collect()
    }

    fn tag(&self, tag: &Tag) -> TagView {
        TagView {
            name: tag.name.to_string(),
            place: self.known_place(tag.span),
            inherited_from: tag.inherited_from.as_ref().map(words::enclosure),
        }
    }
}

impl Outcome {
    fn bare(mark: Mark, reason: Note) -> Self {
        Self {
            item: None,
            status: None,
            mark,
            reason,
            notes: Vec::new(),
            stages: Vec::new(),
            conditions: Vec::new(),
            arguments: Vec::new(),
            result: None,
            made_up: Vec::new(),
            diff: None,
        }
    }
}

/// Whether the result and its messages may hold a secret: a module can echo what it was given.
pub(crate) fn is_hidden(attempt: &Attempt) -> bool {
    let mut arguments = attempt.detail.iter().flat_map(|detail| &detail.arguments);
    attempt.no_log
        || is_secret(&attempt.result)
        || attempt.result.get("msg").is_some_and(is_secret)
        || arguments.any(|argument| argument.value.find_marked(Marks::SECRET).is_some())
}

fn result(attempt: &Attempt) -> Value {
    if !is_hidden(attempt) {
        return mask(&attempt.result);
    }
    let entries = attempt.result.as_map().into_iter().flatten();
    let shown = entries.map(|(key, value)| match key.as_str() {
        Some(name) if NEVER_SECRET.contains(&name) => (key, Value::from(value.is_truthy())),
        _ => (key, HIDDEN.into()),
    });
    Map::from_iter(shown).into()
}

fn made_up_keys(result: &Value) -> Vec<String> {
    let entries = result.as_map().into_iter().flatten();
    let made_up = entries.filter(|(_, value)| value.find_marked(Marks::BLIND).is_some());
    made_up.map(|(key, _)| key.to_string()).collect()
}

fn stages(failed_in: Phase) -> Vec<Stage> {
    let failed = match failed_in {
        Phase::Loop => 0,
        Phase::When => 1,
        Phase::Keywords | Phase::Arguments | Phase::Template => 2,
        Phase::Module => 3,
        Phase::Judgement => 4,
    };
    let names = [
        "build any loop",
        "test `when`",
        "fill in arguments",
        "run the module",
        "judge the result",
    ];
    let stage = |(index, name): (usize, &str)| Stage {
        name: name.to_owned(),
        state: match index.cmp(&failed) {
            std::cmp::Ordering::Less => StageState::Passed,
            std::cmp::Ordering::Equal => StageState::Failed,
            std::cmp::Ordering::Greater => StageState::NotReached,
        },
    };
    names.into_iter().enumerate().map(stage).collect()
}
