//! The text encodings that a playbook may name.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// One byte a character, up to this one.
    Narrow(u8),
    Utf16 {
        is_big_endian: bool,
        has_mark: bool,
    },
}

impl Encoding {
    pub const NAMES: &str = "utf-8, latin-1, ascii, utf-16, utf-16-le and utf-16-be";

    pub fn named(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().replace(['-', '_'], "").as_str() {
            "utf8" | "" => Self::Utf8,
            "ascii" | "usascii" => Self::Narrow(0x7f),
            "latin1" | "iso88591" => Self::Narrow(0xff),
            "utf16" => Self::Utf16 { is_big_endian: false, has_mark: true },
            "utf16le" => Self::Utf16 { is_big_endian: false, has_mark: false },
            "utf16be" => Self::Utf16 { is_big_endian: true, has_mark: false },
            _ => return None,
        })
    }

    pub fn has(self, c: char) -> bool {
        !matches!(self, Self::Narrow(last) if u32::from(c) > u32::from(last))
    }

    /// The error is the first character that the encoding lacks.
    pub fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        match self {
            Self::Utf8 => Ok(text.into()),
            Self::Narrow(_) => {
                text.chars().map(|c| self.has(c).then_some(c as u8).ok_or(c)).collect()
            }
            Self::Utf16 { is_big_endian, has_mark } => {
                let units = has_mark.then_some(0xfeff).into_iter().chain(text.encode_utf16());
                Ok(units
                    .flat_map(if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                    .collect())
            }
        }
    }

    /// `None` if the bytes are not text in this encoding.
    pub fn decode(self, bytes: &[u8]) -> Option<String> {
        match self {
            Self::Utf8 => String::from_utf8(bytes.into()).ok(),
            Self::Narrow(last) => {
                bytes.iter().map(|it| (*it <= last).then_some(char::from(*it))).collect()
            }
            Self::Utf16 { is_big_endian, has_mark } => {
                let (pairs, odd) = bytes.as_chunks();
                let read = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let units: Vec<u16> = pairs.iter().copied().map(read).collect();
                let units = units.strip_prefix(&[0xfeff]).filter(|_| has_mark).unwrap_or(&units);
                String::from_utf16(units).ok().filter(|_| odd.is_empty())
            }
        }
    }
}
