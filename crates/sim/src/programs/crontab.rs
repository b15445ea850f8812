//! `crontab`, which keeps its tables where only root can reach them.

use understudy_system::{Machine, Result};

use super::Table;
use crate::Process;
use crate::files::Node;

pub(super) const PROGRAMS: Table = &[("crontab", crontab)];

const SPOOLS: [&str; 3] = ["/var/spool/cron/crontabs", "/etc/crontabs", "/var/spool/cron"];
const FIELDS: [(&str, u32, u32); 5] = [
    ("minute", 0, 59),
    ("hour", 0, 23),
    ("day-of-month", 1, 31),
    ("month", 1, 12),
    ("day-of-week", 0, 7),
];

fn crontab(p: &mut Process) -> Result<i32> {
    let options = p.options("u= l r")?;
    let identity = p.session.identity().clone();
    let user = options.value("u").unwrap_or(&identity.user);
    let Some(uid) = p.session.host().uid_of(user) else {
        return p.fail(1, format!(" user `{user}' unknown"));
    };
    if uid != identity.uid && identity.uid != 0 {
        p.eprintln("must be privileged to use -u");
        return Ok(1);
    }
    let spool = SPOOLS.iter().find(|spool| p.session.host().files.get(spool).is_some());
    let path = format!("{}/{user}", spool.unwrap_or(&SPOOLS[0]));
    if options.has("l") || options.has("r") {
        if p.session.host().files.get(&path).is_none() {
            p.eprintln(format!("no crontab for {user}"));
            return Ok(1);
        }
        if options.has("r") {
            p.session.host_mut().files.put_absent(&path);
            return Ok(0);
        }
        let table = p.session.host().files.text(&path).map(str::to_owned);
        p.print(table.ok_or_else(|| p.unsupported(&format!("-l, with {path} unknown")))?);
        return Ok(0);
    }
    let name = options.operands.first().map_or("-", String::as_str);
    let table = if name == "-" { p.read_stdin() } else { p.session.read(name)? };
    let text = String::from_utf8_lossy(&table).into_owned();
    if let Some((index, field)) =
        text.lines().enumerate().find_map(|(index, line)| Some((index, bad_field(line)?)))
    {
        p.eprintln(format!(
            "\"{name}\":{index}: bad {field}\nerrors in crontab file, can't install."
        ));
        return Ok(1);
    }
    let now = p.session.host().clock.timestamp();
    p.session.host_mut().files.put(&path, Node::file(table).mode(0o600).owner(uid, 0).dated(now));
    Ok(0)
}

fn bad_field(line: &str) -> Option<&'static str> {
    let line = line.trim();
    let is_variable = line.split_once('=').is_some_and(|(name, _)| !name.trim().contains(' '));
    if line.is_empty() || line.starts_with(['#', '@']) || is_variable {
        return None;
    }
    let mut words = line.split_whitespace();
    let mut fields = FIELDS.iter().enumerate();
    let bad = fields.find(|(index, (_, least, most))| {
        let is_value = |value: &str| match value.parse() {
            Ok(number) => (*least..=*most).contains(&number),
            Err(_) => {
                value == "*"
                    || *index >= 3 && value.len() >= 3 && value.chars().all(char::is_alphabetic)
            }
        };
        let is_range =
            |range: &str| range.split('/').next().unwrap_or_default().split('-').all(is_value);
        !words.next().is_some_and(|word| word.split(',').all(is_range))
    });
    bad.map(|(_, (name, ..))| *name)
}
