//! Where a setting's text comes from: the environment first, then the file.

use understudy_controller::Controller;
use understudy_text::ini::{Document, Syntax};
use understudy_text::key_value::unquote;
use understudy_text::path;
use understudy_value::{FileName, Problem, Span};

use crate::{absolute, read_limited, utf8};

pub(super) struct Source<'c> {
    controller: &'c dyn Controller,
    document: Document,
    pub(super) file: Option<String>,
    pub(super) warnings: Vec<Problem>,
}

/// A setting as it was written.
pub(super) struct Written<'s> {
    /// The variable or key that gave it.
    pub(super) name: String,
    pub(super) text: String,
    pub(super) span: Span,
    controller: &'s dyn Controller,
}

impl<'c> Source<'c> {
    pub(super) fn find(controller: &'c dyn Controller) -> Result<Self, Problem> {
        let mut source =
            Self { controller, document: Document::default(), file: None, warnings: Vec::new() };
        source.file = source.find_file();
        if let Some(file) = &source.file {
            let text = utf8(file, read_limited(controller, file)?)?;
            let syntax = Syntax { inline_comments: true, ..Syntax::default() };
            source.document = Document::parse(&text, syntax).map_err(|error| {
                Problem::new(Span::new(FileName::new(file), error.line, 1), error.message)
            })?;
        }
        Ok(source)
    }

    fn find_file(&mut self) -> Option<String> {
        let controller = self.controller;
        let here = controller.current_dir();
        let existing =
            |path: &str| Some(absolute(controller, &here, path)).filter(|p| controller.is_file(p));
        let named = controller.env("ANSIBLE_CONFIG");
        if let Some(file) =
            named.and_then(|p| existing(p).or_else(|| existing(&path::join(p, "ansible.cfg"))))
        {
            return Some(file);
        }
        if let Some(file) = existing("ansible.cfg") {
            if controller.entry(&here).is_none_or(|folder| folder.mode & 0o002 == 0) {
                return Some(file);
            }
            let message = "this ansible.cfg is ignored, because anyone may write to its folder";
            let help = "run `chmod o-w .`, or name the file in ANSIBLE_CONFIG";
            self.warnings.push(Problem::new(Span::of_file(&file), message).with_help(help));
        }
        existing("~/.ansible.cfg").or_else(|| existing("/etc/ansible/ansible.cfg"))
    }

    /// `places` lists variables (without `ANSIBLE_`) in capitals, and keys as `section.key` or,
    /// under `[defaults]`, as `key`. Among either, the last that is set wins.
    pub(super) fn get(&self, places: &str) -> Option<Written<'c>> {
        let (variables, keys): (Vec<_>, Vec<_>) =
            places.rsplit(' ').partition(|place| place.starts_with(char::is_uppercase));
        let variable = variables.into_iter().find_map(|name| self.variable(name));
        variable.or_else(|| keys.into_iter().find_map(|key| self.key(key)))
    }

    /// `{home}` stands for `ANSIBLE_HOME`.
    pub(super) fn default(&self, text: &str) -> Written<'c> {
        let home =
            || self.get("HOME home").map_or("~/.ansible".to_owned(), |home| home.path(&home.text));
        let text =
            if text.contains("{home}") { text.replace("{home}", &home()) } else { text.to_owned() };
        Written { name: String::new(), text, span: Span::default(), controller: self.controller }
    }

    fn variable(&self, name: &str) -> Option<Written<'c>> {
        let name = format!("ANSIBLE_{name}");
        let text = self.controller.env(&name)?.to_owned();
        Some(Written { name, text, span: Span::default(), controller: self.controller })
    }

    fn key(&self, place: &str) -> Option<Written<'c>> {
        let (section, key) = place.split_once('.').unwrap_or(("defaults", place));
        let entry = self.document.get(section, key)?;
        Some(Written {
            name: key.to_owned(),
            text: unquote(entry.value.as_deref()?).to_owned(),
            span: Span::new(FileName::new(self.file.as_deref()?), entry.line, 1),
            controller: self.controller,
        })
    }
}

impl Written<'_> {
    /// A relative path starts from the file that holds it, or else from the current folder.
    pub(super) fn path(&self, text: &str) -> String {
        let here = self.controller.current_dir();
        let folder =
            if self.span.is_known() { path::dirname(self.span.file.as_str()) } else { &here };
        let text =
            path::expand_vars(&text.replace("{{CWD}}", &here), |name| self.controller.env(name));
        absolute(self.controller, folder, &text)
    }

    pub(super) fn invalid(&self, expected: &str) -> Problem {
        let Self { name, text, .. } = self;
        Problem::new(self.span, format!("the setting {name} must be {expected}, not '{text}'"))
    }
}
