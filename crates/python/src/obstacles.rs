//! The tasks that are known, before a run, to be beyond it.

use std::collections::HashSet;
use std::sync::Arc;

use understudy_engine::Job;
use understudy_lang::{Analysis, Error};
use understudy_playbook::{Node, Play, RAW_PARAMS, Role, Task};
use understudy_project::split_name;
use understudy_text::path;
use understudy_value::{Map, Marks, Problem, Span, Value, map};

use crate::routing::BUILTIN;
use crate::{Lack, Library};

/// A template that holds one of these may never evaluate some of itself.
const BRANCHES: [&str; 4] = ["{%", " if ", " and ", " or "];

pub struct Obstacle {
    pub problem: Problem,
    /// No condition, loop or notification stands between the start of the run and it.
    pub is_certain: bool,
}

/// Also shows the library each playbook's and role's folder, in the order that Ansible loads them.
pub fn obstacles(job: &Job, library: &Library) -> Vec<Obstacle> {
    let plays: Vec<_> = job.playbooks().iter().flat_map(|playbook| &playbook.plays).collect();
    for play in &plays {
        library.add_home(&play.folder);
        play.roles.iter().for_each(|role| add_role(library, role));
    }
    let mut obstacles: Vec<Obstacle> = Vec::new();
    for play in plays {
        let (found, included) = Default::default();
        let mut survey = Survey { job, library, play, found, included, may_have_ended: false };
        play.sections.iter().for_each(|nodes| survey.walk(nodes, !job.starts_midway()));
        survey.walk(&play.handlers, false);
        // An earlier play may yet give it hosts.
        let has_hosts = !survey.found.is_empty() && job.has_hosts(play);
        let settle = |it: Obstacle| Obstacle { is_certain: it.is_certain && has_hosts, ..it };
        obstacles.extend(survey.found.into_iter().map(settle));
    }
    obstacles.sort_by_key(|it| !it.is_certain);
    let mut seen = HashSet::new();
    obstacles.retain(|it| seen.insert(it.problem.clone()));
    obstacles
}

fn add_role(library: &Library, role: &Role) {
    library.add_home(&role.path);
    role.dependencies.iter().for_each(|role| add_role(library, role));
}

struct Survey<'a> {
    job: &'a Job,
    library: &'a Library,
    play: &'a Play,
    found: Vec<Obstacle>,
    /// Each is followed once, which also ends an include that includes itself.
    included: HashSet<String>,
    may_have_ended: bool,
}

