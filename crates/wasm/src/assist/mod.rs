//! Completion and hover, from the declarations and from the last run.

mod cursor;

use understudy_insight::{Kind, Shown, VariableView};
use understudy_modules::{Module, Parameter};
use understudy_playbook::keywords::Entry;
use understudy_protocol::{Complete, Description, Suggestion};
use understudy_trace::StepId;

use self::cursor::Context;
use crate::session::Last;

pub(crate) fn complete(last: Option<&Last>, at: &Complete) -> Vec<Suggestion> {
    let viewpoint = last.and_then(|last| Viewpoint::new(last, at));
    match cursor::read(&at.path, &at.before).1 {
        Context::Keyword(entry) => {
            let takes_module = matches!(entry, Entry::Task | Entry::Handler);
            let modules = understudy_modules::all().filter(|_| takes_module);
            let modules = modules.map(|module| suggest(module.name, module.summary, ":"));
            entry
                .keywords()
                .map(|keyword| suggest(keyword, "keyword", ": "))
                .chain(modules)
                .collect()
        }
        Context::Parameter { module } => {
            let parameters =
                understudy_modules::find(module).into_iter().flat_map(Module::parameters);
            parameters
                .filter(|it| it.implemented)
                .map(|it| suggest(it.name, it.help, ": "))
                .collect()
        }
        Context::Choice { module, parameter } => {
            let choices = find_parameter(module, parameter).map_or(&[][..], |it| it.choices);
            choices.iter().map(|choice| suggest(choice, "", "")).collect()
        }
        Context::Filter => {
            understudy_lang::filter_names().map(|name| suggest(name, "filter", "")).collect()
        }
        Context::Test => {
            understudy_lang::test_names().map(|name| suggest(name, "test", "")).collect()
        }
        Context::Variable(path) => viewpoint.and_then(|it| it.names(&path)).unwrap_or_default(),
        Context::OwnKey | Context::Prose => Vec::new(),
    }
}

pub(crate) fn describe(last: Option<&Last>, at: &Complete) -> Option<Description> {
    match cursor::read(&at.path, &at.before) {
        (word, Context::Keyword(Entry::Task | Entry::Handler)) => {
            understudy_modules::find(word).map(module)
        }
        (word, Context::Parameter { module }) => find_parameter(module, word).map(parameter),
        (word, Context::Variable(mut path)) => {
            path.push(word);
            Viewpoint::new(last?, at)?.describe(&path)
        }
        (word, Context::OwnKey) => Viewpoint::new(last?, at)?.describe(&[word]),
        _ => None,
    }
}

fn suggest(label: &str, detail: &str, suffix: &str) -> Suggestion {
    Suggestion {
        label: label.to_owned(),
        detail: detail.replace('`', ""),
        suffix: suffix.to_owned(),
    }
}

fn find_parameter(module: &str, name: &str) -> Option<&'static Parameter> {
    understudy_modules::find(module)?.parameter(name)
}

fn module(module: &Module) -> Description {
    let support = format!(
        "Check mode: {}. Diff mode: {}.",
        module.check_mode.name(),
        module.diff_mode.name()
    );
    Description {
        title: module.name.to_owned(),
        value: String::new(),
        notes: vec![module.summary.replace('`', ""), support],
    }
}

fn parameter(parameter: &Parameter) -> Description {
    let notes = [
        Some(parameter.help.replace('`', "")),
        (!parameter.choices.is_empty())
            .then(|| format!("One of {}.", parameter.choices.join(", "))),
        parameter.default.map(|default| format!("The default is {default}.")),
        parameter.required.then(|| "Required.".to_owned()),
        (!parameter.implemented).then(|| "Understudy does not implement it.".to_owned()),
    ];
    let title = format!("{}: {}", parameter.name, parameter.kind.name());
    Description { title, value: String::new(), notes: notes.into_iter().flatten().collect() }
}

/// The variables as one step saw them on the selected host.
struct Viewpoint<'a> {
    last: &'a Last,
    step: StepId,
    host: &'a str,
}

impl<'a> Viewpoint<'a> {
    /// That of the task at the cursor, or of the selected one if the cursor is in none.
    fn new(last: &'a Last, at: &'a Complete) -> Option<Self> {
        let cell = at.cell.as_ref()?;
        let line = u32::try_from(at.before.split('\n').count()).ok()?;
        let run = &last.shown.run;
        let rows = run.rows().iter().filter(|row| row.entries.contains_key(&*cell.host));
        let places = rows.map(|row| (run.place(row.step.span), row.step.id));
        let above = places.filter(|(place, _)| place.file == at.path && place.line <= line);
        let nearest = above.min_by_key(|(place, _)| line - place.line).map(|(_, step)| step);
        let step = nearest.or_else(|| last.sheet.source(cell.row)?.real)?;
        Some(Self { last, step, host: &cell.host })
    }

    fn names(&self, path: &[&str]) -> Option<Vec<Suggestion>> {
        if path.is_empty() {
            let names = self.last.shown.finished.names(self.step, self.host);
            return Some(names.iter().map(|name| suggest(name, "variable", "")).collect());
        }
        let (_, shown) = self.follow(path)?;
        let entries = shown.value.0.as_map()?.iter();
        Some(
            entries
                .map(|(key, value)| suggest(&key.to_string(), Kind::of(value).word(), ""))
                .collect(),
        )
    }

    fn describe(&self, path: &[&str]) -> Option<Description> {
        let (variable, shown) = self.follow(path)?;
        let winner = variable.definitions.first()?;
        let place = winner.place.as_ref().map(|place| format!(", {place}")).unwrap_or_default();
        let mut notes = vec![format!("{}, from {}{place}", shown.kind.word(), winner.source)];
        notes.extend(shown.made_up.then(|| "Nobody measured it.".to_owned()));
        Some(Description {
            title: format!("{} on {}", path.join("."), self.host),
            value: shown.to_string(),
            notes,
        })
    }

    fn follow(&self, path: &[&str]) -> Option<(VariableView, Shown)> {
        let (name, keys) = path.split_first()?;
        let side = &self.last.shown;
        let variable = side.run.variable(&side.finished.provenance(self.step, self.host, name)?);
        let shown = match keys {
            [] => variable.value.clone(),
            _ => Shown::new(
                keys.iter().try_fold(&variable.value.value.0, |value, key| value.get(key))?,
                false,
            ),
        };
        Some((variable, shown))
    }
}
