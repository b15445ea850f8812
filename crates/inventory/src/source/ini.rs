//! INI inventories.

use indexmap::IndexMap;
use understudy_text::{lines, shell};
use understudy_value::{FileName, Map, Problem, Span, Value, yaml};

use super::{Failure, Loader, literal};
use crate::address::split_port;
use crate::{GroupId, UNGROUPED};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Hosts,
    Vars,
    Children,
}

/// A group that has been referred to, but has no section of hosts or children yet.
struct Undeclared {
    span: Span,
    parents: Vec<GroupId>,
}

struct Reader<'l> {
    loader: &'l mut Loader,
    group: GroupId,
    section: Section,
    undeclared: IndexMap<String, Option<Undeclared>>,
}

impl Loader {
    pub(super) fn ini(&mut self) -> Result<(), Failure> {
        self.require("ini")?;
        let (file, source) =
            (FileName::new(&self.current), self.project.read_value(&self.current)?);
        let mut reader = Reader {
            loader: self,
            group: UNGROUPED,
            section: Section::Hosts,
            undeclared: IndexMap::new(),
        };
        let text = source.as_str().unwrap_or_default().trim_start_matches('\u{feff}');
        for (line, number) in lines::split(text).zip(1..) {
            let start = Value::null().at(Span::new(file, number, 1)).marked(source.marks);
            let start = advanced(&start, &line[..line.len() - line.trim_start().len()]);
            reader.line(line.trim(), &start).map_err(|failure| advise(failure, line))?;
        }
        let Some((name, group)) =
            reader.undeclared.iter().find_map(|(name, group)| Some((name, group.as_ref()?)))
        else {
            return Ok(());
        };
        let problem = Problem::new(group.span, format!("the group '{name}' is not defined"));
        let problem = problem.with_help(format!("add a section [{name}], even an empty one"));
        Err(problem.suggesting(name, reader.loader.inventory.groups.keys()).into())
    }
}

