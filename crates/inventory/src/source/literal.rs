//! An INI inventory's values: a Python literal if the text is one, and otherwise the text.

use num_bigint::BigInt;
use understudy_text::escapes;
use understudy_value::MAX_DIGITS;
use understudy_value::{Data, Map, Marks, Value};

const MAX_DEPTH: usize = 100;

/// The value, and everything in it, takes the position and marks of `place`.
pub(super) fn parse(text: &str, place: &Value) -> Value {
    let mut reader = Reader(text);
    let mut value = reader.sequence("", 0).map_or_else(|| text.into(), unwrap_single);
    if text.trim().is_empty()
        || !(reader.0.is_empty() || reader.0.starts_with('#'))
        || text.starts_with('#')
    {
        value = text.into();
    }
    value.update_all(&mut |value| {
        let trust =
            if matches!(value.data, Data::Text(_)) { Marks::TRUSTED } else { Marks::empty() };
        (value.span, value.marks) = (place.span, place.marks | trust);
    });
    value
}

/// Without a comma, round brackets only group.
fn unwrap_single((mut items, has_comma): (Vec<Value>, bool)) -> Value {
    items.pop_if(|_| !has_comma).unwrap_or_else(|| items.into())
}

struct Reader<'t>(&'t str);

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.0 = self.0.trim_start();
        self.0.strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    /// An empty `end` stands for the end of the line, or a comment.
    fn eat_end(&mut self, end: &str) -> bool {
        self.eat(end) && (!end.is_empty() || self.0.is_empty() || self.0.starts_with('#'))
    }

    /// The items up to `end`, and whether there was a comma.
    fn sequence(&mut self, end: &str, depth: usize) -> Option<(Vec<Value>, bool)> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while !self.eat_end(end) {
            items.push(self.value(depth)?);
            if !self.eat(",") {
                return self.eat_end(end).then_some((items, has_comma));
            }
            has_comma = true;
        }
        Some((items, has_comma))
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat("[") {
            self.sequence("]", depth + 1).map(|(items, _)| items.into())
        } else if self.eat("(") {
            self.sequence(")", depth + 1).map(unwrap_single)
        } else if self.eat("{") {
            self.braces(depth + 1)
        } else if let Some(mut text) = self.string() {
            text.extend(std::iter::from_fn(|| self.string()));
            Some(text.into())
        } else {
            self.word()
        }
    }

    /// A mapping, or a set, which becomes a list.
    fn braces(&mut self, depth: usize) -> Option<Value> {
        let (mut map, mut is_set) = (Map::new(), None);
        while !self.eat("}") {
            let key = self
                .value(depth)
                .filter(|key| key.as_list().is_none() && key.as_map().is_none())?;
            let value = if self.eat(":") { Some(self.value(depth)?) } else { None };
            let is_closed = self.eat(",") || self.0.starts_with('}');
            if *is_set.get_or_insert(value.is_none()) != value.is_none() || !is_closed {
                return None;
            }
            map.set(key, value);
        }
        Some(if is_set == Some(true) { map.keys().collect() } else { map.into() })
    }

    fn string(&mut self) -> Option<String> {
        let start = self.0.trim_start();
        let quoted = start.strip_prefix(['r', 'R', 'u', 'U', 'b', 'B']).unwrap_or(start);
        let quote =
            ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| quoted.starts_with(quote))?;
        let (mut text, mut rest) = (String::new(), &quoted[quote.len()..]);
        while !rest.starts_with(quote) {
            let mut chars = rest.chars();
            match chars.next()? {
                '\\' if start.starts_with(['r', 'R']) => text.extend(['\\', chars.next()?]),
                '\\' => {
                    let (c, after) = escapes::in_literal(chars.as_str())?;
                    text.push(c);
                    chars = after.chars();
                }
                c => text.push(c),
            }
            rest = chars.as_str();
        }
        self.0 = &rest[quote.len()..];
        Some(text)
    }

    fn word(&mut self) -> Option<Value> {
        let (word, rest) = self.0.split_at(
            self.0.find([' ', '\t', ',', ':', ']', ')', '}', '#']).unwrap_or(self.0.len()),
        );
        self.0 = rest;
        match word {
            "True" | "False" => Some((word == "True").into()),
            "None" => Some(Value::null()),
            _ => number(&word.to_ascii_lowercase()),
        }
    }
}

fn number(word: &str) -> Option<Value> {
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((unsigned.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((unsigned, 10));
    let is_digit = |c: char| c.is_digit(radix);
    let parts_digits =
        |(at, _)| digits[..at].ends_with(is_digit) && digits[at + 1..].starts_with(is_digit);
    if word.len() > MAX_DIGITS || !digits.match_indices('_').all(parts_digits) {
        return None;
    }
    let digits = digits.replace('_', "");
    if !digits.chars().all(is_digit) {
        let is_float = radix == 10 && digits.starts_with(|c| is_digit(c) || c == '.');
        return word.replace('_', "").parse::<f64>().ok().filter(|_| is_float).map(Value::from);
    }
    let is_padded = radix == 10 && digits.starts_with('0') && digits.contains(|c| c != '0');
    let number = BigInt::parse_bytes(digits.as_bytes(), radix).filter(|_| !is_padded)?;
    Some(if word.starts_with('-') { -number } else { number }.into())
}
