//! A module with all the code that it needs on a host.

use std::collections::HashSet;
use std::sync::Arc;

use sha1::{Digest, Sha1};
use understudy_project::split_name;
use understudy_text::path;

use crate::imports::imported;
use crate::installation::{interpreter_line, names_python};
use crate::library::Located;
use crate::routing::BUILTIN;
use crate::{Lack, Library};

/// Where a JSON-argument module wants its arguments written.
const ARGUMENTS_MARK: &str = "<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>";
const CORE_UTILS: &str = "ansible.module_utils.";

pub(crate) struct Bundle {
    pub(crate) style: Style,
    /// The module comes first.
    pub(crate) files: Vec<File>,
    pub(crate) deprecations: Vec<String>,
}

/// How a module is started and given its arguments.
pub(crate) enum Style {
    /// Built on Ansible's `module_utils`.
    Python { import_name: String, core: Arc<Core> },
    /// A binary, which has no interpreter, or a script. An empty interpreter is the host's Python.
    Program { interpreter: Option<Vec<String>>, takes: Takes },
}

pub(crate) enum Takes {
    JsonFile,
    PairsFile,
    JsonInPlaceOf(&'static str),
}

pub(crate) struct File {
    /// Relative to the folder that it is put in.
    pub(crate) name: String,
    pub(crate) content: Vec<u8>,
}

/// All of ansible-core's `module_utils`, which a host keeps from run to run.
pub(crate) struct Core {
    /// Differs if the files do.
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) files: Vec<File>,
}

/// A file of Python that something imports.
struct Source {
    content: Vec<u8>,
    is_package: bool,
}

impl Bundle {
    pub(crate) fn of(module: Located, library: &Library) -> Result<Self, Lack> {
        let Located { file, import_name, deprecations } = module;
        let content = library.read(&file)?;
        let text = String::from_utf8_lossy(&content);
        let is_binary = content.iter().take(1024).any(|byte| *byte == 0);
        let is_support =
            |name: &String| name.starts_with("ansible") && name.ends_with(".module_utils");
        if !is_binary && imported(&text, parent(&import_name)).iter().any(is_support) {
            let core = library.core()?;
            let files = library.with_imports(&import_name, content)?;
            return Ok(Self { style: Style::Python { import_name, core }, files, deprecations });
        }
        let interpreter = match interpreter_line(&content) {
            _ if is_binary => None,
            Some(words) if names_python(&words) => Some(Vec::new()),
            Some(words) => Some(words),
            None => {
                let cause = format!("the module {file} is missing its interpreter line");
                return Err(Lack::new(cause, "start it with one, such as `#!/bin/sh`"));
            }
        };
        let takes = match (is_binary, text.contains(ARGUMENTS_MARK), text.contains("WANT_JSON")) {
            (false, true, _) => Takes::JsonInPlaceOf(ARGUMENTS_MARK),
            (false, false, false) => Takes::PairsFile,
            _ => Takes::JsonFile,
        };
        let files = vec![File { name: format!("programs/{import_name}"), content }];
        Ok(Self { style: Style::Program { interpreter, takes }, files, deprecations })
    }
}

impl Library {
    fn core(&self) -> Result<Arc<Core>, Lack> {
        self.core.get_or_init(|| self.read_core().map(Arc::new)).clone()
    }

    fn read_core(&self) -> Result<Core, Lack> {
        let installation = self.installation()?;
        let top = path::join(&installation.package, "module_utils");
        let (mut files, mut hash, mut pending) = (Vec::new(), Sha1::new(), vec![top.clone()]);
        while let Some(folder) = pending.pop() {
            for name in self.controller().list(&folder).unwrap_or_default() {
                let file = path::join(&folder, &name);
                if name.ends_with(".py") {
                    let file =
                        File { name: path::relative(&file, &top), content: self.read(&file)? };
                    hash.update(&file.name);
                    hash.update(&file.content);
                    files.push(file);
                } else if name != "__pycache__" {
                    pending.push(file);
                }
            }
        }
        let name = format!("module_utils-{}", hex::encode(hash.finalize()));
        Ok(Core { name, version: installation.version.clone(), files })
    }

