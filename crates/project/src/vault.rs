//! Vault passwords: where they come from, and which are tried.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use understudy_controller::Controller;
use understudy_text::{path, vault};
use understudy_value::{Problem, Span};

use crate::{Settings, absolute, read_limited};

pub(crate) struct Keyring {
    secrets: Vec<Secret>,
    ids_must_match: bool,
    /// Deriving a key is slow on purpose, and a `!vault` value may be read for every host.
    opened: Mutex<FxHashMap<Arc<str>, Vec<u8>>>,
}

struct Secret {
    id: String,
    password: Vec<u8>,
}

impl Keyring {
    /// A source that fails is only a warning, as long as another gives a password.
    pub(crate) fn open(
        controller: &dyn Controller,
        settings: &Settings,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let labelled =
            settings.vault_identity_list.iter().map(|id| id.split_once('@').unwrap_or(("", id)));
        let files = settings.vault_password_file.iter().map(|file| ("", file.as_str()));
        let asked = settings.ask_vault_pass.then_some(("", "prompt"));
        let (mut secrets, mut failures) = (Vec::new(), Vec::new());
        for (id, source) in labelled.chain(files).chain(asked) {
            let id = if id.is_empty() { &settings.vault_identity } else { id };
            match password(controller, id, source) {
                Ok(password) => secrets.push(Secret { id: id.to_owned(), password }),
                Err(problem) => failures.push(problem),
            }
        }
        if let Some(last) = failures.pop_if(|_| secrets.is_empty()) {
            return Err(last);
        }
        warnings.append(&mut failures);
        Ok(Self { secrets, ids_must_match: settings.vault_id_match, opened: Mutex::default() })
    }

    pub(crate) fn decrypt(&self, ciphertext: &str, span: Span) -> Result<Vec<u8>, Problem> {
        if let Some(plain) = self.opened.lock().get(ciphertext) {
            return Ok(plain.clone());
        }
        if self.secrets.is_empty() {
            return Err(Problem::new(span, "Attempting to decrypt but no vault secrets found")
                .with_help(
                    "give --vault-password-file FILE, --vault-id ID@FILE or --ask-vault-pass",
                ));
        }
        let id = vault::id(ciphertext).unwrap_or("default");
        let (named, others): (Vec<_>, Vec<_>) =
            self.secrets.iter().partition(|secret| secret.id == id);
        for secret in named.into_iter().chain(others.into_iter().filter(|_| !self.ids_must_match)) {
            match vault::decrypt(ciphertext, &secret.password) {
                Ok(plain) => {
                    self.opened.lock().insert(ciphertext.into(), plain.clone());
                    return Ok(plain);
                }
                Err(vault::Error::WrongPassword) => {}
                Err(error) => return Err(Problem::new(span, error.to_string())),
            }
        }
        Err(Problem::new(
            span,
            "Decryption failed (no vault secrets were found that could decrypt)",
        )
        .with_help(format!("check the password for the vault id '{id}'")))
    }
}

fn password(controller: &dyn Controller, id: &str, source: &str) -> Result<Vec<u8>, Problem> {
    let fail = |message: String| Problem::new(Span::default(), message);
    let file = absolute(controller, &controller.current_dir(), source);
    let password = match controller.entry(&file) {
        _ if source == "prompt" => {
            let label = if id == "default" { String::new() } else { format!(" ({id})") };
            let answer = controller.prompt(&format!("Vault password{label}: "), false);
            let answer = answer
                .ok_or_else(|| fail("there is no terminal to ask for the vault password".into()));
            answer?.trim().into()
        }
        None => return Err(fail(format!("the vault password file '{file}' was not found"))),
        Some(entry) if entry.mode & 0o111 != 0 && !entry.is_dir => {
            run_script(controller, id, &file).map_err(|cause| {
                fail(format!("the vault password script '{file}' failed: {cause}"))
                    .with_help("if it is a plain password file, remove its executable bit")
            })?
        }
        Some(_) => {
            let bytes = read_limited(controller, &file)?;
            bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii().to_vec()
        }
    };
    if password.is_empty() {
        return Err(fail(format!("the vault password from '{source}' is empty")));
    }
    Ok(password)
}

/// A script named `*-client` serves several ids, and is told which one is wanted.
fn run_script(controller: &dyn Controller, id: &str, script: &str) -> Result<Vec<u8>, String> {
    let is_client = path::splitext(script).0.ends_with("-client");
    let argv: &[&str] = if is_client { &[script, "--vault-id", id] } else { &[script] };
    let ran = controller.run(argv, &controller.current_dir()).map_err(|error| error.to_string())?;
    if ran.rc != 0 {
        return Err(format!(
            "exit status {}: {}",
            ran.rc,
            String::from_utf8_lossy(&ran.stderr).trim()
        ));
    }
    let is_content = |byte: &u8| !b"\r\n".contains(byte);
    let start = ran.stdout.iter().position(is_content).unwrap_or(0);
    let end = ran.stdout.iter().rposition(is_content).map_or(0, |last| last + 1);
    Ok(ran.stdout[start..end].to_vec())
}