impl Survey<'_> {
    fn walk(&mut self, nodes: &[Node], is_certain: bool) {
        for node in nodes {
            match node {
                Node::Task(task) if self.job.selects(task) => self.task(task, is_certain),
                Node::Task(_) => {}
                Node::Role(role, body) => {
                    add_role(self.library, role);
                    self.walk(body, is_certain);
                }
                Node::Block(block) => {
                    self.walk(&block.body, is_certain);
                    self.walk(&block.rescue, false);
                    self.walk(&block.always, is_certain);
                }
            }
        }
    }

    fn task(&mut self, task: &Task, is_certain: bool) {
        let (action, guards) = (&task.action, &task.heritage.when);
        let is_reached = is_certain && !self.may_have_ended;
        let is_certain = is_reached && guards.is_empty() && task.looping.is_none();
        self.module(task, is_certain);
        action.args.values().for_each(|value| self.templates(value, is_certain));
        task.vars.iter().flat_map(|vars| vars.values()).for_each(|it| self.templates(it, false));
        if let Some(looping) = &task.looping {
            let is_certain = is_reached && guards.is_empty();
            self.templates(&looping.source, is_certain);
            looping.lookup.iter().for_each(|name| self.lookup(name, task.span, is_certain));
        }
        for (index, guard) in guards.iter().enumerate() {
            self.condition(&guard.clause, is_reached && index == 0 && task.looping.is_none());
        }
        let judges = task.changed_when.iter().chain(&task.failed_when).chain(&task.retry.until);
        judges.for_each(|clause| self.condition(clause, false));
        self.may_have_ended |= action.is("meta")
            && action.subject("").is_some_and(|it| it.to_string().starts_with("end_"));
        if action.is_dynamic_include() && !has_template(&action.args) {
            self.follow(task, is_certain);
        }
    }

    fn module(&mut self, task: &Task, is_certain: bool) {
        let (action, heritage) = (&task.action, &task.heritage);
        let name = action.written.to_string();
        let goes_to_host = action.module.is_some_and(|module| !module.is_run_by_engine());
        let own = self.library.own_module(&name).filter(|_| goes_to_host).map(|_| name.clone());
        let module = self.library.stand_in(&name, &action.args).or(own);
        let Some(module) = module.filter(|_| !name.contains('{')) else { return };
        let lack = match self.library.check(&module, &heritage.collections) {
            Err(lack) => lack,
            _ if task.background.as_ref().and_then(Value::as_int).is_some_and(|it| it > 0) => {
                Lack::background()
            }
            Ok(()) => return,
        };
        let cause = format!("Understudy cannot run '{name}': {}", lack.cause);
        // A template may come to a value that our own module takes.
        let is_certain = is_certain && (action.module.is_none() || !has_template(&action.args));
        self.note(action.written.span.or(task.span), Lack { cause, ..lack }, is_certain);
    }

    /// An include that does not load is reported when it is reached.
    fn follow(&mut self, include: &Task, is_certain: bool) {
        let (job, play) = (self.job, self.play);
        let args = match include.action.subject("file").map(Value::to_string) {
            Some(file) => {
                map! { RAW_PARAMS => job.with_loader(|it| it.included_path(play, include, &file)) }
            }
            None => include.action.args.clone(),
        };
        if self.included.insert(format!("{is_certain} {}", Value::from(args.clone())))
            && let Ok(expansion) = job.with_loader(|it| it.expand(play, include, &args, Map::new()))
        {
            self.walk(&expansion.nodes, is_certain);
            self.walk(&expansion.handlers, false);
        }
    }

    fn templates(&mut self, value: &Value, is_certain: bool) {
        let inner = value.as_list().into_iter().flatten();
        for inner in inner.chain(value.as_map().into_iter().flat_map(|map| map.values())) {
            self.templates(inner, is_certain);
        }
        if let Some(text) = value.as_str().filter(|it| it.contains('{') && may_call_plugin(it)) {
            self.plugins(Analysis::of_template(text, value.span), value, is_certain);
        }
    }

    fn condition(&mut self, clause: &Value, is_certain: bool) {
        if let Some(text) = clause.as_str().filter(|it| may_call_plugin(it)) {
            self.plugins(Analysis::of_expression(text, clause.span), clause, is_certain);
        }
    }

    fn plugins(&mut self, analysis: Result<Analysis, Error>, text: &Value, is_certain: bool) {
        if !text.marks.contains(Marks::TRUSTED) {
            return;
        }
        let analysis = analysis.unwrap_or_else(|error| Analysis {
            unknown_plugins: Vec::from_iter(unknown_plugin(&Problem::from(error).message)),
            ..Analysis::default()
        });
        let is_certain = is_certain
            && text.as_str().is_some_and(|text| !BRANCHES.iter().any(|it| text.contains(it)));
        analysis.lookups.iter().for_each(|(name, _)| self.lookup(name, text.span, is_certain));
        for (kind, name) in &analysis.unknown_plugins {
            if self.library.has_plugin(kind, name) {
                self.note(text.span, Lack::plugin(&format!("a {kind}"), name), is_certain);
            }
        }
    }

    fn lookup(&mut self, name: &str, span: Span, is_certain: bool) {
        let library = self.library;
        if !understudy_lookups::is_ours(name)
            && understudy_lookups::is_known(name, &library.project, &library.beside("."))
        {
            self.note(span, Lack::plugin("a lookup", name), is_certain);
        }
    }

    fn note(&mut self, span: Span, Lack { cause, remedy }: Lack, is_certain: bool) {
        self.found
            .push(Obstacle { problem: Problem::new(span, cause).with_help(remedy), is_certain });
    }
}

impl Library {
    /// Whether a filter or test that we lack is one in Python, rather than a slip of the pen.
    fn has_plugin(&self, kind: &str, name: &str) -> bool {
        if let Some((collection, _)) = split_name(name) {
            return ![BUILTIN, "ansible.legacy"].contains(&collection);
        }
        let controller = self.controller();
        let names_it = |file: String| {
            let code = controller.read(&file).unwrap_or_default();
            String::from_utf8_lossy(&code).split(['"', '\'']).any(|word| word == name)
        };
        self.beside(&format!("{kind}_plugins")).iter().any(|folder| {
            let files = controller.list(folder).unwrap_or_default();
            files.iter().map(|file| path::join(folder, file)).any(names_it)
        }) || self.route(BUILTIN, kind, name).is_ok_and(|route| !route.is_null())
    }
}

/// Spares most templates from being parsed twice.
fn may_call_plugin(text: &str) -> bool {
    text.contains(['|', '(']) || text.split_whitespace().any(|word| word == "is")
}

fn has_template(args: &Map) -> bool {
    args.values().any(|value| value.as_str().is_some_and(|text| text.contains('{')))
}

/// Outside a branch, a short name that we lack keeps a template from being parsed at all.
fn unknown_plugin(message: &str) -> Option<(&'static str, Arc<str>)> {
    ["filter", "test"].into_iter().find_map(|kind| {
        let (_, rest) = message.split_once(&format!("No {kind} named '"))?;
        Some((kind, rest.split('\'').next()?.into()))
    })
}
