//! Ansible Vault's format, versions 1.1 and 1.2: AES-256 in counter mode, signed with HMAC-SHA256.

use aes::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, Mac};
use sha2::Sha256;

const MAGIC: &str = "$ANSIBLE_VAULT";
const ROUNDS: u32 = 10_000;
const LINE_LENGTH: usize = 80;
const BLOCK: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the text is not vault data: it should start with {MAGIC}")]
    NotVault,
    #[error("the vault uses the cipher '{0}', and only AES256 is known")]
    Cipher(String),
    #[error("the vault data is damaged")]
    Damaged,
    #[error("the vault password is wrong")]
    WrongPassword,
}

pub fn is_encrypted(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC.as_bytes())
}

/// The label in the header, if there is one.
pub fn id(vault: &str) -> Option<&str> {
    vault.lines().next()?.split(';').nth(3).map(str::trim)
}

pub fn decrypt(vault: &str, password: &[u8]) -> Result<Vec<u8>, Error> {
    let [salt, signature, mut bytes] = unwrap_envelope(vault)?;
    let (mut cipher, mut signer) = keys(password, &salt);
    signer.update(&bytes);
    signer.verify_slice(&signature).map_err(|_| Error::WrongPassword)?;
    cipher.apply_keystream(&mut bytes);
    let padding = bytes.last().map(|count| usize::from(*count));
    bytes.truncate(padding.and_then(|count| bytes.len().checked_sub(count)).ok_or(Error::Damaged)?);
    Ok(bytes)
}

/// The salt should be 32 fresh random bytes. The id `default` is not written, as in Ansible.
pub fn encrypt(plain: &[u8], password: &[u8], salt: &[u8], id: Option<&str>) -> String {
    let padding = BLOCK - plain.len() % BLOCK;
    let mut bytes = [plain, &vec![padding as u8; padding]].concat();
    let (mut cipher, mut signer) = keys(password, salt);
    cipher.apply_keystream(&mut bytes);
    signer.update(&bytes);
    let fields = [salt, &signer.finalize().into_bytes(), &bytes].map(hex::encode).join("\n");
    let mut vault = match id {
        None | Some("default" | "") => format!("{MAGIC};1.1;AES256\n"),
        Some(id) => format!("{MAGIC};1.2;AES256;{id}\n"),
    };
    for line in fields.as_bytes().chunks(LINE_LENGTH / 2) {
        vault.extend([&hex::encode(line), "\n"]);
    }
    vault
}

/// The salt, the signature and the ciphertext.
fn unwrap_envelope(vault: &str) -> Result<[Vec<u8>; 3], Error> {
    let (header, body) = vault.split_once('\n').unwrap_or((vault, ""));
    match header.split(';').map(str::trim).collect::<Vec<_>>()[..] {
        [MAGIC, _, "AES256", ..] => {}
        [MAGIC, _, cipher, ..] => return Err(Error::Cipher(cipher.to_owned())),
        _ => return Err(Error::NotVault),
    }
    let fields = hex::decode(body.lines().collect::<String>()).map_err(|_| Error::Damaged)?;
    let fields: Result<Vec<_>, _> = fields.split(|byte| *byte == b'\n').map(hex::decode).collect();
    fields.ok().and_then(|fields| fields.try_into().ok()).ok_or(Error::Damaged)
}

fn keys(password: &[u8], salt: &[u8]) -> (ctr::Ctr128BE<aes::Aes256>, Hmac<Sha256>) {
    let derived = pbkdf2::pbkdf2_hmac_array::<Sha256, 80>(password, salt, ROUNDS);
    let cipher = ctr::Ctr128BE::new(derived[..32].into(), derived[64..].into());
    (cipher, Hmac::new_from_slice(&derived[32..64]).expect("HMAC takes a key of any length"))
}
