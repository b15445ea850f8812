//! Comparing version numbers, by four sets of rules.

use std::cmp::Ordering;

use itertools::Itertools;
use num_bigint::BigInt;
use understudy_text::Regex;

use super::Family;
use crate::error::fail;
use crate::filters::patterns::failed;
use crate::object::{Args, Comparison, Object};
use crate::python::numbers::parse_int;
use crate::{Error, Result, Templar};

pub(super) const TESTS: Family = &[("version", version), ("version_compare", version)];

/// Versions compare as lists of these. The variants are in order too.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Lowest,
    Number(BigInt),
    Word(String),
    Highest,
}

const STRICT: &str = r"(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?";
const SEMANTIC: &str =
    r"(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-([\dA-Za-z.-]+))?(?:\+[\dA-Za-z.-]+)?";
const PEP_440: &str = r"(?x) v? (?:(\d+)!)? (\d+(?:\.\d+)*)
    (?: [-_.]? (alpha|a|beta|b|preview|pre|c|rc) [-_.]? (\d*) )?
    (?: -(\d+) | [-_.]? (?:post|rev|r) [-_.]? (\d*) )?
    (?: [-_.]? dev [-_.]? (\d*) )?
    (?: \+ ([a-z\d]+(?:[-_.][a-z\d]+)*) )?";

fn version(t: &Templar<'_>, value: &Object, args: &Args) -> Result<bool> {
    let [other, operator, strict, rules] =
        args.bind(["version", "operator", "strict", "version_type"])?;
    let other = other.required()?;
    if strict.given().is_some() && rules.given().is_some() {
        fail!("Cannot specify both 'strict' and 'version_type'");
    } else if !value.is_truthy() {
        fail!("Input version value cannot be empty");
    } else if !other.is_truthy() {
        fail!("Version parameter to compare against cannot be empty");
    }
    let comparison = comparison(operator.text_or("eq")?)?;
    let (a, b) = (value.to_text(t)?, other.to_text(t)?);
    t.spend(10 * (a.len() + b.len()))?;
    let order =
        match rules.optional_text()?.unwrap_or(if strict.flag() { "strict" } else { "loose" }) {
            "loose" => loose_order(&loose(&a), &loose(&b))?,
            "strict" => strict_key(&a)?.cmp(&strict_key(&b)?),
            "semver" | "semantic" => semantic_key(&a)?.cmp(&semantic_key(&b)?),
            "pep440" => {
                pep_440_key(&a.trim().to_lowercase())?.cmp(&pep_440_key(&b.trim().to_lowercase())?)
            }
            other => fail!(
                "Invalid version type ({other}). Must be loose, strict, semver, semantic or pep440"
            ),
        };
    Ok(comparison.accepts(order))
}

fn comparison(operator: &str) -> Result<Comparison> {
    Ok(match operator {
        "==" | "=" | "eq" => Comparison::Equal,
        "!=" | "<>" | "ne" => Comparison::NotEqual,
        "<" | "lt" => Comparison::Less,
        "<=" | "le" => Comparison::LessOrEqual,
        ">" | "gt" => Comparison::Greater,
        ">=" | "ge" => Comparison::GreaterOrEqual,
        _ => fail!(
            "Invalid operator type ({operator}). Must be one of ==, !=, <, <=, >, >=, eq, ne, lt, le, gt, ge"
        ),
    })
}

fn part(text: &str) -> Part {
    let number = parse_int(text, 10).filter(|_| text.bytes().all(|b| b.is_ascii_digit()));
    number.map_or_else(|| Part::Word(text.to_owned()), Part::Number)
}

/// A number that may be left out, which means zero.
fn number(digits: Option<&str>) -> Part {
    part(digits.filter(|digits| !digits.is_empty()).unwrap_or("0"))
}

/// Runs of digits, of small letters, and of anything else but dots.
fn loose(text: &str) -> Vec<Part> {
    let runs = text.chars().chunk_by(|c| (c.is_ascii_digit(), c.is_ascii_lowercase(), *c == '.'));
    runs.into_iter()
        .filter(|((.., is_dot), _)| !is_dot)
        .map(|(_, run)| part(&run.collect::<String>()))
        .collect()
}

fn loose_order(a: &[Part], b: &[Part]) -> Result<Ordering> {
    match a.iter().zip(b).find(|(a, b)| a != b) {
        Some((Part::Number(_), Part::Word(word)) | (Part::Word(word), Part::Number(_))) => {
            Err(Error::new(
                "Version comparison failed: '<' not supported between instances of 'str' and 'int'",
            )
            .with_help(format!("one version has '{word}' where the other has a number")))
        }
        _ => Ok(a.cmp(b)),
    }
}

fn groups<'t, const N: usize>(pattern: &str, text: &'t str) -> Result<[Option<&'t str>; N]> {
    match Regex::new(pattern).and_then(|regex| regex.full_match(text)).map_err(failed)? {
        Some(found) => Ok(std::array::from_fn(|index| found.group(index + 1))),
        None => fail!("Version comparison failed: invalid version number '{text}'"),
    }
}

fn strict_key(text: &str) -> Result<[Part; 5]> {
    let [major, minor, patch, stage, step] = groups(STRICT, text)?;
    Ok([
        number(major),
        number(minor),
        number(patch),
        stage.map_or(Part::Highest, part),
        number(step),
    ])
}

fn semantic_key(text: &str) -> Result<Vec<Part>> {
    let [major, minor, patch, stage] = groups(SEMANTIC, text)?;
    let stage = stage.map_or(vec![Part::Highest], |stage| stage.split('.').map(part).collect());
    Ok([major, minor, patch].map(number).into_iter().chain(stage).collect())
}

fn pep_440_key(text: &str) -> Result<Vec<Part>> {
    let [epoch, release, stage, step, dashed_post, post, dev, local] = groups(PEP_440, text)?;
    let post = dashed_post.or(post);
    let mut key = vec![number(epoch)];
    key.extend(release.unwrap_or_default().split('.').map(part));
    while key.len() > 1 && key.pop_if(|last| *last == number(None)).is_some() {}
    let stage = match stage {
        Some("a" | "alpha") => part("a"),
        Some("b" | "beta") => part("b"),
        Some(_) => part("rc"),
        None if post.is_none() && dev.is_some() => Part::Lowest,
        None => Part::Highest,
    };
    let (post, dev) =
        (post.map_or(Part::Lowest, |_| number(post)), dev.map_or(Part::Highest, |_| number(dev)));
    key.extend([Part::Lowest, stage, number(step), post, dev]);
    // In a local version, numbers sort after words.
    for piece in local.into_iter().flat_map(|local| local.split(['-', '_', '.'])).map(part) {
        key.extend([if let Part::Number(_) = piece { Part::Highest } else { Part::Lowest }, piece]);
    }
    Ok(key)
}
