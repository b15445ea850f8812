//! `awk`'s values, variables, fields and operators.

use std::collections::BTreeMap;

use understudy_system::Result;

use super::Awk;
use super::parse::Expr;
use crate::programs::format::{general, leading_float};
use crate::programs::regex::{Regex, Syntax};

const MAX_FIELDS: usize = 32_767;

#[derive(Clone, Default)]
pub(super) enum Datum {
    #[default]
    Unset,
    Number(f64),
    Text(String),
    /// Text from outside, which counts as a number if it looks like one.
    Input(String),
}

impl Datum {
    pub(super) fn number(&self) -> f64 {
        match self {
            Self::Unset => 0.0,
            Self::Number(number) => *number,
            Self::Text(text) | Self::Input(text) => leading_float(text),
        }
    }

    pub(super) fn text(&self) -> String {
        match self {
            Self::Unset => String::new(),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e16 => {
                (*number as i64).to_string()
            }
            Self::Number(number) => general(*number, 6),
            Self::Text(text) | Self::Input(text) => text.clone(),
        }
    }

    pub(super) fn is_numeric(&self) -> bool {
        match self {
            Self::Text(_) => false,
            Self::Input(text) => text.trim().parse::<f64>().is_ok_and(f64::is_finite),
            _ => true,
        }
    }
}

impl From<bool> for Datum {
    fn from(holds: bool) -> Self {
        Self::Number(holds.into())
    }
}