impl Reader<'_> {
    /// `start` carries the line's position and marks.
    fn line(&mut self, line: &str, start: &Value) -> Result<(), Failure> {
        let span = start.span;
        if line.is_empty() || line.starts_with(['#', ';']) {
            return Ok(());
        }
        if let Some((name, kind)) = header(line) {
            return Ok(self.enter(name, kind, span)?);
        }
        if line.starts_with('[') && line.ends_with(']') {
            return Err(Problem::new(
                span,
                format!("{line} is no valid section: a group's name cannot hold spaces"),
            )
            .into());
        }
        match self.section {
            Section::Hosts => self.hosts(line, start),
            Section::Children => Ok(self.child(line, span)?),
            Section::Vars => {
                let (key, text) =
                    line.split_once('=').ok_or_else(|| Problem::new(span, "expected key=value"))?;
                let at = advanced(start, &line[..line.len() - text.trim_start().len()]);
                warn_of_curly_quotes(self.loader, text.trim(), &at);
                let (key, value) =
                    (Value::from(key.trim()).at(span), literal::parse(text.trim(), &at));
                Ok(self.loader.inventory.set_group_var(self.group, key, value)?)
            }
        }
    }

    fn enter(&mut self, name: &str, kind: &str, span: Span) -> Result<(), Problem> {
        self.section = match kind {
            "hosts" => Section::Hosts,
            "vars" => Section::Vars,
            "children" => Section::Children,
            _ => {
                let problem =
                    Problem::new(span, format!("the section [{name}:{kind}] has an unknown type"));
                return Err(problem
                    .with_help("it must be `vars` or `children`")
                    .suggesting(kind, ["vars", "children"]));
            }
        };
        if self.section == Section::Vars && !self.exists(name) {
            self.undeclared(name, span);
        }
        self.group = self.loader.inventory.group(name, span)?;
        if self.section != Section::Vars
            && let Some(Undeclared { span, parents }) =
                self.undeclared.get_mut(name).and_then(Option::take)
        {
            for parent in parents {
                self.loader.inventory.add_child(parent, self.group, span)?;
            }
        }
        Ok(())
    }

    fn exists(&self, group: &str) -> bool {
        self.loader.inventory.has_group(&self.loader.inventory.settled_name(group))
    }

    fn undeclared(&mut self, name: &str, span: Span) -> &mut Undeclared {
        self.undeclared
            .entry(name.to_owned())
            .or_default()
            .get_or_insert(Undeclared { span, parents: Vec::new() })
    }

    fn child(&mut self, line: &str, span: Span) -> Result<(), Problem> {
        let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if !is_group_name(name) || !is_comment(rest) {
            return Err(Problem::new(span, "expected the name of one group"));
        }
        let parent = self.group;
        if self.exists(name) {
            let child = self.loader.inventory.group(name, span)?;
            self.loader.inventory.add_child(parent, child, span)?;
        } else {
            self.undeclared(name, span).parents.push(parent);
        }
        Ok(())
    }

    fn hosts(&mut self, line: &str, start: &Value) -> Result<(), Failure> {
        let fail = |message: String| Problem::new(start.span, message);
        let words = shell::split_with_comments(line).map_err(|error| fail(error.to_string()))?;
        let Some((pattern, assignments)) = words.split_first() else { return Ok(()) };
        if pattern == "---" || split_port(pattern).0.ends_with(':') {
            let help = "if this file is YAML, its name should end in .yml";
            return Err(fail(format!("'{pattern}' is not a host's name")).with_help(help).into());
        }
        if pattern.contains('\u{a0}') {
            let cause = "a no-break space joins this host's name to what follows it".to_owned();
            return Err(fail(cause).with_help("retype it as a plain space").into());
        }
        let (mut vars, mut at, mut rest) = (Map::new(), start.clone(), line);
        for (word, number) in assignments.iter().zip(2..) {
            // The word itself is not shown: it may be the rest of a password.
            let stray = || {
                fail(format!("expected key=value as word {number}"))
                    .with_help("quote a value that has spaces")
            };
            let (key, text) = word.split_once('=').ok_or_else(stray)?;
            // A quoted key is not found, and the search is then given up for the whole line.
            let found = rest.find(&word[..=key.len()]);
            let (before, after) = found.map_or(("", ""), |offset| rest.split_at(offset));
            (at, rest) = (advanced(&at, before), after);
            warn_of_curly_quotes(self.loader, text, &at);
            vars.insert(
                Value::from(key).at(at.span),
                literal::parse(text, &advanced(&at, &word[..=key.len()])),
            );
        }
        self.loader.add_hosts(pattern, self.group, &vars, start.span)
    }
}

/// The name and kind in `[name]` or `[name:kind]`.
fn header(line: &str) -> Option<(&str, &str)> {
    let (inside, rest) = line.strip_prefix('[')?.split_once(']')?;
    let (name, kind) = inside.split_once(':').unwrap_or((inside, "hosts"));
    let is_word = !kind.is_empty() && kind.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_group_name(name) && is_word && is_comment(rest)).then_some((name, kind))
}

fn is_group_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || matches!(c, ':' | ']'))
}

fn is_comment(text: &str) -> bool {
    text.trim_start().chars().next().is_none_or(|c| c == '#')
}

fn advanced(place: &Value, over: &str) -> Value {
    place.clone().at(Span { column: place.span.column + over.chars().count() as u32, ..place.span })
}

fn warn_of_curly_quotes(loader: &Loader, text: &str, at: &Value) {
    yaml::curly_quotes(text, at.span).into_iter().for_each(|it| loader.project.warn(it));
}

fn advise(failure: Failure, line: &str) -> Failure {
    match failure {
        Failure::Unparsed(problem) if line.contains(['“', '”', '‘', '’']) => {
            problem.with_help("this line has curly quotes, which quote nothing: use \" or '").into()
        }
        failure => failure,
    }
}
