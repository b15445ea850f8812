//! The templates that `re.sub` takes.

use super::translate::{Numbered, numbered_escape};
use super::{Error, Match, Regex};
use crate::escapes::control_character;

/// An empty pattern and a long replacement would otherwise multiply each other.
const MAX_RESULT_BYTES: usize = 256 << 20;

pub(super) struct Replacement(Vec<Piece>);

enum Piece {
    Character(char),
    Group(usize),
}

impl Replacement {
    pub(super) fn parse(template: &str, regex: &Regex) -> Result<Self, Error> {
        let mut pieces = Vec::new();
        let mut rest = template;
        while let Some((plain, after)) = rest.split_once('\\') {
            pieces.extend(plain.chars().map(Piece::Character));
            let (piece, after) = escape(after, regex)?;
            if let Piece::Group(number) = piece
                && number > regex.group_count()
            {
                return Err(Error(format!("invalid group reference {number}")));
            }
            pieces.push(piece);
            rest = after;
        }
        pieces.extend(rest.chars().map(Piece::Character));
        Ok(Self(pieces))
    }

    pub(super) fn append(&self, found: &Match<'_>, out: &mut String) -> Result<(), Error> {
        for piece in &self.0 {
            match piece {
                Piece::Character(c) => out.push(*c),
                Piece::Group(number) => out.extend(found.group(*number)),
            }
            if out.len() > MAX_RESULT_BYTES {
                return Err(Error("the replaced text would be longer than 256 MB".into()));
            }
        }
        Ok(())
    }
}

/// Reads what follows a backslash.
fn escape<'t>(text: &'t str, regex: &Regex) -> Result<(Piece, &'t str), Error> {
    let mut chars = text.chars();
    let letter = chars.next().ok_or_else(|| Error("bad escape (end of pattern)".into()))?;
    let rest = chars.as_str();
    match letter {
        'g' => {
            let (name, rest) = rest
                .strip_prefix('<')
                .and_then(|rest| rest.split_once('>'))
                .ok_or_else(|| Error(r"\g must be followed by <name> or <number>".into()))?;
            let number = name.parse().ok().or_else(|| regex.group_number(name));
            let number = number.ok_or_else(|| Error(format!("unknown group name '{name}'")))?;
            Ok((Piece::Group(number), rest))
        }
        '0'..='9' => Ok(match numbered_escape(text)? {
            (Numbered::Character(c), rest) => (Piece::Character(c), rest),
            (Numbered::Group(number), rest) => (Piece::Group(number), rest),
        }),
        '\\' => Ok((Piece::Character('\\'), rest)),
        _ => match control_character(letter) {
            Some(c) => Ok((Piece::Character(c), rest)),
            None if letter.is_ascii_alphabetic() => Err(Error(format!(r"bad escape \{letter}"))),
            None => Ok((Piece::Character('\\'), text)),
        },
    }
}
