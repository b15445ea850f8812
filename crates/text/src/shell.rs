//! Shell words, as Python's `shlex` splits and quotes them. Nothing is expanded.

use std::borrow::Cow;
use std::str::Chars;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("No closing quotation")]
    OpenQuote,
    #[error("No escaped character")]
    FinalBackslash,
}

/// `shlex.split`. Unlike a shell, it gives `#` no meaning and keeps the backslash of `"\$"`.
pub fn split(line: &str) -> Result<Vec<String>, Error> {
    words(line, false)
}

/// `shlex.split(comments=True)`: an unquoted `#`, even inside a word, ends its line.
pub fn split_with_comments(line: &str) -> Result<Vec<String>, Error> {
    words(line, true)
}

fn words(line: &str, comments: bool) -> Result<Vec<String>, Error> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match c {
            ' ' | '\t' | '\r' | '\n' => words.extend(word.take()),
            '#' if comments => {
                words.extend(word.take());
                chars.find(|c| *c == '\n');
            }
            '\\' => word.get_or_insert_default().push(chars.next().ok_or(Error::FinalBackslash)?),
            '\'' | '"' => quoted(&mut chars, c, word.get_or_insert_default())?,
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    Ok(words)
}

fn quoted(chars: &mut Chars<'_>, quote: char, word: &mut String) -> Result<(), Error> {
    loop {
        match chars.next().ok_or(Error::OpenQuote)? {
            c if c == quote => return Ok(()),
            '\\' if quote == '"' => match chars.next().ok_or(Error::FinalBackslash)? {
                c @ ('"' | '\\') => word.push(c),
                c => word.extend(['\\', c]),
            },
            c => word.push(c),
        }
    }
}

/// `shlex.quote`: one word that a POSIX shell reads back unchanged.
pub fn quote(word: &str) -> Cow<'_, str> {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "_@%+=:,./-".contains(c);
    if !word.is_empty() && word.chars().all(is_safe) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r#"'"'"'"#)).into()
}

/// `shlex.join`
pub fn join<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quoted: Vec<_> = words.into_iter().map(|word| quote(word.as_ref()).into_owned()).collect();
    quoted.join(" ")
}

/// The program and the one argument that a `#!` line names, as Linux reads it.
pub fn interpreter(script: &[u8]) -> Option<Vec<String>> {
    let line = script.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?;
    let line = String::from_utf8_lossy(line);
    let words = line.trim_matches([' ', '\t']).splitn(2, [' ', '\t']);
    Some(words.map(|word| word.trim_start().to_owned()).collect())
}
