//! The state of one load, and how its faults are gathered.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use understudy_project::Project;
use understudy_trace::{EnclosureKind, Level};
use understudy_value::{Map, Problem, Span, Value};

use crate::keywords::Entry;
use crate::{Heritage, Layer, Node, Role};

/// Roles, imports, includes and blocks within one another.
const MAX_DEPTH: usize = 600;
/// The same without an include between them, which takes more of a browser's stack.
const MAX_STATIC_DEPTH: usize = 200;
const MAX_TASKS: usize = 100_000;
/// Each costs a search for some thirty files.
const MAX_ROLES: usize = 10_000;

/// What loading needs of the template language.
pub trait Context {
    /// Templates a value before any host is known. `layers` run from weakest to strongest.
    fn resolve(
        &self,
        value: &Value,
        layers: &[Layer],
        playbook_dir: &str,
    ) -> Result<Value, Problem>;

    fn knows_lookup(&self, name: &str) -> bool;
}

/// A problem, with the exit code that Ansible gives it.
#[derive(Clone, Debug)]
pub struct Fault {
    pub problem: Box<Problem>,
    pub exit_code: i32,
}

impl Fault {
    pub const GENERAL: i32 = 1;
    pub const PARSE: i32 = 4;

    pub fn general(problem: Problem) -> Self {
        Self { problem: Box::new(problem), exit_code: Self::GENERAL }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self { problem: Box::new(problem), exit_code: Self::PARSE }
    }
}

/// Everything found wrong. The exit code is that of the first, at which Ansible would stop.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub problems: Vec<Problem>,
    pub exit_code: i32,
    /// Those that came first, and that no run will now show. One may be the real cause.
    pub warnings: Vec<Problem>,
}

impl Refusal {
    pub fn new(problems: Vec<Problem>, exit_code: i32) -> Self {
        Self { problems, exit_code, warnings: Vec::new() }
    }

    pub fn with_warnings_of(self, project: &Project) -> Self {
        Self { warnings: project.take_warnings(), ..self }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::new(vec![*fault.problem], fault.exit_code)
    }
}

pub(crate) type Loaded<T> = Result<T, Fault>;

pub struct Loader<'a> {
    pub(crate) project: &'a Project,
    pub(crate) context: &'a dyn Context,
    /// The play being loaded.
    pub(crate) play: RefCell<PlayInProgress>,
    faults: RefCell<Vec<Fault>>,
    task_count: Cell<usize>,
    pub(crate) role_count: Cell<usize>,
    is_forgiving: bool,
}

#[derive(Default)]
pub(crate) struct PlayInProgress {
    pub(crate) folder: Arc<str>,
    pub(crate) layers: Vec<Layer>,
    pub(crate) public_roles: Vec<Arc<Role>>,
    /// Of the roles under `roles`, which come before the play's own.
    pub(crate) listed_handlers: Vec<Node>,
    /// Of imported and included roles, which come after.
    pub(crate) called_handlers: Vec<Node>,
}

impl<'a> Loader<'a> {
    pub fn new(project: &'a Project, context: &'a dyn Context) -> Self {
        Self {
            project,
            context,
            play: RefCell::default(),
            faults: RefCell::default(),
            task_count: Cell::new(0),
            role_count: Cell::new(0),
            is_forgiving: false,
        }
    }

    /// For reading, never for running: it leaves out what is at fault, with a warning.
    pub fn forgiving(self) -> Self {
        Self { is_forgiving: true, ..self }
    }

    /// Notes a fault and carries on, so that one slip does not hide the next.
    pub(crate) fn tolerate<T>(&self, loaded: Loaded<T>) -> Option<T> {
        let mut faults = self.faults.borrow_mut();
        loaded
            .map_err(|fault| {
                // A file that is imported twice has its faults once.
                if faults.len() < 100 && faults.iter().all(|known| known.problem != fault.problem) {
                    faults.push(fault);
                }
            })
            .ok()
    }

    pub(crate) fn finish<T>(&self, loaded: Loaded<T>) -> Result<T, Refusal> {
        let loaded = self.tolerate(loaded);
        let faults = self.faults.take();
        let exit_code = faults.first().map_or(0, |first| first.exit_code);
        let mut problems: Vec<_> = faults.into_iter().map(|fault| *fault.problem).collect();
        if self.is_forgiving && loaded.is_some() {
            problems.drain(..).for_each(|problem| self.project.warn(problem));
        }
        loaded.filter(|_| problems.is_empty()).ok_or(Refusal::new(problems, exit_code))
    }

    pub(crate) fn folder(&self) -> Arc<str> {
        self.play.borrow().folder.clone()
    }

    pub(crate) fn read(&self, path: &str, wanted_at: Span) -> Loaded<Value> {
        self.project.load_yaml(path).map_err(|problem| unreadable(problem, wanted_at))
    }

