//! Collections, and what each says has moved or gone.

use understudy_text::path;
use understudy_value::{Span, Value};

use crate::{Lack, Library};

pub(crate) const BUILTIN: &str = "ansible.builtin";

/// `community.general.ufw` as `community.general` and `ufw`.
pub(crate) fn split_name(name: &str) -> Option<(&str, &str)> {
    let (at, _) = name.match_indices('.').nth(1)?;
    Some((&name[..at], &name[at + 1..]))
}

impl Library {
    /// The folder that holds its `modules`, `module_utils` and so on.
    pub(crate) fn plugins_of(&self, collection: &str) -> Result<String, Lack> {
        match collection {
            BUILTIN => Ok(self.installation()?.package.clone()),
            _ => Ok(path::join(&self.collection(collection)?, "plugins")),
        }
    }

    /// The collection's entry for a plugin of a kind such as `modules`, or null.
    pub(crate) fn route(&self, collection: &str, kind: &str, name: &str) -> Result<Value, Lack> {
        let file = match collection {
            BUILTIN => self.plugins_of(BUILTIN)? + "/config/ansible_builtin_runtime.yml",
            _ => self.collection(collection)? + "/meta/runtime.yml",
        };
        if !self.controller().is_file(&file) {
            return Ok(Value::null());
        }
        let table = self.project.load_yaml(&file).map_err(|problem| {
            let Span { file, line, .. } = problem.span;
            let cause = format!("{}:{line}: {}", file.as_str(), problem.message);
            Lack::new(cause, format!("install {collection} again"))
        })?;
        Ok(["plugin_routing", kind, name].iter().try_fold(&table, |it, key| it.get(key)).into())
    }

    fn collection(&self, name: &str) -> Result<String, Lack> {
        let below = format!("ansible_collections/{}", name.replace('.', "/"));
        let inside = |root: &String| {
            let root = root.strip_suffix("/ansible_collections").unwrap_or(root);
            Some(path::join(root, &below)).filter(|folder| self.controller().is_dir(folder))
        };
        let configured = &self.project.settings().collections_path;
        let found = self.beside("collections").iter().chain(configured).find_map(inside);
        found.or_else(|| self.installation().ok()?.search_path.iter().find_map(inside)).ok_or_else(
            || {
                Lack::new(
                    format!("the collection {name} is not installed"),
                    format!("run `ansible-galaxy collection install {name}`"),
                )
            },
        )
    }
}
