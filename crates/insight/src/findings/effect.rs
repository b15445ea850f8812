//! What a module does to a host, going by its name, so that those we lack can be judged too.

/// They run whatever they are given, and cannot predict.
const COMMANDS: [&str; 7] =
    ["command", "shell", "raw", "script", "expect", "win_command", "win_shell"];

/// They change a host, although they take no `state`.
const WRITERS: [&str; 18] = [
    "apt",
    "assemble",
    "blockinfile",
    "copy",
    "debconf",
    "dnf",
    "file",
    "get_url",
    "git",
    "hostname",
    "lineinfile",
    "package",
    "reboot",
    "replace",
    "synchronize",
    "template",
    "timezone",
    "unarchive",
];

/// They take a `state`, and yet leave the host as it was.
const HARMLESS: [&str; 3] = ["wait_for", "tempfile", "set_fact"];

pub(crate) fn is_command(module: &str) -> bool {
    COMMANDS.contains(&module)
}

pub(super) fn is_writer<'a>(module: &str, mut arguments: impl Iterator<Item = &'a str>) -> bool {
    let only_looks = module.ends_with("_info") || module.ends_with("_facts");
    WRITERS.contains(&module)
        || (!only_looks && !HARMLESS.contains(&module) && arguments.any(|name| name == "state"))
}
