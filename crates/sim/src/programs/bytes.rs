//! Programs that pass bytes along, count them or sum them up.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::Digest;
use understudy_system::{Machine, Result};

use super::Table;
use super::escapes::{Octal, decode};
use crate::shell::pattern::class_named;
use crate::streams::descriptor_named;
use crate::{Options, Process};

pub(super) const PROGRAMS: Table = &[
    ("base64", base64),
    ("cat", cat),
    ("cmp", compare),
    ("diff", compare),
    ("head", head_or_tail),
    ("md5sum", sum::<md5::Md5>),
    ("sha1sum", sum::<sha1::Sha1>),
    ("sha256sum", sum::<sha2::Sha256>),
    ("sha512sum", sum::<sha2::Sha512>),
    ("tail", head_or_tail),
    ("tee", tee),
    ("tr", tr),
    ("wc", wc),
];

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

fn cat(p: &mut Process) -> Result<i32> {
    let options = p.options("n|number")?;
    let mut number = 0;
    for path in options.inputs() {
        let bytes = p.read(path);
        let bytes = p.attempt(bytes, || path.to_owned())?.unwrap_or_default();
        if !options.has("n") {
            p.print(bytes);
            continue;
        }
        for line in lines(&bytes) {
            number += 1;
            p.print([format!("{number:6}\t").as_bytes(), line].concat());
        }
    }
    Ok(p.status)
}

fn tee(p: &mut Process) -> Result<i32> {
    let options = p.options("a|append")?;
    let bytes = p.read_stdin();
    for path in &options.operands {
        let written = match descriptor_named(path) {
            Some(descriptor) => p.streams.get(descriptor).write(p.session, &bytes),
            None => p.write_file(path, &bytes, options.has("a")),
        };
        p.attempt(written, || path.clone())?;
    }
    p.print(bytes);
    Ok(p.status)
}

fn head_or_tail(p: &mut Process) -> Result<i32> {
    let mut args = p.args.to_vec();
    if let Some(first) =
        args.first_mut().filter(|first| first.parse::<i32>().is_ok_and(|count| count < 0))
    {
        first.insert(1, 'n');
    }
    let options =
        Options::parse("n|lines= c|bytes= q|quiet", &args).map_err(|it| p.unsupported(&it))?;
    let written = options.value("c").or(options.value("n")).unwrap_or("10");
    let count = p.number(written.trim_start_matches(['+', '-']))?;
    for (index, path) in options.inputs().into_iter().enumerate() {
        let bytes = p.read(path);
        let Some(bytes) = p.attempt(bytes, || format!("cannot open '{path}' for reading"))? else {
            continue;
        };
        if options.operands.len() > 1 && !options.has("q") {
            p.println(format!("{}==> {path} <==", if index > 0 { "\n" } else { "" }));
        }
        let units: Vec<_> =
            if options.has("c") { bytes.chunks(1).collect() } else { lines(&bytes).collect() };
        let (start, from_end) = (count.min(units.len()), units.len().saturating_sub(count));
        let kept = match (p.name, written.chars().next()) {
            ("head", Some('-')) => &units[..from_end],
            ("head", _) => &units[..start],
            (_, Some('+')) => &units[count.saturating_sub(1).min(units.len())..],
            _ => &units[from_end..],
        };
        p.print(kept.concat());
    }
    Ok(p.status)
}

fn wc(p: &mut Process) -> Result<i32> {
    let options = p.options("l|lines w|words m|chars c|bytes")?;
    let all = ["l", "w", "m", "c"];
    let is_plain = !all.iter().any(|name| options.has(name));
    let shown = all.map(|name| options.has(name) || (is_plain && name != "m"));
    let (mut rows, mut totals) = (Vec::new(), [0; 4]);
    for path in options.inputs() {
        let bytes = p.read(path);
        let Some(bytes) = p.attempt(bytes, || path.to_owned())? else { continue };
        let text = String::from_utf8_lossy(&bytes);
        let counts = [
            text.matches('\n').count(),
            text.split_whitespace().count(),
            text.chars().count(),
            bytes.len(),
        ];
        totals = std::array::from_fn(|index| totals[index] + counts[index]);
        rows.push((counts, options.operands.first().map(|_| path)));
    }
    if options.operands.len() > 1 {
        rows.push((totals, Some("total")));
    }
    let width = match () {
        () if options.operands.len() <= 1 && shown.iter().filter(|it| **it).count() == 1 => 1,
        () if options.inputs().contains(&"-") => 7,
        () => totals[3].to_string().len(),
    };
    for (counts, name) in rows {
        let cells = counts
            .iter()
            .zip(shown)
            .filter(|(_, shown)| *shown)
            .map(|(count, _)| format!("{count:width$}"));
        p.println(Vec::from_iter(cells.chain(name.map(str::to_owned))).join(" "));
    }
    Ok(p.status)
}

