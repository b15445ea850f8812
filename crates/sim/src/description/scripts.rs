//! Answers that the user wrote for programs and modules: `commands:` and `modules:`.

use std::sync::Arc;

use understudy_text::{glob, path};
use understudy_value::{Map, Problem, Value};

use super::files;
use super::read::Reader;
use crate::Host;

const SHELL_SYNTAX: [char; 9] = ['|', '&', ';', '<', '>', '(', '$', '`', '\n'];

/// The first that fits answers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scripts {
    pub(crate) commands: Vec<Script>,
    pub(crate) modules: Vec<Script>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Script {
    pattern: String,
    /// How many more calls it answers.
    times: Option<u32>,
    /// As written.
    pub keys: Map,
}

impl Script {
    /// Only `*` and `?` are special, so that a pasted command matches itself.
    fn matches(&self, text: &str) -> bool {
        self.times != Some(0) && glob::matches(&self.pattern.replace('[', "[[]"), text)
    }

    /// As written, with the calls that it has left.
    pub(crate) fn remaining(&self) -> Option<Map> {
        let mut keys = self.keys.clone();
        keys.extend(self.times.map(|times| ("times".into(), times.into())));
        (self.times != Some(0)).then_some(keys)
    }

    pub(crate) fn text(&self, key: &str) -> String {
        self.keys.get(key).map(Value::to_string).unwrap_or_default()
    }
}

/// What a `match` is compared with: the words, or the script that a shell is given.
pub(crate) fn command_line(argv: &[String]) -> String {
    match argv {
        [shell, option, script] if option == "-c" && shell.ends_with("sh") => {
            script.trim().to_owned()
        }
        _ => argv.join(" "),
    }
}

impl Host {
    /// The script for this command, whose effects have then happened.
    pub(crate) fn scripted_command(&mut self, argv: &[String]) -> Option<Script> {
        self.scripts.commands.first()?;
        let (line, called) = (command_line(argv), argv.first()?);
        let short =
            line.strip_prefix(called).map(|rest| format!("{}{rest}", path::basename(called)));
        // `appctl *` stands for that command in a pipeline, and not for the whole pipeline.
        let is_compound = line != argv.join(" ") && line.contains(SHELL_SYNTAX);
        let fits = |script: &Script| {
            (!is_compound || script.pattern.contains(SHELL_SYNTAX))
                && (script.matches(&line) || short.iter().any(|it| script.matches(it)))
        };
        let index = self.scripts.commands.iter().position(fits)?;
        self.answer(|scripts| &mut scripts.commands, self.scripts.commands[index].clone(), index)
    }

    pub(crate) fn scripted_module(&mut self, name: &str, args: &Map) -> Option<Script> {
        let short = |name: &'_ str| name.rsplit('.').next().unwrap_or_default().to_owned();
        let fits = |script: &Script| {
            let is_either_short = !name.contains('.') || !script.pattern.contains('.');
            let same_module =
                is_either_short && short(name) == short(&script.pattern) && script.times != Some(0);
            let mut wanted = script
                .keys
                .get("args")
                .and_then(Value::as_map)
                .into_iter()
                .flat_map(|it| it.iter());
            (script.matches(name) || same_module)
                && wanted.all(|(key, value)| args.get(key) == Some(value))
        };
        let index = self.scripts.modules.iter().position(fits)?;
        self.answer(|scripts| &mut scripts.modules, self.scripts.modules[index].clone(), index)
    }

    fn answer(
        &mut self,
        list: fn(&mut Scripts) -> &mut Vec<Script>,
        script: Script,
        index: usize,
    ) -> Option<Script> {
        if let Some(times) = script.times {
            list(Arc::make_mut(&mut self.scripts))[index].times = Some(times - 1);
        }
        if let Some(files) = script.keys.get("files") {
            files::apply(self, files, &mut Reader::default());
        }
        Some(script)
    }

    /// Whether a script stands for a program of this name.
    pub(crate) fn has_scripted_program(&self, name: &str) -> bool {
        let programs =
            self.scripts.commands.iter().filter_map(|script| script.pattern.split(' ').next());
        programs.map(|program| path::basename(program.trim_end_matches('*'))).any(|it| it == name)
    }
}

pub(super) fn read_commands(list: &Value, host: &Host, reader: &mut Reader) -> Vec<Script> {
    let scripts = read(
        list,
        "a scripted command",
        &["match", "stdout", "stderr", "rc", "times", "files"],
        reader,
    );
    for (key, value) in scripts.iter().flat_map(|script| &script.keys) {
        match key.as_str() {
            Some("stdout" | "stderr") => _ = reader.text(value),
            Some("rc") => _ = reader.number::<u8>(value),
            Some("files") => files::apply(&mut host.clone(), value, reader),
            _ => {}
        }
    }
    scripts
}

pub(super) fn read_modules(list: &Value, reader: &mut Reader) -> Vec<Script> {
    let scripts = read(list, "a scripted module", &["match", "args", "result", "times"], reader);
    for (key, value) in scripts.iter().flat_map(|script| &script.keys) {
        if matches!(key.as_str(), Some("args" | "result")) {
            reader.mapping(value, &format!("'{key}'"));
        }
    }
    scripts
}

fn read(list: &Value, what: &str, known: &[&str], reader: &mut Reader) -> Vec<Script> {
    let items = list.as_list().or_else(|| reader.wrong(list, "a list")).unwrap_or_default();
    let script = |item: &Value| {
        let keys = reader.keys(item, what, known);
        let Some(pattern) = keys.get("match") else {
            reader.problems.push(Problem::new(item.span, format!("{what} needs a 'match'")));
            return None;
        };
        let times = keys.get("times").and_then(|times| reader.number(times));
        Some(Script { pattern: reader.text(pattern)?.trim().to_owned(), times, keys })
    };
    items.iter().filter_map(script).collect()
}
