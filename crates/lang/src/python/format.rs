//! `str.format`.

use understudy_value::Value;

use super::spec::{Spec, take, take_number};
use super::text::Align;
use super::{dates, printf};
use crate::error::fail;
use crate::limits::check_text;
use crate::object::{Args, Kind, Object};
use crate::{Error, Result, Templar};

pub(super) fn format(template: &str, args: &Args, t: &Templar<'_>) -> Result<String> {
    Formatter { args, t, next: 0, is_numbered: false }.fill(template)
}

struct Formatter<'a> {
    args: &'a Args,
    t: &'a Templar<'a>,
    /// The argument that a bare `{}` would take.
    next: usize,
    is_numbered: bool,
}

impl Formatter<'_> {
    fn fill(&mut self, mut rest: &str) -> Result<String> {
        let _level = self.t.descend()?;
        let mut out = String::new();
        while let Some(at) = rest.find(['{', '}']) {
            let (brace, after) = rest[at..].split_at(1);
            out.push_str(&rest[..at]);
            if let Some(after) = after.strip_prefix(brace) {
                out.push_str(brace);
                rest = after;
                continue;
            }
            let Some(end) = closing_brace(after).filter(|_| brace == "{") else {
                fail!("Single '{brace}' encountered in format string");
            };
            out.push_str(&self.field(&after[..end])?);
            check_text(out.len())?;
            rest = &after[end + 1..];
        }
        Ok(out + rest)
    }

    fn field(&mut self, field: &str) -> Result<String> {
        let (name, spec) = field.split_once(':').unwrap_or((field, ""));
        let (name, conversion) = name.split_once('!').map_or((name, None), |(a, b)| (a, Some(b)));
        let value = self.value(name)?;
        let value = match conversion {
            None => value,
            Some("s") => value.to_text(self.t)?.into(),
            Some("r" | "a") => value.repr(self.t)?.into(),
            Some(other) => fail!("Unknown conversion specifier {other}"),
        };
        lay_out(&value, &self.fill(spec)?, self.t)
    }

    fn value(&mut self, path: &str) -> Result<Object> {
        let (first, mut rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        let mut value = self.argument(first)?;
        while let Some(mark) = take(&mut rest, ".[") {
            let ends: &[char] = if mark == '.' { &['.', '['] } else { &[']'] };
            let (key, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
            rest = after.strip_prefix(']').unwrap_or(after);
            value = match (mark, key.parse::<u32>()) {
                ('.', _) => value.attribute(&key.into(), self.t)?,
                (_, index) => {
                    value.item(&index.map_or(Value::from(key), Value::from).into(), self.t)?
                }
            };
        }
        self.t.read(value.usable()?.taint());
        Ok(value)
    }

    fn argument(&mut self, name: &str) -> Result<Object> {
        let index = match name.parse::<usize>() {
            Ok(index) => {
                self.is_numbered = true;
                index
            }
            _ if name.is_empty() => {
                self.next += 1;
                self.next - 1
            }
            _ => {
                let found = self.args.named.iter().find(|(known, _)| **known == *name);
                let missing = || Error::new(format!("format has no argument named '{name}'"));
                return found.map(|(_, value)| value.clone()).ok_or_else(missing);
            }
        };
        if self.is_numbered && self.next > 0 {
            fail!("cannot switch between manual and automatic field numbering");
        }
        let missing = || Error::new(format!("Replacement index {index} out of range"));
        self.args.positional.get(index).cloned().ok_or_else(missing)
    }
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })
}

fn lay_out(value: &Object, written: &str, t: &Templar<'_>) -> Result<String> {
    if written.is_empty() {
        return Ok(value.to_text(t)?.to_string());
    }
    if let Some((time, offset)) = dates::moment(value) {
        return Ok(dates::format(time, offset, written));
    }
    let refused = || {
        Error::new(format!(
            "Invalid format specifier '{written}' for object of type '{}'",
            value.type_name()
        ))
    };
    let spec = parse_spec(written, value.as_str().is_some()).ok_or_else(refused)?;
    let is_plain =
        spec.plus.is_empty() && !spec.is_alternate && spec.grouping.is_none() && !spec.pads_digits;
    match (spec.kind, &value.kind, value.as_big()) {
        (None | Some('s'), Kind::Text(text) | Kind::Markup(text), _) if is_plain => {
            spec.text(text, t)
        }
        (Some('b' | 'o' | 'x' | 'X'), ..) if spec.grouping == Some(',') => Err(refused()),
        (None | Some('d' | 'n' | 'b' | 'o' | 'x' | 'X'), _, Some(number))
            if spec.precision.is_none() =>
        {
            spec.integer(&number, t)
        }
        (Some('c'), _, Some(_)) => {
            let text = printf::character(value).ok_or_else(refused)?;
            Spec { align: spec.align.or(Some(Align::Right)), ..spec }.text(&text, t)
        }
        (None | Some('n'), Kind::Float(_), _) | (Some('e'..='g' | 'E'..='G' | '%'), ..) => {
            spec.float(value.as_float().ok_or_else(refused)?, t)
        }
        _ => Err(refused()),
    }
}

fn parse_spec(mut rest: &str, is_text: bool) -> Option<Spec> {
    const ALIGNS: &str = "<>^=";
    let mut fill =
        rest.chars().next().filter(|_| rest.chars().nth(1).is_some_and(|c| ALIGNS.contains(c)));
    rest = &rest[fill.map_or(0, char::len_utf8)..];
    let (align, sign) = (take(&mut rest, ALIGNS), take(&mut rest, "+- "));
    let is_alternate = take(&mut rest, "#").is_some();
    let is_zeroed = fill.is_none() && take(&mut rest, "0").is_some();
    fill = fill.or(is_zeroed.then_some('0'));
    let spec = Spec {
        fill,
        align: align.map(|mark| match mark {
            '<' => Align::Left,
            '^' => Align::Middle,
            _ => Align::Right,
        }),
        pads_digits: align == Some('=') || (align.is_none() && is_zeroed && !is_text),
        plus: ["+", " "].into_iter().find(|plus| plus.chars().next() == sign).unwrap_or_default(),
        is_alternate,
        width: take_number(&mut rest).unwrap_or(0),
        grouping: take(&mut rest, ",_"),
        precision: match take(&mut rest, ".") {
            Some(_) => Some(take_number(&mut rest)?),
            None => None,
        },
        kind: take(&mut rest, "sbcdnoxXeEfFgG%"),
    };
    rest.is_empty().then_some(spec)
}
