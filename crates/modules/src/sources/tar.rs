//! Archives that GNU tar reads.

use understudy_system::Command;
use understudy_text::glob;

use super::unarchive::Survey;
use crate::framework::*;

pub(super) fn survey(args: &Args, host: &Host, archive: &str) -> Outcome<Survey> {
    let listing = host.ask(&tar(args, host, "--list", archive))?;
    if listing.rc != 0 {
        return fail!(
            "Failed to find handler for \"{archive}\". Make sure the required command to extract \
             the file is installed: unzip for a zip, and GNU tar for the rest.\n{}",
            listing.err().lines().next().unwrap_or_default()
        );
    }
    let is_kept = |name: &&str| !args.texts("exclude").iter().any(|it| glob::matches(it, name));
    let names = listing
        .out()
        .lines()
        .filter(is_kept)
        .map(|it| it.trim_start_matches('/').to_owned())
        .collect();
    let comparison = host.ask(&tar(args, host, "--diff", archive))?;
    let report = format!("{}{}", comparison.out(), comparison.err());
    let differences =
        report.split_inclusive('\n').filter(|line| matters(args, host, line)).collect();
    let unpack = tar(args, host, "--extract", archive);
    Ok(Survey { handler: handler(args.str("src")), names, differences, unpack })
}

fn tar(args: &Args, host: &Host, action: &str, archive: &str) -> Command {
    let mut argv = ["tar", action, "-C", args.str("dest"), "--quoting-style=literal"]
        .map(String::from)
        .to_vec();
    if args.is("extra_opts") {
        argv.push("--show-transformed-names".to_owned());
        argv.extend(args.texts("extra_opts").into_iter().map(String::from));
    }
    if args.is("keep_newer") && action == "--extract" {
        argv.push("--keep-newer-files".to_owned());
    }
    argv.extend(args.texts("exclude").iter().map(|pattern| format!("--exclude={pattern}")));
    argv.extend(["-f", archive].into_iter().chain(args.texts("include")).map(String::from));
    host.tool(argv)
}

/// Whether a line from `tar --diff` calls for unpacking. What the task sets itself does not.
fn matters(args: &Args, host: &Host, line: &str) -> bool {
    let is_root = host.system().identity().uid == 0;
    match line.trim_end().rsplit_once(": ") {
        Some((name, _)) if name.is_empty() || name.ends_with("tar: ") => false,
        Some((_, "Uid differs")) => is_root && !args.has("owner"),
        Some((_, "Gid differs")) => is_root && !args.has("group"),
        Some((_, "Mode differs")) => !args.has("mode"),
        Some((name, "No such file or directory")) => !name.starts_with("tar: :"),
        Some((_, rest)) => rest.ends_with(" differs") || rest.ends_with(" differ"),
        None => false,
    }
}

/// Ansible's name for the kind of archive. `tar` finds out the compression for itself.
fn handler(src: &str) -> &'static str {
    match src.rsplit('.').next() {
        Some("tar") => "TarArchive",
        Some("bz2" | "tbz" | "tbz2") => "TarBzipArchive",
        Some("xz" | "txz") => "TarXzArchive",
        Some("zst") => "TarZstdArchive",
        _ => "TgzArchive",
    }
}
