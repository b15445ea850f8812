//! GNU `tar`, plain or through gzip.

use understudy_system::{Attributes, FileKind, Machine, Metadata, Result};
use understudy_text::path;

use super::Table;
use super::archive::{Body, Member, unpack};
use super::tar_format::{decode, encode};
use crate::{Options, Process};

pub(super) const PROGRAMS: Table = &[("tar", tar)];

const OPTIONS: &str = "c|create x|extract t|list d|diff|compare f|file= C|directory= z|gzip v|verbose \
    p|preserve-permissions strip-components|strip= exclude= no-same-owner keep-newer-files overwrite \
    quoting-style= show-transformed-names wildcards";

fn tar(p: &mut Process) -> Result<i32> {
    let options = Options::parse(OPTIONS, &with_dashes(p.args));
    let options = options.map_err(|option| p.unsupported(&option))?;
    if options.values("C").count() > 1 || options.has("t") && options.has("v") {
        return Err(p.unsupported(&p.args.join(" ")));
    }
    let file = options.value("f").filter(|file| *file != "-");
    let file = file.map(|file| path::absolute(&p.session.identity().current_dir, file));
    options.value("C").map(|folder| p.session.change_dir(folder)).transpose()?;
    if options.has("c") {
        return create(p, &options, file);
    }
    let bytes = match file {
        Some(file) => p.session.read(&file)?,
        None => p.read_stdin(),
    };
    if [&b"BZh"[..], b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"].iter().any(|magic| bytes.starts_with(magic))
    {
        return Err(p.unsupported("with compression other than gzip"));
    }
    let Some(members) = decode(&bytes) else {
        return p.fail(2, "This does not look like a tar archive");
    };
    if let Some(absent) =
        options.operands.iter().find(|it| !members.iter().any(|member| member.is_under(it)))
    {
        return p.fail(2, format!("{absent}: Not found in archive"));
    }
    let members = chosen(members, &options);
    if options.has("t") || options.has("v") {
        members.iter().for_each(|member| p.println(&member.name));
    }
    if options.has("x") {
        extract(p, &options, members)?;
    } else if options.has("d") {
        return members.iter().try_fold(0, |status, member| Ok(status.max(compare(p, member)?)));
    }
    Ok(0)
}

/// A first word without a dash is a row of options, whose values follow it in their order.
fn with_dashes(args: &[String]) -> Vec<String> {
    let Some((letters, rest)) = args.split_first().filter(|(first, _)| !first.starts_with('-'))
    else {
        return args.to_vec();
    };
    let (mut dashed, mut rest) = (Vec::new(), rest.iter().cloned());
    for letter in letters.chars() {
        dashed.push(format!("-{letter}"));
        dashed.extend(matches!(letter, 'f' | 'C').then(|| rest.next()).flatten());
    }
    dashed.extend(rest);
    dashed
}

fn is_excluded(member: &Member, options: &Options) -> bool {
    options.values("exclude").any(|it| member.is_under(it) || member.is_under(&format!("*/{it}")))
}

fn chosen(members: Vec<Member>, options: &Options) -> Vec<Member> {
    let strip =
        options.value("strip-components").and_then(|count| count.parse().ok()).unwrap_or(0_usize);
    let stripped =
        |name: &str| name.splitn(strip.saturating_add(1), '/').nth(strip).map(str::to_owned);
    let is_named = |member: &Member| {
        options.operands.is_empty() || options.operands.iter().any(|it| member.is_under(it))
    };
    let rename = |mut member: Member| {
        member.name = stripped(&member.name).filter(|name| !name.is_empty())?;
        if let Body::HardLink(target) = &mut member.body {
            *target = stripped(target)?;
        }
        Some(member)
    };
    members
        .into_iter()
        .filter(|it| is_named(it) && !is_excluded(it, options))
        .filter_map(rename)
        .collect()
}

fn extract(p: &mut Process, options: &Options, mut members: Vec<Member>) -> Result<()> {
    let identity = p.session.identity().clone();
    if identity.uid != 0 && !options.has("p") {
        members.iter_mut().for_each(|member| member.mode &= !identity.umask);
    }
    if options.has("keep-newer-files") {
        let is_newer = |member: &Member, old: Metadata| old.modified >= member.modified as f64;
        members.retain(|it| {
            !p.session.metadata(&it.name, false).ok().flatten().is_some_and(|old| is_newer(it, old))
        });
    }
    unpack(p, &members, identity.uid == 0 && !options.has("no-same-owner"))
}

fn compare(p: &mut Process, member: &Member) -> Result<i32> {
    let name = member.name.trim_matches('/');
    let Some(found) = p.session.metadata(name, false)? else {
        return p.fail(1, format!("{name}: Warning: Cannot stat: No such file or directory"));
    };
    let mode = ("Mode differs", found.mode != member.mode);
    let checks = match (&member.body, found.kind) {
        (Body::HardLink(_), _) => Vec::new(),
        (Body::Directory, FileKind::Directory) => vec![mode],
        (Body::Link(target), FileKind::Link) => {
            vec![("Symlink differs", found.link_target.as_ref() != Some(target))]
        }
        (Body::File(bytes), FileKind::File) => vec![
            mode,
            ("Uid differs", found.uid != member.uid),
            ("Gid differs", found.gid != member.gid),
            ("Mod time differs", found.modified as i64 != member.modified),
            ("Contents differ", p.session.read(name)? != *bytes),
        ],
        _ => vec![("File type differs", true)],
    };
    let differences: Vec<_> = checks.iter().filter(|(_, differs)| *differs).collect();
    differences.iter().for_each(|(what, _)| p.println(format!("{name}: {what}")));
    Ok(i32::from(!differences.is_empty()))
}

fn create(p: &mut Process, options: &Options, file: Option<String>) -> Result<i32> {
    let mut pending: Vec<String> = options.operands.iter().rev().cloned().collect();
    let mut members = Vec::new();
    while let Some(path) = pending.pop() {
        p.session.spend(1)?;
        let Some(found) = p.session.metadata(&path, false)? else {
            return p.fail(2, format!("{path}: Cannot stat: No such file or directory"));
        };
        let Metadata { mode, uid, gid, .. } = found;
        let name = path.trim_matches('/').to_owned();
        let mut member =
            Member { name, mode, uid, gid, modified: found.modified as i64, body: Body::Directory };
        if is_excluded(&member, options) {
            continue;
        }
        match found.link_target {
            Some(target) => member.body = Body::Link(target),
            None if found.kind == FileKind::Directory => {
                member.name.push('/');
                pending.extend(
                    p.session.list(&path)?.iter().rev().map(|(name, _)| path::join(&path, name)),
                );
            }
            None => member.body = Body::File(p.session.read(&path)?),
        }
        members.push(member);
    }
    let bytes = encode(&members, options.has("z"));
    match file {
        Some(file) => p.session.write(&file, &mut bytes.as_slice(), &Attributes::default())?,
        None => p.print(bytes),
    }
    Ok(0)
}
