//! What `user` puts in a home folder: the skeleton, and an SSH key.

use understudy_system::{Attributes, FileKind, User};
use understudy_text::path;

use crate::files::{Wanted, make_dirs, walk};
use crate::framework::*;

/// Gives the result's keys about the SSH key.
pub(super) fn furnish(args: &Args, host: &mut Host, user: &User) -> Outcome {
    let home = args.filled("home").unwrap_or(&user.home);
    if args.is("create_home") && !home.is_empty() && !host.exists(home)? {
        create(host, user, home, args.filled("skeleton").unwrap_or("/etc/skel"))?;
    }
    if args.is("generate_ssh_key") { ssh_key(args, host, user) } else { Ok(Map::new()) }
}

fn owned_by(user: &User, mode: Option<u32>) -> Attributes {
    Attributes { uid: Some(user.uid), gid: Some(user.gid), mode, ..Attributes::default() }
}

fn create(host: &mut Host, user: &User, home: &str, skeleton: &str) -> Outcome<()> {
    let entries = if host.is_dir(skeleton)? { walk(host, skeleton)? } else { Vec::new() };
    let settings = host.system().read("/etc/login.defs").unwrap_or_default();
    let settings = String::from_utf8_lossy(&settings);
    let octal = |name| {
        settings
            .lines()
            .find_map(|line| u32::from_str_radix(line.strip_prefix(name)?.trim(), 8).ok())
    };
    let mode = octal("HOME_MODE").unwrap_or(0o777 & !octal("UMASK").unwrap_or(0o022));
    make_dirs(host, home, &Wanted::default())?;
    host.apply(|system| {
        for (from, entry) in &entries {
            let to = path::join(home, &path::relative(from, skeleton));
            match (&entry.link_target, entry.kind) {
                (Some(target), _) => system.symlink(target, &to)?,
                (_, FileKind::Directory) => system.create_dir(&to)?,
                _ => system.copy(from, &to, &Attributes::default())?,
            }
            system.set_attributes(
                &to,
                &owned_by(user, Some(entry.mode).filter(|_| entry.link_target.is_none())),
                false,
            )?;
        }
        system.set_attributes(home, &owned_by(user, Some(mode)), true)
    })?;
    Ok(())
}

fn ssh_key(args: &Args, host: &mut Host, user: &User) -> Outcome {
    let kind = args.str("ssh_key_type");
    let file =
        path::join(&user.home, args.filled("ssh_key_file").unwrap_or(&format!(".ssh/id_{kind}")));
    let public = format!("{file}.pub");
    if args.is("force") || !host.exists(&file)? && !host.exists(&public)? {
        generate(args, host, user, &file)?;
    }
    let mut result = map! { "ssh_key_file" => &file };
    if host.exists(&public)? {
        let fingerprint = host.consult(["ssh-keygen", "-l", "-f", &public])?;
        result.set("ssh_fingerprint", fingerprint.out().trim());
        result.set("ssh_public_key", String::from_utf8_lossy(&host.system().read(&public)?).trim());
    }
    Ok(result)
}

/// The key is made in scratch space, so that no link in the user's folder can misdirect it.
fn generate(args: &Args, host: &mut Host, user: &User, file: &str) -> Outcome<()> {
    host.changed = true;
    if host.is_check() {
        return Ok(());
    }
    let draft = format!("{}/key", host.system().scratch_dir()?);
    let node = host.consult(["uname", "-n"])?;
    let comment = args
        .text("ssh_key_comment")
        .map_or_else(|| format!("ansible-generated on {}", node.out().trim()), Into::into);
    let mut argv = Vec::from(
        [
            "ssh-keygen",
            "-q",
            "-t",
            args.str("ssh_key_type"),
            "-C",
            &comment,
            "-N",
            "",
            "-f",
            &draft,
        ]
        .map(String::from),
    );
    argv.extend(args.int("ssh_key_bits").filter(|bits| *bits > 0).map(|bits| format!("-b{bits}")));
    host.insist(host.tool(argv))?;
    let folder = path::dirname(file);
    let needs_folder = !host.exists(folder)?;
    host.apply(|system| {
        if needs_folder {
            system.create_dir(folder)?;
            system.set_attributes(folder, &owned_by(user, Some(0o700)), false)?;
        }
        [("", 0o600), (".pub", 0o644)].into_iter().try_for_each(|(suffix, mode)| {
            system.copy(
                &format!("{draft}{suffix}"),
                &format!("{file}{suffix}"),
                &owned_by(user, Some(mode)),
            )?;
            system.remove(&format!("{draft}{suffix}"))
        })
    })?;
    Ok(())
}
