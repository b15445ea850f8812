//! What a lookup can see and do.

use std::io::ErrorKind;

use understudy_inventory::Inventory;
use understudy_lang::{Error, Templar};
use understudy_project::{Project, candidates};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub project: &'a Project,
    pub inventory: &'a Inventory,
    pub templar: &'a Templar<'a>,
    /// `ansible_search_path`
    pub search_path: &'a [String],
    pub playbook_dir: &'a str,
    /// The task's module as written; empty outside a task.
    pub module: &'a str,
}

impl Context<'_> {
    pub(crate) fn locate(&self, subfolder: &str, name: &str) -> Result<String, Error> {
        self.project.find(self.search_path, subfolder, name).ok_or_else(|| {
            let places = candidates(self.search_path, subfolder, name).join(", ");
            Error::new(format!("Unable to access the file '{name}': File not found."))
                .with_help(format!("looked for {places}"))
        })
    }

    /// What a command line prints. It must succeed.
    pub(crate) fn shell(&self, command: &str) -> Result<String, Error> {
        self.run(&["/bin/sh", "-c", command], command)
    }

    /// Errors call the program `label`.
    pub(crate) fn run(&self, argv: &[&str], label: &str) -> Result<String, Error> {
        let ran =
            self.project.controller().run(argv, self.playbook_dir).map_err(|error| match error
                .kind()
            {
                ErrorKind::Unsupported => Error::unsupported(error.to_string()),
ErrorKind::NotFound => Error::unsupported(format!("`{label}` cannot run: the controller lacks the program"))
    .with_help(format!("install it; or, to simulate it, give localhost `commands: [{{match: {:?}, stdout: ...}}]` in simulation.yml", label.replace(' ', " * "))),
                _ => Error::new(format!("{label}: {error}")),
            })?;
        if ran.rc != 0 {
            let said = String::from_utf8_lossy(&ran.stderr);
            return Err(Error::new(format!("`{label}` returned {}. {said}", ran.rc).trim_end()));
        }
        String::from_utf8(ran.stdout)
            .map_err(|_| Error::new(format!("`{label}` printed something that is not UTF-8 text")))
    }
}
