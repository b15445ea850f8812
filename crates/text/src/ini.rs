//! INI files as Python's `configparser` reads them. Inventories have a syntax of their own.

use rustc_hash::FxHashSet;

/// The section whose entries stand in every other.
pub const DEFAULT_SECTION: &str = "DEFAULT";

#[derive(Clone, Copy, Debug, Default)]
pub struct Syntax {
    /// Otherwise keys are put in lower case.
    pub case_sensitive: bool,
    /// Whether a `;` after a space starts a comment.
    pub inline_comments: bool,
    /// Whether a key may stand without a value.
    pub bare_keys: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub name: String,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub value: Option<String>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub line: u32,
}

impl Document {
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self, Error> {
        let mut reader = Reader { syntax, ..Reader::default() };
        for (text, line) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            reader.line(text, line).map_err(|message| Error { message, line })?;
        }
        Ok(reader.document)
    }

    /// A section's entries, then the defaults. `None` if there is no such section.
    pub fn entries<'d>(&'d self, section: &'d str) -> Option<impl Iterator<Item = &'d Entry>> {
        let named = |name| self.sections.iter().filter(move |section| section.name == name);
        let exists = section == DEFAULT_SECTION || named(section).next().is_some();
        exists.then(|| {
            named(section).chain(named(DEFAULT_SECTION)).flat_map(|section| &section.entries)
        })
    }

    pub fn get<'d>(&'d self, section: &'d str, key: &str) -> Option<&'d Entry> {
        self.entries(section)?.find(|entry| entry.key == key)
    }
}

#[derive(Default)]
struct Reader {
    syntax: Syntax,
    document: Document,
    section_names: FxHashSet<String>,
    keys: FxHashSet<String>,
    /// The last key's indentation. A line that is indented further continues its value.
    indent: usize,
    blank_lines: usize,
}

impl Reader {
    fn line(&mut self, text: &str, line: u32) -> Result<(), String> {
        let content = self.without_comment(text.trim());
        if content.is_empty() {
            self.blank_lines += usize::from(text.trim().is_empty());
            return Ok(());
        }
        let breaks = std::mem::take(&mut self.blank_lines) + 1;
        let indent = text.len() - text.trim_start().len();
        let last = self.document.sections.last_mut().and_then(|section| section.entries.last_mut());
        if let Some(value) =
            last.and_then(|entry| entry.value.as_mut()).filter(|_| indent > self.indent)
        {
            value.extend([&"\n".repeat(breaks), content]);
            return Ok(());
        }
        self.indent = indent;
        match content.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            Some((name, _)) if !name.is_empty() => self.section(name),
            _ => self.entry(content, line),
        }
    }

    fn without_comment<'t>(&self, content: &'t str) -> &'t str {
        if content.starts_with(['#', ';']) {
            return "";
        }
        let mut before = content.match_indices(';').map(|(at, _)| &content[..at]);
        let before =
            before.find(|text| self.syntax.inline_comments && text.ends_with(char::is_whitespace));
        before.map_or(content, str::trim_end)
    }

    fn section(&mut self, name: &str) -> Result<(), String> {
        if !self.section_names.insert(name.to_owned()) && name != DEFAULT_SECTION {
            return Err(format!("the section [{name}] is repeated"));
        }
        self.keys = FxHashSet::default();
        self.document.sections.push(Section { name: name.to_owned(), entries: Vec::new() });
        Ok(())
    }

    fn entry(&mut self, content: &str, line: u32) -> Result<(), String> {
        let Some(section) = self.document.sections.last_mut() else {
            return Err("this line comes before any [section] header".to_owned());
        };
        let (key, value) = match content.split_once(['=', ':']) {
            Some((key, value)) if !key.is_empty() => {
                (key.trim_end(), Some(value.trim().to_owned()))
            }
            None if self.syntax.bare_keys => (content, None),
            _ => return Err("expected `key = value` or a [section] header".to_owned()),
        };
        let key = if self.syntax.case_sensitive { key.to_owned() } else { key.to_lowercase() };
        if !self.keys.insert(key.clone()) {
            return Err(format!("the key '{key}' is repeated in [{}]", section.name));
        }
        section.entries.push(Entry { key, value, line });
        Ok(())
    }
}
