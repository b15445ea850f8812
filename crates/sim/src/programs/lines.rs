//! Programs that sort, cut and join lines. Text sorts as in the C locale.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use understudy_system::Result;

use super::Table;
use super::escapes::decode_text;
use super::format::leading_float;
use crate::{Options, Process};

pub(super) const PROGRAMS: Table =
    &[("cut", cut), ("paste", paste), ("rev", rev), ("sort", sort), ("tac", tac), ("uniq", uniq)];

fn read_lines(p: &mut Process, options: &Options) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for path in options.inputs() {
        let text = p.read_text(path);
        let label = if p.name == "sort" { format!("cannot read: {path}") } else { path.to_owned() };
        let text = p.attempt(text, || label)?.unwrap_or_default();
        lines.extend(text.split_terminator('\n').map(str::to_owned));
    }
    p.session.spend(lines.len() as u64)?;
    Ok(lines)
}

fn rev(p: &mut Process) -> Result<i32> {
    for line in read_lines(p, &p.options("")?)? {
        p.println(String::from_iter(line.chars().rev()));
    }
    Ok(p.status)
}

fn tac(p: &mut Process) -> Result<i32> {
    for path in p.options("")?.inputs() {
        let text = p.read_text(path)?;
        p.print(String::from_iter(text.split_inclusive('\n').rev()));
    }
    Ok(0)
}

fn paste(p: &mut Process) -> Result<i32> {
    let options = p.options("s|serial d|delimiters=")?;
    let between = decode_text(options.value("d").unwrap_or("\t"));
    if !options.has("s") || options.operands.len() > 1 || between.chars().count() > 1 {
        return Err(p.unsupported(&p.args.join(" ")));
    }
    let line = read_lines(p, &options)?.join(&between);
    p.println(line);
    Ok(p.status)
}

fn cut(p: &mut Process) -> Result<i32> {
    let options = p.options("d|delimiter= f|fields= c|b|characters|bytes= s|only-delimited complement output-delimiter=")?;
    let delimiter = options.value("d").unwrap_or("\t");
    if delimiter.len() != 1 {
        return p.usage(1, "the delimiter must be a single character");
    }
    let list = options.value("f").or(options.value("c")).and_then(positions);
    let list = list.ok_or_else(|| p.unsupported(&p.args.join(" ")))?;
    let is_kept = |index: usize| {
        list.iter().any(|range| range.contains(&(index + 1))) != options.has("complement")
    };
    for line in read_lines(p, &options)? {
        if options.has("c") {
            p.println(Vec::from_iter(
                line.bytes().enumerate().filter(|(at, _)| is_kept(*at)).map(|(_, byte)| byte),
            ));
        } else if line.contains(delimiter) {
            let fields = line
                .split(delimiter)
                .enumerate()
                .filter(|(at, _)| is_kept(*at))
                .map(|(_, field)| field);
            p.println(
                Vec::from_iter(fields).join(options.value("output-delimiter").unwrap_or(delimiter)),
            );
        } else if !options.has("s") {
            p.println(line);
        }
    }
    Ok(p.status)
}

fn positions(list: &str) -> Option<Vec<RangeInclusive<usize>>> {
    let bound = |text: &str, open| {
        if text.is_empty() { Some(open) } else { text.parse().ok().filter(|n| *n > 0) }
    };
    let range = |item: &str| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        Some(bound(first, 1)?..=bound(last, usize::MAX)?)
            .filter(|range| !range.is_empty() && !item.is_empty())
    };
    list.split(',').map(range).collect()
}

fn uniq(p: &mut Process) -> Result<i32> {
    let options = p.options("c|count d|repeated u|unique i|ignore-case")?;
    if options.operands.len() > 1 {
        return Err(p.unsupported("with an output file"));
    }
    let lines = read_lines(p, &options)?;
    for run in lines.chunk_by(|a, b| a == b || (options.has("i") && a.eq_ignore_ascii_case(b))) {
        if !options.has(if run.len() == 1 { "d" } else { "u" }) {
            let count = if options.has("c") { format!("{:7} ", run.len()) } else { String::new() };
            p.println(count + &run[0]);
        }
    }
    Ok(p.status)
}

/// Which fields to sort by, and the letters that say how.
struct Key {
    fields: RangeInclusive<usize>,
    letters: String,
}

const ORDERS: &str = "bfnrV";

