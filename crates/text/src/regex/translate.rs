//! Python's pattern syntax, checked and rewritten in fancy-regex's.

use super::{Error, Flags};
use crate::escapes::{control_character, hexadecimal};

const ASCII_BOUNDARY: &str = "(?<=[0-9A-Za-z_])(?![0-9A-Za-z_])|(?<![0-9A-Za-z_])(?=[0-9A-Za-z_])";

/// What is known of the text to be searched. Most text allows a much cheaper program.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    is_ascii: bool,
    ends_in_newline: bool,
}

impl Subject {
    pub(super) const KINDS: usize = 4;

    pub(super) fn of(text: &str) -> Self {
        Self { is_ascii: text.is_ascii(), ends_in_newline: text.ends_with('\n') }
    }

    pub(super) fn kind(self) -> usize {
        usize::from(self.is_ascii) * 2 + usize::from(self.ends_in_newline)
    }
}

#[derive(Default)]
pub(super) struct Translation {
    pub(super) syntax: String,
    pub(super) names: Vec<Option<String>>,
}

pub(super) fn translate(
    pattern: &str,
    flags: Flags,
    subject: Subject,
) -> Result<Translation, Error> {
    let mut translator = Translator {
        rest: pattern,
        subject,
        flags,
        outer_flags: Vec::new(),
        last: Last::Nothing,
        out: Translation::default(),
    };
    translator.all().map_err(|Error(cause)| {
        let position = pattern[..pattern.len() - translator.rest.len()].chars().count();
        Error(format!("{cause} at position {}", position.saturating_sub(1)))
    })?;
    if translator.flags.contains(Flags::IGNORE_CASE) {
        translator.out.syntax.insert_str(0, "(?i)");
    }
    Ok(translator.out)
}

struct Translator<'p> {
    rest: &'p str,
    subject: Subject,
    flags: Flags,
    /// One for each open group.
    outer_flags: Vec<Flags>,
    last: Last,
    out: Translation,
}

/// What a quantifier would apply to.
#[derive(Clone, Copy)]
enum Last {
    Nothing,
    Atom,
    Repeat,
}

enum Escape {
    Character(char),
    /// A bracketed class or its shorthand, which can also stand inside another class.
    Class(String),
}

fn fail<T>(cause: impl Into<String>) -> Result<T, Error> {
    Err(Error(cause.into()))
}

impl<'p> Translator<'p> {
    fn all(&mut self) -> Result<(), Error> {
        while let Some(c) = self.next() {
            let verbose = self.flags.contains(Flags::VERBOSE);
            let multiline = self.flags.contains(Flags::MULTILINE);
            match c {
                ' ' | '\t'..='\r' if verbose => {}
                '#' if verbose => self.rest = self.rest.split_once('\n').map_or("", |(_, r)| r),
                '\\' => self.escape()?,
                '[' => self.class()?,
                '(' => self.open_group()?,
                ')' => self.close_group()?,
                '*' | '+' | '?' => self.repeat(&c.to_string())?,
                '{' => self.braces()?,
                '|' => self.emit("|", Last::Nothing),
                '.' if self.flags.contains(Flags::DOT_ALL) => self.emit("(?s:.)", Last::Atom),
                '.' => self.emit(".", Last::Atom),
                '^' => self.emit(if multiline { "(?m:^)" } else { r"\A" }, Last::Nothing),
                '$' if multiline => self.emit("(?m:$)", Last::Nothing),
                '$' if self.subject.ends_in_newline => self.emit(r"(?=\n?\z)", Last::Nothing),
                '$' => self.emit(r"\z", Last::Nothing),
                _ => self.emit(&literal(c), Last::Atom),
            }
        }
        if self.outer_flags.is_empty() {
            Ok(())
        } else {
            fail("missing ), unterminated subpattern")
        }
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> Result<&'p str, Error> {
        let Some((inside, rest)) = self.rest.split_once(end) else {
            return fail(format!("missing {end}"));
        };
        self.rest = rest;
        Ok(inside)
    }

    fn emit(&mut self, syntax: &str, last: Last) {
        self.out.syntax.push_str(syntax);
        self.last = last;
    }

    fn repeat(&mut self, quantifier: &str) -> Result<(), Error> {
        match self.last {
            Last::Nothing => return fail("nothing to repeat"),
            Last::Repeat => return fail("multiple repeat"),
            Last::Atom => self.emit(quantifier, Last::Repeat),
        }
        let manner = ["?", "+"].into_iter().find(|manner| self.eat(manner));
        self.out.syntax.extend(manner);
        Ok(())
    }

