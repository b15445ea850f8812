//! Which file a module's name means.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use understudy_controller::Controller;
use understudy_project::{Project, split_name};
use understudy_text::path;
use understudy_value::Value;

use crate::bundle::{Bundle, Core};
use crate::installation::Installation;
use crate::routing::BUILTIN;

const MOST_REDIRECTS: usize = 20;
const NOT_MODULES: [&str; 9] =
    [".pyc", ".pyo", ".md", ".rst", ".txt", ".yml", ".yaml", ".bak", ".ps1"];

/// The user's ansible-core, collections and own modules. Ansible is looked for only when needed.
pub struct Library {
    pub(crate) project: Arc<Project>,
    /// Playbooks' and roles' folders. As in Ansible, each lends its plugins to the whole run, and
    /// the first to have a name wins.
    homes: RwLock<Vec<String>>,
    /// The files of each `library`, by module name.
    own: RwLock<HashMap<String, String>>,
    configured: HashMap<String, String>,
    installation: OnceLock<Result<Installation, Lack>>,
    pub(crate) core: OnceLock<Result<Arc<Core>, Lack>>,
    bundles: Mutex<HashMap<Vec<String>, Arc<Bundle>>>,
}

/// Why a task cannot run, and what to install or change.
#[derive(Clone, Debug)]
pub struct Lack {
    pub cause: String,
    pub remedy: String,
}

pub(crate) struct Located {
    pub(crate) file: String,
    /// As Python would import it.
    pub(crate) import_name: String,
    pub(crate) deprecations: Vec<String>,
}

impl Lack {
    pub(crate) fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into() }
    }

    pub(crate) fn background() -> Self {
        Self::new("a Python module cannot be `async`", "leave that out")
    }

    pub(crate) fn plugin(kind: &str, name: &str) -> Self {
        Self::new(
            format!("'{name}' is {kind} plugin in Python"),
            "Understudy runs no such plugins: do without it, or give this play to ansible-playbook",
        )
    }
}

impl Library {
    pub fn new(project: Arc<Project>) -> Self {
        let mut configured = HashMap::new();
        for folder in &project.settings().library {
            index(&**project.controller(), folder, &mut configured);
        }
        let (homes, own, installation, core, bundles) = Default::default();
        Self { project, homes, own, configured, installation, core, bundles }
    }

    /// Takes in the plugins of a playbook's or a role's folder.
    pub fn add_home(&self, folder: &str) {
        let mut homes = self.homes.write();
        if !homes.iter().any(|home| home == folder) {
            homes.push(folder.to_owned());
            index(self.controller(), &path::join(folder, "library"), &mut self.own.write());
        }
    }

    /// Whether the module can be run. `collections` are the task's, innermost last.
    pub fn check(&self, name: &str, collections: &[Arc<str>]) -> Result<(), Lack> {
        self.bundle(name, collections).map(drop)
    }

    pub(crate) fn bundle(&self, name: &str, collections: &[Arc<str>]) -> Result<Arc<Bundle>, Lack> {
        let key = collections.iter().map(ToString::to_string).chain([name.to_owned()]).collect();
        let mut bundles = self.bundles.lock();
        if let Some(bundle) = bundles.get(&key) {
            return Ok(bundle.clone());
        }
        let bundle = Arc::new(Bundle::of(self.locate(name, collections)?, self)?);
        bundles.insert(key, bundle.clone());
        Ok(bundle)
    }

    /// The file of the project's own module of this name.
    pub(crate) fn own_module(&self, name: &str) -> Option<String> {
        let name = name.strip_prefix("ansible.legacy.").unwrap_or(name);
        self.own.read().get(name).or(self.configured.get(name)).cloned()
    }

    pub(crate) fn controller(&self) -> &dyn Controller {
        &**self.project.controller()
    }

    pub(crate) fn installation(&self) -> Result<&Installation, Lack> {
        let found = self.installation.get_or_init(|| Installation::find(self.controller()));
        found.as_ref().map_err(Lack::clone)
    }

    /// The folder of this name in each home.
    pub(crate) fn beside(&self, name: &str) -> Vec<String> {
        self.homes.read().iter().map(|home| path::join(home, name)).collect()
    }

