//! What a task takes from the play, roles, imports and blocks around it.

use std::sync::Arc;

use understudy_trace::{Enclosure, EnclosureKind, Layer, Level, Tag};
use understudy_value::{Map, Problem, Value};

use crate::keywords::overridable;
use crate::loader::Loaded;
use crate::{Fault, Loader, RoleUse, check_variable_name};

/// One clause of a `when`.
#[derive(Clone, Debug)]
pub struct Guard {
    pub clause: Value,
    pub inherited_from: Option<Enclosure>,
}

/// Every list runs from the outermost entry to the innermost.
#[derive(Clone, Debug, Default)]
pub struct Heritage {
    pub path: Vec<Enclosure>,
    pub when: Vec<Guard>,
    pub tags: Vec<Tag>,
    pub environment: Vec<Value>,
    pub module_defaults: Vec<Value>,
    pub collections: Vec<Arc<str>>,
    /// The `vars` of blocks, imports, includes and the task.
    pub vars: Vec<Layer>,
    /// The `vars` and loop variables of dynamic includes.
    pub include_params: Vec<Layer>,
    pub role: Option<Arc<RoleUse>>,
    /// The role that each enclosing `include_role` or `import_role` was written in.
    pub calling_roles: Vec<Arc<RoleUse>>,
    pub is_handler: bool,
    pub(crate) overridable: Vec<(&'static str, Value)>,
}

impl Heritage {
    /// The values given for a keyword such as `become`, innermost first. The first that does not
    /// come to `omit` holds.
    pub fn values_of<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'a Value> {
        self.overridable
            .iter()
            .rev()
            .filter(move |(name, _)| *name == keyword)
            .map(|(_, value)| value)
    }

    pub fn set(&mut self, keyword: &'static str, value: Value) {
        self.overridable.push((keyword, value));
    }

    pub fn tag_always(&mut self) {
        self.tags.push(Tag {
            name: "always".into(),
            span: Default::default(),
            inherited_from: None,
        });
    }

    pub(crate) fn within(&self, enclosure: Enclosure) -> Self {
        let mut inner = self.clone();
        inner.path.push(enclosure);
        inner
    }
}

impl Loader<'_> {
    /// `outer` with an entry's keywords added. `enclosure` is the entry, unless it is the task.
    pub(crate) fn inherit(
        &self,
        outer: &Heritage,
        entry: &Map,
        enclosure: Option<Enclosure>,
    ) -> Loaded<Heritage> {
        let mut heritage = outer.clone();
        let listed = |keyword| entry.get(keyword).map_or(&[][..], Value::listed);
        for keyword in overridable() {
            if let Some(value) = entry.get(keyword).filter(|value| !value.is_null()) {
                heritage.set(keyword, value.clone());
            }
        }
        let guard =
            |clause: &Value| Guard { clause: clause.clone(), inherited_from: enclosure.clone() };
        heritage.when.extend(listed("when").iter().map(guard));
        heritage.environment.extend_from_slice(listed("environment"));
        for (key, _) in listed("module_defaults").iter().filter_map(Value::as_map).flatten() {
            self.project.action_group(key, &self.project.collection_roots(&self.folder()))?;
        }
        heritage.module_defaults.extend_from_slice(listed("module_defaults"));
        heritage
            .collections
            .extend(listed("collections").iter().map(|name| name.to_string().into()));

        // A play's and a role's `vars` have levels of their own.
        let level = match enclosure.as_ref().map(|enclosure| enclosure.kind) {
            Some(EnclosureKind::Play | EnclosureKind::ImportedPlaybook | EnclosureKind::Role) => {
                None
            }
            Some(EnclosureKind::Block) => Some(Level::BlockVars),
            _ => Some(Level::TaskVars),
        };
        if let (Some(level), Some(vars)) = (level, vars_of(entry)?) {
            heritage.vars.push(Layer::new(level, vars));
        }
        if let Some(tags) = entry.get("tags") {
            for (name, span) in self.tag_names(tags, &heritage)? {
                heritage.tags.push(Tag { name, span, inherited_from: enclosure.clone() });
            }
        }
        heritage.path.extend(enclosure);
        Ok(heritage)
    }
}

/// An entry's `vars`, checked.
pub(crate) fn vars_of(entry: &Map) -> Loaded<Option<Arc<Map>>> {
    let Some(vars) = entry.get("vars").filter(|vars| !vars.is_null()) else { return Ok(None) };
    let map = vars.shared_map().ok_or_else(|| {
        let cause =
            format!("`vars` must be a mapping of names to values, not a {}", vars.type_name());
        Problem::new(vars.span, cause)
    })?;
    map.keys().try_for_each(check_variable_name).map_err(Fault::general)?;
    Ok(Some(map))
}
