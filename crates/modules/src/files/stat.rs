//! `stat`

use understudy_system::{Command, Error, FileKind, Metadata};
use understudy_text::path;

use super::describe::{details, may};
use super::{Algorithm, paths};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "stat",
    summary: "Find out about a file",
    writes: false,
    parameters: &[
        path("path", "The file").required().aliases(&["dest", "name"]),
        flag("follow", "Describe what a link points to").default("false"),
        flag("get_checksum", "Give its checksum").default("true"),
        CHECKSUM_ALGORITHM,
        flag("get_mime", "Ask the file program for its type").default("true").aliases(&[
            "mime",
            "mime_type",
            "mime-type",
        ]),
        flag("get_attributes", "Ask lsattr for its flags")
            .default("true")
            .aliases(&["attr", "attributes"]),
        flag("get_selinux_context", "Give its SELinux label").default("false").unimplemented(),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

pub(super) const CHECKSUM_ALGORITHM: Parameter = text("checksum_algorithm", "Which checksum")
    .default("sha1")
    .choices(Algorithm::NAMES)
    .aliases(&["checksum", "checksum_algo"]);

/// The letters that `lsattr` prints, with Ansible's names for them.
const FLAGS: &str = "A:noatime a:append c:compressed C:nocow d:nodump D:dirsync e:extents \
    E:encrypted h:blocksize i:immutable I:indexed j:journalled N:inline s:zero S:synchronous \
    t:notail T:blockroot u:undelete X:compressedraw Z:compresseddirty";

fn run(args: &Args, host: &mut Host) -> Outcome {
    let path = args.str("path");
    let found = match host.entry(path) {
        Ok(Some(entry)) if entry.kind == FileKind::Link && args.is("follow") => {
            host.system().metadata(path, true)
        }
        other => other,
    };
    let Some(found) = found.or_fail(refusal)? else {
        return match host.target(path::dirname(path))? {
            Some(parent) if parent.kind != FileKind::Directory => fail!("Not a directory"),
            _ => Ok(map! { "stat" => map! { "exists" => false } }),
        };
    };
    let mut stat = map! { "exists" => true };
    stat.extend(details(host, path, &found));
    stat.extend(map! { "block_size" => found.block_size, "device_type" => found.device_type });
    let target = host.target(path).or_else(paths::hidden)?;
    for (key, access) in [("readable", 4), ("writeable", 2), ("executable", 1)] {
        stat.set(key, target.as_ref().is_some_and(|target| may(host, access, target)));
    }
    if let Some(target) = &found.link_target {
        stat.extend(map! { "lnk_source" => paths::real_path(host, path)?, "lnk_target" => target });
    }
    if args.is("get_checksum") {
        add_checksum(args, host, path, &found, &mut stat)?;
    }
    if args.is("get_mime") {
        stat.extend(mime(host, path)?);
    }
    if args.is("get_attributes") {
        stat.extend(flags(host, path)?);
    }
    Ok(map! { "stat" => stat })
}

fn refusal(error: &Error) -> Failure {
    match error {
        Error::Os { errno, .. } => Failure::new(errno.to_string()),
        other => other.clone().into(),
    }
}

/// There is none for what cannot be read, nor for content that a simulation does not know.
pub(super) fn add_checksum(
    args: &Args,
    host: &Host,
    path: &str,
    found: &Metadata,
    to: &mut Map,
) -> Outcome<()> {
    let algorithm = Algorithm::named(args.str("checksum_algorithm"));
    let Some(algorithm) = algorithm.filter(|_| found.kind == FileKind::File) else { return Ok(()) };
    match algorithm.of_file(host, path) {
        Err(Error::Os { .. } | Error::NotSimulated { .. }) => {}
        checksum => to.set("checksum", checksum?),
    }
    Ok(())
}

fn mime(host: &Host, path: &str) -> Outcome {
    let answer = ask(host, &["file", "--brief", "--mime-type", "--mime-encoding", "--", path])?;
    let (kind, charset) = answer.trim().split_once("; charset=").unwrap_or(("unknown", "unknown"));
    Ok(map! { "mimetype" => kind, "charset" => charset })
}

fn flags(host: &Host, path: &str) -> Outcome {
    let answer = ask(host, &["lsattr", "-vd", "--", path])?;
    let mut words = answer.split_whitespace();
    let (version, letters) = (words.next(), words.next().unwrap_or_default().replace('-', ""));
    let name = |letter| FLAGS.split(' ').find_map(|it| it.strip_prefix(letter)?.strip_prefix(':'));
    let names: Value = letters.chars().filter_map(name).collect();
    Ok(map! { "version" => version, "attributes" => names, "attr_flags" => letters })
}

/// What a program prints, or nothing if the host lacks it or it fails.
fn ask(host: &Host, argv: &[&str]) -> Outcome<String> {
    match host.system().query(&Command::tool(host.system().identity(), argv.iter().copied())) {
        Ok(output) if output.rc == 0 => Ok(output.out().into_owned()),
        Err(error @ Error::Unreachable(_)) => Err(error.into()),
        _ => Ok(String::new()),
    }
}
