//! Where roles, their files and a project's own plugins are found.

use understudy_project::split_name;
use understudy_text::path;
use understudy_value::{Problem, Span};

use crate::loader::Loaded;
use crate::{Fault, Heritage, Loader};

pub(crate) struct Found {
    pub(crate) name: String,
    pub(crate) collection: Option<String>,
    pub(crate) path: String,
}

impl Loader<'_> {
    pub(crate) fn find_role(
        &self,
        name: &str,
        span: Span,
        outer: &Heritage,
        dependant: Option<&String>,
    ) -> Loaded<Found> {
        if let Some(found) = self.find_collection_role(name, outer) {
            return Ok(found);
        }
        let controller = self.project.controller();
        let folders =
            self.role_folders(dependant.or(outer.role.as_ref().map(|used| &used.role.path)));
        let expanded = controller.expand_user(name);
        let inside = |folder: &String| {
            Some(path::normalize(&path::join(folder, &expanded)))
                .filter(|path| controller.is_dir(path))
        };
        if let Some(path) = folders.iter().find_map(inside) {
            return Ok(Found { name: name.to_owned(), collection: None, path });
        }
        if let Some(path) = inside(&controller.current_dir()) {
            return Ok(Found { name: path::basename(&path).to_string(), collection: None, path });
        }
        let nearby = folders.iter().flat_map(|folder| controller.list(folder).unwrap_or_default());
        let cause = format!("The role '{name}' was not found in: {}", folders.join(":"));
        Err(Fault::general(Problem::new(span, cause).suggesting(name, nearby)))
    }

    fn role_folders(&self, sibling: Option<&String>) -> Vec<String> {
        let playbook_dir = self.folder().to_string();
        let mut folders = vec![path::join(&playbook_dir, "roles")];
        folders.extend(self.project.settings().roles_path.iter().cloned());
        folders.extend(
            sibling
                .map(|role| path::dirname(role).to_string())
                .filter(|folder| !folders.contains(folder)),
        );
        folders.push(playbook_dir);
        folders
    }

    fn find_collection_role(&self, name: &str, outer: &Heritage) -> Option<Found> {
        let qualified =
            outer.collections.iter().rev().map(|collection| format!("{collection}.{name}"));
        [name.to_owned()]
            .into_iter()
            .chain(qualified)
            .find_map(|full| self.find_in_collection(&full, "roles", &[""]))
    }

    pub(crate) fn find_collection_playbook(&self, name: &str) -> Option<String> {
        self.find_in_collection(name, "playbooks", &[".yml", ".yaml"]).map(|found| found.path)
    }

    fn find_in_collection(&self, full_name: &str, folder: &str, endings: &[&str]) -> Option<Found> {
        let (collection, name) = split_name(full_name)?;
        let roots = self.project.collection_roots(&self.folder());
        let home = self.project.find_collection(collection, &roots)?;
        let path = endings
            .iter()
            .map(|ending| format!("{home}/{folder}/{}{ending}", name.replace('.', "/")))
            .find(|path| self.project.controller().entry(path).is_some())?;
        Some(Found { name: name.to_owned(), collection: Some(collection.to_owned()), path })
    }

    pub(crate) fn find_role_file(&self, role: &str, folder: &str, stem: &str) -> Option<String> {
        let base = path::normalize(&path::join(&path::join(role, folder), stem));
        let endings = if stem == "main" {
            [".yml", ".yaml", ".json", ""]
        } else {
            ["", ".yml", ".yaml", ".json"]
        };
        endings
            .iter()
            .map(|ending| format!("{base}{ending}"))
            .find(|path| self.project.controller().is_file(path))
    }

    /// Whether the project brings a plugin of this name. As in Ansible, a role lends its plugins
    /// to all that is loaded after it, so every role nearby is looked at.
    pub(crate) fn has_plugin(&self, folder: &str, name: &str, outer: &Heritage) -> bool {
        let controller = self.project.controller();
        let list = |folder: &str| controller.list(folder).unwrap_or_default();
        let own_role = outer.role.as_ref().map(|used| &used.role.path);
        let mut homes = vec![self.folder().to_string(), controller.current_dir()];
        homes.extend(
            outer
                .path
                .iter()
                .map(|enclosure| path::dirname(enclosure.span.file.as_str()).to_string()),
        );
        homes.extend(own_role.cloned());
        for roles in self.role_folders(own_role) {
            homes.extend(list(&roles).iter().map(|role| path::join(&roles, role)));
        }
        let holds =
            |folder: &str| list(folder).iter().any(|file| file.split('.').next() == Some(name));
        let mut folders: Vec<_> = homes.iter().map(|home| path::join(home, folder)).collect();
        let settings = self.project.settings();
        folders.extend(settings.library.iter().chain(&settings.action_plugins).cloned());
        folders.iter().any(|folder| {
            holds(folder) || list(folder).iter().any(|inner| holds(&path::join(folder, inner)))
        })
    }
}