fn sort(p: &mut Process) -> Result<i32> {
    let options = p.options(
        "b f|ignore-case n|numeric-sort r|reverse V|version-sort u|unique s|stable k|key= t|field-separator= o|output=",
    )?;
    let letters: String =
        options.given().map(|(name, _)| name).filter(|name| ORDERS.contains(name)).collect();
    let keys: Option<Vec<_>> = options.values("k").map(|key| Key::parse(key, &letters)).collect();
    let mut keys = keys.ok_or_else(|| p.unsupported(&p.args.join(" ")))?;
    if keys.is_empty() {
        keys.push(Key { fields: 1..=usize::MAX, letters });
    }
    let by_keys = |a: &str, b: &str| {
        keys.iter().fold(Ordering::Equal, |order, key| {
            order.then_with(|| key.compare(a, b, options.value("t")))
        })
    };
    let mut lines = read_lines(p, &options)?;
    if p.status != 0 {
        return Ok(2);
    }
    lines.sort_by(|a, b| match by_keys(a, b) {
        Ordering::Equal if options.has("s") || options.has("u") => Ordering::Equal,
        Ordering::Equal if options.has("r") => b.cmp(a),
        order => order.then_with(|| a.cmp(b)),
    });
    lines.dedup_by(|a, b| options.has("u") && by_keys(a, b).is_eq());
    let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
    match options.value("o") {
        Some(path) => p.write_file(path, text.as_bytes(), false)?,
        None => p.print(text),
    }
    Ok(0)
}

impl Key {
    fn parse(written: &str, usual: &str) -> Option<Self> {
        let (letters, numbers): (String, String) =
            written.chars().partition(|c| ORDERS.contains(*c));
        let (first, last) =
            numbers.split_once(',').map_or((&*numbers, None), |(a, b)| (a, Some(b)));
        let fields = first.parse().ok().filter(|n| *n > 0)?
            ..=last.map_or(Some(usize::MAX), |it| it.parse().ok())?;
        Some(Self { fields, letters: if letters.is_empty() { usual.to_owned() } else { letters } })
    }

    fn text<'l>(&self, line: &'l str, separator: Option<&str>) -> &'l str {
        let is_blank = |byte: u8| byte == b' ' || byte == b'\t';
        // Where each field ends. Without a separator, blanks belong to the field that follows.
        let ends: Vec<_> = match separator {
            Some(separator) => line.match_indices(separator).map(|(index, _)| index).collect(),
            None => {
                let pairs = line.as_bytes().windows(2).enumerate();
                pairs
                    .filter(|(_, pair)| !is_blank(pair[0]) && is_blank(pair[1]))
                    .map(|(at, _)| at + 1)
                    .collect()
            }
        };
        let end_of = |field: usize| {
            field.checked_sub(1).map_or(0, |index| *ends.get(index).unwrap_or(&line.len()))
        };
        let before = self.fields.start() - 1;
        let start = end_of(before) + separator.filter(|_| before > 0).map_or(0, str::len);
        let text = line.get(start..end_of(*self.fields.end())).unwrap_or_default();
        if self.letters.contains('b') { text.trim_start() } else { text }
    }

    fn compare(&self, a: &str, b: &str, separator: Option<&str>) -> Ordering {
        let [a, b] = [a, b].map(|line| self.text(line, separator));
        let number =
            |text: &str| leading_float(text.split(['e', 'E', '+']).next().unwrap_or(text)) + 0.0;
        let order = match () {
            () if self.letters.contains('n') => number(a).total_cmp(&number(b)),
            () if self.letters.contains('V') => version(a).cmp(&version(b)),
            () if self.letters.contains('f') => a.to_ascii_uppercase().cmp(&b.to_ascii_uppercase()),
            () => a.cmp(b),
        };
        if self.letters.contains('r') { order.reverse() } else { order }
    }
}

/// Weights that put numbers in their order, letters before other signs, and `~` before the end.
fn version(text: &str) -> Vec<i64> {
    let mut weights = Vec::new();
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        match run[0] {
            b'0'..=b'9' => {
                weights.extend([1, String::from_utf8_lossy(run).parse().unwrap_or(i64::MAX)])
            }
            b'~' => weights.push(-1),
            byte => {
                weights.push(i64::from(byte) + if byte.is_ascii_alphabetic() { 0 } else { 256 })
            }
        }
    }
    weights.push(0);
    weights
}
