//! `apt_key`

use understudy_text::openpgp::{Key, key_id};

use crate::files::{Source, Writer};
use crate::framework::*;
use crate::network::download;

pub(super) static MODULE: Module = Module {
    name: "apt_key",
    summary: "Add or remove a key that apt trusts",
    parameters: &[
        text("id", "The key's id or fingerprint"),
        text("url", "Where to download it"),
        text("data", "The key itself"),
        path("file", "A file on the host that holds it"),
        text("keyserver", "A key server to ask for `id`"),
        path("keyring", "The keyring to keep it in"),
        text("state", "Whether apt should trust it")
            .choices(&["absent", "present"])
            .default("present"),
        flag("validate_certs", "Check the server's certificate").default("true"),
    ],
    rules: &[Rule::Exclusive(&["data", "file", "keyserver", "url"])],
    run: Some(run),
    ..Module::DEFAULT
};

const KEYRING: &str = "/etc/apt/trusted.gpg";

fn run(args: &Args, host: &mut Host) -> Outcome {
    // Neither is run, but where they are missing apt no longer reads this keyring, or Ansible fails.
    for program in ["apt-key", "gpg"] {
        host.which(program)?.ok_or_else(|| missing_program(program))?;
    }
    let named = args
        .filled("id")
        .map(|id| key_id(id).ok_or_else(|| Failure::new("Invalid key_id").with("id", id)))
        .transpose()?;
    let offered = if named.is_none() { offered(args, host, None)? } else { Vec::new() };
    let id = named
        .clone()
        .unwrap_or_else(|| offered.iter().map(|key| end(key.fingerprint(), 16)).take(1).collect());
    let before = keyrings(args, host)?;
    let is_trusted = before.iter().flat_map(|(_, keys)| keys).any(|key| key.is(&id));
    let mut result = map! { "id" => &id, "key_id" => &id, "short_id" => end(&id, 8), "fp" => end(&id, 16), "before" => ids(&before) };
    match (args.str("state"), is_trusted) {
        ("present", false) if host.is_check() => host.changed = true,
        ("present", false) => {
            let new = if named.is_some() { self::offered(args, host, Some(&id))? } else { offered };
            if !new.iter().any(|key| key.is(&id)) {
                return Err(Failure::new(format!(
                    "The key {id} was not added: the source holds another. Check the id."
                ))
                .with_all(result));
            }
            let path = args.filled("keyring").unwrap_or(KEYRING);
            let old = before.iter().filter(|(name, _)| name == path).flat_map(|(_, keys)| keys);
            store(host, path, old.chain(&new))?;
        }
        ("absent", true) => {
            for (path, keys) in before.iter().filter(|(_, keys)| keys.iter().any(|key| key.is(&id)))
            {
                store(host, path, keys.iter().filter(|key| !key.is(&id)))?;
            }
        }
        _ => {}
    }
    if host.changed && !host.is_check() {
        result.set("after", ids(&keyrings(args, host)?));
    }
    Ok(result)
}

fn end(id: &str, digits: usize) -> &str {
    id.get(id.len().saturating_sub(digits)..).unwrap_or(id)
}

fn ids(keyrings: &[(String, Vec<Key>)]) -> Value {
    keyrings
        .iter()
        .flat_map(|(_, keys)| keys)
        .flat_map(|key| &key.fingerprints)
        .map(|it| end(it, 16))
        .collect()
}

fn offered(args: &Args, host: &Host, id: Option<&str>) -> Outcome<Vec<Key>> {
    let keys = match (["data", "file", "url", "keyserver"].map(|name| args.filled(name)), id) {
        ([Some(data), ..], _) => Key::all_in(data.as_bytes()),
        ([_, Some(file), ..], _) => Key::all_in(&host.system().read(file)?),
        ([_, _, Some(url), _], _) => Key::all_in(&download(host, url, args.is("validate_certs"))?),
        ([.., Some(server)], Some(id)) => from_server(host, server, id)?,
        ([.., Some(_)], None) => return fail!("Missing key_id, required with keyserver."),
        _ => return fail!("No key to add: give one of data, file, keyserver and url"),
    };
    if keys.first().is_none_or(|key| key.fingerprints.is_empty()) {
        fail!("Unable to extract key from the data given")
    } else {
        Ok(keys)
    }
}

/// Only the key that was asked for, whatever else the server sends.
pub(super) fn from_server(host: &Host, server: &str, id: &str) -> Outcome<Vec<Key>> {
    let (scheme, place) = server.trim_end_matches('/').split_once("://").unwrap_or(("hkp", server));
    let base = match scheme {
        "hkp" if !place.contains(':') => format!("http://{place}:11371"),
        "hkp" | "http" => format!("http://{place}"),
        _ => format!("https://{place}"),
    };
    let content =
        download(host, &format!("{base}/pks/lookup?op=get&options=mr&search=0x{id}"), true)?;
    Ok(Key::all_in(&content).into_iter().filter(|key| key.is(id)).collect())
}

fn keyrings(args: &Args, host: &Host) -> Outcome<Vec<(String, Vec<Key>)>> {
    let mut paths = vec![args.filled("keyring").unwrap_or(KEYRING).to_owned()];
    if !args.has("keyring") {
        let names = host.system().list(&format!("{KEYRING}.d"))?.into_iter().map(|(name, _)| name);
        paths.extend(
            names
                .filter(|it| it.ends_with(".gpg") || it.ends_with(".asc"))
                .map(|name| format!("{KEYRING}.d/{name}")),
        );
    }
    let read = |path: String| {
        let content = if host.exists(&path)? { host.system().read(&path)? } else { Vec::new() };
        match Key::all_in(&content) {
            keys if keys.is_empty()
                && !content.is_empty()
                && !path.starts_with(&format!("{KEYRING}.d/")) =>
            {
                fail!("{path} is not a keyring that apt can read")
            }
            keys => Ok((path, keys)),
        }
    };
    paths.into_iter().map(read).collect()
}

/// A keyring with no key left is removed.
pub(super) fn store<'a>(
    host: &mut Host,
    path: &str,
    keys: impl IntoIterator<Item = &'a Key>,
) -> Outcome<()> {
    let packets: Vec<u8> = keys.into_iter().flat_map(|key| key.packets.clone()).collect();
    if packets.is_empty() {
        host.apply(|system| system.remove(path))?;
    } else if path.ends_with(".asc") && host.exists(path)? {
        return Err(Failure::unsupported(format!(
            "Understudy cannot change some of the keys in {path}, which is armoured"
        )));
    } else {
        Writer::readable().write(host, path, Source::Bytes(&packets))?;
    }
    Ok(())
}
