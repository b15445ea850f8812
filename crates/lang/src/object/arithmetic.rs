//! The binary operators, as Python has them.

use chrono::TimeDelta;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Kind, List, Object, Shape};
use crate::error::fail;
use crate::limits::{MAX_INTEGER_BITS, count, exceeded};
use crate::python::printf;
use crate::{Error, Result, Templar};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Concatenate,
}
use Operator::*;

impl Operator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Add => "+",
            Subtract => "-",
            Multiply => "*",
            Divide => "/",
            FloorDivide => "//",
            Modulo => "%",
            Power => "**",
            Concatenate => "~",
        }
    }

    pub(crate) fn apply(self, left: &Object, right: &Object, t: &Templar<'_>) -> Result<Object> {
        t.read(left.usable()?.taint().and(right.usable()?.taint()));
        let result = match (self, left.as_float(), right.as_float()) {
            (Concatenate, ..) => Some([left.to_text(t)?, right.to_text(t)?].concat().into()),
            (_, Some(a), Some(b)) => Some(self.on_numbers(left, right, (a, b))?),
            _ if left.is_iterable() || right.is_iterable() => self.on_sequences(left, right, t)?,
            _ => self.on_times(left, right)?,
        };
        let result = result.ok_or_else(|| self.unsupported(left, right))?;
        result.pay_if_new(t).map(|()| result)
    }

    fn unsupported(self, left: &Object, right: &Object) -> Error {
        let (symbol, a, b) = (self.symbol(), left.type_name(), right.type_name());
        let error = Error::new(match (self, a) {
            (Add, "str" | "list" | "tuple") => {
                format!("can only concatenate {a} (not \"{b}\") to {a}")
            }
            _ => format!("unsupported operand type(s) for {symbol}: '{a}' and '{b}'"),
        });
        match (self, a, b) {
            (Add, "dict", "dict") => error.with_help("merge mappings with `| combine(...)`"),
            (Add, "str", "int" | "float") | (Add, "int" | "float", "str") => {
                error.with_help("join text with `~`, or convert it to a number with `| int`")
            }
            _ => error,
        }
    }

    fn on_numbers(self, left: &Object, right: &Object, floats: (f64, f64)) -> Result<Object> {
        if matches!(self, Divide | FloorDivide | Modulo) && floats.1 == 0.0 {
            fail!("division by zero");
        }
        let small = left.as_int().zip(right.as_int()).and_then(|(a, b)| match self {
            Add => a.checked_add(b),
            Subtract => a.checked_sub(b),
            Multiply => a.checked_mul(b),
            FloorDivide if b > 0 => Some(a.div_euclid(b)),
            Modulo if b > 0 => Some(a.rem_euclid(b)),
            _ => None,
        });
        if let Some(number) = small {
            return Ok(number.into());
        }
        match left.as_big().zip(right.as_big()) {
            Some((a, b)) if self != Divide && !(self == Power && b.is_negative()) => {
                self.on_integers(a, b).map(Object::from)
            }
            _ => self.on_floats(floats.0, floats.1).map(Object::from),
        }
    }

    fn on_integers(self, a: BigInt, b: BigInt) -> Result<BigInt> {
        let too_large =
            || exceeded(format_args!("makes an integer of more than {MAX_INTEGER_BITS} bits"));
        let result = match self {
            Subtract => a - b,
            Multiply => a * b,
            FloorDivide => a.div_floor(&b),
            Modulo => a.mod_floor(&b),
            Power if a.bits() <= 1 && !b.is_zero() => a.pow(2 - u32::from(b.is_odd())),
            Power => match u32::try_from(b) {
                Ok(power) if a.bits().saturating_sub(1) * u64::from(power) <= MAX_INTEGER_BITS => {
                    a.pow(power)
                }
                _ => return Err(too_large()),
            },
            _ => a + b,
        };
        if result.bits() > MAX_INTEGER_BITS { Err(too_large()) } else { Ok(result) }
    }

    fn on_floats(self, a: f64, b: f64) -> Result<f64> {
        let remainder = || match a % b {
            0.0 => 0f64.copysign(b),
            rest if (rest < 0.0) != (b < 0.0) => rest + b,
            rest => rest,
        };
        Ok(match self {
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            FloorDivide => ((a - remainder()) / b).round().abs().copysign(a / b),
            Modulo => remainder(),
            Power => match a.powf(b) {
                _ if a == 0.0 && b < 0.0 => fail!("0.0 cannot be raised to a negative power"),
                power if !power.is_finite() && a.is_finite() && b.is_finite() => {
                    fail!("the power is too large, or not a real number")
                }
                power => power,
            },
            _ => a + b,
        })
    }

    fn on_sequences(
        self,
        left: &Object,
        right: &Object,
        t: &Templar<'_>,
    ) -> Result<Option<Object>> {
        Ok(match (self, &left.kind, &right.kind) {
            (Add, Kind::Text(a), Kind::Text(b)) => Some([&**a, &**b].concat().into()),
            (Add, Kind::Text(_) | Kind::Markup(_), Kind::Text(_) | Kind::Markup(_)) => {
                Some(Kind::Markup([left.to_markup(t)?, right.to_markup(t)?].concat().into()).into())
            }
            (Add, Kind::Bytes(a), Kind::Bytes(b)) => {
                Some(Kind::Bytes([&**a, &**b].concat().into()).into())
            }
            (Add, Kind::List(_), Kind::List(_)) => match left.shape() {
                Some(shape) if shape != Shape::Range && right.shape() == Some(shape) => {
                    let mut items = left.members(t)?;
                    items.append(&mut right.members(t)?);
                    Some(List::new(shape, items).into())
                }
                _ => None,
            },
            (Modulo, Kind::Text(format) | Kind::Markup(format), _) => {
                Some(left.same_kind(printf::format(format, right, t)?))
            }
            (Multiply, ..) => match (left.as_int(), right.as_int()) {
                (_, Some(times)) => repeat(left, count(times), t)?,
                (Some(times), _) => repeat(right, count(times), t)?,
                _ => None,
            },
            _ => None,
        })
    }

    fn on_times(self, left: &Object, right: &Object) -> Result<Option<Object>> {
        let seconds = |delta: &TimeDelta| delta.as_seconds_f64();
        let from_seconds =
            |it: f64| it.is_finite().then(|| TimeDelta::microseconds((it * 1e6).round() as i64));
        let kind = match (self, &left.kind, &right.kind) {
            (Subtract, Kind::Date(a), Kind::Date(b)) => Some(Kind::Delta(*a - *b)),
            (Subtract, Kind::DateTime(a, x), Kind::DateTime(b, y)) => {
                if x.is_some() != y.is_some() {
                    fail!("can't subtract offset-naive and offset-aware datetimes");
                }
                let zones = TimeDelta::seconds((x.unwrap_or(0) - y.unwrap_or(0)).into());
                Some(Kind::Delta(*a - *b - zones))
            }
            (Subtract, _, Kind::Delta(delta)) => {
                return Add.on_times(left, &Kind::Delta(-*delta).into());
            }
            (Add, Kind::Delta(a), Kind::Delta(b)) => a.checked_add(b).map(Kind::Delta),
            (Add, Kind::Date(date), Kind::Delta(delta))
            | (Add, Kind::Delta(delta), Kind::Date(date)) => {
                date.checked_add_signed(*delta).map(Kind::Date)
            }
            (Add, Kind::DateTime(time, zone), Kind::Delta(delta))
            | (Add, Kind::Delta(delta), Kind::DateTime(time, zone)) => {
                time.checked_add_signed(*delta).map(|time| Kind::DateTime(time, *zone))
            }
            (Divide, Kind::Delta(a), Kind::Delta(b)) if !b.is_zero() => {
                Some(Kind::Float(seconds(a) / seconds(b)))
            }
            (Multiply | Divide, Kind::Delta(delta), _) => match right.as_float() {
                Some(factor) => {
                    from_seconds(self.on_floats(seconds(delta), factor)?).map(Kind::Delta)
                }
                None => None,
            },
            (Multiply, _, Kind::Delta(_)) => return Multiply.on_times(right, left),
            _ => None,
        };
        Ok(kind.map(Object::from))
    }
}

fn repeat(sequence: &Object, times: usize, t: &Templar<'_>) -> Result<Option<Object>> {
    if let Some(text) = sequence.as_str() {
        t.afford_text(text.len().saturating_mul(times))?;
        return Ok(Some(sequence.same_kind(text.repeat(times))));
    }
    let Some(shape @ (Shape::List | Shape::Tuple)) = sequence.shape() else { return Ok(None) };
    let items = sequence.members(t)?;
    let length = items.len().saturating_mul(times);
    t.afford_items(length)?;
    Ok(Some(List::new(shape, items.into_iter().cycle().take(length).collect()).into()))
}

impl Object {
    pub(crate) fn negative(&self) -> Result<Self> {
        let negative: Self = match (&self.usable()?.kind, self.as_big()) {
            (Kind::Float(number), _) => (-number).into(),
            (Kind::Delta(delta), _) => Kind::Delta(-*delta).into(),
            (_, Some(number)) => (-number).into(),
            _ => fail!("bad operand type for unary -: '{}'", self.type_name()),
        };
        Ok(negative.tainted(self.taint()))
    }
}
