//! Positions in source files.

use std::fmt;
use std::sync::LazyLock;

use indexmap::IndexSet;
use parking_lot::RwLock;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Names are interned for the life of the process, which keeps a position small and `Copy`.
static NAMES: LazyLock<RwLock<IndexSet<&'static str>>> =
    LazyLock::new(|| RwLock::new(IndexSet::from([""])));

/// An absolute path, or a label in angle brackets such as `<command line>`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FileName(u32);

impl FileName {
    pub fn new(name: &str) -> Self {
        let mut names = NAMES.write();
        let index = match names.get_index_of(name) {
            Some(index) => index,
            None => names.insert_full(String::leak(name.to_owned())).0,
        };
        Self(index as u32)
    }

    pub fn as_str(self) -> &'static str {
        NAMES.read()[self.0 as usize]
    }

    /// The name as seen from `folder`, when the file is inside it.
    pub fn relative_to(self, folder: &str) -> &'static str {
        let name = self.as_str();
        let inside = name.strip_prefix(folder.trim_end_matches('/'));
        inside.and_then(|rest| rest.strip_prefix('/')).unwrap_or(name)
    }
}

impl fmt::Debug for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for FileName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for FileName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::new(&String::deserialize(deserializer)?))
    }
}

/// Where something starts. Lines and columns count from 1; the default is "nowhere".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: FileName,
    pub line: u32,
    pub column: u32,
}

impl Span {
    pub fn new(file: FileName, line: u32, column: u32) -> Self {
        Self { file, line, column }
    }

    /// A file as a whole, or a labelled source that has no lines.
    pub fn of_file(name: &str) -> Self {
        Self::new(FileName::new(name), 0, 0)
    }

    pub fn is_known(self) -> bool {
        self.file != FileName::default()
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_known() { self } else { other }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(self.file.as_str()),
            line => write!(f, "{}:{line}:{}", self.file.as_str(), self.column),
        }
    }
}
