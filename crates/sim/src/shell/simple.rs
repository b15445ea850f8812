//! A simple command: assignments, words and redirections, then a function, a builtin or a program.

use brush_parser::ast::{
    Assignment, AssignmentName, AssignmentValue, CommandPrefixOrSuffixItem as Item, FunctionBody,
    SimpleCommand,
};
use understudy_system::{Errno, Error};

use super::{Flow, Setting, Shell, Stop, unsupported};

const ONLY_IN_BASH: [&str; 7] = ["[[", "declare", "let", "popd", "pushd", "shopt", "source"];
/// Bash numbers the descriptors of `<(...)` downwards from here.
const FIRST_SUBSTITUTED: i32 = 63;

impl Shell<'_> {
    pub(super) fn run_simple(&mut self, command: &SimpleCommand) -> Flow {
        self.state.substituted = None;
        let before = || command.prefix.iter().flat_map(|prefix| &prefix.0);
        let after = || command.suffix.iter().flat_map(|suffix| &suffix.0);
        let words = self.expand_command(command)?;
        let assignments: Vec<_> = before()
            .filter_map(|item| if let Item::AssignmentWord(it, _) = item { Some(it) } else { None })
            .collect();
        let redirects = before()
            .chain(after())
            .filter_map(|item| if let Item::IoRedirect(it) = item { Some(it) } else { None });
        match &words[..] {
            [] => {
                assignments.iter().try_for_each(|assignment| self.run_assignment(assignment))?;
                self.redirected(redirects, |shell| Ok(shell.state.substituted.unwrap_or(0)))
            }
            [only] if only == "exec" => {
                let mut kept = None;
                let status = self.redirected(redirects, |shell| {
                    kept = Some(shell.streams.clone());
                    Ok(0)
                })?;
                self.streams = kept.ok_or(Stop::Exit(status))?;
                Ok(0)
            }
            _ => self.with_assignments(&assignments, |shell| {
                shell.trace(&words)?;
                shell.redirected(redirects, |shell| shell.invoke(&words))
            }),
        }
    }

    fn expand_command(&mut self, command: &SimpleCommand) -> Flow<Vec<String>> {
        let name = command.word_or_name.as_ref().map_or("", |word| &word.value);
        let declares = matches!(name, "export" | "local" | "readonly" | "declare");
        let mut words = self.expand(name)?;
        let mut descriptor = FIRST_SUBSTITUTED;
        for item in command.suffix.iter().flat_map(|suffix| &suffix.0) {
            match item {
                Item::AssignmentWord(Assignment { value: AssignmentValue::Array(_), .. }, _) => {
                    return unsupported(&format!("an array given to `{name}`"));
                }
                Item::AssignmentWord(_, word) if declares => {
                    let (name, value) = word.value.split_once('=').unwrap_or_default();
                    words.push(format!("{name}={}", self.expand_whole(value)?.text));
                }
                Item::Word(word) | Item::AssignmentWord(_, word) => {
                    words.extend(self.expand(&word.value)?);
                }
                Item::ProcessSubstitution(kind, inner) => {
                    let stream = self.substitute_process(kind, inner)?;
                    self.streams.0.insert(descriptor, stream);
                    words.push(format!("/dev/fd/{descriptor}"));
                    descriptor -= 1;
                }
                Item::IoRedirect(_) => {}
            }
        }
        Ok(words)
    }

    fn run_assignment(&mut self, assignment: &Assignment) -> Flow<()> {
        let AssignmentName::VariableName(name) = &assignment.name else {
            return unsupported("assigning to an array's element");
        };
        let mut kept = if assignment.append { self.array(name).to_vec() } else { Vec::new() };
        match &assignment.value {
            AssignmentValue::Scalar(word) => {
                let value = self.expand_whole(&word.value)?.text;
                self.trace(&[format!("{name}={value}")])?;
                self.assign(name, kept.into_iter().next().unwrap_or_default() + &value)
            }
            AssignmentValue::Array(elements) => {
                for (key, word) in elements {
                    if key.is_some() {
                        return unsupported("an array with keys");
                    }
                    kept.extend(self.expand(&word.value)?);
                }
                self.session.spend(kept.len() as u64)?;
                self.set_array(name, kept);
                Ok(())
            }
        }
    }

    /// `NAME=value command`.
    fn with_assignments(
        &mut self,
        list: &[&Assignment],
        work: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let mut hidden = Vec::new();
        for assignment in list {
            let name = assignment.name.to_string();
            hidden.push((name.clone(), self.state.variables.get(&name).cloned()));
            self.run_assignment(assignment)?;
            self.state.variables.entry(name).or_default().exported = true;
        }
        let outcome = work(self);
        self.reveal(hidden);
        outcome
    }

    fn trace(&mut self, words: &[String]) -> Flow<()> {
        if self.is_set(Setting::Trace) {
            self.write(2, &format!("+ {}\n", words.join(" ")))
        } else {
            Ok(())
        }
    }

    fn invoke(&mut self, words: &[String]) -> Flow {
        let Some((name, arguments)) = words.split_first() else { return Ok(0) };
        match self.state.functions.get(name).cloned() {
            Some(body) => self.call(&body, arguments),
            None => self.run_builtin_or_program(words),
        }
    }

    pub(super) fn run_builtin_or_program(&mut self, words: &[String]) -> Flow {
        let Some((name, arguments)) = words.split_first() else { return Ok(0) };
        match self.builtin(name) {
            Some(builtin) => self.nested(|shell| builtin(shell, arguments)),
            None => self.run_program_named(words),
        }
    }

    fn call(&mut self, body: &FunctionBody, arguments: &[String]) -> Flow {
        let outer = std::mem::replace(&mut self.state.arguments, arguments.to_vec());
        self.state.hidden.push(Vec::new());
        let outcome = self.run_compound(&body.0, &body.1);
        let hidden = self.state.hidden.pop().unwrap_or_default();
        self.reveal(hidden);
        self.state.arguments = outer;
        if let Err(Stop::Return(status)) = outcome { Ok(status) } else { outcome }
    }

    fn launch(&mut self, words: &[String]) -> understudy_system::Result<i32> {
        match words.first() {
            Some(name) if !self.state.is_bash && ONLY_IN_BASH.contains(&name.as_str()) => {
                Err(Error::os(Errno::NotFound, name))
            }
            _ => self.session.launch(words, &self.streams),
        }
    }

    pub(super) fn run_program_named(&mut self, words: &[String]) -> Flow {
        self.export_environment();
        let name = words.first().map_or("", String::as_str);
        let (status, cause) = match self.launch(words) {
            Err(error) if error.is(Errno::NotExecutable) => {
                let shell = self.by_dialect("/bin/sh", "/bin/bash").to_owned();
                let script = self.session.locate(name)?.unwrap_or_default();
                let argv = [shell, script].into_iter().chain(words.iter().skip(1).cloned());
                return Ok(self.session.launch(&Vec::from_iter(argv), &self.streams)?);
            }
            Err(error) if error.is(Errno::NotFound) => {
                match (self.state.is_bash, name.contains('/')) {
                    (false, _) => (127, "not found".to_owned()),
                    (true, false) => (127, "command not found".to_owned()),
                    (true, true) => (127, Errno::NotFound.to_string()),
                }
            }
            Err(Error::Os { errno, .. }) => (126, errno.to_string()),
            outcome => return Ok(outcome?),
        };
        self.complain(&format!("{name}: {cause}"))?;
        Ok(status)
    }
}
