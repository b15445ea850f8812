//! A random password, kept in a file so that later runs get the same one.

use parking_lot::Mutex;
use understudy_lang::{Error, Random};
use understudy_text::path;
use understudy_value::{Map, Marks, Value, map};

use super::{MAX_ITEMS, too_many};
use crate::call::Call;
use crate::options::Options;

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const PUNCTUATION: &str = r##"!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##;
const WHITESPACE: &str = " \t\n\r\x0b\x0c";
const NOWHERE: &str = "/dev/null";

/// Hosts that ask at the same moment must all get the one password that is stored.
static TURN: Mutex<()> = Mutex::new(());

#[derive(Clone, PartialEq)]
struct Stored {
    password: String,
    salt: Option<String>,
    ident: Option<String>,
}

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    call.texts()?.into_iter().map(|term| Ok(password(call, term)?.marked(Marks::SECRET))).collect()
}

fn password(call: &Call<'_>, term: &str) -> Result<Value, Error> {
    // In Ansible, a term that has options of its own gets none of the keywords.
    let mut options = if term.contains(' ') { Options(Map::new()) } else { call.options.clone() };
    let name = match term.contains(' ') {
        true => options.absorb(term, &["chars", "encrypt", "ident", "length", "seed"])?,
        false => Some(term.to_owned()),
    };
    let name = name.filter(|name| !name.is_empty() && term.starts_with(name));
    let name = name.ok_or_else(|| {
        Error::new("write the file's path first, and then only key=value options")
    })?;
    let file = call.context.project.absolute(&if name.starts_with('~') {
        name
    } else {
        path::join(call.context.playbook_dir, &name)
    });
    call.context.project.note_password_file(&file);
    let Stored { password, salt, ident } = settle(call, &file, &options)?;
    match options.get("encrypt") {
        None => Ok(password.into()),
        Some(scheme) => {
            let named = map! { "salt" => salt, "ident" => ident };
            call.context.templar.filter(
                "password_hash",
                &password.into(),
                std::slice::from_ref(scheme),
                &named,
            )
        }
    }
}

/// Reads what is stored, makes up what is missing, and stores that too.
fn settle(call: &Call<'_>, file: &str, options: &Options) -> Result<Stored, Error> {
    let _turn = TURN.lock();
    let (project, controller) = (call.context.project, call.context.project.controller());
    let before = (file != NOWHERE && controller.is_file(file))
        .then(|| project.read_text(file))
        .transpose()?
        .as_deref()
        .map(Stored::parse);
    let mut stored = match &before {
        Some(stored) => stored.clone(),
        None => Stored { password: generate(call, options)?, salt: None, ident: None },
    };
    if let Some(scheme) = options.text("encrypt") {
        let length = if scheme == "bcrypt" {
            22
        } else if scheme == "md5_crypt" {
            8
        } else {
            16
        };
        stored.salt.get_or_insert_with(|| {
            pick(&[LOWER, UPPER, DIGITS, "./"].concat(), length, |count| random(call, count))
        });
        stored.ident = stored
            .ident
            .or(options.text("ident"))
            .or((scheme == "bcrypt").then(|| "2b".to_owned()));
    }
    if file != NOWHERE && before.as_ref() != Some(&stored) {
        // Writing would put the password in plain text over its vault.
        if controller.read(file).is_ok_and(|bytes| understudy_text::vault::is_encrypted(&bytes)) {
            return Err(Error::new(format!("{file} is a vault, so a salt cannot be added to it")));
        }
        let written = controller.write(file, &mut stored.line().as_bytes(), Some(0o600));
        written.map_err(|error| Error::new(format!("cannot write {file}: {error}")))?;
    }
    Ok(stored)
}

fn generate(call: &Call<'_>, options: &Options) -> Result<String, Error> {
    let length = usize::try_from(options.number("length")?.unwrap_or(20)).unwrap_or(0);
    let alphabet = alphabet(options.get("chars"));
    if length > MAX_ITEMS {
        return Err(too_many());
    } else if alphabet.is_empty() {
        return Err(Error::new("chars holds no usable character"));
    }
    Ok(match options.text("seed") {
        Some(seed) => {
            let mut seeded = Random::from_text(&seed);
            pick(&alphabet, length, |count| seeded.below(count as u64) as usize)
        }
        None => pick(&alphabet, length, |count| random(call, count)),
    })
}

fn random(call: &Call<'_>, count: usize) -> usize {
    (call.context.project.controller().random() % count as u64) as usize
}

fn pick(alphabet: &str, length: usize, mut below: impl FnMut(usize) -> usize) -> String {
    let alphabet: Vec<char> = alphabet.chars().collect();
    (0..length).map(|_| alphabet[below(alphabet.len())]).collect()
}

/// Each of `chars` is the name of a set, or the characters themselves. In text, `,,` is a comma.
fn alphabet(chars: Option<&Value>) -> String {
    let sets: Vec<String> = match chars.map(|chars| (chars.as_str(), chars)) {
        None => ["ascii_letters", "digits", ".,:-_"].map(String::from).into(),
        Some((Some(text), _)) => text
            .contains(",,")
            .then_some(",")
            .into_iter()
            .chain(text.split(','))
            .map(String::from)
            .collect(),
        Some((None, list)) => list.listed().iter().map(Value::to_string).collect(),
    };
    let characters = sets.iter().flat_map(|set| match set.as_str() {
        "ascii_letters" => vec![LOWER, UPPER],
        "ascii_lowercase" => vec![LOWER],
        "ascii_uppercase" => vec![UPPER],
        "digits" => vec![DIGITS],
        "hexdigits" => vec![DIGITS, "abcdefABCDEF"],
        "octdigits" => vec!["01234567"],
        "punctuation" => vec![PUNCTUATION],
        "whitespace" => vec![WHITESPACE],
        "printable" => vec![DIGITS, LOWER, UPPER, PUNCTUATION, WHITESPACE],
        characters => vec![characters],
    });
    characters.collect::<String>().replace(['"', '\''], "")
}

impl Stored {
    /// `PASSWORD[ salt=SALT[ ident=IDENT]]`
    fn parse(text: &str) -> Self {
        let Some((password, rest)) = text.trim_end().rsplit_once(" salt=") else {
            return Self { password: text.trim_end().to_owned(), salt: None, ident: None };
        };
        let (salt, ident) =
            rest.rsplit_once(" ident=").map_or((rest, None), |(salt, ident)| (salt, Some(ident)));
        Self {
            password: password.to_owned(),
            salt: Some(salt.to_owned()),
            ident: ident.map(str::to_owned),
        }
    }

    fn line(&self) -> String {
        let field = |name, value: &Option<String>| {
            value.as_ref().map(|value| format!(" {name}={value}")).unwrap_or_default()
        };
        format!("{}{}{}\n", self.password, field("salt", &self.salt), field("ident", &self.ident))
    }
}