fn tr(p: &mut Process) -> Result<i32> {
    let options = p.options("+c|C|complement d|delete s|squeeze-repeats")?;
    let (deletes, squeezes) = (options.has("d"), options.has("s"));
    let sets: Option<Vec<_>> = options.operands.iter().map(|set| byte_set(set)).collect();
    let (mut from, to) = match sets.as_deref() {
        Some([from]) if deletes != squeezes => (from.clone(), None),
        Some([from, to]) if !to.is_empty() && (squeezes || !deletes) => (from.clone(), Some(to)),
        _ => return Err(p.unsupported(&p.args.join(" "))),
    };
    if options.has("c") {
        from = (0..=u8::MAX).filter(|byte| !from.contains(byte)).collect();
    }
    let mut table: [Option<u8>; 256] = std::array::from_fn(|byte| Some(byte as u8));
    for (index, byte) in from.iter().enumerate() {
        let new = to.map_or(Some(byte), |to| to.get(index).or(to.last()));
        table[usize::from(*byte)] = new.copied().filter(|_| !deletes);
    }
    let mut bytes: Vec<_> =
        p.read_stdin().into_iter().filter_map(|byte| table[usize::from(byte)]).collect();
    bytes.dedup_by(|next, last| squeezes && next == last && to.unwrap_or(&from).contains(next));
    p.print(bytes);
    Ok(0)
}

fn byte_set(written: &str) -> Option<Vec<u8>> {
    let bytes = decode(written, Octal::Plain, false).0;
    let (mut set, mut rest) = (Vec::new(), &bytes[..]);
    loop {
        rest = match rest {
            [] => return Some(set),
            [b'[', b':', after @ ..] => {
                let (name, after) =
                    after.split_at(after.windows(2).position(|pair| pair == b":]")?);
                set.extend(
                    ('\0'..='\x7f')
                        .filter(class_named(str::from_utf8(name).ok()?)?)
                        .map(|c| c as u8),
                );
                &after[2..]
            }
            [b'[', _, b'*', ..] | [b'[', b'=', ..] => return None,
            [b'\\', byte, after @ ..] if byte.is_ascii_punctuation() => {
                set.push(*byte);
                after
            }
            [low, b'-', high, after @ ..] => {
                (low <= high).then(|| set.extend(*low..=*high))?;
                after
            }
            [byte, after @ ..] => {
                set.push(*byte);
                after
            }
        };
    }
}

fn sum<D: Digest>(p: &mut Process) -> Result<i32> {
    for path in p.options("")?.inputs() {
        let digest = match p.name {
            "sha1sum" if path != "-" && descriptor_named(path).is_none() => {
                p.session.checksum(path)
            }
            _ => p.read(path).map(|bytes| hex::encode(D::digest(bytes))),
        };
        if let Some(digest) = p.attempt(digest, || path.to_owned())? {
            p.println(format!("{digest}  {path}"));
        }
    }
    Ok(p.status)
}

fn base64(p: &mut Process) -> Result<i32> {
    let options = p.options("d|decode w|wrap=")?;
    let mut bytes = p.read(options.inputs()[0])?;
    if options.has("d") {
        bytes.retain(|byte| *byte != b'\n');
        let Ok(decoded) = BASE64_STANDARD.decode(bytes) else { return p.fail(1, "invalid input") };
        p.print(decoded);
        return Ok(0);
    }
    let coded = BASE64_STANDARD.encode(bytes);
    match p.number(options.value("w").unwrap_or("76"))? {
        0 => p.print(coded),
        width => coded.as_bytes().chunks(width).for_each(|line| p.println(line)),
    }
    Ok(0)
}

/// `cmp` and `diff` can say whether two files differ, but not how.
fn compare(p: &mut Process) -> Result<i32> {
    let options = p.options(if p.name == "cmp" { "q|s|silent|quiet" } else { "q|brief u" })?;
    let [left, right] = &options.operands[..] else {
        return Err(p.unsupported("without two files"));
    };
    let mut contents = Vec::new();
    for path in [left, right] {
        if p.is_dir(path)? {
            return Err(p.unsupported("of folders"));
        }
        match p.read(path) {
            Err(understudy_system::Error::Os { .. }) if p.name == "cmp" && options.has("q") => {
                return Ok(2);
            }
            bytes => contents.extend(p.attempt(bytes, || path.clone())?),
        }
    }
    match &contents[..] {
        [a, b] if a == b => return Ok(0),
        [_, _] if !options.has("q") => return Err(p.unsupported("of files that differ")),
        [_, _] if p.name == "diff" => p.println(format!("Files {left} and {right} differ")),
        [_, _] => {}
        _ => return Ok(2),
    }
    Ok(1)
}
