//! Loading a role, and laying out its tasks and variables.

use std::sync::{Arc, OnceLock};

use understudy_text::path;
use understudy_trace::{Enclosure, EnclosureKind, Level};
use understudy_value::{Map, Problem, Span, Value, map};

use crate::argument_spec::role_check;
use crate::heritage::vars_of;
use crate::keywords::Entry;
use crate::loader::{Loaded, list, mapping};
use crate::{Block, Fault, Heritage, Layer, Loader, Node};

/// A role as one entry asks for it.
#[derive(Debug)]
pub struct Role {
    pub name: Arc<str>,
    pub collection: Option<String>,
    pub path: String,
    pub span: Span,
    pub dependencies: Vec<Arc<Role>>,
    pub allow_duplicates: bool,
    /// Entries that are equal in this are the same role, which runs once a play.
    pub(crate) identity: Map,
    pub(crate) digest: OnceLock<u64>,
    defaults: Layer,
    vars: Layer,
    entry_vars: Option<Arc<Map>>,
    pub(crate) params: Layer,
    keywords: Map,
    collections: Vec<Arc<str>>,
    /// The name of the entry point, and what its argument spec says.
    pub(crate) argument_spec: Option<(String, Value)>,
    tasks: Value,
    handlers: Value,
}

/// A role in its place among those that led to it.
#[derive(Debug)]
pub struct RoleUse {
    pub role: Arc<Role>,
    /// The roles that depend on it or include it, outermost first.
    pub parents: Vec<Arc<Role>>,
    /// The defaults, variables and parameters that its tasks see, weakest first.
    pub layers: Vec<Layer>,
}

/// The files to read in place of `main`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub(crate) tasks: Option<String>,
    pub(crate) vars: Option<String>,
    pub(crate) defaults: Option<String>,
    pub(crate) handlers: Option<String>,
}

impl Role {
    pub fn full_name(&self) -> String {
        self.collection.as_ref().map_or_else(
            || self.name.to_string(),
            |collection| format!("{collection}.{}", self.name),
        )
    }

    /// The defaults and variables that a public role shows to the whole play.
    pub fn exported(&self) -> Vec<Layer> {
        let mut layers: Vec<_> =
            self.dependencies.iter().flat_map(|role| role.exported()).collect();
        layers.extend([self.defaults.clone(), self.vars.clone()]);
        layers.retain(|layer| !layer.vars.is_empty());
        layers
    }

    fn entry_layer(&self) -> Option<Layer> {
        self.entry_vars.clone().map(|vars| Layer { vars, ..self.vars.clone() })
    }

    pub(crate) fn called_with(
        &mut self,
        vars: Option<Arc<Map>>,
        allow_duplicates: bool,
        validates: bool,
    ) {
        self.identity.set("called with", vars.as_deref().cloned().unwrap_or_default());
        self.entry_vars = vars;
        self.allow_duplicates = allow_duplicates;
        self.argument_spec.take_if(|_| !validates);
    }
}

impl RoleUse {
    fn new(role: &Arc<Role>, outer: Option<&RoleUse>) -> Self {
        let parents: Vec<_> = outer
            .iter()
            .flat_map(|outer| outer.parents.iter().chain([&outer.role]))
            .cloned()
            .collect();
        let below = || role.dependencies.iter().flat_map(|role| role.exported());
        let chain = || parents.iter().chain([role]);
        let mut layers: Vec<_> =
            below().filter(|layer| layer.level == Level::RoleDefaults).collect();
        layers.extend(chain().map(|role| role.defaults.clone()));
        layers.extend(
            parents
                .iter()
                .flat_map(|parent| parent.entry_layer().into_iter().chain([parent.vars.clone()])),
        );
        layers.extend(below().filter(|layer| layer.level == Level::RoleVars));
        layers.extend([role.vars.clone()].into_iter().chain(role.entry_layer()));
        layers.extend(chain().map(|role| role.params.clone()));
        layers.retain(|layer| !layer.vars.is_empty());
        Self { role: role.clone(), parents, layers }
    }
}

