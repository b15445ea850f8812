//! Laying tasks out in the order that a host would meet them, through their includes.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use understudy_engine::Job;
use understudy_insight::{Finding, Outline, Test};
use understudy_playbook::{Action, Heritage, Node, Play, RAW_PARAMS, Task};
use understudy_project::Project;
use understudy_text::{glob, path};
use understudy_trace::{Enclosure, EnclosureKind};
use understudy_value::{FileName, Map, Span, Value, map};

use crate::discover::is_role;
use crate::sketch::Sketcher;

pub(crate) struct Outliner<'a> {
    project: &'a Project,
    job: &'a Job,
    sketcher: Sketcher<'a>,
    findings: Vec<Finding>,
    tasks_seen: FxHashSet<Span>,
    files_seen: FxHashSet<FileName>,
}

/// One play on its way to being an outline.
struct Draft<'p> {
    play: &'p Play,
    outline: Outline,
    handlers: Vec<Node>,
    /// Each is laid out once, which also ends an include that includes itself.
    included: FxHashSet<String>,
    layers_seen: FxHashSet<Span>,
}

impl<'a> Outliner<'a> {
    pub(crate) fn new(project: &'a Project, job: &'a Job) -> Self {
        let (findings, tasks_seen, files_seen) = Default::default();
        Self { project, job, sketcher: Sketcher::new(project), findings, tasks_seen, files_seen }
    }

    pub(crate) fn finish(self) -> (Vec<Finding>, usize) {
        (self.findings, self.tasks_seen.len())
    }

    pub(crate) fn playbook(&mut self, file: &str) {
        match self.job.with_loader(|loader| loader.forgiving().playbook(file)) {
            Ok(playbook) => playbook.plays.iter().for_each(|play| self.play(play)),
            Err(refusal) => refusal.problems.into_iter().for_each(|it| self.project.warn(it)),
        }
    }

    /// From `main`, or from another of its task files.
    pub(crate) fn role(&mut self, folder: &str, tasks_from: Option<&str>) {
        let main = ["main.yml", "main.yaml"].map(|name| format!("{folder}/tasks/{name}"));
        if tasks_from.is_some() || !main.iter().any(|file| self.has_seen(file)) {
            let args = map! { "name" => folder, "tasks_from" => tasks_from };
            self.alone(Action::new("include_role", args), folder);
        }
    }

    /// For a file that nothing has been seen to include.
    pub(crate) fn task_file(&mut self, file: &str) {
        if self.has_seen(file) {
            return;
        }
        match file
            .rsplit_once("/tasks/")
            .filter(|(role, _)| is_role(&**self.project.controller(), role))
        {
            Some((role, name)) => self.role(role, Some(name)),
            None => self.alone(Action::new("include_tasks", map! { "file" => file }), file),
        }
    }

    fn has_seen(&self, file: &str) -> bool {
        self.files_seen.contains(&FileName::new(file))
    }

    /// Outlines a play that has only this include.
    fn alone(&mut self, include: Action, target: &str) {
        let span = Span::of_file(target);
        let include =
            Node::Task(Arc::new(Task::implicit(None, include, Heritage::default(), span)));
        self.play(&Play {
            span,
            folder: path::dirname(target).into(),
            hosts: Value::null(),
            written: Map::new(),
            vars: Arc::default(),
            heritage: Heritage::default(),
            sections: [Vec::new(), vec![include], Vec::new()],
            handlers: Vec::new(),
            roles: Vec::new(),
        });
    }

    fn play(&mut self, play: &Play) {
        let outline = Outline {
            folder: self.project.controller().current_dir(),
            tasks: Vec::new(),
            variables: Map::clone(&play.vars).into_iter().collect(),
        };
        let (included, layers_seen) = Default::default();
        let mut draft =
            Draft { play, outline, handlers: play.handlers.clone(), included, layers_seen };
        play.sections.iter().for_each(|nodes| self.lay_out(nodes, &[], &mut draft));
        let handlers = std::mem::take(&mut draft.handlers);
        self.lay_out(&handlers, &[], &mut draft);
        self.findings.extend(draft.outline.findings());
    }

    /// `gates` are the conditions of the includes that led here.
    fn lay_out(&mut self, nodes: &[Node], gates: &[Test], draft: &mut Draft<'_>) {
        for task in Node::tasks(nodes) {
            if !task.is_implicit {
                self.tasks_seen.insert(task.span);
                self.files_seen.insert(task.span.file);
                draft.outline.tasks.push(self.sketcher.sketch(task, gates, &draft.play.folder));
                draft.note_variables(task);
            }
            if task.action.is_dynamic_include() {
                self.follow(task, gates, draft);
            }
        }
    }

    fn follow(&mut self, include: &Task, gates: &[Test], draft: &mut Draft<'_>) {
        let within =
            Enclosure { kind: EnclosureKind::Include, name: "".into(), span: include.span };
        let own = crate::sketch::guards(include).filter(|it| it.inherited_from.is_none());
        let own = own.map(|test| Test { inherited_from: Some(within.clone()), ..test });
        let gates: Vec<_> = gates.iter().cloned().chain(own).collect();
        for args in self.targets(include, draft.play) {
            if !draft.included.insert(Value::from(args.clone()).to_string()) {
                continue;
            }
            let expand = |loader: understudy_playbook::Loader<'_>| {
                loader.forgiving().expand(draft.play, include, &args, Map::new())
            };
            match self.job.with_loader(expand) {
                Ok(expansion) => {
                    draft.handlers.extend(expansion.handlers);
                    self.lay_out(&expansion.nodes, &gates, draft);
                }
                Err(refusal) => refusal.problems.into_iter().for_each(|it| self.project.warn(it)),
            }
        }
    }

    /// The arguments that an include may come to: `setup-{{ os }}.yml` is each file that fits.
    fn targets(&self, include: &Task, play: &Play) -> Vec<Map> {
        let args = &include.action.args;
        let Some(file) = include.action.subject("file").map(Value::to_string) else {
            let is_templated =
                args.values().any(|it| it.as_str().is_some_and(|it| it.contains('{')));
            return Vec::from_iter((!is_templated).then(|| args.clone()));
        };
        let files = match file.split_once('{').zip(file.rsplit_once('}')) {
            None => vec![self.job.with_loader(|loader| loader.included_path(play, include, &file))],
            Some((("", _), _)) => Vec::new(),
            Some(((start, _), (_, end))) => {
                let beside = path::dirname(include.span.file.as_str());
                let pattern = path::join(beside, &format!("{start}*{end}"));
                let folder = path::dirname(&pattern);
                let names = self.project.controller().list(folder).unwrap_or_default().into_iter();
                let files = names.map(|name| path::join(folder, &name));
                files.filter(|file| glob::matches(&pattern, file)).collect()
            }
        };
        files.into_iter().map(|file| map! { RAW_PARAMS => file }).collect()
    }
}

impl Draft<'_> {
    fn note_variables(&mut self, task: &Task) {
        let of_role = task.heritage.role.iter().flat_map(|used| &used.layers);
        for layer in of_role.chain(&task.heritage.vars).chain(&task.heritage.include_params) {
            if layer.vars.keys().next().is_some_and(|first| self.layers_seen.insert(first.span)) {
                self.outline.variables.extend(Map::clone(&layer.vars));
            }
        }
    }
}
