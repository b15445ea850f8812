//! Archives that `unzip` reads.

use std::collections::BTreeMap;

use chrono::NaiveDateTime;
use understudy_system::{FileKind, Metadata};
use understudy_text::{glob, path};

use super::unarchive::Survey;
use crate::framework::*;

pub(super) const HANDLER: &str = "ZipArchive";

/// A line of `unzip -Z -T`.
struct Entry<'a> {
    permissions: &'a str,
    size: u64,
    /// Local time, in seconds as if it were UTC.
    modified: i64,
    name: &'a str,
}

/// `None` if it is no zip.
pub(super) fn survey(args: &Args, host: &Host, archive: &str) -> Outcome<Option<Survey>> {
    let magic = host.ask(&host.tool(["head", "-c", "4", archive]))?.stdout;
    if !matches!(magic[..], [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6]) {
        return Ok(None);
    }
    let listing = host.ask(&host.tool(["unzip", "-Z", "-T", archive]))?;
    if listing.rc != 0 {
        return fail!("Failed to find handler for \"{archive}\": unzip said: {}", listing.err());
    }
    let (listing, include, exclude) = (listing.out(), args.texts("include"), args.texts("exclude"));
    let is_among = |patterns: &[&str], name| patterns.iter().any(|it| glob::matches(it, name));
    let offset = i64::from(host.system().now().offset().local_minus_utc());
    let checked = host.ask(&host.tool(["unzip", "-v", archive]))?;
    let checked = checked.out();
    let sums: BTreeMap<_, _> = checked.lines().filter_map(name_and_sum).collect();
    let (mut names, mut differences) = (Vec::new(), String::new());
    for entry in listing.lines().filter_map(Entry::parse) {
        if is_among(&exclude, entry.name) || !(include.is_empty() || is_among(&include, entry.name))
        {
            continue;
        }
        let place = path::join(args.str("dest"), entry.name.trim_matches('/'));
        let found = host.entry(&place)?;
        let is_file = found.as_ref().is_some_and(|found| found.kind == FileKind::File);
        let mut difference = entry.difference(args, found, offset);
        // A reproducible build gives every file the same date, whatever it holds.
        if let (None, true, Some(sum)) =
            (&difference, is_file && !args.is("keep_newer"), sums.get(entry.name))
            && crc32fast::hash(&host.system().read(&place)?) != *sum
        {
            difference = Some(format!(">fc......?? {}\n", entry.name));
        }
        differences.extend(difference);
        names.push(entry.name.to_owned());
    }
    let mut argv = vec!["unzip", if args.is("keep_newer") { "-uo" } else { "-o" }];
    argv.extend(args.texts("extra_opts").into_iter().chain([archive]).chain(include));
    argv.extend((!exclude.is_empty()).then_some("-x").into_iter().chain(exclude));
    argv.extend(["-d", args.str("dest")]);
    Ok(Some(Survey { handler: HANDLER, names, differences, unpack: host.tool(argv) }))
}

/// Of a line of `unzip -v`.
fn name_and_sum(line: &str) -> Option<(&str, u32)> {
    let ([.., sum], name) = columns(line)?;
    Some((name.strip_prefix(' ')?, u32::from_str_radix(sum, 16).ok()?))
}

/// Both listings have seven columns, and then the name.
fn columns(mut line: &str) -> Option<([&str; 7], &str)> {
    let mut fields = [""; 7];
    for field in &mut fields {
        (*field, line) = line.trim_start().split_once(' ')?;
    }
    Some((fields, line))
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let ([permissions, _, _, size, _, _, time], name) = columns(line)?;
        let modified =
            NaiveDateTime::parse_from_str(time, "%Y%m%d.%H%M%S").ok()?.and_utc().timestamp();
        Some(Self { permissions, size: size.parse().ok()?, modified, name })
    }

    /// In the manner of `rsync --itemize-changes`.
    fn difference(&self, args: &Args, found: Option<Metadata>, offset: i64) -> Option<String> {
        let (letter, kind) = match self.permissions.chars().next() {
            _ if self.name.ends_with('/') => ('d', FileKind::Directory),
            Some('l') => ('L', FileKind::Link),
            _ => ('f', FileKind::File),
        };
        let Some(found) = found.filter(|found| found.kind == kind) else {
            return Some(format!(">{letter}++++++.?? {}\n", self.name));
        };
        // A zip keeps even seconds only, and a summer's dates may be read in winter.
        let age = found.modified as i64 + offset - self.modified;
        if kind == FileKind::Link || args.is("keep_newer") && kind == FileKind::File && age > 2 {
            return None;
        }
        let is_as_old = [0, 3600].iter().any(|shift| (age.abs() - shift).abs() <= 2);
        let marks = [
            ('s', kind == FileKind::File && found.size != self.size),
            ('t', kind == FileKind::File && !is_as_old),
            ('p', !args.has("mode") && self.mode().is_some_and(|mode| mode != found.mode & 0o777)),
        ];
        let marks: String =
            marks.iter().map(|(mark, differs)| if *differs { *mark } else { '.' }).collect();
        (marks != "...").then(|| format!(">{letter}.{marks}...?? {}\n", self.name))
    }

    /// `None` if the archive was not made on a Unix.
    fn mode(&self) -> Option<u32> {
        let letters = self.permissions.get(1..).filter(|letters| letters.len() == 9)?;
        Some(
            letters.chars().fold(0, |bits, c| bits << 1 | u32::from(!matches!(c, '-' | 'S' | 'T'))),
        )
    }
}
