//! Reading a `sed` script. `None` is a script that is wrong, or beyond us.

use super::{Action, Address, Command};
use crate::programs::escapes::decode_text;
use crate::programs::regex::{Regex, Syntax};

struct Parser<'a> {
    rest: &'a str,
    syntax: Syntax,
    /// What an empty pattern stands for.
    last: Option<Regex>,
}

pub(super) fn script(text: &str, syntax: Syntax) -> Option<Vec<Command>> {
    let mut parser = Parser { rest: text, syntax, last: None };
    let (mut commands, mut blocks) = (Vec::<Command>::new(), Vec::<usize>::new());
    loop {
        parser.take_while(|c| c.is_whitespace() || c == ';');
        if parser.rest.is_empty() {
            break;
        } else if parser.take('#') {
            parser.take_while(|c| c != '\n');
        } else if parser.take('}') {
            commands[blocks.pop()?].action = Action::Block(commands.len());
        } else {
            let command = parser.command()?;
            blocks.extend(matches!(command.action, Action::Block(_)).then_some(commands.len()));
            commands.push(command);
        }
    }
    let is_lost = |command: &Command| matches!(&command.action, Action::Plain('b' | 't', name) if !name.is_empty() && label(&commands, name).is_none());
    (blocks.is_empty() && !commands.iter().any(is_lost)).then_some(commands)
}

pub(super) fn label(commands: &[Command], name: &str) -> Option<usize> {
    commands
        .iter()
        .position(|command| matches!(&command.action, Action::Plain(':', label) if label == name))
}

impl<'a> Parser<'a> {
    fn command(&mut self) -> Option<Command> {
        let first = self.address()?;
        let last = if self.take(',') { Some(self.address()??) } else { None };
        self.skip_blanks();
        let negated = self.take('!');
        self.skip_blanks();
        let action = match self.next()? {
            '{' => return Some(Command { first, last, negated, action: Action::Block(0) }),
            's' => self.substitution()?,
            'y' => {
                let delimiter = self.next()?;
                let [from, to] = [self.until(delimiter, false)?, self.until(delimiter, false)?]
                    .map(|it| decode_text(&it));
                (from.chars().count() == to.chars().count())
                    .then(|| Action::Translate(from.chars().zip(to.chars()).collect()))?
            }
            letter @ ('a' | 'i' | 'c') => Action::Plain(letter, self.text()),
            letter @ (':' | 'b' | 't') => {
                Action::Plain(letter, self.take_while(|c| !";\n}".contains(c)).trim().into())
            }
            letter if "pP=dDqQnNhHgGx".contains(letter) => Action::Plain(letter, String::new()),
            _ => return None,
        };
        self.skip_blanks();
        (self.rest.is_empty() || self.rest.starts_with([';', '\n', '}', '#'])).then_some(Command {
            first,
            last,
            negated,
            action,
        })
    }

    fn address(&mut self) -> Option<Option<Address>> {
        self.skip_blanks();
        let delimiter = match self.rest.chars().next() {
            Some('0'..='9') => return Some(Some(Address::Line(self.number()?))),
            _ if self.take('+') => return Some(Some(Address::Further(self.number()?))),
            _ if self.take('$') => return Some(Some(Address::Last)),
            _ if self.take('/') => '/',
            _ if self.take('\\') => self.next()?,
            _ => return Some(None),
        };
        let pattern = self.until(delimiter, true)?;
        let ignores_case = self.take('I');
        Some(Some(Address::Matching(self.regex(&pattern, ignores_case)?)))
    }

    fn substitution(&mut self) -> Option<Action> {
        let delimiter = self.next()?;
        let (pattern, replacement) = (self.until(delimiter, true)?, self.until(delimiter, false)?);
        let flags = self.take_while(|c| c.is_ascii_digit() || "gpiI".contains(c));
        let digits: String = flags.chars().filter(char::is_ascii_digit).collect();
        Some(Action::Substitute {
            regex: self.regex(&pattern, flags.contains(['i', 'I']))?,
            replacement,
            from: if digits.is_empty() {
                1
            } else {
                digits.parse().ok().filter(|from| *from > 0)?
            },
            every: flags.contains('g'),
            prints: flags.contains('p'),
        })
    }

    fn regex(&mut self, pattern: &str, ignores_case: bool) -> Option<Regex> {
        if !pattern.is_empty() {
            self.last = Some(Regex::new(pattern, self.syntax, ignores_case).ok()?);
        }
        self.last.clone()
    }

    /// What follows `a`, `i` or `c`, on its line or the next.
    fn text(&mut self) -> String {
        self.skip_blanks();
        if self.take('\\') {
            self.take('\n');
        }
        let mut text = String::new();
        while !self.rest.starts_with('\n') {
            text.push(match self.next() {
                Some('\\') => match self.next() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    other => other.unwrap_or('\n'),
                },
                Some(character) => character,
                None => break,
            });
        }
        text
    }

    /// In a pattern, a delimiter inside a set such as `[^/]` ends nothing.
    fn until(&mut self, delimiter: char, is_pattern: bool) -> Option<String> {
        let mut text = String::new();
        loop {
            match self.next()? {
                end if end == delimiter => return Some(text),
                '\\' if self.take(delimiter) => text.push(delimiter),
                '\\' => text.extend(['\\', self.next()?]),
                '[' if is_pattern => text.extend(["[", self.take_while(|c| c != ']')]),
                character => text.push(character),
            }
        }
    }

    fn number(&mut self) -> Option<usize> {
        self.take_while(|c| c.is_ascii_digit()).parse().ok()
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.take(character).then_some(character)
    }

    fn take(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn skip_blanks(&mut self) {
        self.take_while(|c| c == ' ' || c == '\t');
    }
}
