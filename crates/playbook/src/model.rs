//! What a playbook is once loaded.

use std::sync::Arc;

use understudy_value::{Map, Span, Value};

use crate::{Action, Heritage, Role};

#[derive(Debug)]
pub struct Playbook {
    /// As it was given.
    pub path: String,
    pub plays: Vec<Arc<Play>>,
}

#[derive(Debug)]
pub struct Play {
    pub span: Span,
    /// The folder of the file that holds it: `playbook_dir`.
    pub folder: Arc<str>,
    pub hosts: Value,
    /// All its keywords as written, for those that only a play has, such as `serial`.
    pub written: Map,
    pub vars: Arc<Map>,
    pub heritage: Heritage,
    /// `pre_tasks`, then `roles` with `tasks`, then `post_tasks`. Handlers flush after each.
    pub sections: [Vec<Node>; 3],
    pub handlers: Vec<Node>,
    /// The roles whose variables the whole play sees: those listed, then those imported.
    pub roles: Vec<Arc<Role>>,
}

impl Play {
    /// A keyword as written, unless it is absent or null.
    pub fn keyword(&self, name: &str) -> Option<&Value> {
        self.written.get(name).filter(|value| !value.is_null())
    }

    /// Its name before templating, which for a nameless play is its host pattern.
    /// Ansible does not template one that it has joined from a list.
    pub fn name(&self) -> Value {
        self.keyword("name").filter(|name| name.is_truthy()).cloned().unwrap_or_else(|| {
            let patterns: Vec<_> = self.hosts.listed().iter().map(Value::to_string).collect();

            Value::from(patterns.join(",")).at(self.hosts.span).marked(self.hosts.marks)
        })
    }

    /// For the hidden tasks that come first, which any tags select unless the play has its own.
    pub fn heritage_of_set_up(&self) -> Heritage {
        let mut heritage = self.heritage.clone();
        if heritage.tags.is_empty() {
            heritage.tag_always();
        }
        heritage.set("run_once", false.into());
        heritage
    }

    /// Every task and handler that is known before the run.
    pub fn tasks(&self) -> Vec<&Arc<Task>> {
        self.sections.iter().chain([&self.handlers]).flat_map(|nodes| Node::tasks(nodes)).collect()
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    Task(Arc<Task>),
    /// A block, or the tasks of an import.
    Block(Block),
    /// One role's own tasks. Its dependencies come before it.
    Role(Arc<Role>, Vec<Node>),
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub body: Vec<Node>,
    pub rescue: Vec<Node>,
    pub always: Vec<Node>,
}

impl Node {
    /// All the tasks under `nodes` in the order written, `rescue` and `always` included.
    pub fn tasks(nodes: &[Node]) -> Vec<&Arc<Task>> {
        fn gather<'a>(nodes: &'a [Node], tasks: &mut Vec<&'a Arc<Task>>) {
            for node in nodes {
                match node {
                    Node::Task(task) => tasks.push(task),
                    Node::Role(_, body) => gather(body, tasks),
                    Node::Block(Block { body, rescue, always }) => {
                        [body, rescue, always].into_iter().for_each(|part| gather(part, tasks));
                    }
                }
            }
        }
        let mut tasks = Vec::new();
        gather(nodes, &mut tasks);
        tasks
    }
}

#[derive(Clone, Debug)]
pub struct Task {
    pub span: Span,
    pub name: Option<Value>,
    pub action: Action,
    /// Its own keywords, on top of those that it inherits.
    pub heritage: Heritage,
    /// Without its own keywords: what a dynamic include passes on.
    pub surroundings: Arc<Heritage>,
    /// Its own `vars`.
    pub vars: Option<Arc<Map>>,
    pub looping: Option<Loop>,
    pub register: Vec<Register>,
    pub changed_when: Vec<Value>,
    pub failed_when: Vec<Value>,
    pub retry: Retry,
    /// `async` and `poll`.
    pub background: Option<Value>,
    pub poll: Option<Value>,
    pub listen: Vec<Value>,
    /// Nobody wrote it: Ansible adds it by itself.
    pub is_implicit: bool,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// The lookup of a `with_*`.
    pub lookup: Option<String>,
    pub source: Value,
    /// `loop_control`.
    pub control: Map,
}

#[derive(Clone, Debug)]
pub struct Register {
    pub name: Arc<str>,
    pub span: Span,
    /// The expression to store in place of the whole result.
    pub projection: Option<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Retry {
    pub until: Vec<Value>,
    pub retries: Option<Value>,
    pub delay: Option<Value>,
}

impl Task {
    /// A task that the engine adds by itself.
    pub fn implicit(name: Option<&str>, action: Action, heritage: Heritage, span: Span) -> Self {
        Self {
            span,
            name: name.map(Value::from),
            action,
            surroundings: Arc::new(heritage.clone()),
            heritage,
            vars: None,
            looping: None,
            register: Vec::new(),
            changed_when: Vec::new(),
            failed_when: Vec::new(),
            retry: Retry::default(),
            background: None,
            poll: None,
            listen: Vec::new(),
            is_implicit: true,
        }
    }

    /// The title that Ansible gives the task when its name comes to `name`.
    pub fn title(&self, name: Option<&str>) -> String {
        let name = name.filter(|name| !name.is_empty());
        let action = &self.action.written;
        if self.action.is("include_role") {
            let role = self.action.args.get("name").or(self.action.args.get("role"));
            return name.map_or_else(|| format!("{action} : {}", Value::from(role)), str::to_owned);
        }
        let name = name.map_or_else(|| action.to_string(), str::to_owned);
        match &self.heritage.role {
            Some(used) => format!("{} : {name}", used.role.full_name()),
            None => name,
        }
    }

    /// Its title with the name left untemplated.
    pub fn written_title(&self) -> String {
        self.title(self.name.as_ref().map(Value::to_string).as_deref())
    }
}
