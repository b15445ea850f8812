//! Telling OpenPGP public keys apart. Nothing here verifies a signature.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha1::{Digest, Sha1};

const PRIMARY_KEY: u8 = 6;
const SUBKEY: u8 = 14;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Key {
    /// In capitals: the primary key's, then its subkeys'.
    pub fingerprints: Vec<String>,
    /// As a keyring file holds it.
    pub packets: Vec<u8>,
}

impl Key {
    /// The version 4 keys in a keyring, or in armoured text.
    pub fn all_in(content: &[u8]) -> Vec<Self> {
        let binary = str::from_utf8(content).map_or_else(|_| content.to_vec(), unarmoured);
        let (mut rest, mut keys) = (&binary[..], Vec::new());
        while let Some((tag, body, after)) = packet(rest) {
            if tag == PRIMARY_KEY {
                keys.push(Self::default());
            }
            let Some(key) = keys.last_mut() else { break };
            if let (PRIMARY_KEY | SUBKEY, [4, ..], Ok(length)) =
                (tag, body, u16::try_from(body.len()))
            {
                let digest = Sha1::new()
                    .chain_update([0x99])
                    .chain_update(length.to_be_bytes())
                    .chain_update(body);
                key.fingerprints.push(hex::encode_upper(digest.finalize()));
            }
            key.packets.extend(&rest[..rest.len() - after.len()]);
            rest = after;
        }
        keys
    }

    pub fn fingerprint(&self) -> &str {
        self.fingerprints.first().map_or("", String::as_str)
    }

    /// `id` is a fingerprint or its end, in capitals.
    pub fn is(&self, id: &str) -> bool {
        self.fingerprints.iter().any(|fingerprint| fingerprint.ends_with(id))
    }
}

/// An id or a fingerprint as people write it, in capitals. `None` unless it has eight digits or more.
pub fn key_id(written: &str) -> Option<String> {
    let id = written.replace(' ', "").to_ascii_uppercase();
    let id = id.strip_prefix("0X").unwrap_or(&id);
    (id.len() >= 8 && id.bytes().all(|it| it.is_ascii_hexdigit())).then(|| id.into())
}

fn unarmoured(text: &str) -> Vec<u8> {
    let decode = |block: &str| {
        let lines = block.lines().map(str::trim).take_while(|line| !line.starts_with(['=', '-']));
        BASE64_STANDARD
            .decode(lines.filter(|line| !line.contains(':')).collect::<String>())
            .unwrap_or_default()
    };
    text.split("-----BEGIN PGP PUBLIC KEY BLOCK-----").skip(1).flat_map(decode).collect()
}

/// The first packet's tag and body, and what follows it (RFC 4880, section 4.2).
fn packet(bytes: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let number = |digits: &[u8]| digits.iter().fold(0, |sum, digit| sum << 8 | usize::from(*digit));
    let (tag, length, rest) = match bytes {
        [head @ 0xc0..=0xff, length @ 0..192, rest @ ..] => {
            (head & 0x3f, usize::from(*length), rest)
        }
        [head @ 0xc0..=0xff, high @ 192..224, low, rest @ ..] => {
            (head & 0x3f, number(&[high - 192, *low]) + 192, rest)
        }
        [head @ 0xc0..=0xff, 255, rest @ ..] => {
            rest.split_at_checked(4).map(|(digits, rest)| (head & 0x3f, number(digits), rest))?
        }
        [head @ 0x80..0xc0, rest @ ..] if head & 3 != 3 => {
            rest.split_at_checked(1 << (head & 3))
                .map(|(digits, rest)| (head >> 2 & 0xf, number(digits), rest))?
        }
        _ => return None,
    };
    rest.split_at_checked(length).map(|(body, after)| (tag, body, after))
}
