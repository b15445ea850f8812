//! JSON and YAML.

use understudy_value::{Data, Value, json, yaml};

use super::Family;
use crate::error::fail;
use crate::limits::count;
use crate::object::{Arg, Args, Entries, Kind, Object, Shape, sort_by_key};
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family = &[
    ("from_json", from_json),
    ("from_yaml", |t, it, args| from_yaml(t, it, args, false)),
    ("from_yaml_all", |t, it, args| from_yaml(t, it, args, true)),
    ("to_json", |t, it, args| to_json(t, it, args, false)),
    ("to_nice_json", |t, it, args| to_json(t, it, args, true)),
    ("to_nice_yaml", |t, it, args| to_yaml(t, it, args, true)),
    ("to_yaml", |t, it, args| to_yaml(t, it, args, false)),
    ("tojson", to_html_json),
];

/// Checks that data can be written out, and pays for that before it is, at a `price` for two bytes.
fn printable(t: &Templar<'_>, value: &Object, indent: usize, price: usize) -> Result<Value> {
    fn measure(t: &Templar<'_>, value: &Value, margin: usize, indent: usize) -> Result<usize> {
        let _level = t.descend()?;
        let inside = |it| measure(t, it, margin.saturating_add(indent), indent);
        let size = match &value.data {
            Data::Omit => fail!("`omit` cannot be written out as JSON or YAML"),
            Data::List(items) => items.iter().try_fold(0, |sum, it| grown(sum, inside(it)?))?,
            Data::Map(map) => {
                map.keys().chain(map.values()).try_fold(0, |sum, it| grown(sum, inside(it)?))?
            }
            _ => value.as_str().map_or(8, str::len),
        };
        Ok(size.saturating_add(margin))
    }
    fn grown(size: usize, more: usize) -> Result<usize> {
        crate::limits::check_text(size.saturating_add(more)).map(|()| size + more)
    }
    let value = t.data(value)?;
    t.spend((measure(t, &value, 0, indent)? / 2).saturating_mul(price)).map(|()| value)
}

fn json_indent(t: &Templar<'_>, indent: &Object) -> Result<Option<String>> {
    if indent.is_none() || indent.as_str().is_some() {
        return Ok(indent.as_str().map(str::to_owned));
    }
    let width = count(indent.integer()?);
    t.afford_text(width).map(|()| Some(" ".repeat(width)))
}

/// Jinja's own `tojson` knows no dates, and sorts keys as they are, before they become text.
fn sorted_plain(t: &Templar<'_>, value: &Object) -> Result<Object> {
    let _level = t.descend()?;
    match &value.kind {
        Kind::Date(_) | Kind::DateTime(..) | Kind::Bytes(_) => {
            fail!("Object of type {} is not JSON serializable", value.type_name())
        }
        Kind::List(_) => value.members(t)?.iter().map(|item| sorted_plain(t, item)).collect(),
        Kind::Dict(_) => {
            let entries =
                value.entry_members(t)?.into_iter().map(|(key, it)| (Object::from_key(&key), it));
            let sorted = sort_by_key(entries.collect(), false, t)?;
            let entry = |(key, it): &(Object, Object)| Ok((key.key(t)?, sorted_plain(t, it)?));
            sorted.iter().map(entry).collect::<Result<Entries>>().map(Object::from)
        }
        _ => Ok(value.clone()),
    }
}

fn dump_json(t: &Templar<'_>, value: &Object, style: json::Style<'_>) -> Result<String> {
    let value = if value.shape() == Some(Shape::Range) { &value.members(t)?.into() } else { value };
    Ok(json::dump(&printable(t, value, style.indent.map_or(0, str::len), 1)?, style))
}

fn to_json(t: &Templar<'_>, value: &Object, args: &Args, is_nice: bool) -> Result<Object> {
    let names = [
        "indent",
        "sort_keys",
        "ensure_ascii",
        "separators",
        "vault_to_text",
        "preprocess_unsafe",
        "allow_nan",
        "check_circular",
        "skipkeys",
        "profile",
    ];
    let [indent, sort_keys, ensure_ascii, separators, ..] =
        if is_nice { args.bind(names)? } else { args.bind_named(names)? };
    let indent = json_indent(t, &indent.or(is_nice.then_some(4)))?;
    let separators =
        separators.given().filter(|_| !is_nice).map(|pair| pair.items(t)).transpose()?;
    let separators = match separators.as_deref() {
        None => None,
        Some([comma, colon]) => Some((comma.text()?, colon.text()?)),
        Some(_) => fail!("separators must be a pair"),
    };
    let (sort_keys, ensure_ascii) = (sort_keys.flag_or(is_nice), ensure_ascii.flag_or(true));
    dump_json(
        t,
        value,
        json::Style { indent: indent.as_deref(), sort_keys, ensure_ascii, separators },
    )
    .map(Object::from)
}

