//! The encodings that a task may name for a file.

use crate::framework::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Latin1,
    Ascii,
    Utf16 { with_mark: bool },
}

impl Encoding {
    pub(crate) fn named(name: &str) -> Outcome<Self> {
        match name.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
            "utf8" | "" => Ok(Self::Utf8),
            "latin1" | "iso88591" => Ok(Self::Latin1),
            "ascii" | "usascii" => Ok(Self::Ascii),
            "utf16" => Ok(Self::Utf16 { with_mark: true }),
            "utf16le" => Ok(Self::Utf16 { with_mark: false }),
            _ => Err(Failure::unsupported(format!(
                "Understudy does not have the encoding '{name}'; \
                 it has utf-8, latin-1, ascii, utf-16 and utf-16-le"
            ))),
        }
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> Outcome<String> {
        match self {
            Self::Latin1 => Ok(bytes.iter().copied().map(char::from).collect()),
            Self::Utf8 | Self::Ascii => String::from_utf8(bytes.to_vec())
                .map_err(|error| Failure::new(format!("the file is not in utf-8: {error}"))),
            Self::Utf16 { with_mark } => {
                let bytes = bytes.strip_prefix(b"\xff\xfe").filter(|_| with_mark).unwrap_or(bytes);
                let (pairs, odd) = bytes.as_chunks();
                let units: Vec<_> = pairs.iter().copied().map(u16::from_le_bytes).collect();
                let text = String::from_utf16(&units).ok().filter(|_| odd.is_empty());
                text.ok_or_else(|| Failure::new("the file is not in utf-16"))
            }
        }
    }

    pub(crate) fn encode(self, text: &str) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::with_capacity(text.len());
        if self == (Self::Utf16 { with_mark: true }) {
            bytes.extend(b"\xff\xfe");
        }
        for c in text.chars() {
            match (self, u32::from(c)) {
                (Self::Utf16 { .. }, _) => {
                    bytes
                        .extend(c.encode_utf16(&mut [0; 2]).iter().flat_map(|it| it.to_le_bytes()));
                }
                (_, code @ ..0x80) | (Self::Latin1, code @ ..0x100) => {
                    bytes.push(code as u8);
                }
                (Self::Utf8, _) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                _ => return fail!("the character '{c}' cannot be written in this encoding"),
            }
        }
        Ok(bytes)
    }
}