    pub(crate) fn variables_in(&self, path: &str, wanted_at: Span) -> Loaded<Arc<Map>> {
        self.project.load_map(path).map_err(|problem| unreadable(problem, wanted_at))
    }

    /// Templates a value with the variables that exist before the run.
    pub(crate) fn resolve(&self, value: &Value, heritage: &Heritage) -> Result<Value, Problem> {
        if value.as_str().is_some_and(|text| !text.contains('{')) {
            return Ok(value.clone());
        }
        let play = self.play.borrow();
        let mut layers: Vec<_> =
            play.public_roles.iter().flat_map(|role| role.exported()).collect();
        layers.extend(play.layers.iter().cloned());
        layers.extend(heritage.role.iter().flat_map(|used| used.layers.iter().cloned()));
        layers.extend(heritage.vars.iter().chain(&heritage.include_params).cloned());
        layers.sort_by_key(|layer| {
            if layer.level == Level::BlockVars { Level::TaskVars } else { layer.level }
        });
        self.context.resolve(value, &layers, &play.folder)
    }

    pub(crate) fn check_room(&self, heritage: &Heritage, span: Span) -> Loaded<()> {
        self.task_count.set(self.task_count.get() + 1);
        let static_path =
            heritage.path.iter().rev().take_while(|it| it.kind != EnclosureKind::Include);
        let cause = if static_path.count() > MAX_STATIC_DEPTH {
            format!("roles, imports and blocks are nested more than {MAX_STATIC_DEPTH} deep here")
        } else if heritage.path.len() > MAX_DEPTH {
            format!("roles, includes and blocks are nested more than {MAX_DEPTH} deep here")
        } else if self.role_count.get() > MAX_ROLES {
            format!("the playbook expands to more than {MAX_ROLES} roles and dependencies")
        } else if self.is_full() {
            format!("the playbook expands to more than {MAX_TASKS} tasks")
        } else {
            return Ok(());
        };
        // Nothing more is loaded, or a file that imports itself twice would never finish.
        self.task_count.set(MAX_TASKS + 1);
        // It ends the run, or a `rescue` that includes its own file would try again at each level.
        Err(Problem::new(span, cause).with_help("does a file import or include itself?").into())
    }

    pub(crate) fn is_full(&self) -> bool {
        self.task_count.get() > MAX_TASKS
    }
}

/// A missing or locked file is a general error; only bad YAML is a parse error.
fn unreadable(problem: Problem, wanted_at: Span) -> Fault {
    match problem.span.line {
        0 => Fault::general(Problem { span: wanted_at.or(problem.span), ..problem }),
        _ => problem.into(),
    }
}

pub(crate) fn mapping<'v>(value: &'v Value, what: &str) -> Result<&'v Map, Problem> {
    let cause = || format!("{what} must be a mapping of keywords, not a {}", value.type_name());
    value.as_map().ok_or_else(|| Problem::new(value.span, cause()))
}

pub(crate) fn list<'v>(value: &'v Value, what: &str) -> Result<&'v [Value], Problem> {
    if value.is_null() || value.as_list().is_some() {
        return Ok(value.listed());
    }
    let cause = format!("{what} must be a list, not a {}", value.type_name());
    Err(Problem::new(value.span, cause).with_help("start each entry with `- `"))
}

pub(crate) fn check_keywords<'k>(
    mut keys: impl Iterator<Item = &'k Value>,
    entry: Entry,
) -> Result<(), Problem> {
    match keys.find(|key| !key.as_str().is_some_and(|key| entry.takes(key))) {
        Some(key) => Err(unknown_keyword(key, entry)),
        None => Ok(()),
    }
}

pub(crate) fn unknown_keyword(key: &Value, entry: Entry) -> Problem {
    let word = key.to_string();
    let problem = Problem::new(key.span, format!("'{word}' is not a keyword of {}", entry.noun()));
    match (entry, word.as_str()) {
        (_, "else") => {
            problem.with_help("there is no else: write a second task with the opposite `when`")
        }
        (Entry::Block, "loop" | "with_items") => problem.with_help(
            "a block cannot loop: move its tasks to a file, and loop over `include_tasks`",
        ),
        (Entry::Play, _) if understudy_modules::find(&word).is_some() => {
            problem.with_help("this looks like a task: it belongs under a play's `tasks`")
        }
        _ => problem.suggesting(&word, entry.keywords()),
    }
}

pub fn check_variable_name(name: &Value) -> Result<(), Problem> {
    let is_valid = name.as_str().is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !["true", "True", "false", "False", "none", "None", "not"].contains(&name)
    });
    if is_valid {
        return Ok(());
    }
    Err(Problem::new(name.span, format!("Invalid variable name {name:?}."))
        .with_help("use letters, digits and underscores, and do not start with a digit"))
}