/// Where a value can be kept.
pub(super) enum Place<'a> {
    Variable(&'a str),
    Field(usize),
    Element(&'a str, String),
}

impl Awk<'_, '_> {
    pub(super) fn evaluate(&mut self, expression: &Expr) -> Result<Datum> {
        let value = match expression {
            Expr::Number(number) => Datum::Number(*number),
            Expr::Text(text) => Datum::Text(text.clone()),
            Expr::Regex(_) => self.regex(expression)?.is_found(&self.fields[0])?.into(),
            Expr::Variable(_) | Expr::Field(_) | Expr::Element(..) => {
                let place = self.place(expression)?;
                self.load(&place)
            }
            Expr::In(key, array) => {
                let key = self.text(key)?;
                self.array(array).contains_key(&key).into()
            }
            Expr::Not(inner) => (!self.holds(inner)?).into(),
            Expr::Binary(operator, sides) => self.binary(operator, &sides[0], &sides[1])?,
            Expr::Choice(parts) => {
                let chosen = if self.holds(&parts[0])? { 1 } else { 2 };
                self.evaluate(&parts[chosen])?
            }
            Expr::Assign { operator, sides, gives_old } => {
                let (place, mut new) = (self.place(&sides[0])?, self.evaluate(&sides[1])?);
                let old = self.load(&place).number();
                if !operator.is_empty() {
                    new = self.arithmetic(operator, old, new.number())?;
                }
                self.store(place, new.clone())?;
                if *gives_old { Datum::Number(old) } else { new }
            }
            Expr::Call(name, arguments) => self.call(name, arguments)?,
        };
        let size = if let Datum::Text(text) | Datum::Input(text) = &value { text.len() } else { 0 };
        self.p.session.spend(1 + size as u64 / 64)?;
        Ok(value)
    }

    pub(super) fn text(&mut self, expression: &Expr) -> Result<String> {
        Ok(self.evaluate(expression)?.text())
    }

    pub(super) fn holds(&mut self, expression: &Expr) -> Result<bool> {
        let value = self.evaluate(expression)?;
        Ok(if value.is_numeric() { value.number() != 0.0 } else { !value.text().is_empty() })
    }

    fn binary(&mut self, operator: &str, left: &Expr, right: &Expr) -> Result<Datum> {
        match operator {
            "&&" => return Ok((self.holds(left)? && self.holds(right)?).into()),
            "||" => return Ok((self.holds(left)? || self.holds(right)?).into()),
            "~" | "!~" => {
                return Ok(
                    (self.regex(right)?.is_found(&self.text(left)?)? == (operator == "~")).into()
                );
            }
            _ => {}
        }
        let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
        let order = || match left.is_numeric() && right.is_numeric() {
            true => (left.number() + 0.0).total_cmp(&(right.number() + 0.0)),
            false => left.text().cmp(&right.text()),
        };
        Ok(match operator {
            "" => Datum::Text(left.text() + &right.text()),
            "<" => order().is_lt().into(),
            "<=" => order().is_le().into(),
            ">" => order().is_gt().into(),
            ">=" => order().is_ge().into(),
            "==" => order().is_eq().into(),
            "!=" => order().is_ne().into(),
            _ => self.arithmetic(operator, left.number(), right.number())?,
        })
    }

    fn arithmetic(&self, operator: &str, left: f64, right: f64) -> Result<Datum> {
        Ok(Datum::Number(match operator {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            "^" => left.powf(right),
            _ if right == 0.0 => return Err(self.p.unsupported("dividing by zero")),
            "/" => left / right,
            _ => left % right,
        }))
    }

    pub(super) fn regex(&mut self, expression: &Expr) -> Result<Regex> {
        let pattern = if let Expr::Regex(pattern) = expression {
            pattern.clone()
        } else {
            self.text(expression)?
        };
        self.compiled(&pattern)
    }

    fn compiled(&mut self, pattern: &str) -> Result<Regex> {
        if !self.regexes.contains_key(pattern) {
            self.p.session.spend(100)?;
            self.regexes.insert(pattern.to_owned(), Regex::new(pattern, Syntax::Extended, false)?);
        }
        Ok(self.regexes[pattern].clone())
    }

    pub(super) fn place<'e>(&mut self, expression: &Expr<'e>) -> Result<Place<'e>> {
        match expression {
            Expr::Variable(name) => Ok(Place::Variable(name)),
            Expr::Element(array, key) => Ok(Place::Element(array, self.text(key)?)),
            Expr::Field(index) => match self.evaluate(index)?.number() {
                index if (0.0..=MAX_FIELDS as f64).contains(&index) => {
                    Ok(Place::Field(index as usize))
                }
                index => Err(self.p.unsupported(&format!("${index}"))),
            },
            _ => Err(self.p.unsupported("assigning to what is no variable")),
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Datum {
        match place {
            Place::Variable("NF") => Datum::Number(self.fields.len() as f64 - 1.0),
            Place::Variable(name) => self.get(name),
            Place::Field(index) => {
                Datum::Input(self.fields.get(*index).cloned().unwrap_or_default())
            }
            Place::Element(array, key) => self.array(array).entry(key.clone()).or_default().clone(),
        }
    }

    pub(super) fn store(&mut self, place: Place, value: Datum) -> Result<()> {
        match place {
            Place::Variable("NF") => {
                self.fields.resize((value.number() as usize).min(MAX_FIELDS) + 1, String::new());
                self.join_fields()?;
            }
            Place::Variable(name @ ("OFMT" | "CONVFMT" | "SUBSEP" | "IGNORECASE")) => {
                return Err(self.p.unsupported(name));
            }
            Place::Variable(name) => self.set(name, value),
            Place::Field(index) => self.set_field(index, value.text())?,
            Place::Element(array, key) => _ = self.array(array).insert(key, value),
        }
        Ok(())
    }

    pub(super) fn get(&self, name: &str) -> Datum {
        self.variables.get(name).cloned().unwrap_or_default()
    }

    pub(super) fn set(&mut self, name: &str, value: Datum) {
        self.variables.insert(name.to_owned(), value);
    }

    pub(super) fn array(&mut self, name: &str) -> &mut BTreeMap<String, Datum> {
        self.arrays.entry(name.to_owned()).or_default()
    }

    pub(super) fn set_field(&mut self, index: usize, text: String) -> Result<()> {
        if index == 0 {
            self.fields = self.split(&text, &self.get("FS").text())?;
            self.fields.insert(0, text);
            return Ok(());
        }
        self.fields.resize(self.fields.len().max(index + 1), String::new());
        self.fields[index] = text;
        self.join_fields()
    }

    fn join_fields(&mut self) -> Result<()> {
        let between = self.get("OFS").text();
        self.p.session.spend((self.fields.len() as u64) * (1 + between.len() as u64) / 16)?;
        self.fields[0] = self.fields[1..].join(&between);
        Ok(())
    }

    pub(super) fn split(&mut self, text: &str, separator: &str) -> Result<Vec<String>> {
        Ok(match separator {
            _ if text.is_empty() => Vec::new(),
            " " => text.split_ascii_whitespace().map(str::to_owned).collect(),
            "" => text.chars().map(String::from).collect(),
            _ if separator.len() == 1 => text.split(separator).map(str::to_owned).collect(),
            _ => {
                let (mut parts, mut start) = (Vec::new(), 0);
                for range in self
                    .compiled(separator)?
                    .find_all(text)?
                    .iter()
                    .map(|it| it.range())
                    .filter(|it| !it.is_empty())
                {
                    parts.extend(text.get(std::mem::replace(&mut start, range.end)..range.start));
                }
                parts.into_iter().chain(text.get(start..)).map(str::to_owned).collect()
            }
        })
    }
}
