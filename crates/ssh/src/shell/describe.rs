//! Reading what `id`, `date` and `stat` print.

use chrono::{DateTime, FixedOffset, TimeDelta};
use understudy_system::{FileKind, Identity, Metadata};

/// What a shell tells of its host when it starts.
#[derive(Default)]
pub(super) struct Introduction {
    pub(super) identity: Identity,
    pub(super) platform: String,
    /// How far its clock is ahead of the controller's.
    lead: TimeDelta,
    zone: Option<FixedOffset>,
}

impl Introduction {
    pub(super) fn parse(text: &str, now: DateTime<FixedOffset>) -> Option<Self> {
        let [id, umask, date, platform, rest] = text.splitn(5, '\n').collect::<Vec<_>>()[..] else {
            return None;
        };
        let mut rest = rest.split('\0');
        let current_dir = rest.next()?.to_owned();
        let environment: Vec<_> = rest
            .filter_map(|entry| entry.split_once('='))
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        let home = environment.iter().find(|(name, _)| name == "HOME").map_or("/", |(_, it)| it);
        let identity = Identity {
            umask: u32::from_str_radix(umask, 8).ok()?,
            home: home.to_owned(),
            current_dir,
            environment,
            ..account(id)?
        };
        let there = DateTime::parse_from_str(date, "%s %z").ok()?;
        // `date` gives whole seconds, so a smaller difference means nothing.
        let lead =
            Some(there - now).filter(|lead| lead.num_seconds().abs() > 1).unwrap_or_default();
        Some(Self { identity, platform: platform.to_owned(), lead, zone: Some(*there.offset()) })
    }

    pub(super) fn time_at(&self, now: DateTime<FixedOffset>) -> DateTime<FixedOffset> {
        (now + self.lead).with_timezone(&self.zone.unwrap_or(*now.offset()))
    }
}

/// From `uid=1(name) gid=2(name) groups=2(name),3(name)`.
fn account(id: &str) -> Option<Identity> {
    let after = |key| id.split_once(key).map(|(_, rest)| rest);
    let number = |text: &str| text.split(['(', ' ']).next()?.parse::<u32>().ok();
    let (user, _) = after("uid=")?.split_once(" gid=")?;
    let name = user.split_once('(').and_then(|(_, name)| name.strip_suffix(')'));
    Some(Identity {
        user: name.unwrap_or(user).to_owned(),
        uid: number(user)?,
        gid: number(after(" gid=")?)?,
        groups: after(" groups=").unwrap_or_default().split(',').filter_map(number).collect(),
        ..Identity::default()
    })
}

/// The entries of a folder. Each line ends in `./NAME/`, since no name holds a slash.
pub(super) fn entries(text: &str) -> Option<Vec<(String, Metadata)>> {
    let entry = |line: &str| Some((line.split_once('/')?.1.to_owned(), metadata(line)?));
    let mut rest = text;
    let mut found = Vec::new();
    while let Some((end, _)) = rest.match_indices('/').nth(1) {
        found.push(entry(&rest[..end])?);
        rest = rest.get(end + 2..)?;
    }
    Some(found)
}

/// From the prelude's `_u_format`.
pub(super) fn metadata(line: &str) -> Option<Metadata> {
    let mut fields = line.split('|');
    let mode = u32::from_str_radix(fields.next()?, 16).ok()?;
    let kind = match mode >> 12 {
        0o01 => FileKind::Fifo,
        0o02 => FileKind::CharDevice,
        0o04 => FileKind::Directory,
        0o06 => FileKind::BlockDevice,
        0o12 => FileKind::Link,
        0o14 => FileKind::Socket,
        _ => FileKind::File,
    };
    Some(Metadata {
        kind,
        mode: mode & 0o7777,
        uid: fields.next()?.parse().ok()?,
        gid: fields.next()?.parse().ok()?,
        size: fields.next()?.parse().ok()?,
        inode: fields.next()?.parse().ok()?,
        device: fields.next()?.parse().ok()?,
        links: fields.next()?.parse().ok()?,
        blocks: fields.next()?.parse().ok()?,
        block_size: fields.next()?.parse().ok()?,
        device_type: device(fields.next()?)?,
        accessed: seconds(fields.next()?)?,
        modified: seconds(fields.next()?)?,
        changed: seconds(fields.next()?)?,
        link_target: None,
    })
}

/// A major and a minor number in hex, joined as Linux joins them.
fn device(field: &str) -> Option<u64> {
    let (major, minor) = field.split_once(',')?;
    let (major, minor) =
        (u64::from_str_radix(major, 16).ok()?, u64::from_str_radix(minor, 16).ok()?);
    Some(major << 8 | minor & 0xff | minor >> 8 << 20)
}

/// Whole seconds, then the same time in a form that has a fraction.
fn seconds(field: &str) -> Option<f64> {
    let (whole, exact) = field.split_once(' ')?;
    let digits = exact.split_once('.').and_then(|(_, rest)| rest.split(' ').next()).unwrap_or("0");
    Some(whole.parse::<f64>().ok()? + format!("0.{digits}").parse::<f64>().ok()?)
}
