//! A lesson's folder, read. docs/lessons.md describes it. Every later release must open version 1.

use std::collections::BTreeMap;

use understudy_scenario::{File, Flags, Scenario};
use understudy_text::shell;
use understudy_value::{FileName, Map, Problem, Span, Value, yaml};

pub const MANIFEST: &str = "lesson.yml";
pub const TEXT: &str = "lesson.md";
const KEYS: &[&str] =
    &["version", "title", "chapter", "command", "opens", "predict", "fixed", "hints", "checks"];
const CHECK_KEYS: &[&str] = &["goal", "that", "hosts", "unseen", "flags", "after", "see"];
const FIXED_BY_DEFAULT: [&str; 2] = ["inventory.ini", "simulation.yml"];

/// By path from the top of a folder.
pub type Files = BTreeMap<String, File>;

#[derive(Clone, Debug)]
pub struct Lesson {
    pub title: String,
    pub chapter: String,
    /// Markdown.
    pub text: String,
    pub hints: Vec<String>,
    /// Whether the learner first guesses the grid of `start`.
    pub predict: bool,
    pub opens: Opens,
    pub start: Scenario,
    /// By name: the files that each lays over `start`. The first solution is the one shown.
    pub solutions: BTreeMap<String, Files>,
    pub(crate) cheats: BTreeMap<String, Files>,
    /// Checks put these back as they are in `start`.
    pub(crate) fixed: Vec<String>,
    pub(crate) checks: Vec<Check>,
}

/// The mode that the page starts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opens {
    Run,
    Check,
    Compare,
}

#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub(crate) goal: String,
    /// Conditions that must hold on each of `hosts`.
    pub(crate) that: Vec<Value>,
    pub(crate) hosts: Value,
    pub(crate) unseen: Files,
    pub(crate) flags: Flags,
    /// The runs before the one judged, whose changes stay on the hosts.
    pub(crate) after: Vec<Flags>,
    /// A glob for the task whose cell shows why.
    pub(crate) see: Option<String>,
}

impl Lesson {
    /// `folder` is what problems call the place where the files are.
    pub fn read(folder: &str, files: &Files) -> Result<Self, Problem> {
        let text = |name: &str| {
            let place = Span::of_file(&understudy_text::path::join(folder, name));
            let file = files
                .get(name)
                .ok_or_else(|| Problem::new(place, format!("a lesson needs a {name}")))?;
            let text = str::from_utf8(&file.content)
                .map_err(|_| Problem::new(place, "this file is not UTF-8 text"))?;
            Ok::<(&str, FileName), Problem>((text.trim_start_matches('\u{feff}'), place.file))
        };
        let (source, name) = text(MANIFEST)?;
        let document = yaml::parse(source, name, true)?;
        let manifest = Entry::of(&document, KEYS)?;
        let version = manifest.required("version")?;
        if version.as_int() != Some(1) {
            return Err(Problem::new(
                version.span,
                format!("this lesson is of version {version}; this Understudy reads version 1"),
            ));
        }
        let command = manifest.required("command")?;
        let checks = manifest
            .required("checks")?
            .listed()
            .iter()
            .map(|check| Check::read(check, command, files));
        Ok(Self {
            title: manifest.required("title")?.to_string(),
            chapter: manifest.texts("chapter").concat(),
            text: text(TEXT)?.0.to_owned(),
            hints: manifest.texts("hints"),
            predict: manifest.keys.is("predict"),
            opens: manifest.keys.get("opens").map_or(Ok(Opens::Run), opens)?,
            start: Scenario {
                files: under(files, "start"),
                flags: flags(command, &Value::null())?,
            },
            solutions: folders_under(files, "solutions"),
            cheats: folders_under(files, "cheats"),
            fixed: if manifest.keys.contains_key("fixed") {
                manifest.texts("fixed")
            } else {
                FIXED_BY_DEFAULT.map(str::to_owned).into()
            },
            checks: checks.collect::<Result<_, _>>()?,
        })
    }