fn to_html_json(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [indent] = args.bind(["indent"])?;
    let value = &sorted_plain(t, value)?;
    let indent = json_indent(t, &indent.or(Object::none()))?;
    let style = json::Style {
        indent: indent.as_deref(),
        sort_keys: false,
        ensure_ascii: true,
        separators: None,
    };
    let escape = |text: String, c: char| text.replace(c, &format!("\\u{:04x}", u32::from(c)));
    Ok(Kind::Markup("<>&'".chars().fold(dump_json(t, value, style)?, escape).into()).into())
}

fn from_json(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.bind_named(["profile", "strict"])?;
    let text = value.text()?;
    t.spend(text.len().saturating_mul(2))?;
    let parsed = json::parse(text).map_err(|error| Error::new(format!("invalid JSON: {error}")))?;
    Ok(parsed.into())
}

fn from_yaml(t: &Templar<'_>, value: &Object, args: &Args, wants_all: bool) -> Result<Object> {
    args.none()?;
    let Some(text) = value.as_str() else {
        if !value.is_none() {
            let (name, kind) =
                (if wants_all { "from_yaml_all" } else { "from_yaml" }, value.type_name());
            t.deprecate(
                &format!("The {name} filter ignored non-string input of type '{kind}'."),
                "2.23",
            );
        }
        return Ok(if wants_all && value.is_none() {
            Vec::<Object>::new().into()
        } else {
            value.clone()
        });
    };
    t.spend(200 + text.len().saturating_mul(4))?;
    match yaml::parse_data(text) {
        Ok(documents) if wants_all => Ok(documents.into_iter().collect()),
        Ok(mut documents) if documents.len() <= 1 => Ok(documents.pop().into()),
        Ok(_) => fail!("expected one YAML document, but found more: use from_yaml_all"),
        Err(problem) => fail!("line {}: {}", problem.span.line, problem.message),
    }
}

fn holds_group(t: &Templar<'_>, value: &Object) -> Result<bool> {
    let is_group = |it: &Object| it.as_list().is_some_and(|list| list.shape == Shape::Group);
    Ok(is_group(value) || (value.as_list().is_some() && value.members(t)?.iter().any(is_group)))
}

fn to_yaml(t: &Templar<'_>, value: &Object, args: &Args, is_nice: bool) -> Result<Object> {
    let names = [
        "indent",
        "width",
        "sort_keys",
        "default_flow_style",
        "default_style",
        "explicit_start",
        "explicit_end",
        "line_break",
        "canonical",
        "vault_behavior",
        "encoding",
    ];
    let [indent, width, sort_keys, flow, quotes, start, end, line_break, canonical, vaults, _] =
        if is_nice { args.bind(names)? } else { args.bind_named(names)? };
    let unsupported =
        |what: &str| Err(Error::unsupported(format!("YAML output with {what} is not supported.")));
    let scalars = match quotes.optional_text()? {
        _ if canonical.flag() => return unsupported("canonical"),
        _ if vaults.optional_text()?.is_some_and(|it| it != "decrypt") => {
            return unsupported("vault_behavior");
        }
        Some(">") => return unsupported("default_style='>'"),
        Some("'") => yaml::Scalars::SingleQuoted,
        Some("\"") => yaml::Scalars::DoubleQuoted,
        Some("|") => yaml::Scalars::Literal,
        _ => yaml::Scalars::Plain,
    };
    let size = |arg: Arg<'_>| {
        Ok::<_, Error>(arg.optional_int()?.map(|it| usize::try_from(it).unwrap_or(usize::MAX)))
    };
    let style = yaml::Style {
        indent: size(indent)?.unwrap_or(if is_nice && indent.value.is_none() { 4 } else { 2 }),
        width: size(width)?.unwrap_or(80),
        sort_keys: sort_keys.flag_or(true),
        flow: Some(flow.or(is_nice.then_some(false)))
            .filter(|it| !it.is_none())
            .map(|it| it.is_truthy()),
        scalars,
        explicit_start: start.flag(),
        explicit_end: end.flag(),
    };
    if holds_group(t, value)? {
        fail!("cannot represent a group from groupby: convert each with `| map('list')`");
    }
    let text = yaml::dump(&printable(t, value, 4, 8)?, style);
    Ok(match line_break.optional_text()? {
        Some(ending @ ("\r" | "\r\n")) => text.replace('\n', ending).into(),
        _ => text.into(),
    })
}
