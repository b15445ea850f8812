//! `assemble`

use understudy_system::FileKind;
use understudy_text::{Regex, key_value, path};

use super::attach::Packer;
use super::install::{diff, holds};
use super::{ATTRIBUTES, Algorithm, SAFEGUARDS, Source, Writer};
use crate::Request;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "assemble",
    summary: "Join a folder's files, in order of name, into one",
    diff_mode: Support::Full,
    parameters: &[
        path("src", "The folder of fragments").required(),
        path("dest", "The file to make").required(),
        flag("remote_src", "src is on the host").default("true"),
        text("regexp", "Take only fragments whose names match"),
        text("delimiter", "A line to put between fragments"),
        flag("ignore_hidden", "Leave out names that start with a dot").default("false"),
        flag("decrypt", "Decrypt fragments that are vaults").default("true"),
    ],
    shared: &[SAFEGUARDS, ATTRIBUTES],
    prepare: Some(prepare),
    run: Some(run),
    ..Module::DEFAULT
};

fn prepare(request: &mut Request, task: &dyn Task) -> Outcome<()> {
    let args = validate(&MODULE, &request.args)?;
    if args.is("remote_src") {
        return Ok(());
    }
    let folder = task.find("files", args.str("src"))?;
    let Ok(names) = task.controller().list(&folder) else {
        return fail!("Source ({folder}) is not a directory");
    };
    let mut packer = Packer::new(task, args.is("decrypt"));
    for name in chosen(&args, names)? {
        let fragment = path::join(&folder, &name);
        if task.controller().is_file(&fragment) {
            packer.file(&fragment, &name)?;
        }
    }
    request.attachments = packer.attachments;
    Ok(())
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (src, dest) = (args.str("src"), args.str("dest"));
    let bytes = join(&fragments(args, host)?, args.str("delimiter"));
    let checksum = Algorithm::SHA1.of_bytes(&bytes);
    let mut result = map! {
        "src" => src, "dest" => dest, "checksum" => &checksum,
        "md5sum" => Algorithm::MD5.of_bytes(&bytes),
    };
    if args.is("remote_src") {
        result.set("msg", "OK");
    } else if host.request.diff {
        result.set("diff", diff(host, dest, src, Source::Bytes(&bytes))?);
    }
    let writer = Writer::of(args);
    match host.target(dest)? {
        Some(old) if holds(host, dest, &old, bytes.len() as u64, &checksum)? => {
            writer.wanted.apply_to(host, dest, &old)?;
        }
        // Unlike `copy`, it looks for the folder in check mode too.
        None if !args.is("remote_src")
            && dest.contains('/')
            && !host.is_dir(path::dirname(dest))? =>
        {
            return fail!("Destination directory {} does not exist", path::dirname(dest));
        }
        _ => {
            let backup = writer.write(host, dest, Source::Bytes(&bytes))?.backup;
            result.extend(backup.map(|name| ("backup_file".into(), name.into())));
        }
    }
    Ok(result)
}

fn fragments(args: &Args, host: &Host) -> Outcome<Vec<Vec<u8>>> {
    let src = args.str("src");
    if !args.is("remote_src") {
        let sources = host.request.attachments.iter().filter_map(|file| Source::of(&file.content));
        return sources.map(|source| Ok(source.read(host)?)).collect();
    }
    match host.target(src)? {
        None => return fail!("Source ({src}) does not exist"),
        Some(found) if found.kind != FileKind::Directory => {
            return fail!("Source ({src}) is not a directory");
        }
        Some(_) => {}
    }
    let names = host.system().list(src)?.into_iter().map(|(name, _)| name).collect();
    let mut fragments = Vec::new();
    for path in chosen(args, names)?.iter().map(|name| path::join(src, name)) {
        if host.target(&path)?.is_some_and(|found| found.kind == FileKind::File) {
            fragments.push(host.system().read(&path)?);
        }
    }
    Ok(fragments)
}

fn chosen(args: &Args, names: Vec<String>) -> Outcome<Vec<String>> {
    let pattern = Regex::new(args.str("regexp"))?;
    let mut chosen = Vec::new();
    for name in names {
        if pattern.is_found(&name)? && !(args.is("ignore_hidden") && name.starts_with('.')) {
            chosen.push(name);
        }
    }
    Ok(chosen)
}

fn join(fragments: &[Vec<u8>], delimiter: &str) -> Vec<u8> {
    let mut delimiter = key_value::decode_escapes(delimiter);
    if !delimiter.is_empty() && !delimiter.ends_with('\n') {
        delimiter.push('\n');
    }
    let mut joined = fragments.first().cloned().unwrap_or_default();
    for (before, fragment) in fragments.iter().zip(fragments.iter().skip(1)) {
        if !before.ends_with(b"\n") {
            joined.push(b'\n');
        }
        joined.extend(delimiter.bytes());
        joined.extend(fragment);
    }
    joined
}
