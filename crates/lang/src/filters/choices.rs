//! Defaults, choices and types.

use understudy_value::Marks;

use super::Family;
use crate::error::{Missing, fail};
use crate::object::{Args, Object};
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("bool", to_bool),
    ("d", default),
    ("default", default),
    ("mandatory", mandatory),
    ("ternary", ternary),
    ("type_debug", |_, value, args| args.none().map(|()| value.type_name().into())),
];

fn default(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [fallback, if_false] = args.bind(["default_value", "boolean"])?;
    let is_absent = value.is_undefined() || (if_false.flag() && !value.truth()?);
    Ok(if is_absent { fallback.or("") } else { value.clone() })
}

fn mandatory(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [message] = args.bind(["msg"])?;
    let Some(error) = value.usable().err().filter(|it| it.is_undefined()) else {
        return Ok(value.clone());
    };
    match (message.given(), error.missing()) {
        (Some(message), _) => fail!("{}", message.to_text(t)?),
        (_, Some(Missing::Variable(name) | Missing::Key(name, _))) => {
            fail!("Mandatory variable '{name}' not defined.")
        }
        _ => fail!("Mandatory variable not defined."),
    }
}

fn ternary(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [if_true, if_false, if_none] = args.bind(["true_val", "false_val", "none_val"])?;
    let (if_true, if_false) = (if_true.required()?, if_false.required()?);
    let chosen = if value.truth()? { if_true } else { if_false };
    Ok(if_none.given().filter(|_| value.is_none()).unwrap_or(chosen).clone())
}

fn to_bool(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    let word = value.as_str().map(str::to_lowercase);
    let flag = match (word.as_deref(), value.as_int()) {
        (Some("yes" | "on" | "true" | "1"), _) | (_, Some(1)) => true,
        (Some("no" | "off" | "false" | "0"), _) | (_, Some(0)) => false,
        _ => {
            let flag = value.as_float() == Some(1.0);
            let (shown, seen) = t.watch(|| value.repr(t));
            let shown =
                if seen.marks.contains(Marks::SECRET) { "(hidden)".to_owned() } else { shown? };
            let (kind, result) = (value.type_name(), if flag { "True" } else { "False" });
            t.deprecate(
                &format!("The `bool` filter coerced invalid value {shown} ({kind}) to {result}."),
                "2.23",
            );
            flag
        }
    };
    Ok(flag.into())
}
