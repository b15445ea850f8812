//! Loading playbooks and their plays.

use std::sync::Arc;

use understudy_text::{path, short_name};
use understudy_trace::{Enclosure, EnclosureKind, Level};
use understudy_value::{Map, Problem, Span, Value};

use crate::heritage::vars_of;
use crate::keywords::Entry;
use crate::loader::{Loaded, PlayInProgress, check_keywords, list, mapping};
use crate::role::Parts;
use crate::{Block, Fault, Heritage, Layer, Loader, Node, Play, Playbook, Refusal};

/// What the `import_playbook` entries above a play give it.
#[derive(Clone, Default)]
struct Imported {
    heritage: Heritage,
    vars: Map,
}

/// Whether a YAML document is a list of plays, as opposed to tasks or variables.
pub fn is_playbook(document: &Value) -> bool {
    let entries = document.as_list().into_iter().flatten().filter_map(Value::as_map);
    let mut keys = entries.flat_map(|entry| entry.keys()).filter_map(Value::as_str);
    keys.any(|key| matches!(short_name(key), "hosts" | "import_playbook"))
}

impl Loader<'_> {
    pub fn playbook(self, given: &str) -> Result<Playbook, Refusal> {
        let file = self.project.absolute(given);
        if !self.project.controller().is_file(&file) {
            let problem =
                Problem::new(Span::default(), format!("the playbook: {given} could not be found"));
            return Err(Fault::general(problem).into());
        }
        let plays = self.finish(self.plays(&file, Span::default(), &Imported::default()))?;
        Ok(Playbook { path: given.to_owned(), plays })
    }

    fn plays(&self, file: &str, wanted_at: Span, imported: &Imported) -> Loaded<Vec<Arc<Play>>> {
        let document = self.read(file, wanted_at)?;
        let entries = list(&document, "a playbook")?;
        if entries.is_empty() {
            return Err(
                Problem::new(Span::of_file(file), "a playbook needs at least one play").into()
            );
        }
        let folder = path::dirname(file);
        let load = |written: &Value| {
            let entry = mapping(written, "a play")?;
            self.check_room(&imported.heritage, written.span)?;
            match entry.keys().find(|key| short_name(&key.to_string()) == "import_playbook") {
                Some(key) => self.imported_plays(entry, key, folder, imported),
                None => Ok(vec![Arc::new(self.play(entry, written.span, folder, imported)?)]),
            }
        };
        let entries = entries.iter().take_while(|_| !self.is_full());
        Ok(entries.filter_map(|written| self.tolerate(load(written))).flatten().collect())
    }

    fn imported_plays(
        &self,
        entry: &Map,
        key: &Value,
        folder: &str,
        outer: &Imported,
    ) -> Loaded<Vec<Arc<Play>>> {
        check_keywords(entry.keys().filter(|other| *other != key), Entry::ImportedPlaybook)?;
        let mut vars = vars_of(entry)?.as_deref().cloned().unwrap_or_default();
        vars.extend(outer.vars.clone());
        self.start_play(folder, Arc::new(vars.clone()));
        let name = self.resolve(&entry[key], &Heritage::default())?.to_string();
        let enclosure = Enclosure {
            kind: EnclosureKind::ImportedPlaybook,
            name: name.as_str().into(),
            span: key.span,
        };
        // Ansible accepts other keywords here, and does nothing with them.
        let passed: Map =
            ["when", "tags"].into_iter().filter_map(|key| Some((key, entry.get(key)?))).collect();
        let heritage = self.inherit(&outer.heritage, &passed, Some(enclosure))?;
        let file = self
            .find_collection_playbook(name.trim())
            .unwrap_or_else(|| path::normalize(&path::join(folder, name.trim())));
        self.plays(&file, key.span, &Imported { heritage, vars })
    }

    fn start_play(&self, folder: &str, vars: Arc<Map>) {
        let layers = vec![Layer::new(Level::PlayVars, vars)];
        self.play.replace(PlayInProgress { folder: folder.into(), layers, ..Default::default() });
    }

    fn play(&self, entry: &Map, span: Span, folder: &str, imported: &Imported) -> Loaded<Play> {
        check_keywords(entry.keys(), Entry::Play)?;
        let hosts = entry.get("hosts").filter(|hosts| hosts.is_truthy());
        let hosts = hosts.ok_or_else(|| {
            Problem::new(span, "this play has no `hosts`").with_help("add `hosts: all`")
        })?;
        let mut vars = vars_of(entry)?.as_deref().cloned().unwrap_or_default();
        vars.extend(imported.vars.clone());
        let vars = Arc::new(vars);
        self.start_play(folder, vars.clone());
        self.tolerate(self.read_vars_files(entry));

        let name = entry.text("name").unwrap_or_default().into();
        let mut heritage = self.inherit(
            &imported.heritage,
            entry,
            Some(Enclosure { kind: EnclosureKind::Play, name, span }),
        )?;
        if let Some(user) = entry.get("user") {
            heritage.set("remote_user", user.clone());
        }
        let mut main = self.listed_roles(entry, &heritage)?;
        let mut handlers = std::mem::take(&mut self.play.borrow_mut().listed_handlers);
        let body =
            self.section(entry, "handlers", Heritage { is_handler: true, ..heritage.clone() });
        handlers.push(Node::Block(Block { body, ..Block::default() }));
        let before = self.section(entry, "pre_tasks", heritage.clone());
        main.extend(self.section(entry, "tasks", heritage.clone()));
        let after = self.section(entry, "post_tasks", heritage.clone());

        let found = self.play.take();
        handlers.extend(found.called_handlers);
        Ok(Play {
            span,
            folder: found.folder,
            hosts: hosts.clone(),
            written: entry.clone(),
            vars,
            heritage,
            sections: [before, main, after],
            handlers,
            roles: found.public_roles,
        })
    }

    fn listed_roles(&self, entry: &Map, heritage: &Heritage) -> Loaded<Vec<Node>> {
        let Some(entries) = entry.get("roles") else { return Ok(Vec::new()) };
        let load = |written| {
            self.tolerate(self.role(written, &Parts::default(), heritage, &mut Vec::new()))
        };
        let roles: Vec<_> =
            list(entries, "`roles`")?.iter().filter_map(load).map(Arc::new).collect();
        if !self.project.settings().private_role_vars {
            self.play.borrow_mut().public_roles.clone_from(&roles);
        }
        Ok(roles
            .iter()
            .filter_map(|role| self.tolerate(self.role_nodes(role, heritage)))
            .flatten()
            .collect())
    }

    /// Reads those `vars_files` that need no host, for the names of imports to use.
    fn read_vars_files(&self, entry: &Map) -> Loaded<()> {
        for choices in entry.get("vars_files").map_or(&[][..], Value::listed) {
            let Ok(choices) = self.resolve(choices, &Heritage::default()) else { continue };
            let layer = self.vars_file(&self.folder(), &choices)?;
            self.play.borrow_mut().layers.extend(layer);
        }
        Ok(())
    }

    /// The first that exists of one entry of `vars_files`.
    pub fn vars_file(&self, playbook_dir: &str, choices: &Value) -> Result<Option<Layer>, Fault> {
        let controller = self.project.controller();
        let places = |name: &Value| {
            let name = controller.expand_user(&name.to_string());
            [path::join(&path::join(playbook_dir, "vars"), &name), path::join(playbook_dir, &name)]
        };
        let Some(file) =
            choices.listed().iter().flat_map(places).find(|file| controller.is_file(file))
        else {
            return Ok(None);
        };
        let file = path::normalize(&file);
        self.project.watch(&file);
        Ok(Some(Layer::new(Level::VarsFiles, self.variables_in(&file, choices.span)?)))
    }
}
