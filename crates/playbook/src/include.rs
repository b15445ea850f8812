//! What `include_tasks`, `include_role` and `import_role` bring in.

use std::sync::Arc;

use understudy_text::path;
use understudy_trace::{Enclosure, EnclosureKind, Level};
use understudy_value::{Map, Problem, Span, Value};

use crate::heritage::vars_of;
use crate::keywords::Entry;
use crate::loader::{Loaded, PlayInProgress, check_keywords, list, mapping};
use crate::role::Parts;
use crate::task_list::check_arguments;
use crate::{Action, Fault, Heritage, Layer, Loader, Node, Play, Refusal, Role, Task};

/// The arguments of `include_role` or `import_role`, templated.
#[derive(Clone, Debug)]
pub struct RoleRequest {
    pub name: Value,
    parts: Parts,
    vars: Option<Arc<Map>>,
    allow_duplicates: bool,
    is_public: Option<bool>,
    validates: bool,
    is_dynamic: bool,
    /// Each item of a loop makes it another role.
    loop_vars: Map,
}

/// What a dynamic include adds to the running play.
#[derive(Debug, Default)]
pub struct Expansion {
    pub nodes: Vec<Node>,
    pub handlers: Vec<Node>,
    pub public_roles: Vec<Arc<Role>>,
}

impl RoleRequest {
    pub(crate) fn check(action: &Action, span: Span, outer: &Heritage) -> Result<(), Problem> {
        let mut known = vec![
            "name",
            "role",
            "tasks_from",
            "vars_from",
            "defaults_from",
            "handlers_from",
            "allow_duplicates",
            "public",
            "rolespec_validate",
        ];
        known.extend(["apply", "rescuable"].into_iter().filter(|_| action.is("include_role")));
        check_arguments(action, &known)?;
        if outer.is_handler {
            return Err(Problem::new(span, format!("{} cannot be a handler", action.written)));
        }
        Self::new(&action.args, &Map::new(), span, true).map(drop)
    }

    pub(crate) fn new(
        args: &Map,
        entry: &Map,
        span: Span,
        is_dynamic: bool,
    ) -> Result<Self, Problem> {
        let name = args.get("name").or(args.get("role")).filter(|name| name.is_truthy());
        let name = name.ok_or_else(|| Problem::new(span, "the role's `name` is missing"))?;
        let flag = |key| args.get(key).and_then(Value::to_flag);
        let part = |key| args.get(key).filter(|file| !file.is_null()).map(Value::to_string);
        Ok(Self {
            name: name.clone().at(name.span.or(span)),
            parts: Parts {
                tasks: part("tasks_from"),
                vars: part("vars_from"),
                defaults: part("defaults_from"),
                handlers: part("handlers_from"),
            },
            vars: vars_of(entry).map_err(|fault| *fault.problem)?,
            allow_duplicates: flag("allow_duplicates").unwrap_or(true),
            is_public: flag("public"),
            validates: flag("rolespec_validate").unwrap_or(true),
            is_dynamic,
            loop_vars: Map::new(),
        })
    }
}

/// The file or the role that a dynamic include's templated arguments name.
pub fn included_name(args: &Map) -> String {
    let named = [crate::RAW_PARAMS, "file", "name", "role"].iter().find_map(|key| args.get(*key));
    Value::from(named).to_string()
}

