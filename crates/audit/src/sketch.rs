//! What one task says and reads, as it is written.

use rustc_hash::FxHashMap;
use understudy_insight::{Reading, Sketch, Test};
use understudy_lang::{Analysis, Read, is_template};
use understudy_playbook::Task;
use understudy_project::Project;
use understudy_text::path;
use understudy_trace::{Keyword, Phase};
use understudy_value::{Data, Marks, Value};

pub(crate) struct Sketcher<'a> {
    project: &'a Project,
    templates: FxHashMap<String, Vec<Reading>>,
}

impl<'a> Sketcher<'a> {
    pub(crate) fn new(project: &'a Project) -> Self {
        Self { project, templates: FxHashMap::default() }
    }

    pub(crate) fn sketch(&mut self, task: &Task, gates: &[Test], playbook_dir: &str) -> Sketch {
        let written = task.action.written.to_string();
        let module = written.rsplit('.').next().unwrap_or_default().to_owned();
        let mut readings = readings(task);
        if module == "template" {
            readings.extend(self.template(task, playbook_dir).into_iter().flatten().cloned());
        }
        let check_mode = task.heritage.values_of("check_mode").next();
        let arguments = task.action.args.iter().map(|(name, it)| (name.to_string(), it.clone()));
        Sketch {
            name: task.name.as_ref().map_or(written, Value::to_string),
            module,
            span: task.span,
            arguments: arguments.collect(),
            register: task.register.first().map(|register| register.name.clone()),
            forced_by: check_mode.filter(|it| it.to_flag() == Some(false)).map(|it| it.span),
            tests: gates.iter().cloned().chain(guards(task)).chain(judgements(task)).collect(),
            readings,
        }
    }

    fn template(&mut self, task: &Task, playbook_dir: &str) -> Option<&Vec<Reading>> {
        let role = task.heritage.role.iter().map(|used| used.role.path.as_str());
        let folders = role.chain([path::dirname(task.span.file.as_str()), playbook_dir]);
        let source = task.action.args.text("src")?;
        let file = self.project.find(&Vec::from_iter(folders), "templates", source)?;
        Some(self.templates.entry(file).or_insert_with_key(|file| {
            let text = self.project.read_text(file).ok();
            let analysis = text.and_then(|text| Analysis::of_file(file, &text).ok());
            convert(analysis, Phase::Template)
        }))
    }
}

pub(crate) fn guards(task: &Task) -> impl Iterator<Item = Test> {
    task.heritage.when.iter().map(|guard| Test {
        inherited_from: guard.inherited_from.clone(),
        ..test(Keyword::When, Phase::When, &guard.clause)
    })
}

fn judgements(task: &Task) -> impl Iterator<Item = Test> {
    let asserted = task.action.args.get("that").filter(|_| task.action.is("assert"));
    [
        (Keyword::ChangedWhen, Phase::Judgement, task.changed_when.as_slice()),
        (Keyword::FailedWhen, Phase::Judgement, &task.failed_when),
        (Keyword::Until, Phase::Judgement, &task.retry.until),
        (Keyword::That, Phase::When, asserted.map_or(&[], Value::listed)),
    ]
    .into_iter()
    .flat_map(|(keyword, phase, clauses)| clauses.iter().map(move |it| test(keyword, phase, it)))
}

fn test(keyword: Keyword, phase: Phase, clause: &Value) -> Test {
    let readings = of_expression(clause, phase);
    Test { keyword, text: clause.to_string(), span: clause.span, inherited_from: None, readings }
}

fn readings(task: &Task) -> Vec<Reading> {
    let looped = task.looping.iter().map(|looping| (&looping.source, Phase::Loop));
    let keywords = ["ignore_errors", "check_mode", "delegate_to"].into_iter();
    let keywords = keywords.flat_map(|name| task.heritage.values_of(name));
    let own_vars = task.vars.iter().flat_map(|vars| vars.values());
    let arguments = task.action.args.values().chain(own_vars).map(|it| (it, Phase::Arguments));
    let values = looped.chain(keywords.map(|it| (it, Phase::Keywords))).chain(arguments);
    let printed = task.action.args.get("var").filter(|_| task.action.is("debug"));
    let printed = printed.into_iter().flat_map(|var| of_expression(var, Phase::Arguments));
    values.flat_map(|(value, phase)| of_templates(value, phase)).chain(printed).collect()
}

fn of_expression(clause: &Value, phase: Phase) -> Vec<Reading> {
    convert(clause.as_str().and_then(|text| Analysis::of_expression(text, clause.span).ok()), phase)
}

fn of_templates(value: &Value, phase: Phase) -> Vec<Reading> {
    match &value.data {
        Data::List(items) => items.iter().flat_map(|item| of_templates(item, phase)).collect(),
        Data::Map(map) => map.values().flat_map(|item| of_templates(item, phase)).collect(),
        Data::Text(text) if value.marks.contains(Marks::TRUSTED) && is_template(text) => {
            convert(Analysis::of_template(text, value.span).ok(), phase)
        }
        _ => Vec::new(),
    }
}

/// What does not parse reads nothing: a run reports it.
fn convert(analysis: Option<Analysis>, phase: Phase) -> Vec<Reading> {
    let reading = |Read { variable, path, text, operator, compared_with, span }| {
        let field = path.last().map(Value::to_string);
        Reading { phase, variable, field, text, operator, compared_with, span }
    };
    analysis.into_iter().flat_map(|analysis| analysis.reads).map(reading).collect()
}
