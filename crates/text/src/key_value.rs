//! Ansible's one-line arguments: `src=a dest="{{ b | c }}" and the rest`.

use crate::escapes;

/// The only keys that `command`, `shell`, `script` and `raw` take out of their line.
const COMMAND_KEYS: [&str; 8] = [
    "chdir",
    "creates",
    "executable",
    "removes",
    "stdin",
    "stdin_add_newline",
    "strip_empty_ends",
    "warn",
];

const JINJA_BRACKETS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}")];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    /// In the order written. Of a repeated key, the last counts.
    pub pairs: Vec<(String, String)>,
    /// What is not a pair, with its spacing and newlines: Ansible's `_raw_params`.
    pub raw: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("failed at splitting arguments, either an unbalanced jinja2 block or quotes")]
pub struct Unbalanced;

/// Every `key=value` word is a pair.
pub fn parse(line: &str) -> Result<Arguments, Unbalanced> {
    parse_keys(line, |_| true)
}

/// For modules that take a command line, where most `key=value` words belong to the command.
pub fn parse_command(line: &str) -> Result<Arguments, Unbalanced> {
    parse_keys(line, |key| COMMAND_KEYS.contains(&key))
}

fn parse_keys(line: &str, is_ours: impl Fn(&str) -> bool) -> Result<Arguments, Unbalanced> {
    let mut arguments = Arguments::default();
    for word in split(line)? {
        let decoded = decode_escapes(&word);
        let kept = match split_pair(&decoded) {
            Some((key, value)) if is_ours(key) => {
                arguments.pairs.push((key.trim().to_owned(), unquote(value.trim()).to_owned()));
                continue;
            }
            None if decoded.contains('=') => decoded.replace("\\=", "="),
            _ => word,
        };
        let raw = arguments.raw.get_or_insert_default();
        if !raw.is_empty() && !raw.ends_with('\n') {
            raw.push(' ');
        }
        raw.push_str(&kept);
    }
    Ok(arguments)
}

fn split_pair(word: &str) -> Option<(&str, &str)> {
    let mut pairs = word.match_indices('=').map(|(at, _)| (&word[..at], &word[at + 1..]));
    pairs.find(|(key, _)| !key.is_empty() && !key.ends_with('\\'))
}

/// Splits at spaces and newlines outside quotes and Jinja. A word keeps its quotes, and any
/// spacing after it beyond the one space that parts it from the next.
pub fn split(text: &str) -> Result<Vec<String>, Unbalanced> {
    let mut words: Vec<String> = Vec::new();
    let mut nesting = Nesting::default();
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        let mut continued = false;
        for (index, piece) in line.split(' ').enumerate() {
            if piece == "\\" && nesting.quote.is_none() {
                continued = true;
            } else if piece.is_empty() || nesting.is_open() {
                extend_last(&mut words, if index > 0 { " " } else { "" });
                extend_last(&mut words, piece);
            } else {
                words.push(piece.to_owned());
            }
            nesting.read(piece);
        }
        if lines.peek().is_some() && !continued {
            extend_last(&mut words, "\n");
        }
    }
    if nesting.is_open() { Err(Unbalanced) } else { Ok(words) }
}

fn extend_last(words: &mut Vec<String>, more: &str) {
    match words.last_mut() {
        Some(last) => last.push_str(more),
        None if more.is_empty() => {}
        None => words.push(more.to_owned()),
    }
}

#[derive(Default)]
struct Nesting {
    quote: Option<char>,
    depths: [usize; JINJA_BRACKETS.len()],
}

impl Nesting {
    fn is_open(&self) -> bool {
        self.quote.is_some() || self.depths.iter().any(|depth| *depth > 0)
    }

    fn read(&mut self, piece: &str) {
        let mut escaped = false;
        for c in piece.chars() {
            match self.quote {
                None if !escaped && matches!(c, '"' | '\'') => self.quote = Some(c),
                Some(quote) if !escaped && c == quote => self.quote = None,
                _ => {}
            }
            escaped = c == '\\';
        }
        for (depth, (open, close)) in self.depths.iter_mut().zip(JINJA_BRACKETS) {
            *depth =
                (*depth + piece.matches(open).count()).saturating_sub(piece.matches(close).count());
        }
    }
}

/// The text inside a matching pair of quotes, or else all of it.
pub fn unquote(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).filter(|inside| !inside.ends_with('\\')).unwrap_or(text)
}

/// Reads `\n`, `\x41` and their like.
pub fn decode_escapes(word: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(word.len()), word);
    while let Some((plain, after)) = rest.split_once('\\') {
        let (c, after) = escapes::in_string(after).unwrap_or(('\\', after));
        out.push_str(plain);
        out.push(c);
        rest = after;
    }
    out + rest
}
