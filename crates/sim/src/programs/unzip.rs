//! `unzip`, and the listings of `unzip -Z -T` and `unzip -v`.

use chrono::{DateTime, NaiveDate};
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rawzip::time::ZipDateTimeKind;
use rawzip::{CompressionMethod, ZipArchive, crc32};
use understudy_system::{Machine, Result};
use understudy_text::{glob, path};

use super::Table;
use super::archive::{Body, Member, unpack};
use crate::Process;
use crate::files::MAX_BYTES;

pub(super) const PROGRAMS: Table = &[("unzip", unzip)];

fn unzip(p: &mut Process) -> Result<i32> {
    // All that follows `-x`, up to the next option, is left out.
    let excluded =
        p.args.iter().skip_while(|it| *it != "-x").skip(1).take_while(|it| !it.starts_with('-'));
    let excluded: Vec<_> = excluded.collect();
    let options = p.options("Z T o q j v x d=")?;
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
    if options.has("v") {
        members.iter().for_each(|member| p.println(checked_listing(member)));
        return Ok(0);
    }
    if options.has("j") {
        members.retain(|member| member.body != Body::Directory);
        members.iter_mut().for_each(|member| member.name = path::basename(&member.name).to_owned());
    }
    if let Some(folder) = options.value("d") {
        p.session.create_dir_all(folder)?;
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

fn checked_listing(member: &Member) -> String {
    let data = if let Body::File(data) = &member.body { &data[..] } else { &[] };
    let (size, sum) = (data.len(), crc32(data));
    let time = DateTime::from_timestamp(member.modified, 0).unwrap_or_default().format("%F %R");
    format!("{size:8}  Stored {size:8}   0% {time} {sum:08x}  {}", member.name)
}

fn decode(bytes: &[u8]) -> Option<Vec<Member>> {
    let archive = ZipArchive::from_slice(bytes).ok()?;
    let (mut entries, mut members, mut room) = (archive.entries(), Vec::new(), MAX_BYTES);
    while let Some(record) = entries.next_entry().ok()? {
        let stored = archive.get_entry(record.wayfinder()).ok()?.data();
        let data = match record.compression_method() {
            CompressionMethod::STORE => stored.to_vec(),
            _ => decompress_to_vec_with_limit(stored, room).ok()?,
        };
        room = room.checked_sub(data.len()).filter(|_| crc32(&data) == record.crc32())?;
        let body = match record.mode().is_symlink() {
            _ if record.is_dir() => Body::Directory,
            true => Body::Link(String::from_utf8_lossy(&data).into_owned()),
            false => Body::File(data),
        };
        members.push(Member {
            name: String::from_utf8_lossy(record.file_path().as_bytes()).into_owned(),
            body,
            mode: record.mode().permissions() & 0o777,
            modified: timestamp(&record.last_modified()).unwrap_or_default(),
            ..Member::default()
        });
    }
    Some(members)
}

fn timestamp(time: &ZipDateTimeKind) -> Option<i64> {
    let date = NaiveDate::from_ymd_opt(time.year().into(), time.month().into(), time.day().into())?;
    let time = date.and_hms_opt(time.hour().into(), time.minute().into(), time.second().into())?;
    Some(time.and_utc().timestamp())
}
