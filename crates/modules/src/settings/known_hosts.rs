//! `known_hosts`

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, Mac};
use sha1::Sha1;
use understudy_text::glob;

use super::{STATE, joined};
use crate::files::{Writer, content_diff, noise};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "known_hosts",
    summary: "Keep a server's key in a known_hosts file",
    diff_mode: Support::Full,
    parameters: &[
        text("name", "The server, as ssh knows it").required().aliases(&["host"]),
        text("key", "Its whole line: names, kind and key"),
        STATE,
        path("path", "The file").default("~/.ssh/known_hosts"),
        flag("hash_host", "Hash the server's name").default("false"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

#[derive(Clone, Copy, PartialEq)]
struct Entry<'a> {
    /// Such as `@revoked`.
    marker: Option<&'a str>,
    names: &'a str,
    kind: &'a str,
    key: &'a str,
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, file) = (args.str("name").to_lowercase(), args.str("path"));
    let is_wanted = args.str("state") == "present";
    let given = args
        .filled("key")
        .map(|key| key.lines().filter_map(Entry::parse).find(|it| it.is_for(&name)));
    let wanted = match given {
        None if is_wanted => return fail!("No key specified when adding a host"),
        Some(None) => {
            let message = "Host parameter does not match hashed host field in supplied key";
            return Err(Failure::new(message).with("rc", 1));
        }
        given => given.flatten(),
    };
    let old = host.text(file)?;
    let before = old.as_deref().unwrap_or_default();
    let rival = |line: &str| {
        let is_like = |entry: &Entry| {
            wanted.is_none_or(|it| it.kind == entry.kind && it.marker == entry.marker)
        };
        Entry::parse(line).is_some_and(|entry| entry.is_for(&name) && is_like(&entry))
    };
    let is_same = |line: &str| {
        rival(line) && Entry::parse(line).zip(wanted).is_none_or(|(a, b)| a.is_same_as(b))
    };
    let after = match (is_wanted, before.lines().any(is_same)) {
        (true, false) => {
            let kept = joined(before.lines().filter(|line| !rival(line) || line.starts_with('@')));
            kept + &new_lines(args, host, &name, wanted)?
        }
        (false, true) => joined(before.lines().filter(|line| !is_same(line))),
        _ => before.to_owned(),
    };
    if after != before {
        super::write(host, &Writer::default(), file, &after)?;
    }
    let mut diff = content_diff(file, before, &after);
    diff.extend(old.is_none().then(|| ("before_header".into(), "/dev/null".into())));
    let mut result = map! { "diff" => diff };
    if !host.is_check() {
        result.extend(MODULE.parameters().map(|it| (it.name.into(), args.get(it.name).into())));
    }
    Ok(result)
}

fn new_lines(args: &Args, host: &Host, name: &str, entry: Option<Entry>) -> Outcome<String> {
    let text = args.str("key").trim_end_matches('\n');
    Ok(match entry.filter(|_| args.is("hash_host")) {
        Some(Entry { names, .. }) => {
            let salt = hex::decode(noise(host)?).unwrap_or_default();
            format!("{}\n", text.replacen(names, &hashed(name, &salt), 1))
        }
        None => format!("{text}\n"),
    })
}

fn hashed(name: &str, salt: &[u8]) -> String {
    let code = Hmac::<Sha1>::new_from_slice(salt)
        .map(|mac| mac.chain_update(name).finalize().into_bytes());
    format!(
        "|1|{}|{}",
        BASE64_STANDARD.encode(salt),
        BASE64_STANDARD.encode(code.unwrap_or_default())
    )
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.split_whitespace().peekable();
        let marker = words.next_if(|word| word.starts_with('@'));
        let names = words.next().filter(|names| !names.starts_with('#'))?;
        Some(Self { marker, names, kind: words.next()?, key: words.next()? })
    }

    fn is_for(self, name: &str) -> bool {
        if let Some((salt, _)) = self.names.strip_prefix("|1|").and_then(|it| it.split_once('|')) {
            return BASE64_STANDARD
                .decode(salt)
                .is_ok_and(|salt| hashed(name, &salt) == self.names);
        }
        // Brackets hold a name that has a port, and are no wildcard.
        let fits = |pattern: &str| glob::matches(&pattern.to_lowercase().replace('[', "[[]"), name);
        let mut patterns = self.names.split(',');
        patterns.clone().any(fits) && !patterns.any(|it| it.strip_prefix('!').is_some_and(fits))
    }

    /// Two hashes of one name differ, so a hashed name is not compared.
    fn is_same_as(self, other: Self) -> bool {
        let is_hashed = self.names.starts_with('|') || other.names.starts_with('|');
        self.key == other.key && (is_hashed || self.names == other.names)
    }
}
