//! Finding a task's file along `ansible_search_path`.

use understudy_text::path;

use crate::Project;

impl Project {
    /// The first of the [`candidates`] that exists, be it a file or a folder.
    pub fn find<S: AsRef<str>>(
        &self,
        search_path: &[S],
        subfolder: &str,
        name: &str,
    ) -> Option<String> {
        if name.starts_with(['/', '~']) {
            return Some(self.absolute(name)).filter(|path| self.controller.entry(path).is_some());
        }
        let mut candidates = candidates(search_path, subfolder, name).into_iter();
        candidates.find(|path| !name.is_empty() && self.controller.entry(path).is_some())
    }
}

/// Where `name` is looked for: in each folder's `files`, `templates` or `vars`, then in the folder.
/// The search path should end with the playbook's folder.
pub fn candidates<S: AsRef<str>>(search_path: &[S], subfolder: &str, name: &str) -> Vec<String> {
    let mut candidates = Vec::new();
    let names_subfolder = name.split('/').next() == Some(subfolder);
    for folder in search_path.iter().map(|folder| path::normalize(folder.as_ref())) {
        let below = (!names_subfolder).then(|| path::join(&folder, subfolder));
        for candidate in below.iter().chain([&folder]).map(|folder| path::join(folder, name)) {
            if !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
    }
    candidates
}
