//! The bytes of a tar archive: ustar, with GNU's and POSIX's long names.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::archive::{Body, Member};
use crate::files::MAX_BYTES;

const BLOCK: usize = 512;

/// `None` if it is no archive, or is cut short.
pub(super) fn decode(bytes: &[u8]) -> Option<Vec<Member>> {
    let mut inflated = Vec::new();
    let mut rest = bytes;
    if bytes.starts_with(b"\x1f\x8b") {
        GzDecoder::new(bytes).take(MAX_BYTES as u64).read_to_end(&mut inflated).ok()?;
        rest = &inflated;
    }
    let (mut members, mut long_name, mut long_target) = (Vec::new(), None, None);
    loop {
        let (header, after) = rest.split_first_chunk::<BLOCK>()?;
        if header[0] == 0 {
            return Some(members);
        }
        let number = |range| i64::from_str_radix(text(&header[range]).trim(), 8).ok();
        let data = after.get(..usize::try_from(number(124..136)?).ok()?)?;
        rest = after.get(data.len().next_multiple_of(BLOCK)..)?;
        let mut target = || long_target.take().unwrap_or_else(|| text(&header[157..257]));
        let body = match header[156] {
            b'0' | 0 => Body::File(data.to_vec()),
            b'1' => Body::HardLink(target()),
            b'2' => Body::Link(target()),
            b'5' => Body::Directory,
            kind => {
                let record =
                    |key| text(data).lines().find_map(|it| Some(it.split_once(key)?.1.to_owned()));
                match kind {
                    b'L' => long_name = Some(text(data)),
                    b'K' => long_target = Some(text(data)),
                    b'x' => (long_name, long_target) = (record(" path="), record(" linkpath=")),
                    _ => {}
                }
                continue;
            }
        };
        let prefix =
            if header[257..263] == *b"ustar\0" { text(&header[345..500]) } else { String::new() };
        let name = long_name
            .take()
            .unwrap_or_else(|| understudy_text::path::join(&prefix, &text(&header[..100])));
        let [mode, uid, gid] =
            [number(100..108)?, number(108..116)?, number(116..124)?].map(|it| it as u32);
        members.push(Member {
            name,
            body,
            mode: mode & 0o7777,
            uid,
            gid,
            modified: number(136..148)?,
        });
    }
}

fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}

pub(super) fn encode(members: &[Member], gzip: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    for member in members {
        let (kind, data, target): (_, &[u8], _) = match &member.body {
            Body::File(data) => (b'0', data, ""),
            Body::HardLink(target) => (b'1', &[], target.as_str()),
            Body::Link(target) => (b'2', &[], target.as_str()),
            Body::Directory => (b'5', &[], ""),
        };
        for (kind, long) in [(b'L', member.name.as_str()), (b'K', target)] {
            if long.len() >= 100 {
                append(&mut bytes, member, kind, long.as_bytes(), "");
            }
        }
        append(&mut bytes, member, kind, data, target);
    }
    bytes.resize((bytes.len() + 2 * BLOCK).next_multiple_of(20 * BLOCK), 0);
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    if gzip {
        encoder.write_all(&bytes).and_then(|()| encoder.finish()).unwrap_or_default()
    } else {
        bytes
    }
}

fn append(bytes: &mut Vec<u8>, member: &Member, kind: u8, data: &[u8], target: &str) {
    let Member { name, mode, uid, gid, modified, .. } = member;
    let numbers =
        format!("{mode:07o}\0{uid:07o}\0{gid:07o}\0{:011o}\0{modified:011o}\0        ", data.len());
    let mut header = [0; BLOCK];
    let fields = [
        (0..100, name.as_bytes()),
        (100..156, numbers.as_bytes()),
        (157..257, target.as_bytes()),
        (257..265, b"ustar  "),
    ];
    for (range, field) in fields {
        header[range].iter_mut().zip(field).for_each(|(byte, new)| *byte = *new);
    }
    header[156] = kind;
    let sum: u32 = header.iter().copied().map(u32::from).sum();
    header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    bytes.extend(header.iter().chain(data));
    bytes.resize(bytes.len().next_multiple_of(BLOCK), 0);
}
