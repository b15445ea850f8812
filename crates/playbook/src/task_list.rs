//! Loading lists of tasks, with their blocks and imports.

use std::sync::Arc;

use understudy_trace::{Enclosure, EnclosureKind};
use understudy_value::{Map, Problem, Span, Value};

use crate::keywords::Entry;
use crate::loader::{Loaded, check_keywords, list, mapping};
use crate::{Action, Block, Heritage, Loader, Node, RoleRequest};

impl Loader<'_> {
    pub(crate) fn task_list(&self, entries: &Value, outer: Heritage) -> Loaded<Vec<Node>> {
        let outer = Arc::new(outer);
        let entries = list(entries, "a list of tasks")?.iter().filter(|entry| !entry.is_null());
        let entries = entries.take_while(|_| !self.is_full());
        Ok(entries.filter_map(|entry| self.tolerate(self.node(entry, &outer))).collect())
    }

    /// The tasks under one key of a play or a block.
    pub(crate) fn section(&self, entry: &Map, key: &str, outer: Heritage) -> Vec<Node> {
        entry
            .get(key)
            .and_then(|tasks| self.tolerate(self.task_list(tasks, outer)))
            .unwrap_or_default()
    }

    fn node(&self, written: &Value, outer: &Arc<Heritage>) -> Loaded<Node> {
        let (entry, span) = (mapping(written, "a task")?, written.span);
        self.check_room(outer, span)?;
        if ["block", "rescue", "always"].iter().any(|key| entry.contains_key(*key)) {
            return self.block(entry, span, outer).map(Node::Block);
        }
        let action = self.action(entry, span, outer)?;
        if action.is("import_role") || action.is("include_role") {
            RoleRequest::check(&action, span, outer)?;
        } else if action.is("import_tasks") || action.is("include_tasks") {
            check_file_arguments(&action, span)?;
        }
        if action.is("import_tasks") || action.is("import_role") {
            let body = self.import(entry, span, &action, outer)?;
            return Ok(Node::Block(Block { body, ..Block::default() }));
        }
        Ok(Node::Task(Arc::new(self.task(entry, span, action, outer)?)))
    }

    fn block(&self, entry: &Map, span: Span, outer: &Heritage) -> Loaded<Block> {
        check_keywords(entry.keys(), Entry::Block)?;
        let has = |key| entry.get(key).is_some_and(Value::is_truthy);
        if !has("block") && (has("rescue") || has("always")) {
            return Err(
                Problem::new(span, "`rescue` and `always` need a `block` beside them").into()
            );
        }
        let name = entry.text("name").unwrap_or_default().into();
        let inner =
            self.inherit(outer, entry, Some(Enclosure { kind: EnclosureKind::Block, name, span }))?;
        let part = |key, kind| {
            let span = entry.get_key_value(key).map_or(span, |(key, _)| key.span);
            self.section(entry, key, inner.within(Enclosure { kind, name: Arc::default(), span }))
        };
        Ok(Block {
            body: self.section(entry, "block", inner.clone()),
            rescue: part("rescue", EnclosureKind::Rescue),
            always: part("always", EnclosureKind::Always),
        })
    }

    fn import(
        &self,
        entry: &Map,
        span: Span,
        action: &Action,
        outer: &Heritage,
    ) -> Loaded<Vec<Node>> {
        let is_loop = |key: &&Value| {
            key.as_str().is_some_and(|key| key == "loop" || key.starts_with("with_"))
        };
        if let Some(key) = entry.keys().find(is_loop) {
            let dynamic = action.written.to_string().replace("import_", "include_");
            let problem = Problem::new(key.span, format!("{} cannot loop", action.written));
            return Err(problem.with_help(format!("use {dynamic}")).into());
        }
        let own = self.inherit(outer, entry, None)?;
        let args = self.resolve(&action.args.clone().into(), &own).map_err(|problem| {
            problem.with_help("an import is read before any host's variables exist: use an include, or play `vars`")
        })?;
        let action = Action { args: args.as_map().cloned().unwrap_or_default(), ..action.clone() };
        let within = |name: &str| {
            self.inherit(
                outer,
                entry,
                Some(Enclosure { kind: EnclosureKind::Import, name: name.into(), span }),
            )
        };
        if action.is("import_role") {
            let request = RoleRequest::new(&action.args, entry, span, false)?;
            return self.called_role(&request, within(&request.name.to_string())?);
        }
        let file = Value::from(action.subject("file")).to_string();
        let tasks = self.read(&self.find_task_file(&file, span, outer), span)?;
        self.task_list(&tasks, within(&file)?)
    }
}

fn check_file_arguments(action: &Action, span: Span) -> Result<(), Problem> {
    let known: &[_] = if action.is("include_tasks") { &["file", "apply"] } else { &["file"] };
    check_arguments(action, known)?;
    match action.subject("file") {
        Some(_) => Ok(()),
        None => Err(Problem::new(span, format!("{} names no file", action.written))),
    }
}

pub(crate) fn check_arguments(action: &Action, known: &[&str]) -> Result<(), Problem> {
    let is_known = |key: &str| key == crate::RAW_PARAMS || known.contains(&key);
    action.args.keys().find(|key| !key.as_str().is_some_and(is_known)).map_or(Ok(()), |key| {
        Err(Problem::new(key.span, format!("'{key}' is not a parameter of {}", action.written))
            .with_help("variables go under the task's `vars`")
            .suggesting(&key.to_string(), known))
    })
}
