//! Escaping for HTML and XML.

use itertools::Itertools;
use understudy_text::Regex;

use super::Family;
use super::patterns::failed;
use crate::error::fail;
use crate::limits::count;
use crate::object::{Args, Kind, Object};
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("e", escape),
    ("escape", escape),
    ("forceescape", |t, it, args| escape(t, &it.to_text(t)?.into(), args)),
    ("safe", |t, it, args| args.none().and_then(|()| Ok(Kind::Markup(it.to_text(t)?).into()))),
    ("striptags", strip_tags),
    ("urlize", urlize),
    ("xmlattr", xml_attributes),
];

/// The names of U+00A0 to U+00FF, in order.
const LATIN_1: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg \
    macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 \
    iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute \
    Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml \
    Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml \
    igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute \
    ucirc uuml yacute thorn yuml";
const OTHERS: (&str, &str) = (
    "amp lt gt quot apos ndash mdash lsquo rsquo ldquo rdquo bull hellip euro trade larr rarr",
    "&<>\"'–—‘’“”•…€™←→",
);

fn escape(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    Ok(Kind::Markup(value.to_markup(t)?).into())
}

fn strip_tags(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    args.none()?;
    let text = without(&without(&value.to_text(t)?, "<!--", "-->"), "<", ">");
    let text = text.split_whitespace().join(" ");
    let mut pieces = text.split('&');
    let first = pieces.next().unwrap_or_default().to_owned();
    let unescaped = pieces.map(|piece| {
        let decoded =
            piece.split_once(';').and_then(|(name, rest)| Some(format!("{}{rest}", entity(name)?)));
        decoded.unwrap_or_else(|| format!("&{piece}"))
    });
    Ok(std::iter::once(first).chain(unescaped).collect::<String>().into())
}

fn without(mut text: &str, open: &str, close: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once(open)
        && let Some((_, after)) = rest.split_once(close)
    {
        kept.push_str(before);
        text = after;
    }
    kept + text
}

fn entity(name: &str) -> Option<char> {
    if let Some(number) = name.strip_prefix('#') {
        let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |hex| (hex, 16));
        return char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    }
    let mut known = LATIN_1
        .split(' ')
        .zip('\u{a0}'..='\u{ff}')
        .chain(OTHERS.0.split(' ').zip(OTHERS.1.chars()));
    known.find(|(known, _)| *known == name).map(|(_, c)| c)
}

fn xml_attributes(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [leading_space] = args.bind(["autospace"])?;
    let mut out = String::new();
    for (key, value) in value.moved_entries(t)?.iter().filter(|(_, value)| !value.is_none()) {
        let key = Object::from_key(key);
        if key.text()?.contains(|c: char| c.is_ascii_whitespace() || "/>=".contains(c)) {
            fail!("Invalid character in attribute name: {}", key.repr(t)?);
        }
        let space = if leading_space.flag_or(true) || !out.is_empty() { " " } else { "" };
        out += &format!("{space}{}=\"{}\"", key.to_markup(t)?, value.to_markup(t)?);
    }
    Ok(out.into())
}

const WEB_ADDRESS: &str = r"(?ix)(?:
      (?:https?://|www\.) (?:[\w%-]+\.)* (?:[a-z]{2,63}|xn--[\w%]{2,59})
    | (?:[\w%-]{2,63}\.)+ (?:com|net|int|edu|gov|org|info|mil)
    | https?:// (?:\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\])
    ) (?::\d{1,5})? (?:[/?\#]\S*)?";
const MAIL_ADDRESS: &str = r"(?:mailto:|(?!www\.))[^\s:@]+@\w[\w.-]*\.\w+";
/// A word, and the brackets and punctuation around it.
const WORD: &str = r"((?:[(<]|&lt;)*)(\S+?)((?:[)>.,]|&gt;)*)(?!\S)";

fn urlize(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [limit, nofollow, target, rel, schemes] =
        args.bind(["trim_url_limit", "nofollow", "target", "rel", "extra_schemes"])?;
    let relations = rel.optional_text()?.unwrap_or_default().split_whitespace().chain(["noopener"]);
    let relations =
        relations.chain(nofollow.flag().then_some("nofollow")).sorted().dedup().join(" ");
    let mut attributes = format!(" rel=\"{}\"", Object::from(relations).to_markup(t)?);
    if let Some(target) = target.given().filter(|target| target.is_truthy()) {
        attributes += &format!(" target=\"{}\"", target.to_markup(t)?);
    }
    let schemes = schemes.given().map_or(Ok(Vec::new()), |schemes| schemes.items(t))?;
    let limit = limit.optional_int()?.map_or(usize::MAX, count);
    let text = value.to_markup(t)?;
    t.spend(text.len().saturating_mul(20))?;
    let (mut out, mut done) = (String::new(), 0);
    for found in Regex::new(WORD).and_then(|word| word.find_all(&text)).map_err(failed)? {
        let Some(mut span) = found.span(2) else { continue };
        let unclosed = text[span.clone()]
            .matches('(')
            .count()
            .saturating_sub(text[span.clone()].matches(')').count());
        span.end += text[span.end..found.end()]
            .match_indices(')')
            .take(unclosed)
            .last()
            .map_or(0, |(at, _)| at + 1);
        out += &text[done..span.start];
        done = span.end;
        out += &link(&text[span], &attributes, limit, &schemes)?;
    }
    Ok((out + &text[done..]).into())
}

fn link(word: &str, attributes: &str, limit: usize, schemes: &[Object]) -> Result<String> {
    let is = |pattern| {
        Regex::new(pattern).and_then(|it| Ok(it.full_match(word)?.is_some())).map_err(failed)
    };
    Ok(if is(WEB_ADDRESS)? {
        let scheme = if word.starts_with("http://") || word.starts_with("https://") {
            ""
        } else {
            "https://"
        };
        let dots = if word.chars().count() > limit { "..." } else { "" };
        format!(
            "<a href=\"{scheme}{word}\"{attributes}>{}{dots}</a>",
            word.chars().take(limit).collect::<String>()
        )
    } else if is(MAIL_ADDRESS)? {
        format!("<a href=\"mailto:{0}\">{0}</a>", word.trim_start_matches("mailto:"))
    } else if schemes.iter().filter_map(Object::as_str).any(|it| word != it && word.starts_with(it))
    {
        format!("<a href=\"{word}\"{attributes}>{word}</a>")
    } else {
        word.to_owned()
    })
}