impl Loader<'_> {
    /// Loads what a dynamic include names. `args` are templated, and `loop_vars` are one item's.
    pub fn expand(
        self,
        play: &Play,
        include: &Task,
        args: &Map,
        loop_vars: Map,
    ) -> Result<Expansion, Refusal> {
        self.play.replace(PlayInProgress {
            folder: play.folder.clone(),
            layers: vec![Layer::new(Level::PlayVars, play.vars.clone())],
            public_roles: play.roles.clone(),
            ..Default::default()
        });
        let nodes = self.finish(self.included(include, args, loop_vars))?;
        let mut found = self.play.take();
        Ok(Expansion {
            nodes,
            handlers: found.called_handlers,
            public_roles: found.public_roles.split_off(play.roles.len()),
        })
    }

    /// The path of the file that `include_tasks` names.
    pub fn included_path(&self, play: &Play, include: &Task, file: &str) -> String {
        self.play.borrow_mut().folder = play.folder.clone();
        self.find_task_file(file, include.span, &include.surroundings)
    }

    fn included(&self, include: &Task, args: &Map, loop_vars: Map) -> Loaded<Vec<Node>> {
        let span = include.span;
        let name = included_name(args);
        let enclosure =
            Enclosure { kind: EnclosureKind::Include, name: name.as_str().into(), span };

        // Of the include's own keywords, only its variables reach the tasks.
        let mut outer = Heritage::clone(&include.surroundings);
        outer.collections.clone_from(&include.heritage.collections);
        let passed = include
            .vars
            .iter()
            .cloned()
            .chain((!loop_vars.is_empty()).then(|| Arc::new(loop_vars.clone())));
        outer.include_params.extend(passed.map(|vars| Layer::new(Level::IncludeParams, vars)));
        let apply =
            include.action.args.get("apply").map(|apply| mapping(apply, "`apply`")).transpose()?;
        check_keywords(apply.iter().flat_map(|apply| apply.keys()), Entry::Block)?;
        let inner = self.inherit(&outer, apply.unwrap_or(&Map::new()), Some(enclosure))?;
        self.check_room(&inner, span)?;

        if include.action.is("include_role") {
            let request = RoleRequest {
                vars: include.vars.clone(),
                loop_vars,
                ..RoleRequest::new(args, &Map::new(), span, true)?
            };
            return self.called_role(&request, inner);
        }
        let tasks = self.read(&self.find_task_file(&name, span, &outer), span)?;
        list(&tasks, "a file of tasks").map_err(Fault::general)?;
        self.task_list(&tasks, inner)
    }

    pub(crate) fn called_role(
        &self,
        request: &RoleRequest,
        mut outer: Heritage,
    ) -> Loaded<Vec<Node>> {
        let mut entry = Map::new();
        entry.set("role", &request.name);
        let mut role = self.role(
            &Value::from(entry).at(request.name.span),
            &request.parts,
            &outer,
            &mut Vec::new(),
        )?;
        role.called_with(request.vars.clone(), request.allow_duplicates, request.validates);
        role.identity.set("item", request.loop_vars.clone());
        let role = Arc::new(role);
        let is_public_by_default =
            !request.is_dynamic && !self.project.settings().private_role_vars;
        // The calling role's parameters beat even the include's own variables.
        outer.include_params.extend(outer.role.as_ref().map(|used| used.role.params.clone()));
        outer.calling_roles.extend(outer.role.clone());
        let nodes = self.role_nodes(&role, &outer);
        // It comes after the roles that it imports, so its variables beat theirs.
        if request.is_public.unwrap_or(is_public_by_default) {
            self.play.borrow_mut().public_roles.push(role);
        }
        nodes
    }

    /// Looks beside the file that names it, then outwards. If it is nowhere, the last place tried.
    pub(crate) fn find_task_file(&self, file: &str, named_at: Span, outer: &Heritage) -> String {
        let controller = self.project.controller();
        let file = controller.expand_user(file);
        let is_file_entry = |enclosure: &&Enclosure| {
            matches!(enclosure.kind, EnclosureKind::Import | EnclosureKind::Include)
        };
        let in_same_role = outer.path.iter().rev().take_while(|it| it.kind != EnclosureKind::Role);
        let callers = in_same_role.filter(is_file_entry).map(|enclosure| enclosure.span);
        let mut folders: Vec<String> = [named_at]
            .into_iter()
            .chain(callers)
            .map(|span| path::dirname(span.file.as_str()).to_string())
            .collect();
        let playbook_dir = self.folder().to_string();
        if let Some(used) = &outer.role {
            let role = &used.role.path;
            let own = if outer.is_handler { "handlers" } else { "tasks" };
            folders.extend([path::join(role, own), path::join(role, "tasks"), role.clone()]);
        }
        if outer.role.is_some() || folders.len() > 1 {
            folders.push(path::join(&playbook_dir, "tasks"));
        }
        let at = |folder: &String| path::normalize(&path::join(folder, &file));
        folders
            .iter()
            .map(at)
            .find(|path| controller.is_file(path))
            .unwrap_or_else(|| at(&playbook_dir))
    }
}