impl Loader<'_> {
    /// `dependants` holds the paths of the roles whose dependencies are being loaded.
    pub(crate) fn role(
        &self,
        written: &Value,
        parts: &Parts,
        outer: &Heritage,
        dependants: &mut Vec<String>,
    ) -> Loaded<Role> {
        let span = written.span;
        self.role_count.update(|count| count + 1);
        self.check_room(outer, span)?;
        let mut entry = written.as_map().cloned().unwrap_or_else(|| map! { "role" => written });
        if !dependants.is_empty() && !entry.contains_key("role") {
            name_by_source(&mut entry);
        }
        let name = entry.get("role").or(entry.get("name")).filter(|name| name.is_truthy());
        let name = name.ok_or_else(|| Problem::new(span, "this entry names no role"))?;
        let name = self.resolve(name, outer)?.to_string();
        let found = self.find_role(&name, span, outer, dependants.last())?;
        if dependants.contains(&found.path) {
            return Err(Fault::general(Problem::new(
                span,
                format!("the role '{name}' depends on itself"),
            )));
        }

        let (keywords, params): (Map, Map) = entry
            .clone()
            .into_iter()
            .partition(|(key, _)| key.as_str().is_some_and(|key| Entry::Role.takes(key)));
        let meta = self.role_file(&found.path, "meta", None, span)?;
        let mut collections: Vec<Arc<str>> =
            found.collection.as_deref().map(Arc::from).into_iter().collect();
        collections.extend(
            meta.get("collections")
                .map_or(&[][..], Value::listed)
                .iter()
                .map(|name| name.to_string().into()),
        );

        dependants.push(found.path.clone());
        let mut beside = outer.clone();
        beside.collections.extend(collections.iter().cloned());
        let dependencies =
            list(meta.get("dependencies").unwrap_or(&Value::null()), "`dependencies`")?
                .iter()
                .take_while(|_| !self.is_full())
                .filter_map(|it| {
                    self.tolerate(self.role(it, &Parts::default(), &beside, dependants))
                })
                .map(Arc::new)
                .collect();
        dependants.pop();

        let name: Arc<str> = found.name.into();
        let layer = |level, vars| Layer { level, owner: name.clone(), vars };
        let variables = |level, folder, part: &Option<String>| {
            self.role_variables(&found.path, folder, part.as_deref(), span)
                .map(|vars| layer(level, vars))
        };
        Ok(Role {
            identity: map! {
                "path" => &found.path,
                "params" => params.clone(),
                "keywords" => ["when", "tags", "vars"].iter().map(|key| keywords.get(*key)).collect::<Value>(),
                "parts" => format!("{parts:?}"),
            },
            digest: OnceLock::new(),
            allow_duplicates: meta
                .get("allow_duplicates")
                .and_then(Value::to_flag)
                .unwrap_or(false),
            defaults: variables(Level::RoleDefaults, "defaults", &parts.defaults)?,
            vars: variables(Level::RoleVars, "vars", &parts.vars)?,
            entry_vars: vars_of(&keywords)?,
            params: layer(Level::RoleParams, Arc::new(params)),
            argument_spec: self.argument_spec(&found.path, &meta, parts, span)?,
            tasks: self.role_file(&found.path, "tasks", parts.tasks.as_deref(), span)?,
            handlers: self.role_file(&found.path, "handlers", parts.handlers.as_deref(), span)?,
            collection: found.collection,
            path: found.path,
            name,
            span,
            dependencies,
            keywords,
            collections,
        })
    }

    /// The role's dependencies and then the role. Their handlers go to the play in progress.
    pub(crate) fn role_nodes(&self, role: &Arc<Role>, outer: &Heritage) -> Loaded<Vec<Node>> {
        let enclosure =
            Enclosure { kind: EnclosureKind::Role, name: role.full_name().into(), span: role.span };
        let with_role = Heritage {
            role: Some(Arc::new(RoleUse::new(role, outer.role.as_deref()))),
            ..outer.clone()
        };
        let mut inner = self.inherit(&with_role, &role.keywords, Some(enclosure))?;
        inner.collections.extend(role.collections.iter().cloned());

        let mut nodes = Vec::new();
        for dependency in &role.dependencies {
            nodes.extend(self.role_nodes(dependency, &inner)?);
        }
        let body =
            self.task_list(&role.handlers, Heritage { is_handler: true, ..inner.clone() })?;
        let handlers = Node::Block(Block { body, ..Block::default() });
        match inner.path.iter().any(|enclosure| {
            matches!(enclosure.kind, EnclosureKind::Import | EnclosureKind::Include)
        }) {
            true => self.play.borrow_mut().called_handlers.push(handlers),
            false => self.play.borrow_mut().listed_handlers.push(handlers),
        }

        let mut body: Vec<_> = role_check(role, &inner).map(Node::Task).into_iter().collect();
        body.extend(self.task_list(&role.tasks, inner)?);
        nodes.push(Node::Role(role.clone(), body));
        Ok(nodes)
    }

    fn argument_spec(
        &self,
        role: &str,
        meta: &Value,
        parts: &Parts,
        span: Span,
    ) -> Loaded<Option<(String, Value)>> {
        let file = self.find_role_file(role, "meta", "argument_specs");
        let holder = file.map_or_else(|| Ok(meta.clone()), |file| self.read(&file, span))?;
        let entry_point = parts.tasks.as_deref().unwrap_or("main");
        let specs = holder.get("argument_specs");
        let spec = specs.and_then(|specs| specs.get(entry_point)).filter(|spec| spec.is_truthy());
        if let Some(spec) = spec {
            mapping(spec, "an argument spec")?;
        }
        Ok(spec.map(|spec| (entry_point.to_owned(), spec.clone())))
    }

    fn role_file(&self, role: &str, folder: &str, part: Option<&str>, span: Span) -> Loaded<Value> {
        match (self.find_role_file(role, folder, part.unwrap_or("main")), part) {
            (Some(file), _) => self.read(&file, span),
            (None, Some(part)) => Err(missing_part(role, folder, part, span)),
            (None, None) => Ok(Value::null()),
        }
    }

    fn role_variables(
        &self,
        role: &str,
        folder: &str,
        part: Option<&str>,
        span: Span,
    ) -> Loaded<Arc<Map>> {
        let stem = path::join(&path::join(role, folder), part.unwrap_or("main"));
        match (self.find_role_file(role, folder, part.unwrap_or("main")), part) {
            (Some(file), _) => self.variables_in(&file, span),
            (None, _) if self.project.controller().is_dir(&stem) => {
                Ok(self.project.load_vars(&stem)?)
            }
            (None, Some(part)) => Err(missing_part(role, folder, part, span)),
            (None, None) => Ok(Arc::default()),
        }
    }
}

/// A dependency may say where `ansible-galaxy` gets it from, and go by that name.
fn name_by_source(entry: &mut Map) {
    let Some(source) = entry.get("src").cloned() else { return };
    let text = source.to_string();
    let name = match text.contains("://") || text.contains('@') {
        true => path::basename(&text).trim_end_matches(".git").trim_end_matches(".tar.gz"),
        false => &text,
    };
    entry.entry("name".into()).or_insert(Value::from(name).at(source.span));
}

fn missing_part(role: &str, folder: &str, part: &str, span: Span) -> Fault {
    Problem::new(span, format!("Could not find specified file in role: {folder}/{part}"))
        .with_help(format!("the role is at {role}"))
        .into()
}
