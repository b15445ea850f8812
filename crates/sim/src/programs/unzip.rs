//! `unzip`, and the listing of `unzip -Z -T`.

use std::io::Read;

use chrono::{DateTime, NaiveDate};
use flate2::read::DeflateDecoder;
use understudy_system::{Machine, Result};
use understudy_text::{glob, path};

use super::Table;
use super::archive::{Body, Member, make_dirs, unpack};
use crate::Process;
use crate::files::MAX_BYTES;

pub(super) const PROGRAMS: Table = &[("unzip", unzip)];

fn unzip(p: &mut Process) -> Result<i32> {
    // All that follows `-x`, up to the next option, is left out.
    let excluded =
        p.args.iter().skip_while(|it| *it != "-x").skip(1).take_while(|it| !it.starts_with('-'));
    let excluded: Vec<_> = excluded.collect();
    let options = p.options("Z T o q j x d=")?;
    let Some((file, named)) = options.operands.split_first() else { return Err(p.unsupported("")) };
    let Some(mut members) = decode(&p.session.read(file)?) else {
        return p.fail(9, format!("cannot find zipfile directory in {file}"));
    };
    let included: Vec<_> = named.iter().filter(|name| !excluded.contains(name)).collect();
    let is_among = |patterns: &[&String], member: &Member| {
        patterns.iter().any(|it| glob::matches(it, &member.name))
    };
    members
        .retain(|it| (included.is_empty() || is_among(&included, it)) && !is_among(&excluded, it));
    if options.has("Z") {
        members.iter().for_each(|member| p.println(listing(member)));
        return Ok(0);
    }
    if options.has("j") {
        members.retain(|member| member.body != Body::Directory);
        members.iter_mut().for_each(|member| member.name = path::basename(&member.name).to_owned());
    }
    if let Some(folder) = options.value("d") {
        make_dirs(p, folder)?;
        p.session.change_dir(folder)?;
    }
    unpack(p, &members, false).map(|()| 0)
}

fn listing(member: &Member) -> String {
    let (kind, size) = match &member.body {
        Body::File(bytes) => ('-', bytes.len()),
        Body::Link(target) | Body::HardLink(target) => ('l', target.len()),
        Body::Directory => ('d', 0),
    };
    let letter = |(index, letter): (usize, char)| {
        if member.mode << index & 0o400 == 0 { '-' } else { letter }
    };
    let permissions: String = "rwxrwxrwx".chars().enumerate().map(letter).collect();
    let time =
        DateTime::from_timestamp(member.modified, 0).unwrap_or_default().format("%Y%m%d.%H%M%S");
    format!("{kind}{permissions}  3.0 unx {size:8} bx defN {time} {}", member.name)
}

/// Reads the central directory, which the last record points to.
fn decode(bytes: &[u8]) -> Option<Vec<Member>> {
    let end = &bytes[bytes.windows(4).rposition(|magic| magic == b"PK\x05\x06")?..];
    let mut entry = bytes.get(number(end, 16, 4)?..)?;
    let (mut members, mut room) = (Vec::new(), MAX_BYTES);
    for _ in 0..number(end, 10, 2)? {
        let name = String::from_utf8_lossy(entry.get(46..46 + number(entry, 28, 2)?)?).into_owned();
        let local = bytes.get(number(entry, 42, 4)?..)?;
        let stored = local
            .get(30 + number(local, 26, 2)? + number(local, 28, 2)?..)?
            .get(..number(entry, 20, 4)?)?;
        let mut data = Vec::new();
        match number(entry, 10, 2)? {
            0 => data.extend(stored),
            _ => drop(
                DeflateDecoder::new(stored).take(room as u64 + 1).read_to_end(&mut data).ok()?,
            ),
        }
        room = room.checked_sub(data.len())?;
        let mode = number(entry, 40, 2)? as u32;
        let (body, usual) = match mode >> 12 {
            _ if name.ends_with('/') => (Body::Directory, 0o755),
            0o12 => (Body::Link(String::from_utf8_lossy(&data).into_owned()), 0o777),
            _ => (Body::File(data), 0o644),
        };
        let mode = if mode == 0 { usual } else { mode & 0o777 };
        members.push(Member {
            name,
            body,
            mode,
            modified: dos_time(number(entry, 12, 4)? as u32),
            ..Member::default()
        });
        entry = entry
            .get(46 + number(entry, 28, 2)? + number(entry, 30, 2)? + number(entry, 32, 2)?..)?;
    }
    Some(members)
}

fn number(bytes: &[u8], at: usize, size: usize) -> Option<usize> {
    Some(bytes.get(at..at + size)?.iter().rfold(0, |number, byte| number << 8 | usize::from(*byte)))
}

fn dos_time(bits: u32) -> i64 {
    let date =
        NaiveDate::from_ymd_opt(1980 + (bits >> 25) as i32, bits >> 21 & 15, bits >> 16 & 31);
    let time =
        date.and_then(|date| date.and_hms_opt(bits >> 11 & 31, bits >> 5 & 63, (bits & 31) * 2));
    time.map_or(0, |time| time.and_utc().timestamp())
}
