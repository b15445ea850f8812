//! The files that tasks name, whether or not those tasks run: another host or flag may reach them.

use std::collections::BTreeSet;
use std::sync::Arc;

use understudy_controller::Controller;
use understudy_lang::Analysis;
use understudy_project::{Settings, candidates};
use understudy_text::{glob, key_value, path};
use understudy_value::{FileName, Value, yaml};

use crate::{Flags, MAX_FILES};

const MAX_SCANNED_BYTES: u64 = 1 << 20;
const MAX_FOLDER_DEPTH: usize = 12;

/// Modules and lookups that take a file, and the folder in which they look for it.
const READERS: [(&str, &str); 16] = [
    ("assemble", "files"),
    ("copy", "files"),
    ("csvfile", "files"),
    ("file", "files"),
    ("fileglob", "files"),
    ("first_found", "vars"),
    ("import_playbook", ""),
    ("import_tasks", "tasks"),
    ("include_tasks", "tasks"),
    ("include_vars", "vars"),
    ("script", "files"),
    ("template", "templates"),
    ("unarchive", "files"),
    ("unvault", "files"),
    ("vars_files", "vars"),
    ("with_file", "files"),
];

pub(super) struct Reach {
    pub files: BTreeSet<String>,
    /// How the paths start that `password` lookups are given.
    pub password_prefixes: Vec<String>,
}

struct Search<'a> {
    disk: &'a dyn Controller,
    playbook_folder: String,
    role_folders: Vec<String>,
    pending: Vec<String>,
    /// The file being read, and where its names are looked for.
    search_path: Vec<String>,
    reach: Reach,
}

pub(super) fn follow(
    disk: &dyn Controller,
    flags: &Flags,
    settings: &Settings,
    read: BTreeSet<String>,
) -> Reach {
    let absolute = |name: &str| path::absolute(&disk.current_dir(), name);
    let playbook_folder = absolute(flags.playbooks.first().map_or("", |it| path::dirname(it)));
    let role_folders = [path::join(&playbook_folder, "roles")]
        .into_iter()
        .chain(settings.roles_path.clone())
        .collect();
    let reach = Reach { files: BTreeSet::new(), password_prefixes: Vec::new() };
    let mut search = Search {
        disk,
        playbook_folder,
        role_folders,
        pending: Vec::new(),
        search_path: Vec::new(),
        reach,
    };
    let given = flags.playbooks.iter().chain(&flags.inventories).map(|name| absolute(name));
    for file in given.filter(|it| disk.is_file(it)).chain(settings.file.clone()).chain(read) {
        search.take(&path::normalize(&file), 0);
    }
    while let Some(file) = search.pending.pop() {
        search.scan(&file);
    }
    search.reach
}

