//! Base64, digests, password hashes and vaults.

use std::sync::Arc;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{self, GeneralPurpose, NO_PAD};
use md5::Md5;
use sha1::{Digest, Sha1};
use sha2::{Sha224, Sha256, Sha384, Sha512};
use understudy_text::vault;
use understudy_value::Marks;

use super::Family;
use super::password::PasswordHash;
use crate::error::fail;
use crate::object::{Args, Kind, Object};
use crate::python::codec;
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[
    ("b64decode", base64_decode),
    ("b64encode", base64_encode),
    ("checksum", |t, it, _| digest(t, it, "sha1")),
    ("hash", |t, it, args| digest(t, it, args.bind(["hashtype"])?[0].text_or("sha1")?)),
    ("md5", |t, it, args| args.none().and_then(|()| digest(t, it, "md5"))),
    ("password_hash", password_hash),
    ("sha1", |t, it, _| digest(t, it, "sha1")),
    ("to_uuid", to_uuid),
    ("unvault", unvault),
    ("vault", to_vault),
];

const ANSIBLE_NAMESPACE: &str = "361E6D51-FAEC-444A-9079-341386DA8E2E";
/// What deriving a vault's key costs, in fuel.
const VAULT_COST: usize = 200_000;

fn bytes(t: &Templar<'_>, value: &Object) -> Result<Arc<[u8]>> {
    if let Kind::Bytes(bytes) = &value.kind {
        Ok(bytes.clone())
    } else {
        value.to_text(t).map(Arc::from)
    }
}

fn base64_encode(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [encoding, is_url_safe] = args.bind(["encoding", "urlsafe"])?;
    let bytes = match &value.kind {
        Kind::Bytes(bytes) => bytes.to_vec(),
        _ => codec::encode(&value.to_text(t)?, encoding.text_or("utf-8")?, "strict")?,
    };
    let engine =
        if is_url_safe.flag() { general_purpose::URL_SAFE } else { general_purpose::STANDARD };
    Ok(engine.encode(bytes).into())
}

/// As lax as Python: other characters are skipped, and only missing padding is an error.
fn base64_decode(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    const LAX: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let [encoding, is_url_safe] = args.bind(["encoding", "urlsafe"])?;
    let given = bytes(t, value)?;
    let text = String::from_utf8_lossy(&given);
    let text = if is_url_safe.flag() {
        text.replace('-', "+").replace('_', "/")
    } else {
        text.to_string()
    };
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    let digits: String = text.chars().filter(|c| is_digit(*c)).collect();
    let padding = text.rsplit(is_digit).next().unwrap_or_default().matches('=').count();
    let Some(bytes) =
        LAX.decode(&digits).ok().filter(|_| padding >= digits.len().wrapping_neg() % 4)
    else {
        fail!("Incorrect padding");
    };
    let decoded = codec::decode(&bytes, encoding.text_or("utf-8")?)?;
    Ok(decoded.map_or_else(|| Kind::Bytes(bytes.into()).into(), Object::from))
}

fn digest(t: &Templar<'_>, value: &Object, algorithm: &str) -> Result<Object> {
    let bytes = bytes(t, value)?;
    t.spend(50 + bytes.len() / 2)?;
    Ok(Object::from(match algorithm.to_lowercase().replace('-', "").as_str() {
        "md5" => hex::encode(Md5::digest(bytes)),
        "sha1" => hex::encode(Sha1::digest(bytes)),
        "sha224" => hex::encode(Sha224::digest(bytes)),
        "sha256" => hex::encode(Sha256::digest(bytes)),
        "sha384" => hex::encode(Sha384::digest(bytes)),
        "sha512" => hex::encode(Sha512::digest(bytes)),
        other
            if ["sha3_", "sha512_", "blake2", "ripemd", "sm3"]
                .iter()
                .any(|it| other.starts_with(it)) =>
        {
            return Err(Error::unsupported(format!(
                "The hash type '{algorithm}' is not supported."
            )));
        }
        _ => fail!("unsupported hash type {algorithm}"),
    }))
}

/// A version 5 UUID.
fn to_uuid(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [namespace] = args.bind(["namespace"])?;
    let (namespace, mut id) = (namespace.text_or(ANSIBLE_NAMESPACE)?, [0; 16]);
    if hex::decode_to_slice(namespace.replace(['-', '{', '}'], ""), &mut id).is_err() {
        fail!("Invalid value '{namespace}' for 'namespace': it is not a UUID");
    }
    let hash = Sha1::new().chain_update(id).chain_update(bytes(t, value)?).finalize();
    id.copy_from_slice(&hash[..16]);
    (id[6], id[8]) = (id[6] & 0x0f | 0x50, id[8] & 0x3f | 0x80);
    Ok([&id[..4], &id[4..6], &id[6..8], &id[8..10], &id[10..]].map(hex::encode).join("-").into())
}

fn password_hash(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [scheme, salt, salt_size, rounds, ident] =
        args.bind(["hashtype", "salt", "salt_size", "rounds", "ident"])?;
    let request = PasswordHash {
        scheme: scheme.text_or("sha512")?,
        salt: salt.optional_text()?,
        salt_size: salt_size.optional_int()?,
        rounds: rounds.optional_int()?,
        ident: ident.optional_text()?,
    };
    request.of(&bytes(t, value)?, t).map(Object::from)
}

fn to_vault(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [secret, salt, id, is_wrapped] =
        args.bind(["secret", "salt", "vault_id", "wrap_object"])?;
    if is_wrapped.flag() {
        return Err(Error::unsupported("The vault filter's wrap_object is not supported."));
    }
    let salt = match salt.optional_text()? {
        Some("") => fail!("Empty or invalid salt passed to encrypt()"),
        Some(salt) => salt.as_bytes().to_vec(),
        None => (0..4).flat_map(|_| t.controller().random().to_le_bytes()).collect(),
    };
    t.spend(VAULT_COST)?;
    let id = Some(id.text_or("filter_default")?);
    Ok(vault::encrypt(value.text()?.as_bytes(), secret.text()?.as_bytes(), &salt, id).into())
}

fn unvault(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [secret, _] = args.bind(["secret", "vault_id"])?;
    let (text, secret) = (value.text()?, secret.text()?);
    if !vault::is_encrypted(text.as_bytes()) {
        return Ok(value.clone());
    }
    t.spend(VAULT_COST)?;
    let plain = vault::decrypt(text, secret.as_bytes())
        .map_err(|error| Error::new(format!("Unable to decrypt: {error}")))?;
    let plain = String::from_utf8(plain)
        .map_or_else(|it| Kind::Bytes(it.into_bytes().into()).into(), Object::from);
    let plain = Object { marks: Marks::SECRET, ..plain };
    t.read(plain.taint());
    Ok(plain)
}