    /// A counted repeat, or else a plain brace.
    fn braces(&mut self) -> Result<(), Error> {
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let inside = &self.rest[..self.rest.len() - after.len()];
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        let Some(rest) =
            after.strip_prefix('}').filter(|_| !inside.is_empty() && !most.contains(','))
        else {
            self.emit(&literal('{'), Last::Atom);
            return Ok(());
        };
        self.rest = rest;
        let least = if least.is_empty() { "0" } else { least };
        match (least.parse::<u32>(), most.parse::<u32>()) {
            (Ok(least), Ok(most)) if least > most => fail("min repeat greater than max repeat"),
            (Ok(least), Ok(most)) => self.repeat(&format!("{{{least},{most}}}")),
            (Ok(least), _) if most.is_empty() => self.repeat(&format!("{{{least},}}")),
            _ => fail("the repetition number is too large"),
        }
    }

    fn open_group(&mut self) -> Result<(), Error> {
        if !self.eat("?") {
            self.out.names.push(None);
            self.enter("(");
        } else if self.eat("P<") {
            let name = self.until('>')?;
            self.name_group(name)?;
            self.enter("(");
        } else if self.eat("P=") {
            let name = self.until(')')?;
            self.back_reference(self.group_number(name)?)?;
        } else if self.eat("#") {
            self.until(')')?;
        } else if self.eat("(") {
            let name = self.until(')')?;
            let number = name.parse().or_else(|_| self.group_number(name))?;
            self.enter(&format!("(?({number})"));
        } else if let Some(kind) = [":", "=", "!", "<=", "<!", ">"].iter().find(|k| self.eat(k)) {
            self.enter(&format!("(?{kind}"));
        } else {
            self.inline_flags()?;
        }
        Ok(())
    }

    fn enter(&mut self, opening: &str) {
        self.outer_flags.push(self.flags);
        self.emit(opening, Last::Nothing);
    }

    fn close_group(&mut self) -> Result<(), Error> {
        let Some(flags) = self.outer_flags.pop() else { return fail("unbalanced parenthesis") };
        self.flags = flags;
        self.emit(")", Last::Atom);
        Ok(())
    }

    fn name_group(&mut self, name: &str) -> Result<(), Error> {
        let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || name.chars().next().is_none_or(char::is_numeric) {
            return fail(format!("bad character in group name '{name}'"));
        }
        if self.group_number(name).is_ok() {
            return fail(format!("redefinition of group name '{name}'"));
        }
        self.out.names.push(Some(name.to_owned()));
        Ok(())
    }

    fn group_number(&self, name: &str) -> Result<usize, Error> {
        match self.out.names.iter().position(|known| known.as_deref() == Some(name)) {
            Some(index) => Ok(index + 1),
            None => fail(format!("unknown group name '{name}'")),
        }
    }

    fn back_reference(&mut self, number: usize) -> Result<(), Error> {
        if number > self.out.names.len() {
            return fail(format!("invalid group reference {number}"));
        }
        self.emit(&format!(r"(?:\{number})"), Last::Atom);
        Ok(())
    }

    fn inline_flags(&mut self) -> Result<(), Error> {
        let (mut flags, mut on) = (self.flags, true);
        loop {
            match self.next() {
                Some('i') => flags.set(Flags::IGNORE_CASE, on),
                Some('m') => flags.set(Flags::MULTILINE, on),
                Some('s') => flags.set(Flags::DOT_ALL, on),
                Some('x') => flags.set(Flags::VERBOSE, on),
                Some(c @ ('a' | 'u')) if on => flags.set(Flags::ASCII, c == 'a'),
                Some('-') if on => on = false,
                Some(':') => {
                    self.enter(if flags.contains(Flags::IGNORE_CASE) { "(?i:" } else { "(?-i:" });
                    break;
                }
                Some(')') if on && self.out.syntax.is_empty() => break,
                Some(')') => return fail("global flags not at the start of the expression"),
                Some(c) => return fail(format!("unknown extension ?{c}")),
                None => return fail("unexpected end of pattern"),
            }
        }
        self.flags = flags;
        Ok(())
    }