impl Search<'_> {
    fn take(&mut self, path: &str, depth: usize) {
        if self.disk.is_dir(path) && depth < MAX_FOLDER_DEPTH {
            for name in
                self.disk.list(path).unwrap_or_default().iter().filter(|name| *name != ".git")
            {
                self.take(&path::join(path, name), depth + 1);
            }
        } else if self.reach.files.len() <= MAX_FILES
            && self.disk.is_file(path)
            && self.reach.files.insert(path.to_owned())
        {
            self.pending.push(path.to_owned());
        }
    }

    fn scan(&mut self, file: &str) {
        let is_small = self
            .disk
            .entry(file)
            .is_some_and(|entry| (1..=MAX_SCANNED_BYTES).contains(&entry.size));
        let Some(text) = is_small
            .then(|| self.disk.read(file).ok())
            .flatten()
            .and_then(|it| String::from_utf8(it).ok())
        else {
            return;
        };
        let role = ["/tasks/", "/handlers/", "/templates/", "/vars/", "/defaults/"]
            .iter()
            .find_map(|it| file.rsplit_once(it));
        let folders = role
            .map(|(role, _)| role)
            .into_iter()
            .chain([path::dirname(file), &self.playbook_folder]);
        self.search_path = folders.map(str::to_owned).collect();
        self.note_password_lookups(&text);
        match path::splitext(file).1 {
            ".yml" | ".yaml" => {
                self.walk(&yaml::parse(&text, FileName::default(), true).unwrap_or_default())
            }
            ".j2" => self.take_analysed(Analysis::of_file(file, &text).unwrap_or_default()),
            _ => {}
        }
    }

    /// Read as plain text, since the path is often built from variables.
    fn note_password_lookups(&mut self, text: &str) {
        for rest in text.split("password").skip(1).filter_map(|rest| rest.strip_prefix(['"', '\'']))
        {
            let argument = rest
                .trim_start()
                .strip_prefix(',')
                .and_then(|it| it.trim_start().strip_prefix(['"', '\'']));
            let start = argument
                .and_then(|it| it.split(['"', '\'', ' ', '{']).next())
                .filter(|it| !it.is_empty());
            self.reach
                .password_prefixes
                .extend(start.map(|start| path::absolute(&self.playbook_folder, start)));
        }
    }

    fn walk(&mut self, value: &Value) {
        if let Some(text) = value.as_str().filter(|text| text.contains("{{")) {
            self.take_analysed(Analysis::of_template(text, value.span).unwrap_or_default());
        }
        value.as_list().unwrap_or_default().iter().for_each(|item| self.walk(item));
        for (key, inner) in value.as_map().into_iter().flatten() {
            let key = key.to_string();
            match key.rsplit('.').next().unwrap_or_default() {
                "include_role" | "import_role" | "roles" | "dependencies" => {
                    inner.listed().iter().for_each(|it| self.take_role(it))
                }
                "with_first_found" => self.take_names("vars", inner),
                "with_fileglob" => self.take_names("files", inner),
                // The module of this name reads nothing on the controller.
                "file" => {}
                module => reader(module)
                    .into_iter()
                    .for_each(|subfolder| self.take_names(subfolder, inner)),
            }
            self.walk(inner);
        }
    }

    fn take_analysed(&mut self, analysis: Analysis) {
        analysis.files.iter().for_each(|name: &Arc<str>| self.take_named("templates", name));
        for (lookup, terms) in &analysis.lookups {
            let subfolder = reader(lookup.rsplit('.').next().unwrap_or_default());
            subfolder.into_iter().for_each(|subfolder| {
                terms.iter().for_each(|term| self.take_names(subfolder, term))
            });
        }
    }

    /// A name, `src=name`, a mapping of arguments, or a list of those.
    fn take_names(&mut self, subfolder: &str, given: &Value) {
        if given.get("remote_src").is_some_and(Value::is_truthy) {
            return;
        }
        let inner =
            ["src", "file", "files", "cmd", "dir"].into_iter().filter_map(|key| given.get(key));
        inner
            .chain(given.as_list().unwrap_or_default())
            .for_each(|it| self.take_names(subfolder, it));
        let words = given.as_str().and_then(|text| key_value::split(text).ok()).unwrap_or_default();
        let named =
            words.iter().find_map(|word| word.strip_prefix("src=").or(word.strip_prefix("file=")));
        if let Some(name) = named.or(words.first().map(String::as_str)) {
            self.take_named(subfolder, key_value::unquote(name.trim()));
        }
    }

    /// A template in the name stands for anything, though only inside the folder for such files.
    fn take_named(&mut self, subfolder: &str, name: &str) {
        let parts =
            name.split("{{").map(|part| part.split_once("}}").map_or(part, |(_, rest)| rest));
        let pattern = Vec::from_iter(parts).join("*");
        let mut paths = candidates(&self.search_path, subfolder, &pattern)
            .into_iter()
            .map(|it| path::normalize(&it));
        if !glob::has_wildcard(&pattern) {
            let found = paths
                .find(|path| self.disk.entry(path).is_some() && !self.search_path.contains(path));
            return found.into_iter().for_each(|path| self.take(&path, 0));
        }
        let says_enough =
            !pattern.starts_with("*/") && !path::basename(&pattern).trim_matches('*').is_empty();
        for pattern in
            paths.filter(|it| says_enough && path::parts(it).any(|part| part == subfolder))
        {
            let folder = path::dirname(&pattern);
            let files = self
                .disk
                .list(folder)
                .unwrap_or_default()
                .into_iter()
                .map(|name| path::join(folder, &name));
            files
                .filter(|file| glob::matches(&pattern, file))
                .for_each(|file| self.take(&file, MAX_FOLDER_DEPTH));
        }
    }

    fn take_role(&mut self, role: &Value) {
        let name = role
            .get("role")
            .or(role.get("name"))
            .unwrap_or(role)
            .as_str()
            .filter(|name| !name.is_empty());
        let folders = name
            .into_iter()
            .flat_map(|name| self.role_folders.iter().map(move |it| path::absolute(it, name)));
        let Some(folder) = folders.into_iter().find(|folder| self.disk.is_dir(folder)) else {
            return;
        };
        for part in ["tasks", "handlers", "defaults", "vars", "meta"] {
            let stem =
                role.get(&format!("{part}_from")).map_or("main".to_owned(), Value::to_string);
            for ending in ["", ".yml", ".yaml"] {
                self.take(&path::normalize(&format!("{folder}/{part}/{stem}{ending}")), 0);
            }
        }
    }
}

fn reader(name: &str) -> Option<&'static str> {
    READERS.iter().find(|(known, _)| *known == name).map(|(_, subfolder)| *subfolder)
}
