//! What packages hold, read from the files in `data/`.

use std::collections::BTreeMap;

use understudy_value::{FileName, Value, yaml};

use crate::Host;
use crate::files::Node;

#[derive(Debug, Default)]
pub(crate) struct Catalogue {
    entries: BTreeMap<String, Entry>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub name: String,
    /// `None` if this release lacks the package.
    pub version: Option<String>,
    data: Value,
}

/// A service as the catalogue describes it.
#[derive(Clone, Copy)]
pub(crate) struct Offer<'a> {
    pub name: &'a str,
    pub data: &'a Value,
}

/// Reads one of our own data files, which a test holds to be well formed.
pub(crate) fn read(text: &str) -> Value {
    yaml::parse(text, FileName::default(), false).expect("the simulator's data is valid YAML")
}

pub(crate) fn text<'a>(data: &'a Value, key: &str) -> &'a str {
    data.get(key).and_then(Value::as_str).unwrap_or_default()
}

pub(crate) fn texts<'a>(data: &'a Value, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    data.get(key).map_or(&[][..], Value::listed).iter().filter_map(Value::as_str)
}

pub(crate) fn pairs(data: Option<&Value>) -> impl Iterator<Item = (&str, &Value)> {
    let map = data.and_then(Value::as_map).into_iter().flatten();
    map.filter_map(|(key, value)| Some((key.as_str()?, value)))
}

impl Catalogue {
    pub(crate) fn new(source: &str, column: usize) -> Self {
        let entry = |(name, data): (&str, &Value)| {
            let versions = data.get("version").map_or(&[][..], Value::listed);
            let version = versions.get(column).and_then(Value::as_str).map(Into::into);
            (name.to_owned(), Entry { name: name.to_owned(), version, data: data.clone() })
        };
        Self { entries: pairs(Some(&read(source))).map(entry).collect() }
    }

    /// By its name, or by another that it answers to.
    pub(crate) fn get(&self, name: &str) -> Option<&Entry> {
        let provides = |entry: &&Entry| entry.list("provides").any(|other| other == name);
        self.entries.get(name).or_else(|| self.entries().find(provides))
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// What a program prints for an option that asks for its version, and the program's package.
    pub(crate) fn says(&self, program: &str, option: &str) -> Option<(&Entry, &str)> {
        let command =
            matches!(option, "-v" | "-V" | "--version").then(|| format!("{program} {option}"))?;
        self.entries().find_map(|entry| {
            let mut all = pairs(entry.data.get("says"));
            let (_, text) =
                all.find(|(commands, _)| commands.split(", ").any(|it| it == command))?;
            Some((entry, text.as_str()?))
        })
    }

    pub(crate) fn service(&self, name: &str) -> Option<Offer<'_>> {
        self.entries().flat_map(Entry::services).find(|offer| offer.name == name)
    }
}

impl Entry {
    pub(crate) fn list(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        texts(&self.data, key)
    }

    pub(crate) fn programs(&self) -> impl Iterator<Item = String> {
        let of = |folder| {
            text(&self.data, folder)
                .split_whitespace()
                .map(move |name| format!("/usr/{folder}/{name}"))
        };
        of("bin").chain(of("sbin"))
    }

    pub(crate) fn services(&self) -> impl Iterator<Item = Offer<'_>> {
        pairs(self.data.get("services")).map(|(name, data)| Offer { name, data })
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = Path<'_>> {
        Path::all(self.data.get("paths"))
    }
}

impl Offer<'_> {
    pub(crate) fn is(&self, flag: &str) -> bool {
        self.data.get(flag).is_some_and(Value::is_truthy)
    }
}

/// A path in the form that `data/linux.yml` describes.
pub(crate) struct Path<'a> {
    written: &'a str,
    content: Option<&'a str>,
}

impl<'a> Path<'a> {
    pub(crate) fn all(data: Option<&'a Value>) -> impl Iterator<Item = Self> {
        pairs(data).map(|(written, content)| Self { written, content: content.as_str() })
    }

    pub(crate) fn name(&self) -> &'a str {
        self.word(0).unwrap_or_default().trim_end_matches(['/', '*'])
    }

    pub(crate) fn put(&self, host: &mut Host) {
        let node = match (self.word(0).and_then(|path| path.chars().last()), self.content) {
            (Some('/'), _) => Node::directory(),
            (Some('*'), _) => Node::unknown_directory(),
            (_, None) => Node::unknown_file(),
            (_, Some("program")) => Node::program(),
            (_, Some("absent")) => return host.files.put_absent(self.name()),
            (_, Some(text)) => {
                text.strip_prefix("-> ").map_or_else(|| Node::file(text), Node::link)
            }
        };
        let mode =
            self.word(1).and_then(|mode| u32::from_str_radix(mode, 8).ok()).unwrap_or(node.mode);
        let names = self.content.filter(|_| node.is_dir()).unwrap_or_default();
        let uid = self.word(2).and_then(|owner| host.uid_of(owner));
        let gid = self.word(3).or(self.word(2)).and_then(|group| host.gid_of(group));
        host.files.put(self.name(), node.mode(mode).owner(uid.unwrap_or(0), gid.unwrap_or(0)));
        for name in names.split_whitespace() {
            host.files.put(&format!("{}/{name}", self.name()), Node::unknown_file());
        }
    }

    fn word(&self, index: usize) -> Option<&'a str> {
        self.written.split(' ').nth(index)
    }
}
