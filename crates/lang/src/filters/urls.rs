//! URLs, as Python's `urllib.parse` treats them.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use understudy_value::map;

use super::Family;
use crate::error::fail;
use crate::object::{Args, Object};
use crate::{Error, Result, Templar};

pub(super) const FILTERS: Family =
    &[("urldecode", decode), ("urlencode", encode), ("urlsplit", split)];

const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-').remove(b'~');
const IN_PATH: &AsciiSet = &IN_QUERY.remove(b'/');

fn encode(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    if value.as_str().is_some() || !value.is_iterable() {
        return Ok(utf8_percent_encode(&value.to_text(t)?, IN_PATH).to_string().into());
    }
    let part = |it: &Object| {
        Ok(utf8_percent_encode(&it.to_text(t)?, IN_QUERY).to_string().replace("%20", "+"))
    };
    let parameter = |pair: &Object| match pair.items(t)?.as_slice() {
        [key, value] => {
            [key, value].into_iter().map(part).collect::<Result<Vec<_>>>().map(|it| it.join("="))
        }
        _ => Err(Error::new("expected pairs of a name and a value")),
    };
    let pairs = if value.is_dict() { value.pairs(t)? } else { value.items(t)? };
    Ok(pairs.iter().map(parameter).process_results(|mut all| all.join("&"))?.into())
}

fn decode(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    Ok(percent_decode_str(&value.text()?.replace('+', " ")).decode_utf8_lossy().into())
}

/// Any text splits into these. Nothing is checked or decoded.
pub(crate) struct Url<'a> {
    pub(crate) scheme: String,
    pub(crate) location: &'a str,
    path: &'a str,
    query: &'a str,
    fragment: &'a str,
}

impl<'a> Url<'a> {
    pub(crate) fn split(text: &'a str) -> Self {
        let text = text.trim_start_matches(|c| c <= ' ');
        let is_scheme = |(word, _): &(&str, &str)| {
            word.starts_with(|c: char| c.is_ascii_alphabetic())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        let (scheme, rest) = text.split_once(':').filter(is_scheme).unwrap_or(("", text));
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (location, path) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None => ("", rest),
        };
        Self { scheme: scheme.to_lowercase(), location, path, query, fragment }
    }
}

fn split(_: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [wanted, _] = args.bind(["query", "alias"])?;
    // Python reads `None` as empty bytes, of which only a single part can be had.
    let is_empty = !value.is_truthy() && wanted.flag() && value.scalar().is_some();
    let text = if is_empty { "" } else { value.text()? }.replace(['\t', '\r', '\n'], "");
    let url = Url::split(&text);
    let (login, address) =
        url.location.rsplit_once('@').map_or((None, url.location), |(a, b)| (Some(a), b));
    let (host, port) = match address.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, rest)) => (host, rest.split_once(':').unwrap_or_default().1),
        None => address.split_once(':').unwrap_or((address, "")),
    };
    let Ok(port) = (!port.is_empty()).then(|| port.parse::<u16>()).transpose() else {
        fail!("the port '{port}' is not a number from 0 to 65535");
    };
    let parts = map! {
        "fragment" => url.fragment,
        "hostname" => (!host.is_empty()).then(|| host.to_lowercase()),
        "netloc" => url.location,
        "password" => login.and_then(|login| login.split_once(':')).map(|(_, password)| password),
        "path" => url.path,
        "port" => port,
        "query" => url.query,
        "scheme" => url.scheme,
        "username" => login.and_then(|login| login.split(':').next()),
    };
    match wanted.optional_text()?.filter(|name| !name.is_empty()) {
        None => Ok(understudy_value::Value::from(parts).into()),
        Some(name) => match parts.get(name) {
            Some(part) => Ok(part.clone().into()),
            None => fail!("unknown URL component: {name}"),
        },
    }
}