    /// The module, and what it imports from outside ansible-core.
    fn with_imports(&self, module: &str, content: Vec<u8>) -> Result<Vec<File>, Lack> {
        let mut pending = vec![(module.to_owned(), Source { content, is_package: false })];
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        while let Some((name, Source { content, is_package })) = pending.pop() {
            let package = if is_package { &name } else { parent(&name) };
            for wanted in imported(&String::from_utf8_lossy(&content), package) {
                if seen.insert(wanted.clone()) {
                    pending.extend(self.support(&wanted)?.map(|source| (wanted, source)));
                }
            }
            let ending = if is_package { "/__init__.py" } else { ".py" };
            files.push(File { name: name.replace('.', "/") + ending, content });
        }
        Ok(files)
    }

    /// An import that nothing answers is left to fail on the host, where it may be optional.
    fn support(&self, name: &str) -> Result<Option<Source>, Lack> {
        if !name.chars().all(|it| it.is_alphanumeric() || "._".contains(it)) {
            return Ok(None);
        }
        if let Some(rest) = name.strip_prefix(CORE_UTILS) {
            return self.own_support(rest);
        }
        let Some((collection, rest)) =
            name.strip_prefix("ansible_collections.").and_then(split_name)
        else {
            return Ok(None);
        };
        let Ok(plugins) = self.plugins_of(collection) else { return Ok(None) };
        match rest.strip_prefix("plugins.module_utils.") {
            Some(util) => match self.redirect(collection, util)? {
                None => self.source(&path::join(&plugins, "module_utils"), util),
                redirect => Ok(redirect),
            },
            None if rest == "plugins.module_utils" => self.source(&plugins, "module_utils"),
            None => Ok(None),
        }
    }

    fn own_support(&self, name: &str) -> Result<Option<Source>, Lack> {
        let top = name.split('.').next().unwrap_or(name);
        let core = self.core()?;
        let in_core = core.files.iter().any(|file| file.name.split(['/', '.']).next() == Some(top));
        for folder in
            self.beside("module_utils").iter().chain(&self.project.settings().module_utils)
        {
            // Part of one of Ansible's packages would hide the rest of it.
            let hides_core = in_core && self.source(folder, top)?.is_none();
            if let Some(source) = self.source(folder, name)?.filter(|_| !hides_core) {
                return Ok(Some(source));
            }
        }
        if in_core { Ok(None) } else { self.redirect(BUILTIN, name) }
    }

    /// Python that stands for the code's new name.
    fn redirect(&self, collection: &str, name: &str) -> Result<Option<Source>, Lack> {
        let route = self.route(collection, "module_utils", name)?;
        let Some(target) = route.get("redirect").map(ToString::to_string) else { return Ok(None) };
        let target = match split_name(&target) {
            Some((collection, rest)) if !target.starts_with("ansible_collections.") => {
                format!("ansible_collections.{collection}.plugins.module_utils.{rest}")
            }
            _ => target,
        };
        let code = format!("import sys\nimport {target} as moved\nsys.modules[__name__] = moved\n");
        Ok(Some(Source { content: code.into_bytes(), is_package: true }))
    }

    fn source(&self, folder: &str, name: &str) -> Result<Option<Source>, Lack> {
        let stem = path::join(folder, &name.replace('.', "/"));
        [(format!("{stem}/__init__.py"), true), (format!("{stem}.py"), false)]
            .into_iter()
            .find(|(file, _)| self.controller().is_file(file))
            .map(|(file, is_package)| Ok(Source { content: self.read(&file)?, is_package }))
            .transpose()
    }

    fn read(&self, file: &str) -> Result<Vec<u8>, Lack> {
        let unreadable =
            |error| Lack::new(format!("cannot read {file}: {error}"), "check its mode");
        self.controller().read(file).map_err(unreadable)
    }
}

fn parent(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(parent, _)| parent)
}
