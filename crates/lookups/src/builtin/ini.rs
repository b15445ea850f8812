//! Values from an INI file, or from a Java properties file.

use itertools::Itertools;
use understudy_lang::Error;
use understudy_text::Regex;
use understudy_text::ini::{DEFAULT_SECTION, Document, Entry, Syntax};
use understudy_value::{Span, Value};

use crate::call::Call;
use crate::options::Options;

const OPTIONS: [&str; 10] = [
    "allow_no_value",
    "allow_none",
    "case_sensitive",
    "default",
    "encoding",
    "file",
    "interpolation",
    "re",
    "section",
    "type",
];
const MAX_REFERENCES: usize = 100;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let (mut options, mut found) = (call.options.clone(), Vec::new());
    for term in call.texts()? {
        let key = absorb(term, &mut options)?;
        options.require_utf8()?;
        let name = options.text("file").unwrap_or_else(|| "ansible.ini".to_owned());
        let file = call.context.project.read_value(&call.context.locate("files", &name)?)?;
        let values = search(&file, &key, &options)?
            .map(|values| values.into_iter().map(|value| value.marked(file.marks)));
        match values {
            Some(values) => found.extend(values),
            None => found.push(options.get("default").cloned().unwrap_or_else(|| "".into())),
        }
    }
    Ok(found)
}

/// Gives the key. Words with no `=` continue what came before, so spaces need no quotes.
fn absorb(term: &str, options: &mut Options) -> Result<String, Error> {
    let mut phrases: Vec<String> = Vec::new();
    for word in term.split_whitespace() {
        match phrases.last_mut() {
            Some(last) if !word.contains('=') => last.extend([" ", word]),
            _ => phrases.push(word.to_owned()),
        }
    }
    let mut key = None;
    for phrase in phrases {
        match phrase.split_once('=') {
            Some((name, value)) => options.set(name, value, &OPTIONS)?,
            None => key = Some(phrase),
        }
    }
    key.ok_or_else(|| Error::new("the ini lookup needs a key to search for"))
}

/// `None` if the key is not there.
fn search(file: &Value, key: &str, options: &Options) -> Result<Option<Vec<Value>>, Error> {
    let syntax = Syntax {
        case_sensitive: options.flag("case_sensitive", false),
        bare_keys: options.flag("allow_no_value", false) || options.flag("allow_none", false),
        inline_comments: false,
    };
    let is_properties = options.text("type").is_some_and(|kind| kind == "properties");
    let section =
        options.text("section").filter(|_| !is_properties).unwrap_or_else(|| "global".to_owned());
    let header = if is_properties { "[global]\n" } else { "" };
    let place = |line: u32| Span { line: line - u32::from(is_properties), ..file.span };
    let text =
        format!("{header}{}", file.as_str().unwrap_or_default().trim_start_matches('\u{feff}'));
    let document = Document::parse(&text, syntax)
        .map_err(|error| Error::new(format!("{}: {error}", place(error.line))))?;
    if document.entries(&section).is_none() {
        return Err(Error::new(format!(
            "there is no section [{section}] in {}",
            file.span.file.as_str()
        )));
    }
    let section = Section { document: &document, name: &section, syntax };
    let entries = if options.flag("re", false) {
        Some(section.matching(key)?)
    } else {
        section.get(key).map(|entry| vec![entry])
    };
    let value = |entry: &Entry| {
        let text = entry.value.as_deref()?;
        let text = if options.flag("interpolation", true) {
            section.interpolate(text, &mut { MAX_REFERENCES })
        } else {
            Ok(text.to_owned())
        };
        let span = place(entry.line);
        Some(
            text.map(|text| Value::from(text).at(span))
                .map_err(|cause| Error::new(format!("{span}: {cause}"))),
        )
    };
    entries.map(|entries| entries.into_iter().filter_map(value).collect()).transpose()
}

struct Section<'d> {
    document: &'d Document,
    name: &'d str,
    syntax: Syntax,
}

impl<'d> Section<'d> {
    fn get(&self, key: &str) -> Option<&'d Entry> {
        let key = if self.syntax.case_sensitive { key.to_owned() } else { key.to_lowercase() };
        self.document.get(self.name, &key)
    }

    /// The keys of the defaults come first.
    fn matching(&self, pattern: &str) -> Result<Vec<&'d Entry>, Error> {
        let regex = Regex::new(pattern).map_err(|error| Error::new(error.to_string()))?;
        let entries = |section| self.document.entries(section).into_iter().flatten();
        let mut found = Vec::new();
        for key in
            entries(DEFAULT_SECTION).chain(entries(self.name)).map(|entry| &entry.key).unique()
        {
            if regex.match_start(key).map_err(|error| Error::new(error.to_string()))?.is_some() {
                found.extend(self.get(key));
            }
        }
        Ok(found)
    }

    /// Fills in `%(key)s` and `%%`.
    fn interpolate(&self, mut text: &str, references_left: &mut usize) -> Result<String, String> {
        let mut out = String::new();
        while let Some((plain, rest)) = text.split_once('%') {
            out.push_str(plain);
            if let Some(rest) = rest.strip_prefix('%') {
                out.push('%');
                text = rest;
                continue;
            }
            let reference = rest.strip_prefix('(').and_then(|rest| rest.split_once(")s"));
            let (key, rest) =
                reference.ok_or("'%' must start %% or %(key)s; or give interpolation=false")?;
            let value = self
                .get(key)
                .and_then(|entry| entry.value.as_deref())
                .ok_or(format!("there is no key '{key}'"))?;
            *references_left = references_left
                .checked_sub(1)
                .ok_or("the value refers to itself, or to too many others")?;
            out.push_str(&self.interpolate(value, references_left)?);
            text = rest;
        }
        Ok(out + text)
    }
}
