//! `awk`'s built-in functions.

use understudy_system::Result;

use super::Awk;
use super::evaluate::{Datum, Place};
use super::parse::Expr;
use crate::programs::format::Conversion;

impl Awk<'_, '_> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Expr]) -> Result<Datum> {
        let count = |count: usize| Datum::Number(count as f64);
        Ok(match (name, arguments) {
            ("length", []) => count(self.fields[0].chars().count()),
            ("length", [Expr::Variable(array)]) if self.arrays.contains_key(*array) => {
                count(self.array(array).len())
            }
            ("length", [text]) => count(self.text(text)?.chars().count()),
            ("tolower", [text]) => Datum::Text(self.text(text)?.to_lowercase()),
            ("toupper", [text]) => Datum::Text(self.text(text)?.to_uppercase()),
            ("int", [number]) => Datum::Number(self.evaluate(number)?.number().trunc()),
            ("sqrt", [number]) => Datum::Number(self.evaluate(number)?.number().sqrt()),
            ("index", [text, part]) => {
                count(self.text(text)?.find(&self.text(part)?).map_or(0, |index| index + 1))
            }
            ("sprintf", _) => Datum::Text(self.format(arguments)?),
            ("substr", [text, start, rest @ ..]) => {
                let (text, start) = (self.text(text)?, self.evaluate(start)?.number().round());
                let length = rest
                    .first()
                    .map_or(Ok(f64::MAX), |it| self.evaluate(it).map(|it| it.number().round()))?;
                Datum::Text(
                    text.chars()
                        .take((start + length - 1.0) as usize)
                        .skip((start - 1.0) as usize)
                        .collect(),
                )
            }
            ("match", [text, pattern]) => {
                let range =
                    self.regex(pattern)?.search(&self.text(text)?)?.map(|found| found.range());
                self.set(
                    "RLENGTH",
                    range.as_ref().map_or(Datum::Number(-1.0), |range| count(range.len())),
                );
                self.set("RSTART", count(range.map_or(0, |range| range.start + 1)));
                self.get("RSTART")
            }
            ("split", [text, Expr::Variable(array), rest @ ..]) => {
                let separator = match rest {
                    [Expr::Regex(pattern)] => format!("({pattern})"),
                    [separator] => self.text(separator)?,
                    _ => self.get("FS").text(),
                };
                let text = self.text(text)?;
                let parts = self.split(&text, &separator)?.into_iter().zip(1..);
                *self.array(array) = parts
                    .map(|(part, key): (_, usize)| (key.to_string(), Datum::Input(part)))
                    .collect();
                count(self.array(array).len())
            }
            ("sub" | "gsub", [pattern, new, rest @ ..]) => {
                let place =
                    rest.first().map_or(Ok(Place::Field(0)), |target| self.place(target))?;
                count(self.substitute(
                    pattern,
                    new,
                    place,
                    if name == "sub" { 1 } else { usize::MAX },
                )?)
            }
            _ => return Err(self.p.unsupported(&format!("{name}()"))),
        })
    }

    fn substitute(
        &mut self,
        pattern: &Expr,
        new: &Expr,
        place: Place,
        most: usize,
    ) -> Result<usize> {
        let (text, new) = (self.load(&place).text(), self.text(new)?);
        let mut found = self.regex(pattern)?.find_all(&text)?;
        found.truncate(most);
        let (mut result, mut done) = (String::new(), 0);
        for range in found.iter().map(|found| found.range()) {
            self.p.session.spend(1 + (range.len() as u64 + 1) * new.len() as u64 / 64)?;
            result.extend(text.get(std::mem::replace(&mut done, range.end)..range.start));
            let matched = text.get(range).unwrap_or_default();
            result +=
                &Vec::from_iter(new.split("\\&").map(|part| part.replace('&', matched))).join("&");
        }
        if !found.is_empty() {
            self.store(place, Datum::Text(result + text.get(done..).unwrap_or_default()))?;
        }
        Ok(found.len())
    }

    pub(super) fn format(&mut self, arguments: &[Expr]) -> Result<String> {
        let values: Vec<_> = arguments.iter().map(|it| self.evaluate(it)).collect::<Result<_>>()?;
        let (format, mut values) =
            (values.first().map(Datum::text).unwrap_or_default(), values.iter().skip(1));
        let (mut text, mut rest) = (String::new(), format.as_str());
        while let Some((before, directive)) = rest.split_once('%') {
            let converted = Conversion::parse(directive).and_then(|(conversion, after)| {
                rest = after;
                if conversion.letter == '%' {
                    Some("%".to_owned())
                } else {
                    convert(&conversion, values.next()?)
                }
            });
            text.extend([
                before,
                &converted.ok_or_else(|| self.p.unsupported(&format!("printf \"{format}\"")))?,
            ]);
        }
        Ok(text + rest)
    }
}

fn convert(conversion: &Conversion, value: &Datum) -> Option<String> {
    let text = match conversion.letter {
        's' => value.text(),
        'c' if value.is_numeric() => char::from_u32(value.number() as u32)?.into(),
        'c' => value.text().chars().take(1).collect(),
        _ => {
            return conversion
                .integer(value.number() as i64)
                .or_else(|| conversion.float(value.number()));
        }
    };
    Some(String::from_utf8_lossy(&conversion.bytes(text.as_bytes())).into_owned())
}
