//! Collections, and what each says has moved or gone.

use understudy_text::path;
use understudy_value::{Span, Value};

use crate::{Lack, Library};

pub(crate) const BUILTIN: &str = "ansible.builtin";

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
        let roots = [&self.beside("collections")[..], &self.project.settings().collections_path];
        let find = |roots: &[String]| self.project.find_collection(name, roots);
        find(&roots.concat()).or_else(|| find(&self.installation().ok()?.search_path)).ok_or_else(
            || {
                Lack::new(
                    format!("the collection {name} is not installed"),
                    format!("run `ansible-galaxy collection install {name}`"),
                )
            },
        )
    }
}
