//! Files of variables: finding them by a name without its extension, and combining them.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use understudy_text::path;
use understudy_value::{Data, Map, Problem, Span, Value};

use crate::{HashBehaviour, Project};

/// A link to its own folder would otherwise be followed many times over.
const MAX_FOLDER_DEPTH: usize = 12;

impl Project {
    /// The variables in [`Project::vars_files`], combined. Empty if there are no such files.
    pub fn load_vars(&self, stem: &str) -> Result<Arc<Map>, Problem> {
        let mut maps = self.vars_files(stem)?.into_iter().map(|file| self.load_map(&file));
        let mut combined = maps.next().transpose()?.unwrap_or_default();
        for map in maps {
            self.settings.hash_behaviour.combine(Arc::make_mut(&mut combined), &*map?);
        }
        Ok(combined)
    }

    /// The one file that `stem` names with or without an extension, or all those in that folder.
    pub fn vars_files(&self, stem: &str) -> Result<Vec<String>, Problem> {
        let extensions = self.settings.yaml_extensions.iter().map(String::as_str);
        let mut paths = [""].into_iter().chain(extensions).map(|ending| format!("{stem}{ending}"));
        let mut files = Vec::new();
        match paths.find_map(|path| Some((self.controller.entry(&path)?.is_dir, path))) {
            Some((true, folder)) => self.collect_vars_files(&folder, 0, &mut files)?,
            Some((false, file)) => files.push(file),
            None => {}
        }
        Ok(files)
    }

    /// A file that must hold a mapping, or nothing.
    pub fn load_map(&self, path: &str) -> Result<Arc<Map>, Problem> {
        let document = self.load_yaml(path)?;
        match document.data {
            Data::Map(map) => Ok(map),
            _ if !document.is_truthy() => Ok(Arc::default()),
            _ => {
                let found = document.type_name();
                let message = format!("a file of variables must hold a mapping, not a {found}");
                Err(Problem::new(document.span, message).with_help("write each as `name: value`"))
            }
        }
    }

    /// Has [`Project::forget_changed`] keep an eye on a file that the run may rewrite.
    pub fn watch(&self, path: &str) {
        self.watched.lock().entry(self.absolute(path)).or_insert_with(|| self.fingerprint(path));
    }

    /// Lets the watched files that have changed be read again.
    pub fn forget_changed(&self) {
        for (path, known) in self.watched.lock().iter_mut() {
            let now = self.fingerprint(path);
            if std::mem::replace(known, now) != now {
                self.documents.write().remove(path);
            }
        }
    }

    fn fingerprint(&self, path: &str) -> Option<u64> {
        Some(FxBuildHasher.hash_one(crate::read_limited(&*self.controller, path).ok()?))
    }

    /// The names in a folder that is `depth` levels into a walk.
    pub fn list_nested(&self, folder: &str, depth: usize) -> Result<Vec<String>, Problem> {
        if depth > MAX_FOLDER_DEPTH {
            let message =
                format!("folders are nested deeper than the limit of {MAX_FOLDER_DEPTH} levels");
            return Err(Problem::new(Span::of_file(folder), message));
        }
        self.controller.list(folder).map_err(|error| crate::unreadable(folder, &error))
    }

    fn collect_vars_files(
        &self,
        folder: &str,
        depth: usize,
        files: &mut Vec<String>,
    ) -> Result<(), Problem> {
        for name in self.list_nested(folder, depth)? {
            let (path, extension) = (path::join(folder, &name), path::splitext(&name).1);
            let fits = extension.is_empty()
                || self.settings.yaml_extensions.iter().any(|e| e == extension);
            if name.starts_with('.') || name.ends_with('~') {
                continue;
            } else if extension.is_empty() && self.controller.is_dir(&path) {
                self.collect_vars_files(&path, depth + 1, files)?;
            } else if fits && self.controller.is_file(&path) {
                files.push(path);
            }
        }
        Ok(())
    }
}

impl HashBehaviour {
    /// Lays `higher` over `lower`.
    pub fn combine(self, lower: &mut Map, higher: &Map) {
        higher.iter().for_each(|(key, value)| self.set(lower, key.clone(), value.clone()));
    }

    /// Defines one variable. The key takes the new definition's position.
    pub fn set(self, variables: &mut Map, key: Value, value: Value) {
        let Some((index, _, old)) = variables.get_full_mut(&key) else {
            return variables.set(key, value);
        };
        match value
            .as_map()
            .filter(|_| self == Self::Merge)
            .and_then(|new| Some((old.as_map_mut()?, new)))
        {
            Some((old, new)) => self.combine(old, new),
            None => *old = value,
        }
        _ = variables.replace_index(index, key);
    }
}
