//! `copy` of a folder from the controller.

use std::collections::BTreeSet;

use understudy_text::path;

use super::describe::state;
use super::install::Installer;
use super::{Source, links, make_dirs};
use crate::framework::*;
use crate::{Attachment, Content};

pub(super) fn run(args: &Args, host: &mut Host) -> Outcome {
    let attachments = &host.request.attachments;
    let (src, dest) = (args.str("src"), path::join(args.str("dest"), ""));
    let mut results = Vec::new();
    let mut implied = BTreeSet::new();
    for file in attachments {
        let Some(source) = Source::of(&file.content) else { continue };
        let origin = path::join(path::dirname(src), &file.name);
        let mut installer = Installer::new(args, &origin, Some(file.mode));
        installer.makes_folders = true;
        results.push(installer.install(host, source, &path::join(&dest, &file.name))?);
        implied.extend(file.name.match_indices('/').map(|(end, _)| &file.name[..end]));
    }
    // The top folder comes first, and is made only for the sake of what it holds.
    let mut is_alone = true;
    for Attachment { name, content, .. } in attachments.iter().skip(1) {
        let path = path::join(&dest, name);
        match content {
            // A folder that holds a file gets its attributes only when it is made.
            Content::Directory if !implied.contains(name.as_str()) => {
                let wanted = Installer::for_folders(args);
                make_dirs(host, &path, &wanted)?;
                wanted.apply(host, &path)?;
            }
            Content::Link(target) => link(args, host, &path, target)?,
            _ => continue,
        }
        is_alone = false;
    }
    // Ansible keeps a file's result, and so its diff, only if there is just the one.
    if let ([only], true) = (results.as_slice(), is_alone) {
        return Ok(only.clone());
    }
    host.clear_diff();
    host.describes_path = false;
    Ok(map! { "dest" => dest, "src" => src })
}

pub(super) fn link(args: &Args, host: &mut Host, path: &str, target: &str) -> Outcome<()> {
    let old = host.entry(path)?;
    if old.as_ref().and_then(|old| old.link_target.as_deref()) == Some(target) {
        return Ok(());
    }
    let found = state(old.as_ref());
    if found == "directory" && !host.system().list(path)?.is_empty() {
        return fail!("the directory {path} is not empty, refusing to convert it");
    }
    make_dirs(host, path::dirname(path), &Installer::for_folders(args))?;
    links::put(host, path, found, |system, at| system.symlink(target, at))
}