    fn escape(&mut self) -> Result<(), Error> {
        let narrow = self.flags.contains(Flags::ASCII) && !self.subject.is_ascii;
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let (numbered, rest) = numbered_escape(self.rest)?;
            self.rest = rest;
            match numbered {
                Numbered::Group(number) => self.back_reference(number)?,
                Numbered::Character(c) => self.emit(&literal(c), Last::Atom),
            }
        } else if self.eat("A") {
            self.emit(r"\A", Last::Nothing);
        } else if self.eat("Z") {
            self.emit(r"\z", Last::Nothing);
        } else if self.eat("b") {
            let syntax = if narrow { format!("(?:{ASCII_BOUNDARY})") } else { r"\b".into() };
            self.emit(&syntax, Last::Nothing);
        } else if self.eat("B") {
            let syntax = if narrow { format!("(?!{ASCII_BOUNDARY})") } else { r"\B".into() };
            self.emit(&syntax, Last::Nothing);
        } else {
            let syntax = self.common_escape()?.into_syntax();
            self.emit(&syntax, Last::Atom);
        }
        Ok(())
    }

    /// The escapes that a class can hold.
    fn common_escape(&mut self) -> Result<Escape, Error> {
        if self.rest.starts_with(is_octal) {
            let (c, rest) = octal(self.rest)?;
            self.rest = rest;
            return Ok(Escape::Character(c));
        }
        let Some(letter) = self.next() else { return fail("bad escape (end of pattern)") };
        match letter {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => Ok(Escape::Class(self.shorthand(letter))),
            'x' => self.hexadecimal(2),
            'u' => self.hexadecimal(4),
            'U' => self.hexadecimal(8),
            _ if !letter.is_ascii_alphanumeric() => Ok(Escape::Character(letter)),
            _ => match control_character(letter) {
                Some(c) => Ok(Escape::Character(c)),
                None => fail(format!(r"bad escape \{letter}")),
            },
        }
    }

    fn shorthand(&self, letter: char) -> String {
        let only_ascii = self.flags.contains(Flags::ASCII);
        let members = match (letter.to_ascii_lowercase(), only_ascii || self.subject.is_ascii) {
            ('d', true) => "0-9",
            ('d', false) => r"\d",
            ('w', true) => "0-9A-Za-z_",
            ('w', false) => r"\w",
            _ if only_ascii => r"\t-\r ",
            _ => r"\s\x1c-\x1f",
        };
        format!("[{}{members}]", if letter.is_ascii_uppercase() { "^" } else { "" })
    }

    fn hexadecimal(&mut self, length: usize) -> Result<Escape, Error> {
        let Some((c, rest)) = hexadecimal(self.rest, length) else {
            return fail("incomplete escape");
        };
        self.rest = rest;
        Ok(Escape::Character(c))
    }

    fn class(&mut self) -> Result<(), Error> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        let mut members = String::new();
        while members.is_empty() || !self.eat("]") {
            let first = self.class_member()?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                members.push_str(&first.into_syntax());
                continue;
            }
            match (first, self.class_member()?) {
                (Escape::Character(low), Escape::Character(high)) if low <= high => {
                    members.push_str(&format!("{}-{}", literal(low), literal(high)));
                }
                _ => return fail("bad character range"),
            }
        }
        self.emit(&format!("{opening}{members}]"), Last::Atom);
        Ok(())
    }

    fn class_member(&mut self) -> Result<Escape, Error> {
        match self.next() {
            Some('\\') => self.common_escape(),
            Some(c) => Ok(Escape::Character(c)),
            None => fail("unterminated character set"),
        }
    }
}

impl Escape {
    fn into_syntax(self) -> String {
        match self {
            Self::Character(c) => literal(c),
            Self::Class(syntax) => syntax,
        }
    }
}

fn literal(c: char) -> String {
    if c.is_alphanumeric() { c.to_string() } else { format!(r"\x{{{:x}}}", u32::from(c)) }
}

pub(super) enum Numbered {
    Character(char),
    Group(usize),
}

/// Digits after a backslash: a leading zero or three octal digits give a character.
pub(super) fn numbered_escape(text: &str) -> Result<(Numbered, &str), Error> {
    if text.starts_with('0') || text.chars().take(3).filter(|c| is_octal(*c)).count() == 3 {
        return octal(text).map(|(c, rest)| (Numbered::Character(c), rest));
    }
    let (digits, rest) = text.split_at(text.bytes().take(2).take_while(u8::is_ascii_digit).count());
    Ok((Numbered::Group(digits.parse().unwrap_or_default()), rest))
}

fn is_octal(c: char) -> bool {
    c.is_digit(8)
}

fn octal(text: &str) -> Result<(char, &str), Error> {
    let (digits, rest) = text.split_at(text.chars().take(3).take_while(|c| is_octal(*c)).count());
    match u8::from_str_radix(digits, 8) {
        Ok(code) => Ok((char::from(code), rest)),
        Err(_) => fail(format!(r"octal escape value \{digits} outside of range 0-0o377")),
    }
}
