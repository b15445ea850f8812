//! Programs that print what they are told to: `echo`, `printf`, `seq`, `date` and a few more.

use std::fmt::Write;

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use understudy_system::{Machine, Result};
use understudy_text::path;

use super::Table;
use super::escapes::{Octal, decode};
use super::format::Conversion;
use crate::Process;

pub(super) const PROGRAMS: Table = &[
    ("basename", basename),
    ("date", date),
    ("dirname", dirname),
    ("echo", echo),
    ("expr", expr),
    ("printf", printf),
    ("seq", seq),
];

/// GNU's, and Bash's.
pub(crate) fn echo(p: &mut Process) -> Result<i32> {
    let is_option = |word: &&String| {
        word.strip_prefix('-')
            .is_some_and(|rest| !rest.is_empty() && rest.chars().all(|c| "neE".contains(c)))
    };
    let (options, words) = p.args.split_at(p.args.iter().take_while(is_option).count());
    let options = options.concat();
    let (bytes, is_cut) = match options.rfind('e') > options.rfind('E') {
        true => decode(&words.join(" "), Octal::AfterZero, true),
        false => (words.join(" ").into_bytes(), false),
    };
    if is_cut || options.contains('n') {
        p.print(bytes)
    } else {
        p.println(bytes)
    }
    Ok(0)
}

/// It always reads escapes, and prints `-e`.
pub(crate) fn dash_echo(p: &mut Process) -> Result<i32> {
    let is_bare = p.args.first().is_some_and(|first| first == "-n");
    let (bytes, is_cut) = decode(&p.args[usize::from(is_bare)..].join(" "), Octal::Either, false);
    if is_cut || is_bare {
        p.print(bytes)
    } else {
        p.println(bytes)
    }
    Ok(0)
}

pub(crate) fn printf(p: &mut Process) -> Result<i32> {
    print_formatted(p, true)
}

/// It has no `\x`.
pub(crate) fn dash_printf(p: &mut Process) -> Result<i32> {
    print_formatted(p, false)
}

fn print_formatted(p: &mut Process, hex: bool) -> Result<i32> {
    let (format, arguments) = match p.args {
        [dashes, format, arguments @ ..] if dashes == "--" => (format, arguments),
        [format, arguments @ ..] if !format.starts_with('-') || format == "-" => {
            (format, arguments)
        }
        _ => return Err(p.unsupported(&p.args.join(" "))),
    };
    let mut arguments = arguments.iter();
    loop {
        let (mut rest, left) = (format.as_str(), arguments.len());
        while let Some((text, directive)) = rest.split_once('%') {
            p.print(decode(text, Octal::Plain, hex).0);
            let unknown = |p: &Process| p.unsupported(format);
            let (conversion, after) = Conversion::parse(directive).ok_or_else(|| unknown(p))?;
            let argument = if conversion.letter == '%' { None } else { arguments.next() };
            let converted = convert(&conversion, argument.map_or("", String::as_str), hex);
            p.print(converted.ok_or_else(|| unknown(p))?);
            rest = after;
        }
        p.print(decode(rest, Octal::Plain, hex).0);
        if arguments.len() == 0 || arguments.len() == left {
            return Ok(0);
        }
    }
}

fn convert(conversion: &Conversion, argument: &str, hex: bool) -> Option<Vec<u8>> {
    Some(match conversion.letter {
        '%' => b"%".to_vec(),
        's' => conversion.bytes(argument.as_bytes()),
        'b' => conversion.bytes(&decode(argument, Octal::Either, hex).0),
        'c' => conversion.bytes(argument.as_bytes().get(..1).unwrap_or(b"\0")),
        'e' | 'f' | 'g' => {
            conversion.float(if argument.is_empty() { 0.0 } else { argument.parse().ok()? })?.into()
        }
        _ => conversion.integer(c_integer(argument)?)?.into(),
    })
}

fn c_integer(text: &str) -> Option<i64> {
    match (text.strip_prefix(['\'', '"']), text.strip_prefix("0x")) {
        _ if text.is_empty() => Some(0),
        (Some(quoted), _) => quoted.chars().next().map(|character| character as i64),
        (_, Some(digits)) => i64::from_str_radix(digits, 16).ok(),
        _ => {
            i64::from_str_radix(text.trim_start(), if text.starts_with('0') { 8 } else { 10 }).ok()
        }
    }
}

fn seq(p: &mut Process) -> Result<i32> {
    let is_option = |word: &&String| word.parse::<i32>().is_err();
    let count = p.args.len() - p.args.iter().rev().take_while(|word| !is_option(word)).count();
    let (options, numbers) = p.args.split_at(count);
    let options = crate::Options::parse("w|equal-width s|separator=", options)
        .map_err(|it| p.unsupported(&it))?;
    let numbers: Vec<i64> = numbers.iter().filter_map(|word| word.parse().ok()).collect();
    let (first, step, last) = match numbers[..] {
        [last] if options.operands.is_empty() => (1, 1, last),
        [first, last] if options.operands.is_empty() => (first, 1, last),
        [first, step, last] if step != 0 => (first, step, last),
        _ => return Err(p.unsupported(&p.args.join(" "))),
    };
    let count =
        if (last - first).signum() == -step.signum() { 0 } else { (last - first) / step + 1 };
    p.session.spend(count as u64)?;
    let width =
        if options.has("w") { first.to_string().len().max(last.to_string().len()) } else { 0 };
    let items: Vec<_> =
        (0..count).map(|index| format!("{:0width$}", first + index * step)).collect();
    if count > 0 {
        p.println(items.join(options.value("s").unwrap_or("\n")));
    }
    Ok(0)
}

