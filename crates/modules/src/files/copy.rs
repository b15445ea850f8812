//! `copy`

use understudy_text::path;
use understudy_value::{Data, json};

use super::attach::Packer;
use super::install::{INSTALLING, Installer};
use super::{ATTRIBUTES, SAFEGUARDS, Source, copy_on_host, copy_tree};
use crate::framework::*;
use crate::{Content, Request};

pub(super) static MODULE: Module = Module {
    name: "copy",
    summary: "Put a file, a folder or some text on the host",
    diff_mode: Support::Full,
    parameters: &[
        path("src", "The file or folder; with a final slash, only what the folder holds"),
        raw("content", "Text to write, in place of src"),
        flag("remote_src", "src is on the host").default("false"),
        flag("local_follow", "Copy what links in src lead to, and not the links"),
        flag("decrypt", "Decrypt src if it is a vault").default("true"),
        text("checksum", "The SHA-1 that the content must have"),
    ],
    shared: &[INSTALLING, SAFEGUARDS, ATTRIBUTES],
    prepare: Some(prepare),
    run: Some(run),
    ..Module::DEFAULT
};

fn prepare(request: &mut Request, task: &dyn Task) -> Outcome<()> {
    let has_content = request.args.get("content").is_some_and(|content| !content.is_null());
    match (request.args.is("src"), has_content) {
        (false, false) => return fail!("src (or content) is required"),
        _ if !request.args.is("dest") => return fail!("dest is required"),
        (true, true) => return fail!("src and content are mutually exclusive"),
        (false, true) => return Ok(()),
        (true, false) => {}
    }
    let args = validate(&MODULE, &request.args)?;
    if args.is("remote_src") {
        return Ok(());
    }
    let found = task.find("files", args.str("src"))?;
    let found = found.trim_end_matches('/');
    let mut packer = Packer::new(task, args.is("decrypt"));
    let only_content = args.str("src").ends_with('/');
    if task.controller().is_dir(found) {
        let name = if only_content { "" } else { path::basename(found) };
        packer.tree(found, name, args.flag("local_follow").unwrap_or(true))?;
    } else {
        packer.file(found, path::basename(found))?;
    }
    request.attachments = packer.attachments;
    request.args.set("src", format!("{found}{}", if only_content { "/" } else { "" }));
    Ok(())
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    if let Some(content) = args.get("content") {
        let dest = args.str("dest");
        if dest.ends_with('/') || host.is_dir(dest)? {
            return fail!("can not use content with a dir as dest");
        }
        let bytes = bytes_of(content);
        return Installer::new(args, dest, None).install(host, Source::Bytes(&bytes), dest);
    }
    match host.request.attachments.first().map(|first| &first.content) {
        None => copy_on_host::run(args, host),
        Some(Content::Directory) => copy_tree::run(args, host),
        Some(_) => install_attachment(args, host),
    }
}

/// For a request that carries one file, as `template`'s does too.
pub(super) fn install_attachment(args: &Args, host: &mut Host) -> Outcome {
    let file = host.request.attachments.first();
    let Some((file, source)) = file.and_then(|file| Some((file, Source::of(&file.content)?)))
    else {
        return fail!("src was not sent");
    };
    let mut dest = args.str("dest").to_owned();
    let mut installer = Installer::new(args, args.str("src"), Some(file.mode));
    installer.makes_folders = dest.ends_with('/');
    if installer.makes_folders || host.is_dir(&dest)? {
        dest = path::join(&dest, &file.name);
    }
    installer.install(host, source, &dest)
}

fn bytes_of(content: &Value) -> Vec<u8> {
    match &content.data {
        Data::Bytes(bytes) => bytes.to_vec(),
        Data::Map(_) | Data::List(_) => {
            json::dump(content, json::Style { ensure_ascii: true, ..Default::default() }).into()
        }
        _ => content.to_string().into(),
    }
}
