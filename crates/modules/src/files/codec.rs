//! The encodings that a task may name for a file.

use understudy_text::encoding;

use crate::framework::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoding(encoding::Encoding);

impl Encoding {
    pub(crate) const UTF8: Self = Self(encoding::Encoding::Utf8);

    pub(crate) fn named(name: &str) -> Outcome<Self> {
        let known = encoding::Encoding::NAMES;
        let cause = || format!("Understudy does not have the encoding '{name}'; it has {known}");
        encoding::Encoding::named(name).map(Self).ok_or_else(|| Failure::unsupported(cause()))
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> Outcome<String> {
        self.0
            .decode(bytes)
            .ok_or_else(|| Failure::new("the file is not text in the encoding asked for"))
    }

    pub(crate) fn encode(self, text: &str) -> Outcome<Vec<u8>> {
        let refuse =
            |c| Failure::new(format!("the character '{c}' cannot be written in this encoding"));
        self.0.encode(text).map_err(refuse)
    }
}