    pub fn goals(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().map(|check| check.goal.as_str())
    }

    /// The starting project with other files laid over it.
    pub fn started_with(&self, changes: &Files) -> Files {
        self.start.files.clone().into_iter().chain(changes.clone()).collect()
    }
}

impl Check {
    fn read(written: &Value, command: &Value, files: &Files) -> Result<Self, Problem> {
        let check = Entry::of(written, CHECK_KEYS)?;
        let unseen = check.keys.get("unseen").map(|name| {
            let found =
                Some(under(files, &format!("unseen/{name}"))).filter(|found| !found.is_empty());
            found.ok_or_else(|| {
                Problem::new(name.span, format!("there are no files in unseen/{name}"))
            })
        });
        let after = check.keys.get("after").map_or(&[][..], Value::listed);
        Ok(Self {
            goal: check.required("goal")?.to_string(),
            that: check.required("that")?.listed().to_vec(),
            hosts: check
                .keys
                .get("hosts")
                .cloned()
                .unwrap_or_else(|| Value::from("all").at(written.span)),
            unseen: unseen.transpose()?.unwrap_or_default(),
            flags: flags(command, &check.keys.get("flags").into())?,
            after: after.iter().map(|more| flags(command, more)).collect::<Result<_, _>>()?,
            see: check.keys.get("see").map(Value::to_string),
        })
    }
}

/// A mapping whose keys are all known.
struct Entry<'a> {
    keys: &'a Map,
    span: Span,
}

impl<'a> Entry<'a> {
    fn of(written: &'a Value, known: &[&str]) -> Result<Self, Problem> {
        let keys = written.as_map().ok_or_else(|| {
            Problem::new(
                written.span,
                format!("expected a mapping with the keys {}", known.join(", ")),
            )
        })?;
        match keys.keys().find(|key| !key.as_str().is_some_and(|key| known.contains(&key))) {
            Some(key) => Err(Problem::new(key.span, format!("a lesson has no key '{key}' here"))
                .suggesting(&key.to_string(), known)),
            None => Ok(Self { keys, span: written.span }),
        }
    }

    fn required(&self, key: &str) -> Result<&'a Value, Problem> {
        self.keys
            .get(key)
            .filter(|value| value.is_truthy())
            .ok_or_else(|| Problem::new(self.span, format!("`{key}` is missing")))
    }

    fn texts(&self, key: &str) -> Vec<String> {
        self.keys.get(key).map_or(&[][..], Value::listed).iter().map(Value::to_string).collect()
    }
}

fn opens(written: &Value) -> Result<Opens, Problem> {
    match written.as_str() {
        Some("run") => Ok(Opens::Run),
        Some("check") => Ok(Opens::Check),
        Some("compare") => Ok(Opens::Compare),
        _ => Err(Problem::new(written.span, "`opens` must be run, check or compare")),
    }
}

fn flags(command: &Value, more: &Value) -> Result<Flags, Problem> {
    let span = more.span.or(command.span);
    let line = format!("{command} {}", more.as_str().unwrap_or_default());
    let words = shell::split(&line).map_err(|cause| Problem::new(span, cause.to_string()))?;
    Flags::from_arguments(words).map_err(|cause| Problem::new(span, cause))
}

fn under(files: &Files, folder: &str) -> Files {
    let inside = |path: &str| Some(path.strip_prefix(folder)?.strip_prefix('/')?.to_owned());
    files.iter().filter_map(|(path, file)| Some((inside(path)?, file.clone()))).collect()
}

fn folders_under(files: &Files, folder: &str) -> BTreeMap<String, Files> {
    let mut folders = BTreeMap::<String, Files>::new();
    for (path, file) in under(files, folder) {
        if let Some((name, rest)) = path.split_once('/') {
            folders.entry(name.to_owned()).or_default().insert(rest.to_owned(), file);
        }
    }
    folders
}