fn expr(p: &mut Process) -> Result<i32> {
    let result = match p.args {
        [left, operator, right] => {
            left.parse::<i64>().ok().zip(right.parse().ok()).and_then(|(a, b)| {
                match operator.as_str() {
                    "+" => a.checked_add(b),
                    "-" => a.checked_sub(b),
                    "*" => a.checked_mul(b),
                    "/" => a.checked_div(b),
                    "%" => a.checked_rem(b),
                    _ => None,
                }
            })
        }
        _ => None,
    };
    let result = result.ok_or_else(|| p.unsupported(&p.args.join(" ")))?;
    p.println(result.to_string());
    Ok(i32::from(result == 0))
}

/// The last name in a path, whatever slashes follow it.
pub(super) fn last_name(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" => path.get(..1).unwrap_or_default(),
        trimmed => path::basename(trimmed),
    }
}

fn basename(p: &mut Process) -> Result<i32> {
    let options = p.options("a|multiple s|suffix=")?;
    let (paths, suffix) = match &options.operands[..] {
        [] => return p.usage(1, "missing operand"),
        all if options.has("a") || options.has("s") => (all, options.value("s")),
        [_, _, extra, ..] => return p.usage(1, format!("extra operand ‘{extra}’")),
        all => (&all[..1], all.get(1).map(String::as_str)),
    };
    for name in paths.iter().map(|path| last_name(path)) {
        p.println(
            suffix.and_then(|it| name.strip_suffix(it)).filter(|it| !it.is_empty()).unwrap_or(name),
        );
    }
    Ok(0)
}

fn dirname(p: &mut Process) -> Result<i32> {
    let paths = p.options("")?.operands;
    for path in &paths {
        match path::dirname(path.trim_end_matches('/')) {
            "" => p.println(if path.starts_with('/') { "/" } else { "." }),
            folder => p.println(folder),
        }
    }
    if paths.is_empty() { p.usage(1, "missing operand") } else { Ok(0) }
}

fn date(p: &mut Process) -> Result<i32> {
    let options = p.options("u|utc|universal d|date= I|iso-8601=? R|rfc-email r|reference=")?;
    let unknown = |p: &Process| p.unsupported(&p.args.join(" "));
    let mut time = p.session.now().to_utc();
    if let Some(text) = options.value("d") {
        time = parse_date(text, time).ok_or_else(|| unknown(p))?;
    }
    if let Some(path) = options.value("r") {
        time = moment(p.existing(path, true)?.modified);
    }
    let link = p.session.metadata("/etc/localtime", false).ok().flatten();
    let zone = p.session.env("TZ").map(str::to_owned).or(link.and_then(|it| it.link_target));
    let format = match (&options.operands[..], options.value("I")) {
        _ if !options.has("u") && zone.is_some_and(|zone| !zone.ends_with("UTC")) => None,
        ([], Some("" | "date")) => Some("%F"),
        ([], Some("s" | "seconds")) => Some("%FT%T%:z"),
        ([], None) if options.has("R") => Some("%a, %d %b %Y %T %z"),
        ([], None) => Some("%a %b %e %T %Z %Y"),
        ([format], None) => format.strip_prefix('+'),
        _ => None,
    };
    let format = format
        .ok_or_else(|| unknown(p))?
        .replace("%N", "%9f")
        .replace("%3N", "%3f")
        .replace("%6N", "%6f");
    let mut text = String::new();
    write!(text, "{}", time.format(&format)).map_err(|_| unknown(p))?;
    p.println(text);
    Ok(0)
}

pub(super) fn moment(timestamp: f64) -> DateTime<Utc> {
    DateTime::from_timestamp_micros((timestamp * 1e6).round() as i64).unwrap_or_default()
}

/// The common forms of GNU's `-d`.
pub(super) fn parse_date(text: &str, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let shifted = |count: &str, unit: &str, sign: i64| {
        let units =
            [("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400), ("week", 604_800)];
        let (_, seconds) =
            units.into_iter().find(|(name, _)| *name == unit.trim_end_matches('s'))?;
        now.checked_add_signed(TimeDelta::try_seconds(
            i64::from(count.parse::<i32>().ok()?) * seconds * sign,
        )?)
    };
    let written = text.trim_end_matches(" UTC").trim_end_matches('Z').replace('T', " ");
    let formats = ["%F %T", "%F %R"].into_iter();
    let absolute =
        formats.filter_map(|format| NaiveDateTime::parse_from_str(&written, format).ok()).next();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        _ if absolute.is_some() => Some(absolute?.and_utc()),
        ["now" | "today"] => Some(now),
        ["yesterday"] => shifted("1", "day", -1),
        ["tomorrow"] => shifted("1", "day", 1),
        [count, unit] => shifted(count, unit, 1),
        [count, unit, "ago"] => shifted(count, unit, -1),
        [word] => match word.strip_prefix('@') {
            Some(seconds) => DateTime::from_timestamp(seconds.parse().ok()?, 0),
            None => {
                Some(NaiveDate::parse_from_str(word, "%F").ok()?.and_hms_opt(0, 0, 0)?.and_utc())
            }
        },
        _ => None,
    }
}
