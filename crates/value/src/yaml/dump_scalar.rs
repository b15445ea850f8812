//! Choosing a scalar's quotes, and writing it.

use super::dump::{Place, Writer};
use super::plain_scalar;

pub(super) struct Scalar {
    pub(super) text: String,
    pub(super) wish: Quoting,
    /// Needed if it is quoted. Empty for text.
    pub(super) tag: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Plain,
    Single,
    Double,
    Literal,
}

fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}

impl Scalar {
    pub(super) fn fits_a_key(&self) -> bool {
        self.text.len() <= 128 && !self.text.contains(is_break)
    }

    fn quoting(&self, place: Place) -> Quoting {
        let text = &self.text;
        let needs_escapes = !text.chars().all(is_printable) || text.contains(" \n");
        match self.wish {
            _ if needs_escapes => Quoting::Double,
            Quoting::Plain if self.can_be_plain(place) => Quoting::Plain,
            Quoting::Plain | Quoting::Single if !text.contains("\n ") => Quoting::Single,
            Quoting::Literal
                if !(text.is_empty()
                    || text.ends_with(' ')
                    || place.is_in_flow
                    || place.is_simple_key) =>
            {
                Quoting::Literal
            }
            _ => Quoting::Double,
        }
    }

    fn can_be_plain(&self, place: Place) -> bool {
        let text = self.text.as_str();
        let stays_text = || {
            plain_scalar(text).is_some_and(|it| it.as_str().is_some())
                && !["<<", "="].contains(&text)
        };
        let is_syntax = ["---", "...", "- ", "? "].iter().any(|start| text.starts_with(start))
            || ["", "-", "?"].contains(&text)
            || text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
            || text.ends_with([' ', ':'])
            || text.contains(": ")
            || text.contains(" #")
            || text.contains(is_break)
            || (place.is_in_flow && text.contains([',', '?', '[', ']', '{', '}', ':']));
        !is_syntax && (!self.tag.is_empty() || stays_text())
    }
}

impl Writer {
    pub(super) fn scalar(&mut self, scalar: &Scalar, place: Place, margin: usize) {
        let quoting = scalar.quoting(place);
        if quoting != Quoting::Plain && !scalar.tag.is_empty() {
            self.mark(scalar.tag);
        }
        self.is_open = false;
        let quote = match quoting {
            Quoting::Literal => return self.literal(&scalar.text, margin),
            Quoting::Plain => "",
            Quoting::Single => "'",
            Quoting::Double => "\"",
        };
        self.mark(quote);
        self.folded(&scalar.text, quoting, margin, !place.is_simple_key);
        self.write(quote);
    }

    fn folded(&mut self, text: &str, quoting: Quoting, margin: usize, may_fold: bool) {
        let (mut chars, mut previous) = (text.chars().peekable(), None);
        while let Some(c) = chars.next() {
            let next = chars.peek().copied();
            let is_lone_space = c == ' ' && previous.is_some_and(|it| it != ' ') && next.is_some();
            let is_too_far = may_fold && is_lone_space && self.column > self.style.width;
            match (quoting, c) {
                (Quoting::Double, _) if is_too_far => {
                    self.new_line(margin);
                    self.write(if next == Some(' ') { "\\" } else { "" });
                }
                _ if is_too_far && next != Some(' ') => self.new_line(margin),
                (Quoting::Double, _) => self.write(&escaped(c)),
                _ if is_break(c) => {
                    // One line break alone would be read as a space.
                    if c == '\n' && !previous.is_some_and(is_break) {
                        self.line_break(c);
                    }
                    self.line_break(c);
                    if !next.is_some_and(is_break) {
                        self.new_line(margin);
                    }
                }
                (Quoting::Single, '\'') => self.write("''"),
                _ => self.write(c.encode_utf8(&mut [0; 4])),
            }
            previous = Some(c);
        }
    }

    fn literal(&mut self, text: &str, margin: usize) {
        self.mark("|");
        if text.starts_with([' ', '\n']) {
            self.write(&self.style.indent.to_string());
        }
        self.is_open = text == "\n" || text.ends_with("\n\n");
        self.write(match text.ends_with('\n') {
            false => "-",
            true if self.is_open => "+",
            true => "",
        });
        for line in text.split('\n') {
            self.line_break('\n');
            if !line.is_empty() {
                self.new_line(margin);
                self.write(line);
            }
        }
    }
}

fn escaped(c: char) -> String {
    let named = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}"
        .chars()
        .zip("0abtnvfre\"\\NLP".chars());
    match (named.into_iter().find(|(known, _)| *known == c), u32::from(c)) {
        (Some((_, name)), _) => format!("\\{name}"),
        _ if is_printable(c) => c.to_string(),
        (_, code @ ..=0xff) => format!("\\x{code:02X}"),
        (_, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (_, code) => format!("\\U{code:08X}"),
    }
}
