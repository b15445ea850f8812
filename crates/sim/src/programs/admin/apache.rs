//! Debian's switches for Apache's sites, modules and configuration.

use understudy_system::{Machine, Result};

use crate::Process;
use crate::programs::Table;

pub(super) const PROGRAMS: Table = &[
    ("a2disconf", run),
    ("a2dismod", run),
    ("a2dissite", run),
    ("a2enconf", run),
    ("a2enmod", run),
    ("a2ensite", run),
];

fn run(p: &mut Process) -> Result<i32> {
    let enables = p.name.starts_with("a2en");
    let (title, folder, suffix) = match p.name {
        "a2enmod" | "a2dismod" => ("Module", "mods", ".load"),
        "a2ensite" | "a2dissite" => ("Site", "sites", ".conf"),
        _ => ("Conf", "conf", ".conf"),
    };
    let kind = title.to_lowercase();
    for name in p.options("q|quiet")?.operands.iter().map(|name| name.trim_end_matches(suffix)) {
        let (link, target) = (
            format!("/etc/apache2/{folder}-enabled/{name}{suffix}"),
            format!("../{folder}-available/{name}{suffix}"),
        );
        let is_enabled = p.session.metadata(&link, false)?.is_some();
        if !is_enabled
            && p.session
                .metadata(&format!("/etc/apache2/{folder}-enabled/{target}"), true)?
                .is_none()
        {
            p.eprintln(format!("ERROR: {title} {name} does not exist!"));
            return Ok(1);
        }
        let message = match (enables, is_enabled) {
            (true, true) => format!("{title} {name} already enabled"),
            (false, false) => format!("{title} {name} already disabled"),
            (true, false) => {
                p.session.symlink(&target, &link).map(|()| format!("Enabling {kind} {name}."))?
            }
            (false, true) => {
                p.session.remove(&link).map(|()| format!("{title} {name} disabled."))?
            }
        };
        p.println(message);
    }
    Ok(0)
}
