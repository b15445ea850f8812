//! Converting to numbers, and arithmetic.

use num_bigint::BigInt;
use num_integer::Integer;

use super::Family;
use super::selection::AttributePath;
use crate::error::fail;
use crate::object::{Args, Kind, Object, Operator};
use crate::python::numbers::{parse_int, to_float, truncate};
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("abs", absolute),
    ("float", float),
    ("int", int),
    ("log", log),
    ("pow", |t, it, args| power(t, it, args.one("y")?.number()?)),
    ("root", root),
    ("round", round),
    ("sum", sum),
];

fn int(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [default, base] = args.bind(["default", "base"])?;
    let base = base.or(10).as_int().and_then(|base| u32::try_from(base).ok());
    let exact = value.as_str().map_or_else(|| value.as_big(), |text| parse_int(text, base?));
    Ok(match (exact, to_float(value)) {
        (Some(number), _) => number.into(),
        (_, Some(number))
            if number.is_finite() || (number.is_infinite() && value.as_str().is_none()) =>
        {
            truncate(number)?.into()
        }
        _ => default.or(0),
    })
}

fn float(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [default] = args.bind(["default"])?;
    Ok(to_float(value).map_or_else(|| default.or(0.0), Object::from))
}

fn absolute(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    match (&value.kind, value.as_big()) {
        (Kind::Delta(delta), _) => Ok(Kind::Delta(delta.abs()).into()),
        (_, Some(number)) => Ok(BigInt::from(number.into_parts().1).into()),
        _ => Ok(value.number()?.abs().into()),
    }
}

fn round(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [precision, method] = args.bind(["precision", "method"])?;
    // Beyond this, nothing or everything is rounded away.
    let (number, digits) = (value.number()?, precision.int_or(0)?.clamp(-400, 400) as i32);
    let scaled = |step: fn(f64) -> f64| {
        let scale: f64 = format!("1e{digits}").parse().unwrap_or(1.0);
        truncate(number * scale).map(|_| Object::from((step(number * scale) + 0.0) / scale))
    };
    match (method.text_or("common")?, value.as_big()) {
        ("ceil", _) => scaled(f64::ceil),
        ("floor", _) => scaled(f64::floor),
        ("common", Some(whole)) => Ok(round_whole(whole, false, digits).into()),
        ("common", None) if digits >= 0 || !number.is_finite() => {
            Ok(format!("{number:.*}", digits.unsigned_abs() as usize)
                .parse()
                .unwrap_or(number)
                .into())
        }
        ("common", None) => {
            let rounded = round_whole(truncate(number.floor())?, number.fract() != 0.0, digits);
            Ok(Object::from(rounded).number()?.copysign(number).into())
        }
        _ => fail!("method must be common, ceil or floor"),
    }
}

/// To tens, hundreds and so on, with ties going to the even neighbour.
fn round_whole(whole: BigInt, has_fraction: bool, digits: i32) -> BigInt {
    if digits >= 0 {
        return whole;
    }
    let unit = BigInt::from(10).pow(digits.unsigned_abs());
    let (units, rest) = whole.div_mod_floor(&unit);
    let twice = rest * 2;
    let goes_up = twice > unit || (twice == unit && (has_fraction || units.is_odd()));
    (units + i32::from(goes_up)) * unit
}

fn power(t: &Templar<'_>, base: &Object, exponent: f64) -> Result<Object> {
    Operator::Power.apply(&base.number()?.into(), &exponent.into(), t)
}

fn root(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [degree] = args.bind(["base"])?;
    match degree.or(2).number()? {
        0.0 => fail!("division by zero"),
        2.0 if value.number()? >= 0.0 => Ok(value.number()?.sqrt().into()),
        degree => power(t, value, 1.0 / degree),
    }
}

fn log(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [base] = args.bind(["base"])?;
    match (value.number()?, base.or(std::f64::consts::E).number()?) {
        (..=0.0, _) | (_, ..=0.0 | 1.0) => fail!("math domain error"),
        (number, 10.0) => Ok(number.log10().into()),
        (number, base) => Ok((number.ln() / base.ln()).into()),
    }
}

fn sum(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [attribute, start] = args.bind(["attribute", "start"])?;
    let (path, mut total, mut lost) = (AttributePath::new(attribute.given()), start.or(0), 0.0);
    if total.as_str().is_some() {
        fail!("sum() can't sum strings: use join");
    }
    for item in value.items(t)? {
        let item = path.read(&item, t)?;
        let next = Operator::Add.apply(&total, &item, t)?;
        // Python keeps what rounding loses, and adds it back at the end.
        if let (Kind::Float(a), Kind::Float(b), Kind::Float(sum)) =
            (&total.kind, &item.kind, &next.kind)
        {
            lost += if a.abs() >= b.abs() { (a - sum) + b } else { (b - sum) + a };
        }
        total = next;
    }
    if lost.is_normal() { Operator::Add.apply(&total, &lost.into(), t) } else { Ok(total) }
}
