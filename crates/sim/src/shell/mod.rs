//! `dash` and `bash`. The commands of a pipeline run one after another, and a background command
//! runs at once, at no cost in time.

mod arithmetic;
mod builtins;
mod conditional;
mod expand;
mod fields;
mod limits;
mod parameters;
mod parse;
pub(crate) mod pattern;
mod redirect;
mod run;
mod simple;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use brush_parser::ast::FunctionBody;
use understudy_system::{Error, Machine, Result};

use crate::programs::Table;
use crate::streams::Streams;
use crate::{Clock, Process, Session, not_simulated};
use variables::Variable;

pub(crate) const PROGRAMS: Table = &[("dash", |p| start(p, false)), ("bash", |p| start(p, true))];

struct Shell<'a> {
    session: &'a mut Session,
    streams: Streams,
    state: State,
}

/// What a subshell inherits, and cannot change for its parent.
#[derive(Clone, Default)]
struct State {
    is_bash: bool,
    /// It is running the text given to `-c`, and is no subshell.
    is_inline: bool,
    /// `$0`.
    name: String,
    arguments: Vec<String>,
    variables: BTreeMap<String, Variable>,
    functions: BTreeMap<String, Rc<FunctionBody>>,
    /// For each running function, what its `local`s hide.
    hidden: Vec<Vec<(String, Option<Variable>)>>,
    settings: BTreeSet<Setting>,
    status: i32,
    /// The status of the last `$(...)` in the command being expanded.
    substituted: Option<i32>,
    line: usize,
    on_exit: Option<String>,
    /// Something will test this command's status, so `set -e` does not apply.
    is_tested: bool,
    loops: usize,
    background_ends: Clock,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Setting {
    ExportAll,
    ExitOnError,
    NoGlob,
    NoUnset,
    PipeFail,
    Trace,
}

/// Why commands stopped following one another.
enum Stop {
    Exit(i32),
    Return(i32),
    Break(usize),
    Continue(usize),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Flow<T = i32> = std::result::Result<T, Stop>;

fn start(process: &mut Process, is_bash: bool) -> Result<i32> {
    let (name, args) = (process.called.to_owned(), process.args);
    let state = State { is_bash, name, ..State::default() };
    let mut shell = Shell { session: process.session, streams: process.streams.clone(), state };
    shell.import_environment();
    shell.until_exit(|shell| shell.follow_arguments(args))
}

impl Shell<'_> {
    fn follow_arguments(&mut self, args: &[String]) -> Flow {
        let (letters, operands) = self.read_settings(args, "cls")?;
        let script = match operands {
            [script, rest @ ..] if letters.contains('c') => {
                if let Some((name, arguments)) = rest.split_first() {
                    (self.state.name, self.state.arguments) = (name.clone(), arguments.to_vec());
                }
                self.state.is_inline = true;
                script.clone()
            }
            [path, arguments @ ..] if !letters.contains('s') => {
                let script = self.read_script(path, if self.state.is_bash { 127 } else { 2 })?;
                (self.state.name, self.state.arguments) = (path.clone(), arguments.to_vec());
                script
            }
            arguments => {
                self.state.arguments = arguments.to_vec();
                String::from_utf8_lossy(&self.streams.get(0).read_all()).into_owned()
            }
        };
        self.run_script(&script)
    }

    fn read_script(&mut self, path: &str, status: i32) -> Flow<String> {
        match self.session.read(path) {
            Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Err(Error::Os { errno, .. }) => {
                self.complain(&self.cannot("open", path, errno))?;
                Err(Stop::Exit(status))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Runs a whole shell or subshell, and then its `trap ... EXIT`.
    fn until_exit(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Result<i32> {
        let flow = work(self);
        self.exit_with(flow)
    }

    fn exit_with(&mut self, flow: Flow) -> Result<i32> {
        let status = match flow {
            Ok(status) | Err(Stop::Exit(status) | Stop::Return(status)) => status,
            Err(Stop::Break(_) | Stop::Continue(_)) => 0,
            Err(Stop::Failed(error)) => return Err(error),
        };
        self.state.status = status;
        match self.state.on_exit.take() {
            Some(script) => {
                let flow = self.run_script(&script).map(|_| status);
                self.exit_with(flow)
            }
            None => Ok(status),
        }
    }

    fn subshell(&mut self, streams: Streams, work: impl FnOnce(&mut Shell) -> Flow) -> Flow {
        let state = State { on_exit: None, is_inline: false, ..self.state.clone() };
        self.session.spend(state.variables.len() as u64 / 8)?;
        Ok(self.session.nested(|session| {
            session.forked(|session| Shell { session, streams, state }.until_exit(work))
        })?)
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.session.descend()?;
        let outcome = work(self);
        self.session.limits.depth -= 1;
        outcome
    }

    fn is_set(&self, setting: Setting) -> bool {
        self.state.settings.contains(&setting)
    }

    fn write(&mut self, descriptor: i32, text: &str) -> Flow<()> {
        Ok(self.streams.get(descriptor).write(self.session, text.as_bytes())?)
    }

    fn complain(&mut self, message: &str) -> Flow<()> {
        self.write(2, &format!("{}{message}\n", self.prefix()))
    }

    fn prefix(&self) -> String {
        let State { name, line, is_bash, .. } = &self.state;
        let word = if *is_bash { "line " } else { "" };
        format!("{name}: {word}{line}: ")
    }

    /// An error that ends the shell.
    fn abort<T>(&mut self, message: &str) -> Flow<T> {
        self.complain(message)?;
        Err(Stop::Exit(self.by_dialect(2, 1)))
    }

    fn by_dialect<T>(&self, dash: T, bash: T) -> T {
        if self.state.is_bash { bash } else { dash }
    }
}

fn unsupported<T>(what: &str) -> Flow<T> {
    Err(not_simulated(format!("{what} in a shell"), "").into())
}
