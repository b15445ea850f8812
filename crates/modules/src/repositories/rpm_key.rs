//! `rpm_key`

use understudy_text::openpgp::{Key, key_id};

use crate::framework::*;
use crate::network::download;

pub(super) static MODULE: Module = Module {
    name: "rpm_key",
    summary: "Add or remove a key that rpm trusts",
    parameters: &[
        text("key", "The key's URL, its file on the host, or its id").required(),
        list("fingerprint", "What the key's fingerprint must be"),
        text("state", "Whether rpm should trust it")
            .choices(&["absent", "present"])
            .default("present"),
        flag("validate_certs", "Check the server's certificate").default("true"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let written = args.str("key");
    let content = match key_id(written) {
        _ if written.contains("://") => download(host, written, args.is("validate_certs"))?,
        Some(_) => Vec::new(),
        None if host.exists(written)? => host.system().read(written)?,
        None => return fail!("Not a valid key {written}"),
    };
    let keys = Key::all_in(&content);
    let Some(id) = keys.first().map(|key| key.fingerprint().to_owned()).or(key_id(written)) else {
        return fail!("Not a public key: {written}");
    };
    // rpm names a key by the end of its fingerprint, or since version 6 by all of it.
    let listed = host.consult(["rpm", "-q", "gpg-pubkey", "--qf", "%{VERSION}\n"])?;
    let listed = listed.out();
    let known = listed
        .lines()
        .find(|line| key_id(line).is_some_and(|it| it.ends_with(&id) || id.ends_with(&it)));
    match (args.str("state"), known) {
        ("present", None) if keys.is_empty() => {
            return fail!("When importing a key, a valid file must be given");
        }
        ("present", None) => {
            let expected = args.texts("fingerprint");
            let is_expected = |key: &Key| {
                expected.iter().filter_map(|it| key_id(it)).any(|it| key.fingerprints.contains(&it))
            };
            if !expected.is_empty() && !keys.iter().all(is_expected) {
                return fail!(
                    "The specified fingerprint, '{}', does not match the key's, '{id}'",
                    expected.join(", ")
                );
            }
            let file = host.system().write_scratch("key.asc", &mut &content[..], 0o644)?;
            host.insist(host.tool(["rpm", "--import", &file]))?;
        }
        ("absent", Some(version)) => drop(host.insist(host.tool([
            "rpm",
            "--erase",
            "--allmatches",
            &format!("gpg-pubkey-{version}"),
        ]))?),
        _ => {}
    }
    Ok(Map::new())
}
