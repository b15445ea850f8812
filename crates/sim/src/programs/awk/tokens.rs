//! Splitting an `awk` program into tokens.

use crate::programs::escapes::decode_text;
use crate::programs::format::leading_float;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Text(String),
    Regex(String),
    Name(&'a str),
    /// A name with its `(` straight after it.
    Call(&'a str),
    /// An operator or a bracket. The end of a line is `;`.
    Sign(&'a str),
}

const SIGNS: &str =
    "+= -= *= /= %= ^= == != <= >= && || ++ -- !~ >> { } ( ) [ ] ; , + - * / % ^ ! < > = ~ ? : $ |";
pub(super) const KEYWORDS: &str = "BEGIN END if else while for in do print printf next exit break continue delete \
    function getline return nextfile";

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}

pub(super) fn split(program: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = program;
    while let Some(first) = rest.chars().next() {
        let span =
            |fits: fn(char) -> bool| rest.split_at(rest.find(|c| !fits(c)).unwrap_or(rest.len()));
        let follows_value = match tokens.last() {
            Some(Token::Name(name)) => !is_keyword(name),
            Some(Token::Sign(sign)) => matches!(*sign, ")" | "]" | "++" | "--"),
            Some(Token::Call(_)) | None => false,
            Some(_) => true,
        };
        let token;
        (token, rest) = match first {
            '\\' => (None, rest.strip_prefix("\\\n")?),
            ' ' | '\t' | '\r' => (None, &rest[1..]),
            '#' => (None, span(|c| c != '\n').1),
            '\n' => {
                let goes_on = matches!(tokens.last(), Some(Token::Sign("," | "&&" | "||" | "{")));
                ((!goes_on).then_some(Token::Sign(";")), &rest[1..])
            }
            '"' => quoted(rest, '"')
                .map(|(text, rest)| (Some(Token::Text(decode_text(&text))), rest))?,
            '/' if !follows_value => {
                quoted(rest, '/').map(|(text, rest)| (Some(Token::Regex(text)), rest))?
            }
            '0'..='9' | '.' => {
                let (digits, rest) = span(|c| c.is_ascii_digit() || c == '.' || c == 'e');
                (Some(Token::Number(leading_float(digits))), rest)
            }
            'a'..='z' | 'A'..='Z' | '_' => match span(|c| c.is_ascii_alphanumeric() || c == '_') {
                (name, rest) if rest.starts_with('(') && !is_keyword(name) => {
                    (Some(Token::Call(name)), rest)
                }
                (name, rest) => (Some(Token::Name(name)), rest),
            },
            _ => SIGNS
                .split(' ')
                .find_map(|sign| Some((Some(Token::Sign(sign)), rest.strip_prefix(sign)?)))?,
        };
        tokens.extend(token);
    }
    Some(tokens)
}

fn quoted(text: &str, quote: char) -> Option<(String, &str)> {
    let mut inside = String::new();
    let mut characters = text.strip_prefix(quote)?.chars();
    loop {
        match characters.next()? {
            '\\' => match characters.next()? {
                escaped if escaped == quote || escaped == '/' => inside.push(escaped),
                escaped => inside.extend(['\\', escaped]),
            },
            end if end == quote => return Some((inside, characters.as_str())),
            character => inside.push(character),
        }
    }
}
