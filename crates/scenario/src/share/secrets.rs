//! What a link never holds, even though the playbook reads it.

use understudy_controller::Controller;
use understudy_project::Settings;
use understudy_sim::to_yaml;
use understudy_text::{path, vault};
use understudy_value::{FileName, Map, Value, yaml};

const KEY_MARKS: [&str; 4] =
    ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PuTTY-User-Key-File-", "AGE-SECRET-KEY-"];
const KEY_ENDINGS: [&str; 5] = [".key", ".p12", ".pfx", ".jks", ".keytab"];
/// Settings that name a password's file, or hold a password.
const SECRET_SETTINGS: [&str; 4] = ["password", "vault_identity_list", "token", "secret"];
const LONGEST_PASSWORD_FILE: u64 = 4096;

pub(super) struct Secrets {
    password_files: Vec<String>,
    password_prefixes: Vec<String>,
    /// What those files hold, so that a copy of one is known too.
    passwords: Vec<Vec<u8>>,
    private_key: Option<String>,
}

impl Secrets {
    pub(super) fn new(
        disk: &dyn Controller,
        settings: &Settings,
        stored: Vec<String>,
        prefixes: Vec<String>,
    ) -> Self {
        let labelled = settings
            .vault_identity_list
            .iter()
            .map(|id| id.split_once('@').map_or(id.as_str(), |(_, it)| it));
        let named = [
            &settings.vault_password_file,
            &settings.connection_password_file,
            &settings.become_password_file,
        ];
        let all = labelled.chain(named.into_iter().flatten().chain(&stored).map(String::as_str));
        let real = |file: &str| disk.real_path(&disk.expand_user(file));
        let password_files: Vec<_> = all.map(real).collect();
        let is_short = |file: &&String| {
            disk.entry(file).is_some_and(|it| (1..=LONGEST_PASSWORD_FILE).contains(&it.size))
        };
        Self {
            passwords: password_files
                .iter()
                .filter(is_short)
                .filter_map(|file| disk.read(file).ok())
                .collect(),
            password_files,
            password_prefixes: prefixes.iter().map(|prefix| real(prefix)).collect(),
            private_key: settings.private_key_file.as_deref().map(real),
        }
    }

    pub(super) fn reason_to_withhold(
        &self,
        real_path: &str,
        content: &[u8],
    ) -> Option<&'static str> {
        let text = String::from_utf8_lossy(content);
        let is_yaml = matches!(path::splitext(real_path).1, ".yml" | ".yaml");
        if self.password_files.iter().any(|file| file == real_path)
            || (!is_yaml
                && self.password_prefixes.iter().any(|prefix| real_path.starts_with(prefix)))
            || self.passwords.iter().any(|password| password.trim_ascii() == content.trim_ascii())
        {
            return Some("left out: it is a password file");
        }
        let is_named_key = self.private_key.as_deref() == Some(real_path)
            || KEY_ENDINGS.contains(&path::splitext(real_path).1);
        let is_public = text.contains("-----BEGIN PGP PUBLIC KEY") || vault::is_encrypted(content);
        let is_key =
            (is_named_key && !is_public) || KEY_MARKS.iter().any(|mark| text.contains(mark));
        // The content of a generated simulation.yml is taken out whole, keys and all.
        (is_key && generated_hosts(&text).is_none()).then_some("left out: it holds a private key")
    }
}

/// The file without its secrets, and a word on what they were. `None` if it has none.
pub(super) fn cleaned(name: &str, content: &[u8]) -> Option<(String, &'static str)> {
    let text = String::from_utf8_lossy(content);
    if path::splitext(name).1 == ".cfg" && path::basename(name).contains("ansible") {
        return without_secret_settings(&text)
            .map(|text| (text, "taken without its settings about passwords and tokens"));
    }
    let mut hosts = generated_hosts(&text)?;
    for files in
        hosts.values_mut().filter_map(|entry| entry.as_map_mut()?.get_mut("files")?.as_map_mut())
    {
        // Logging in needs these two, which `users` and `groups` make afresh.
        files.retain(|path, _| !matches!(path.as_str(), Some("/etc/passwd" | "/etc/group")));
        files.values_mut().for_each(forget_content);
    }
    Some((
        to_yaml(&hosts),
        "taken without its files' content, which came from hosts; their facts, packages and users remain",
    ))
}

fn without_secret_settings(text: &str) -> Option<String> {
    let (mut kept, mut is_dropping) = (String::new(), false);
    for line in text.split_inclusive('\n') {
        let key = line.split(['=', ':']).next().unwrap_or_default().to_lowercase();
        // An indented line goes on with the value above.
        is_dropping = (is_dropping && line.starts_with([' ', '\t']))
            || (!line.starts_with('[') && SECRET_SETTINGS.iter().any(|word| key.contains(word)));
        kept += if is_dropping { "\n" } else { line };
    }
    (kept != text).then_some(kept)
}

/// The hosts of a `simulation.yml` that `capture` or `--save-simulation` wrote.
fn generated_hosts(text: &str) -> Option<Map> {
    text.lines().find(|line| line.starts_with("generated: true"))?;
    let root = yaml::parse(text, FileName::default(), false);
    // One that no longer parses cannot be cleaned, so nothing of it is kept.
    root.map_or(Some(Map::new()), |root| root.get("hosts")?.as_map().cloned())
}

fn forget_content(file: &mut Value) {
    if file.as_str().is_some() {
        *file = Map::from_iter([("content", file.clone())]).into();
    }
    let Some(file) = file.as_map_mut() else { return };
    let (text, coded) = (file.take("content"), file.take("base64"));
    if text.is_some() || coded.is_some() {
        file.set("state", "file");
        file.set("unknown", true);
    }
}
