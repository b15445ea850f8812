//! `ssh-keygen`, whose keys here have the right shape and open nothing.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD as BASE64;
use sha2::{Digest, Sha256};
use understudy_system::{Attributes, Machine, Result};

use crate::Process;
use crate::programs::Table;

pub(super) const PROGRAMS: Table = &[("ssh-keygen", run)];

/// A type, its name in a public key, and its usual size.
const KINDS: [(&str, &str, u32); 3] = [
    ("rsa", "ssh-rsa", 3072),
    ("ed25519", "ssh-ed25519", 256),
    ("ecdsa", "ecdsa-sha2-nistp256", 256),
];

fn run(p: &mut Process) -> Result<i32> {
    let options = p.options("q l t= b= C= N= f=")?;
    let Some(file) = options.value("f") else { return p.beyond() };
    if options.has("l") {
        return fingerprint(p, file);
    }
    let kind = KINDS.iter().find(|(kind, ..)| *kind == options.value("t").unwrap_or("rsa"));
    let Some((_, name, _)) = kind.filter(|_| options.has("N")) else { return p.beyond() };
    if p.session.metadata(file, true)?.is_some() {
        p.println(format!("{file} already exists.\nOverwrite (y/n)? "));
        return Ok(1);
    }
    let node = p.session.host().hostname().to_owned();
    let comment = options
        .value("C")
        .map_or_else(|| format!("{}@{node}", p.session.identity.user), Into::into);
    // Each key takes a moment, which also makes each one different.
    p.session.sleep(std::time::Duration::from_millis(100));
    let noise = BASE64.encode(Sha256::digest(format!("{node} {file} {}", p.session.now())));
    let private = format!(
        "-----BEGIN OPENSSH PRIVATE KEY-----\nSimulated{noise}\n-----END OPENSSH PRIVATE KEY-----\n"
    );
    p.session.write(
        file,
        &mut private.as_bytes(),
        &Attributes { mode: Some(0o600), ..Attributes::default() },
    )?;
    p.write_file(
        &format!("{file}.pub"),
        format!("{name} AAAASimulated{noise} {comment}\n").as_bytes(),
        false,
    )?;
    Ok(0)
}

fn fingerprint(p: &mut Process, file: &str) -> Result<i32> {
    let text = p.read_text(file)?;
    let [name, key, comment] = text.trim().splitn(3, ' ').collect::<Vec<_>>()[..] else {
        return p.beyond();
    };
    let (Some((kind, _, bits)), Ok(key)) =
        (KINDS.iter().find(|it| it.1 == name), BASE64.decode(key.trim_end_matches('=')))
    else {
        return p.beyond();
    };
    p.println(format!(
        "{bits} SHA256:{} {comment} ({})",
        BASE64.encode(Sha256::digest(key)),
        kind.to_uppercase()
    ));
    Ok(0)
}
