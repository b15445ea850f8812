//! Text encodings, and the methods of `bytes`.

use super::Method;
use crate::object::{Kind, Object};
use crate::{Error, Result};

#[derive(Clone, Copy)]
enum Codec {
    Utf8,
    /// One byte a character, up to this one.
    Narrow(u8),
    Utf16 {
        is_big_endian: bool,
        has_mark: bool,
    },
}

fn codec(name: &str) -> Result<Codec> {
    Ok(match name.to_lowercase().replace(['-', '_'], "").as_str() {
        "utf8" => Codec::Utf8,
        "ascii" | "usascii" => Codec::Narrow(0x7f),
        "latin1" | "iso88591" => Codec::Narrow(0xff),
        "utf16" => Codec::Utf16 { is_big_endian: false, has_mark: true },
        "utf16le" => Codec::Utf16 { is_big_endian: false, has_mark: false },
        "utf16be" => Codec::Utf16 { is_big_endian: true, has_mark: false },
        _ => return Err(Error::unsupported(format!("The encoding '{name}' is not supported."))),
    })
}

pub(crate) fn encode(text: &str, encoding: &str) -> Result<Vec<u8>> {
    match codec(encoding)? {
        Codec::Utf8 => Ok(text.into()),
        Codec::Narrow(last) => {
            let refused =
                |c| Error::new(format!("'{encoding}' codec can't encode character {c:?}"));
            let byte =
                |c| u8::try_from(c).ok().filter(|byte| *byte <= last).ok_or_else(|| refused(c));
            text.chars().map(byte).collect()
        }
        Codec::Utf16 { is_big_endian, has_mark } => {
            let units = has_mark.then_some(0xfeff).into_iter().chain(text.encode_utf16());
            Ok(units
                .flat_map(if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                .collect())
        }
    }
}

/// `None` if the bytes are not text in that encoding.
pub(crate) fn decode(bytes: &[u8], encoding: &str) -> Result<Option<String>> {
    Ok(match codec(encoding)? {
        Codec::Utf8 => String::from_utf8(bytes.into()).ok(),
        Codec::Narrow(last) => {
            bytes.iter().map(|it| (*it <= last).then_some(char::from(*it))).collect()
        }
        Codec::Utf16 { is_big_endian, has_mark } => {
            let (pairs, odd) = bytes.as_chunks();
            let read = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let units: Vec<u16> = pairs.iter().copied().map(read).collect();
            let units = units.strip_prefix(&[0xfeff]).filter(|_| has_mark).unwrap_or(&units);
            String::from_utf16(units).ok().filter(|_| odd.is_empty())
        }
    })
}

pub(super) fn bytes_method(name: &str) -> Option<Method> {
    fn bytes(object: &Object) -> &[u8] {
        if let Kind::Bytes(bytes) = &object.kind { bytes } else { &[] }
    }
    Some(match name {
        "decode" => |_, it, args| {
            let [encoding, _] = args.bind(["encoding", "errors"])?;
            let encoding = encoding.text_or("utf-8")?;
            let refused = || Error::new(format!("'{encoding}' codec can't decode these bytes"));
            decode(bytes(it), encoding)?.map(Object::from).ok_or_else(refused)
        },
        "hex" => |_, it, _| Ok(hex::encode(bytes(it)).into()),
        _ => return None,
    })
}
