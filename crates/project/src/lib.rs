//! A project's files, settings and vault passwords. Everything is read through the Controller.

mod collections;
mod search;
mod settings;
mod variables;
mod vault;

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;
use understudy_controller::Controller;
use understudy_text::path;
use understudy_text::vault::is_encrypted;
use understudy_value::{Data, FileName, Marks, Problem, Span, Value, yaml};

pub use crate::collections::split_name;
pub use crate::search::candidates;
pub use crate::settings::{
    Gathering, GroupNames, HashBehaviour, Reaction, ResultFormat, Setting, Settings,
};
use crate::vault::Keyring;

/// Paths are absolute, or relative to the controller's current folder.
pub struct Project {
    controller: Arc<dyn Controller>,
    settings: Settings,
    keyring: Keyring,
    documents: RwLock<FxHashMap<String, Value>>,
    /// The `vars_files` among them, each with a hash of what it held when it was read.
    watched: Mutex<FxHashMap<String, Option<u64>>>,
    password_files: Mutex<BTreeSet<String>>,
    warnings: Mutex<Vec<Problem>>,
}

impl Project {
    /// Reads the vault passwords that the settings name, so apply the command line to them first.
    pub fn new(controller: Arc<dyn Controller>, mut settings: Settings) -> Result<Self, Problem> {
        let mut warnings = std::mem::take(&mut settings.warnings);
        let keyring = Keyring::open(&*controller, &settings, &mut warnings)?;
        Ok(Self {
            controller,
            keyring,
            documents: RwLock::default(),
            watched: Mutex::default(),
            password_files: Mutex::default(),
            warnings: Mutex::new(warnings),
            settings,
        })
    }

    pub fn controller(&self) -> &Arc<dyn Controller> {
        &self.controller
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The full path, with a leading `~` expanded.
    pub fn absolute(&self, path: &str) -> String {
        absolute(&*self.controller, &self.controller.current_dir(), path)
    }

    /// A file of any size, decrypted if it is a vault.
    pub fn read_bytes(&self, path: &str) -> Result<Vec<u8>, Problem> {
        let path = self.absolute(path);
        let bytes = self.controller.read(&path).map_err(|error| unreadable(&path, &error))?;
        self.opened(&path, bytes).map(|(bytes, _)| bytes)
    }

    /// A UTF-8 file, decrypted if it is a vault.
    pub fn read_text(&self, path: &str) -> Result<String, Problem> {
        self.read_marked(&self.absolute(path)).map(|(text, _)| text)
    }

    /// The same as an untrusted value that knows its file, and is `SECRET` if that is a vault.
    pub fn read_value(&self, path: &str) -> Result<Value, Problem> {
        let path = self.absolute(path);
        let (text, marks) = self.read_marked(&path)?;
        Ok(Value::from(text).at(Span::new(FileName::new(&path), 1, 1)).marked(marks))
    }

    /// The same, but a file that is not UTF-8 gives its bytes.
    pub fn read_data(&self, path: &str) -> Result<Value, Problem> {
        let path = self.absolute(path);
        let (bytes, marks) = self.opened(&path, read_limited(&*self.controller, &path)?)?;
        let data = String::from_utf8(bytes)
            .map_or_else(|it| Data::Bytes(it.into_bytes().into()), |text| Data::Text(text.into()));
        Ok(Value::from(data).at(Span::new(FileName::new(&path), 1, 1)).marked(marks))
    }

    /// A YAML or JSON file, read once. Its text is trusted; all of a vault's values are `SECRET`.
    pub fn load_yaml(&self, path: &str) -> Result<Value, Problem> {
        let path = self.absolute(path);
        if let Some(document) = self.documents.read().get(&path) {
            return Ok(document.clone());
        }
        let document = self.reload_yaml(&path)?;
        self.documents.write().insert(path, document.clone());
        Ok(document)
    }

    /// The same, as the file is now: for one that the run may have written.
    pub fn reload_yaml(&self, path: &str) -> Result<Value, Problem> {
        let path = self.absolute(path);
        let (text, marks) = self.read_marked(&path)?;
        let yaml::Parsed { mut value, warnings } =
            yaml::parse_with_warnings(&text, FileName::new(&path), true)?;
        for repeated_key in warnings {
            self.react(self.settings.duplicate_dict_key, repeated_key)?;
        }
        if !marks.is_empty() {
            value.update_all(&mut |value| value.marks |= marks);
        }
        Ok(value)
    }

    /// The text inside a `!vault` value.
    pub fn decrypt(&self, ciphertext: &str) -> Result<String, Problem> {
        let bytes = self.keyring.decrypt(ciphertext, Span::default())?;
        String::from_utf8(bytes)
            .map_err(|_| Problem::new(Span::default(), "what it holds is not UTF-8 text"))
    }

    /// Notes a file in which the `password` lookup keeps one, so that it is never shared.
    pub fn note_password_file(&self, path: &str) {
        self.password_files.lock().insert(path.to_owned());
    }

    pub fn password_files(&self) -> Vec<String> {
        self.password_files.lock().iter().cloned().collect()
    }

    pub fn warn(&self, warning: Problem) {
        self.warnings.lock().push(warning);
    }

    /// Fails, warns or does neither, as a setting says.
    pub fn react(&self, reaction: Reaction, problem: Problem) -> Result<(), Problem> {
        match reaction {
            Reaction::Error => return Err(problem),
            Reaction::Warn => self.warn(problem),
            Reaction::Ignore => {}
        }
        Ok(())
    }

    /// The warnings since the last call, from the settings, files, inventory and lookups.
    pub fn take_warnings(&self) -> Vec<Problem> {
        std::mem::take(&mut self.warnings.lock())
    }

    fn read_marked(&self, path: &str) -> Result<(String, Marks), Problem> {
        let (bytes, marks) = self.opened(path, read_limited(&*self.controller, path)?)?;
        Ok((utf8(path, bytes)?, marks))
    }

    fn opened(&self, path: &str, bytes: Vec<u8>) -> Result<(Vec<u8>, Marks), Problem> {
        let content = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        if !is_encrypted(content) {
            return Ok((bytes, Marks::empty()));
        }
        let plain = self.keyring.decrypt(&String::from_utf8_lossy(content), Span::of_file(path))?;
        Ok((plain, Marks::SECRET))
    }
}

fn absolute(controller: &dyn Controller, folder: &str, path: &str) -> String {
    path::absolute(folder, &controller.expand_user(path))
}

fn read_limited(controller: &dyn Controller, path: &str) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    let read = controller
        .open(path)
        .and_then(|file| file.take(yaml::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(path, &error))? > yaml::MAX_BYTES {
        let message = format!("the file is larger than the limit of {} MB", yaml::MAX_BYTES >> 20);
        return Err(Problem::new(Span::of_file(path), message));
    }
    Ok(bytes)
}

fn utf8(path: &str, bytes: Vec<u8>) -> Result<String, Problem> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|byte| *byte == b'\n').count() as u32;
        Problem::new(Span::new(FileName::new(path), line, 1), "the file is not UTF-8 text")
            .with_help("save it with the encoding UTF-8")
    })
}

fn unreadable(path: &str, error: &io::Error) -> Problem {
    let message = match error.kind() {
        io::ErrorKind::NotFound => format!("the file '{path}' could not be found"),
        _ => format!("the file '{path}' could not be read: {error}"),
    };
    Problem::new(Span::default(), message)
}
