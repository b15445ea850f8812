//! `fetch`

use understudy_system::{Errno, Error};
use understudy_text::path;

use super::Algorithm;
use crate::framework::*;
use crate::{Destination, Request};

pub(super) static MODULE: Module = Module {
    name: "fetch",
    summary: "Copy a file from the host to the controller; check mode skips it all the same",
    diff_mode: Support::Full,
    parameters: &[
        path("src", "The file on the host").required(),
        text("dest", "The folder that gets HOST/SRC below it").required(),
        flag("flat", "dest is the file itself, or with a final slash its folder").default("false"),
        flag("fail_on_missing", "Fail if src cannot be read").default("true"),
        flag("validate_checksum", "Check what arrived").default("true"),
    ],
    // Ansible passes over names that it does not know here, and playbooks do give `mode`.
    open: true,
    drive: Some(drive),
    run: Some(send),
    ..Module::DEFAULT
};

fn drive(args: &Args, link: &Link) -> Outcome {
    if link.request.check {
        return Ok(
            map! { "skipped" => true, "msg" => "check mode not (yet) supported for this module" },
        );
    }
    let controller = link.task.controller();
    let path = destination(args, link)?;
    let digest = |algorithm: Algorithm| algorithm.of_stream(&mut controller.open(&path).ok()?).ok();
    let destination = Destination { path: path.clone(), checksum: digest(Algorithm::SHA1) };
    let reply = link.send(Request { destination: Some(destination), ..link.request.clone() });
    let Some(remote) = reply.result.text("checksum").map(str::to_owned) else {
        let is_forgiven = !(reply.result.is("failed") || reply.result.is("unreachable"));
        return if is_forgiven { Ok(reply.result) } else { Err(reply.into()) };
    };
    let mut result = reply.result;
    let checksum = digest(Algorithm::SHA1);
    result.extend(map! { "dest" => &path, "checksum" => checksum.as_ref(), "md5sum" => digest(Algorithm::MD5) });
    if result.is("changed") {
        result.extend(map! { "remote_checksum" => &remote, "remote_md5sum" => Value::null() });
    }
    if args.is("validate_checksum") && checksum != Some(remote) {
        return Err(Failure::new("checksum mismatch").with_all(result));
    }
    Ok(result)
}

fn destination(args: &Args, link: &Link) -> Outcome<String> {
    let (controller, src) = (link.task.controller(), args.str("src"));
    let home = |user: &str| controller.env("HOME").filter(|_| user.is_empty());
    let dest = path::expand_user(args.str("dest"), home);
    let top = path::absolute(link.task.playbook_dir(), &dest);
    let below = match args.is("flat") {
        true if dest.ends_with('/') => path::basename(src).to_owned(),
        true if controller.is_dir(&top) => {
            return fail!(
                "dest is an existing directory, use a trailing slash if you want to \
                          fetch src into that directory"
            );
        }
        true => return Ok(top),
        false => format!("{}/{}", link.task.host_name(), expanded(link, src)),
    };
    if path::parts(&below).any(|part| part == "..") {
        let inside = path::join(&path::absolute(&top, link.task.host_name()), "");
        if args.is("flat") || !path::absolute(&top, &below).starts_with(&inside) {
            return fail!("Detected directory traversal: {src} would be written outside {top}");
        }
    }
    Ok(path::absolute(&top, &below))
}

/// `src` with the host's answer for a leading `~`.
fn expanded(link: &Link, src: &str) -> String {
    let Some((home, rest)) = src.split_once('/').filter(|_| src.starts_with('~')) else {
        return src.to_owned();
    };
    let args = map! { "path" => home, "get_mime" => false, "get_attributes" => false };
    let reply = link.send(Request { module: "stat".to_owned(), args, ..link.request.clone() });
    let found = reply.result.get("stat").and_then(|stat| stat.get("path")?.as_str());
    format!("{}/{rest}", found.unwrap_or(home))
}

/// The host's half.
fn send(args: &Args, host: &mut Host) -> Outcome {
    let src = args.str("src");
    let checksum = match host.system().checksum(src) {
        Err(error @ Error::Os { .. }) => {
            let message = match error {
                _ if error.is(Errno::IsADirectory) => {
                    "remote file is a directory, fetch cannot work on directories".to_owned()
                }
                _ if error.is(Errno::PermissionDenied) => format!("File is not readable: {src}"),
                _ => "the remote file does not exist, not transferring, ignored".to_owned(),
            };
            let forgiven = map! { "file" => src, "msg" => &message };
            return if args.is("fail_on_missing") {
                Err(Failure::new(message))
            } else {
                Ok(forgiven)
            };
        }
        checksum => checksum?,
    };
    let held = host.request.destination.as_ref().and_then(|it| it.checksum.as_ref());
    let differs = held != Some(&checksum);
    if differs && !host.is_check() {
        let delivered = host.transfer.deliver(&mut host.system().open(src)?);
        delivered.map_err(|error| Failure::new(format!("Failed to fetch the file: {error}")))?;
    }
    Ok(map! { "changed" => differs, "file" => src, "checksum" => checksum })
}
