//! Password hashes in `crypt` format, as Ansible makes them through libxcrypt.

use base64::Engine;
use base64::alphabet::BCRYPT;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use blowfish::Blowfish;
use md5::{Digest, Md5};
use sha_crypt::{Sha256Params, Sha512Params, sha256_crypt_b64, sha512_crypt_b64};

use crate::error::fail;
use crate::limits::{count, exceeded};
use crate::{Error, Result, Templar};

const ALPHABET: &[u8; 64] = b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// libxcrypt's limit, and ours for the work that one hash may take.
const MAX_PASSWORD: usize = 511;
const MAX_ROUNDS: usize = 5_000_000;
const MAX_BCRYPT_COST: usize = 15;

pub(super) struct PasswordHash<'a> {
    /// `md5`, `sha256` or `sha512`, with or without `_crypt`; `bcrypt` or `blowfish`.
    pub(super) scheme: &'a str,
    pub(super) salt: Option<&'a str>,
    pub(super) salt_size: Option<i64>,
    pub(super) rounds: Option<i64>,
    pub(super) ident: Option<&'a str>,
}

impl PasswordHash<'_> {
    pub(super) fn of(&self, password: &[u8], t: &Templar<'_>) -> Result<String> {
        if password.len() > MAX_PASSWORD {
            fail!("the password is longer than {MAX_PASSWORD} bytes");
        }
        let rounds = self.rounds.filter(|rounds| *rounds != 0).map(count);
        match self.scheme.trim_end_matches("_crypt") {
            "md5" if rounds.is_some() => fail!("md5_crypt takes no rounds"),
            "md5" => Ok(md5_crypt(password, &encode_salt(&self.seed(8, t)?))),
            "sha256" => self.sha_crypt(password, 5, rounds.unwrap_or(535_000), t),
            "sha512" => self.sha_crypt(password, 6, rounds.unwrap_or(656_000), t),
            "bcrypt" | "blowfish" => self.bcrypt(password, rounds.unwrap_or(12), t),
            _ => fail!(
                "{} is not one of the supported algorithms: md5, blowfish, sha256, sha512",
                self.scheme
            ),
        }
    }

    /// Ansible hands the salt to libxcrypt as random bytes, from which that derives the real one.
    fn seed(&self, most: usize, t: &Templar<'_>) -> Result<Vec<u8>> {
        t.spend(100_000)?;
        let random = |_| ALPHABET[(t.controller().random() % 64) as usize];
        let seed: Vec<u8> = match self.salt.filter(|salt| !salt.is_empty()) {
            Some(salt) => salt.into(),
            None => (0..self.salt_size.map_or(most, count).min(most + 1)).map(random).collect(),
        };
        if !seed.iter().all(|byte| ALPHABET.contains(byte)) {
            fail!("invalid characters in salt");
        }
        if !(3..=most).contains(&seed.len()) {
            fail!("invalid salt size supplied ({}), expected at most {most}", seed.len());
        }
        Ok(seed)
    }

    fn sha_crypt(&self, password: &[u8], id: u8, rounds: usize, t: &Templar<'_>) -> Result<String> {
        if rounds > MAX_ROUNDS {
            return Err(exceeded(format_args!(
                "asks for more than {MAX_ROUNDS} rounds of hashing"
            )));
        }
        let (rounds, salt) = (rounds.max(1000), encode_salt(&self.seed(16, t)?));
        t.spend(rounds * 2)?;
        let hash = match id {
            5 => Sha256Params::new(rounds)
                .and_then(|it| sha256_crypt_b64(password, salt.as_bytes(), &it)),
            _ => Sha512Params::new(rounds)
                .and_then(|it| sha512_crypt_b64(password, salt.as_bytes(), &it)),
        };
        let hash = hash.map_err(|error| Error::new(format!("hashing failed: {error:?}")))?;
        let setting = if rounds == 5000 { String::new() } else { format!("rounds={rounds}$") };
        Ok(format!("${id}${setting}{salt}${hash}"))
    }

    fn bcrypt(&self, password: &[u8], cost: usize, t: &Templar<'_>) -> Result<String> {
        let (ident, seed) = (self.ident.unwrap_or("2b"), self.seed(22, t)?);
        if seed.len() != 22 || cost < 4 || !["2a", "2b", "2y"].contains(&ident) {
            fail!(
                "bcrypt needs a salt of 22 characters, at least 4 rounds, and an ident of 2a, 2b or 2y"
            );
        }
        if cost > MAX_BCRYPT_COST {
            return Err(exceeded(format_args!("asks for a bcrypt cost above {MAX_BCRYPT_COST}")));
        }
        t.spend(256 << cost)?;
        let (salt, key) = (&seed[..16], [password, &[0]].concat());
        let (key, mut state) = (&key[..key.len().min(72)], Blowfish::bc_init_state());
        state.salted_expand_key(salt, key);
        for _ in 0..1 << cost {
            state.bc_expand_key(key);
            state.bc_expand_key(salt);
        }
        let words: Vec<u32> = b"OrpheanBeholderScryDoubt"
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_be_bytes)
            .collect();
        let blocks = words
            .as_chunks()
            .0
            .iter()
            .flat_map(|block| (0..64).fold(*block, |it, _| state.bc_encrypt(it)));
        let hash: Vec<u8> = blocks.flat_map(u32::to_be_bytes).take(23).collect();
        let engine = GeneralPurpose::new(&BCRYPT, NO_PAD);
        Ok(format!("${ident}${cost:02}${}{}", engine.encode(salt), engine.encode(hash)))
    }
}

/// Base 64 with the lowest bits first.
fn encode(bytes: &[u8]) -> String {
    let group = |group: &[u8]| {
        let number = group.iter().rfold(0, |number, byte| number << 8 | usize::from(*byte));
        (0..=group.len()).map(move |digit| char::from(ALPHABET[number >> (6 * digit) & 63]))
    };
    bytes.chunks(3).flat_map(group).collect()
}

/// libxcrypt takes up to four groups of three bytes, and never the last byte.
fn encode_salt(seed: &[u8]) -> String {
    encode(&seed[..(seed.len().saturating_sub(1) / 3).min(4) * 3])
}

fn md5_crypt(password: &[u8], salt: &str) -> String {
    let salt_bytes = salt.as_bytes();
    let mixed = Md5::digest([password, salt_bytes, password].concat());
    let mut input = [password, b"$1$", salt_bytes].concat();
    input.extend(mixed.iter().cycle().take(password.len()));
    let bits = std::iter::successors(Some(password.len()), |rest| Some(rest >> 1))
        .take_while(|rest| *rest > 0);
    input.extend(bits.map(|rest| if rest & 1 == 1 { 0 } else { password[0] }));
    let hash = (0..1000).fold(Md5::digest(input), |hash, round| {
        let (first, last) =
            if round % 2 == 1 { (password, &hash[..]) } else { (&hash[..], password) };
        let unless = |divisor: i32, part| if round % divisor == 0 { &[][..] } else { part };
        Md5::digest([first, unless(3, salt_bytes), unless(7, password), last].concat())
    });
    let shuffled = [12, 6, 0, 13, 7, 1, 14, 8, 2, 15, 9, 3, 5, 10, 4, 11].map(|at| hash[at]);
    format!("$1${salt}${}", encode(&shuffled))
}
