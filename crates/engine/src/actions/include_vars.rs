//! `include_vars`.

use understudy_modules::{Args, Task};
use understudy_text::{Regex, path};
use understudy_trace::Phase;
use understudy_value::{Map, Problem, Span, Value, map};

use crate::task::Trial;
use crate::variables::{Stored, merged};

/// Ends a walk through links that lead in a circle.
const MAX_FOLDER_DEPTH: i64 = 40;

pub(super) fn run(args: &Args, trial: &mut Trial<'_>) -> Map {
    let reader = Reader { args, trial, span: trial.on.task.span };
    let (files, mut vars) = match reader.read() {
        Ok(found) => found,
        Err(problem) => {
            let mut result = map! { "failed" => true, "ansible_facts" => Map::new(), "message" => &problem.message };
            result.set("msg", "Task failed: Action failed: Unknown error.");
            result.set("ansible_included_var_files", Vec::<Value>::new());
            trial.attempt.error = Some((Phase::Module, problem));
            return result;
        }
    };
    if let Some(name) = args.get("name") {
        vars = map! { name => vars };
    }
    if args.text("hash_behaviour") == Some("merge") {
        for (name, value) in vars.iter_mut() {
            *value =
                merged(&trial.variables().defined(&name.to_string()).unwrap_or_default(), value);
        }
    }
    trial.store(Stored::Included, vars.clone());
    map! { "ansible_facts" => vars, "ansible_included_var_files" => files }
}

struct Reader<'a> {
    args: &'a Args,
    trial: &'a Trial<'a>,
    span: Span,
}

impl Reader<'_> {
    fn read(&self) -> Result<(Vec<String>, Map), Problem> {
        let files = match (self.args.text("file").or(self.args.free_form()), self.args.text("dir"))
        {
            (Some(file), None) => vec![self.trial.find("vars", file.trim_end_matches('\n'))?],
            (None, Some(folder)) => self.files_under(&self.folder(folder)?, 1)?,
            _ => return Err(Problem::new(self.span, "include_vars takes either `file` or `dir`")),
        };
        let mut all = Map::new();
        for file in &files {
            let document = self.trial.on.run.shared.project.reload_yaml(file)?;
            let cause = || {
                Problem::new(document.span, format!("{file} must be stored as a dictionary/hash"))
            };
            all.extend(
                document
                    .as_map()
                    .cloned()
                    .or(document.is_null().then(Map::new))
                    .ok_or_else(cause)?,
            );
        }
        Ok((files, all))
    }

    fn folder(&self, given: &str) -> Result<String, Problem> {
        let task = self.trial.on.task;
        let folder = match &task.heritage.role {
            Some(used) if path::parts(given).next() == Some("vars") => {
                path::join(&used.role.path, given)
            }
            Some(used) => path::join(&path::join(&used.role.path, "vars"), given),
            None => path::join(path::dirname(task.span.file.as_str()), given),
        };
        match self.trial.controller().is_dir(&folder) {
            true => Ok(path::normalize(&folder)),
            false => Err(Problem::new(self.span, format!("{folder} directory does not exist"))),
        }
    }

    /// A folder's own files come before those of the folders in it.
    fn files_under(&self, folder: &str, depth: i64) -> Result<Vec<String>, Problem> {
        let controller = self.trial.controller();
        let names = controller
            .list(folder)
            .map_err(|error| Problem::new(self.span, format!("{folder}: {error}")))?;
        let (folders, files): (Vec<_>, Vec<_>) = names
            .iter()
            .map(|name| path::join(folder, name))
            .partition(|path| controller.is_dir(path));
        let mut found = Vec::new();
        for file in files {
            found.extend(self.is_wanted(&file)?.then_some(file));
        }
        if depth
            < self
                .args
                .int("depth")
                .filter(|limit| *limit > 0)
                .unwrap_or(MAX_FOLDER_DEPTH)
                .min(MAX_FOLDER_DEPTH)
        {
            for folder in folders {
                found.extend(self.files_under(&folder, depth + 1)?);
            }
        }
        Ok(found)
    }

    fn is_wanted(&self, file: &str) -> Result<bool, Problem> {
        let name = path::basename(file);
        let is_found = |pattern: &str| {
            let found = Regex::new(pattern).and_then(|regex| regex.is_found(name));
            found.map_err(|error| {
                Problem::new(self.span, format!("Invalid regular expression {pattern:?}: {error}"))
            })
        };
        let role = self.trial.on.task.heritage.role.as_ref();
        let is_role_main =
            role.is_some_and(|used| file == path::join(&used.role.path, "vars/main.yml"));
        if is_role_main || !self.args.text("files_matching").map_or(Ok(true), is_found)? {
            return Ok(false);
        }
        for pattern in self.args.texts("ignore_files") {
            if is_found(&format!("{pattern}$"))? {
                return Ok(false);
            }
        }
        let extensions = self.args.texts("extensions");
        let is_known = extensions.contains(&path::splitext(name).1.trim_start_matches('.'));
        if !is_known && !self.args.is("ignore_unknown_extensions") {
            return Err(Problem::new(
                self.span,
                format!("{file} does not have a valid extension: {}", extensions.join(", ")),
            ));
        }
        Ok(is_known)
    }
}
