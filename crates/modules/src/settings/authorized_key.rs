//! `authorized_key`

use itertools::Itertools;
use understudy_system::User;
use understudy_text::path;

use super::{STATE, joined};
use crate::files::{Encoding, Mode, Source, Wanted, Writer, content_diff, make_dirs, through_link};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "authorized_key",
    collection: "ansible.posix",
    summary: "Keep public keys in a user's authorized_keys",
    diff_mode: Support::Full,
    parameters: &[
        text("user", "Whose file it is").required(),
        text("key", "The keys, one a line, or a URL that has them").required(),
        STATE,
        text("key_options", "Options to put before each key"),
        text("comment", "A comment in place of each key's own"),
        flag("exclusive", "Remove all other keys").default("false"),
        path("path", "The file, in place of ~/.ssh/authorized_keys"),
        flag("manage_dir", "Make its folder, and keep that to the user").default("true"),
        flag("follow", "If the file is a link, write to what it points to").default("false"),
        flag("validate_certs", "Check the certificate of the URL").default("true"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

#[derive(Clone, Debug, PartialEq)]
struct Key {
    options: Vec<String>,
    kind: String,
    body: String,
    comment: String,
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    let wanted = wanted_keys(args, host)?;
    let (user, file) = locate(args, host)?;
    let before = host.text_or_empty(&file)?;
    // What is no key, such as a comment, stays as it is.
    let old = before.lines().map(|line| Key::parse(line).ok_or(line)).collect_vec();
    let mut entries = old.clone();
    for key in &wanted {
        let is_wanted = args.str("state") == "present";
        if is_wanted && entries.iter().flatten().any(|other| other.is_same_as(key)) {
            continue;
        }
        entries.retain(|entry| !entry.as_ref().is_ok_and(|other| other.body == key.body));
        entries.extend(is_wanted.then(|| Ok(key.clone())));
    }
    if args.is("exclusive") && args.str("state") == "present" {
        entries.retain(|entry| {
            entry.as_ref().is_ok_and(|it| wanted.iter().any(|key| key.body == it.body))
        });
    }
    if entries != old {
        let after = joined(
            entries.iter().map(|entry| entry.as_ref().map_or_else(ToString::to_string, Key::line)),
        );
        host.set_diff(content_diff(&file, &before, &after));
        host.changed = true;
        if let Some(user) = user.filter(|_| !host.is_check()) {
            save(args, host, &user, &file, &after)?;
        }
    }
    let mut result: Map = MODULE.parameters().map(|it| (it.name, args.get(it.name))).collect();
    result.set("keyfile", file);
    Ok(result)
}

fn wanted_keys(args: &Args, host: &Host) -> Outcome<Vec<Key>> {
    let mut text = args.str("key").to_owned();
    if ["http://", "https://", "file://"].iter().any(|scheme| text.starts_with(scheme)) {
        let fetched = crate::network::download(host, &text, args.is("validate_certs"))?;
        text = String::from_utf8_lossy(&fetched).into_owned();
    }
    let parse = |line: &str| {
        let mut key = Key::parse(line)
            .ok_or_else(|| Failure::new(format!("invalid key specified: {line}")))?;
        key.options = args.text("key_options").map_or(key.options, options);
        key.comment = args.text("comment").map_or(key.comment, str::to_owned);
        if key.line().contains('\n') {
            return fail!("a key's comment and options cannot hold a line break");
        }
        Ok(key)
    };
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(parse).collect()
}

fn locate(args: &Args, host: &Host) -> Outcome<(Option<User>, String)> {
    let name = args.str("user");
    let user = host.user(name)?;
    let file = match (args.text("path"), &user) {
        (None, None) if host.is_check() => {
            return fail!(
                "Either user must exist or you must provide full path to key file in check mode"
            );
        }
        (Some(file), _) if host.is_check() => file.to_owned(),
        (_, None) => {
            return fail!("Failed to lookup user {name}: \"getpwnam(): name not found: '{name}'\"");
        }
        (Some(file), _) => file.to_owned(),
        (None, Some(user)) => path::join(&user.home, ".ssh/authorized_keys"),
    };
    Ok((user, if args.is("follow") { through_link(host, &file)? } else { file }))
}

fn save(args: &Args, host: &mut Host, user: &User, file: &str, text: &str) -> Outcome<()> {
    let (uid, gid) = (user.uid.to_string(), user.gid.to_string());
    let owned = |mode| Wanted {
        owner: Some(&uid),
        group: Some(&gid),
        mode: Some(Mode::Exact(mode)),
        ..Wanted::default()
    };
    let folder = path::dirname(file);
    make_dirs(host, folder, &Wanted::default())?;
    // The user could point a link at any folder, so one that is a link is not given to them.
    if args.is("manage_dir")
        && let Some(found) = host.entry(folder)?.filter(|found| found.link_target.is_none())
    {
        owned(0o700).apply_to(host, folder, &found)?;
    }
    let writer = Writer { wanted: owned(0o600), ..Writer::default() };
    writer.write(host, file, Source::Bytes(&Encoding::UTF8.encode(text)?)).map(drop)
}

impl Key {
    fn parse(line: &str) -> Option<Self> {
        let words = split_outside_quotes(line, char::is_whitespace);
        let is_kind = |word: &&str| {
            ["ssh-", "ecdsa-", "sk-", "rsa-sha2-", "webauthn-"]
                .iter()
                .any(|it| word.starts_with(it))
        };
        let index = words
            .iter()
            .take(2)
            .position(is_kind)
            .filter(|_| !line.trim_start().starts_with('#'))?;
        Some(Self {
            options: words[..index].iter().flat_map(|word| options(word)).collect(),
            kind: words[index].to_owned(),
            body: (*words.get(index + 1)?).to_owned(),
            comment: words[index + 2..].join(" "),
        })
    }

    /// The order of the options does not matter.
    fn is_same_as(&self, other: &Self) -> bool {
        let sorted = |key: &Self| Self {
            options: key.options.iter().cloned().sorted().collect(),
            ..key.clone()
        };
        self.body == other.body && sorted(self) == sorted(other)
    }

    fn line(&self) -> String {
        let gap = if self.options.is_empty() { "" } else { " " };
        format!("{}{gap}{} {} {}", self.options.join(","), self.kind, self.body, self.comment)
    }
}

fn options(text: &str) -> Vec<String> {
    split_outside_quotes(text, |c| c == ',').into_iter().map(str::to_owned).collect()
}

fn split_outside_quotes(text: &str, is_gap: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut is_quoted, mut previous) = (false, ' ');
    let parts = text.split(|c| {
        is_quoted ^= c == '"' && previous != '\\';
        previous = c;
        !is_quoted && is_gap(c)
    });
    parts.filter(|part| !part.is_empty()).collect()
}
