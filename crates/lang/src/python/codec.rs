//! Text encodings, and the methods of `bytes`.

use understudy_text::encoding::Encoding;

use super::Method;
use crate::object::{Kind, Object};
use crate::{Error, Result};

fn codec(name: &str) -> Result<Encoding> {
    let unknown = || Error::unsupported(format!("The encoding '{name}' is not supported."));
    Encoding::named(name).ok_or_else(unknown)
}

/// `errors` says what becomes of a character that the encoding lacks.
pub(crate) fn encode(text: &str, encoding: &str, errors: &str) -> Result<Vec<u8>> {
    let codec = codec(encoding)?;
    let mended = match errors {
        "ignore" => text.replace(|c| !codec.has(c), ""),
        "replace" => text.replace(|c| !codec.has(c), "?"),
        _ => text.to_owned(),
    };
    let refused = |c| Error::new(format!("'{encoding}' codec can't encode character {c:?}"));
    codec.encode(&mended).map_err(refused)
}

/// `None` if the bytes are not text in that encoding.
pub(crate) fn decode(bytes: &[u8], encoding: &str) -> Result<Option<String>> {
    Ok(codec(encoding)?.decode(bytes))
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