    fn locate(&self, name: &str, collections: &[Arc<str>]) -> Result<Located, Lack> {
        if name.contains('/') {
            return Err(Lack::new(
                format!("'{name}' is not a module's name"),
                "check its spelling",
            ));
        }
        let short = match split_name(name) {
            Some(("ansible.legacy", short)) => short,
            Some(_) => return self.follow(name),
            None => name,
        };
        let listed = || {
            collections.iter().rev().filter(|it| short == name && !it.starts_with("ansible.legacy"))
        };
        if let Some(collection) = listed().find(|collection| self.holds(collection, short)) {
            return self.follow(&format!("{collection}.{short}"));
        }
        let actions = self.beside("action_plugins");
        let mut actions = actions.iter().chain(&self.project.settings().action_plugins);
        if actions.any(|folder| self.controller().is_file(&format!("{folder}/{short}.py"))) {
            return Err(Lack::plugin("an action", name));
        }
        if let Some(file) = self.own_module(short) {
            let import_name = format!("ansible.legacy.{short}");
            return Ok(Located { file, import_name, deprecations: Vec::new() });
        }
        self.follow(&format!("{BUILTIN}.{short}")).map_err(|lack| {
            listed().find_map(|collection| self.plugins_of(collection).err()).unwrap_or(lack)
        })
    }

    fn holds(&self, collection: &str, name: &str) -> bool {
        ["modules", "action"].into_iter().any(|kind| {
            self.route(collection, kind, name).is_ok_and(|route| !route.is_null())
                || self.file_in(collection, kind, name).is_some()
        })
    }

    fn follow(&self, name: &str) -> Result<Located, Lack> {
        let (mut name, mut deprecations) = (name.to_owned(), Vec::new());
        for _ in 0..MOST_REDIRECTS {
            let Some((collection, short)) = split_name(&name) else { break };
            let route = self.route(collection, "modules", short)?;
            let advice = |key| {
                route
                    .get(key)
                    .map(|it| it.get("warning_text").map(Value::to_string).unwrap_or_default())
            };
            if let Some(advice) = advice("tombstone") {
                let cause = format!("{name} has been removed. {advice}");
                return Err(Lack::new(cause.trim_end(), "use another module"));
            }
            deprecations.extend(
                advice("deprecation").map(|it| format!("{name} has been deprecated. {it}")),
            );
            if let Some(next) = route.get("redirect") {
                name = next.to_string();
                continue;
            }
            if route.get("action_plugin").is_some()
                || self.route(collection, "action", short)?.get("redirect").is_some()
                || self.file_in(collection, "action", short).is_some()
            {
                return Err(Lack::plugin("an action", &name));
            }
            return Ok(Located { deprecations, ..self.module_in(collection, short)? });
        }
        Err(Lack::new(format!("the redirects to '{name}' lead nowhere"), "update its collection"))
    }

    fn module_in(&self, collection: &str, name: &str) -> Result<Located, Lack> {
        let file = self.file_in(collection, "modules", name).ok_or_else(|| {
            let cause = format!("{collection} has no module named '{name}'");
            Lack::new(cause, format!("check its spelling, or update {collection}"))
        })?;
        if self.controller().is_file(&format!("{}.ps1", path::splitext(&file).0)) {
            let cause = format!("{collection}.{name} is a PowerShell module");
            return Err(Lack::new(cause, "run this play with ansible-playbook"));
        }
        let import_name = match collection {
            BUILTIN => format!("ansible.modules.{name}"),
            _ => format!("ansible_collections.{collection}.plugins.modules.{name}"),
        };
        Ok(Located { file, import_name, deprecations: Vec::new() })
    }

    fn file_in(&self, collection: &str, kind: &str, name: &str) -> Option<String> {
        let stem =
            format!("{}/{kind}/{}", self.plugins_of(collection).ok()?, name.replace('.', "/"));
        Some(format!("{stem}.py")).filter(|file| self.controller().is_file(file)).or_else(|| {
            let folder = path::dirname(&stem);
            let files = self.controller().list(folder).ok()?.into_iter();
            let mut files = files.filter(|file| module_name(file) == Some(path::basename(&stem)));
            files.next().map(|file| path::join(folder, &file))
        })
    }
}

/// Adds the modules in a folder and in the folders directly inside it.
fn index(controller: &dyn Controller, folder: &str, modules: &mut HashMap<String, String>) {
    let list = |folder: &str| -> Vec<_> {
        let names = controller.list(folder).unwrap_or_default();
        names.iter().map(|name| path::join(folder, name)).collect()
    };
    let top = list(folder);
    let inner: Vec<_> = top.iter().flat_map(|folder| list(folder)).collect();
    for file in top.iter().chain(&inner).filter(|file| controller.is_file(file)) {
        if let Some(name) = module_name(path::basename(file)) {
            modules.entry(name.to_owned()).or_insert_with(|| file.clone());
        }
    }
}

fn module_name(file: &str) -> Option<&str> {
    let (stem, ending) = path::splitext(file);
    (!NOT_MODULES.contains(&ending) && !file.ends_with('~')).then_some(stem)
}
