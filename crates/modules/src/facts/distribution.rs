//! Which operating system the host runs, in Ansible's names.

use understudy_system::Survey;

use super::basics::{present, setting};
use crate::framework::*;

/// `ID` in `os-release`, the distribution, and its family.
const KNOWN: [(&str, &str, &str); 20] = [
    ("debian", "Debian", "Debian"),
    ("raspbian", "Debian", "Debian"),
    ("ubuntu", "Ubuntu", "Debian"),
    ("linuxmint", "Linux Mint", "Debian"),
    ("pop", "Pop!_OS", "Debian"),
    ("kali", "Kali", "Debian"),
    ("devuan", "Devuan", "Debian"),
    ("rhel", "RedHat", "RedHat"),
    ("centos", "CentOS", "RedHat"),
    ("rocky", "Rocky", "RedHat"),
    ("almalinux", "AlmaLinux", "RedHat"),
    ("ol", "OracleLinux", "RedHat"),
    ("amzn", "Amazon", "RedHat"),
    ("fedora", "Fedora", "RedHat"),
    ("alpine", "Alpine", "Alpine"),
    ("arch", "Archlinux", "Archlinux"),
    ("gentoo", "Gentoo", "Gentoo"),
    ("sles", "SLES", "Suse"),
    ("opensuse-leap", "openSUSE Leap", "Suse"),
    ("opensuse-tumbleweed", "openSUSE Tumbleweed", "Suse"),
];

pub(super) fn gather(survey: &Survey, _: &Host) -> Map {
    let release = |name| setting(survey, "/etc/os-release", name).filter(|it| !it.is_empty());
    let id = release("ID").unwrap_or_default();
    let other = release("NAME").unwrap_or(&survey.kernel.system);
    let (name, family) = match KNOWN.iter().find(|known| known.0 == id) {
        Some(&(_, name, family)) => (name, family),
        None if other == "Darwin" => ("MacOSX", other),
        None => (other, other),
    };
    let point_release =
        survey.file("/etc/debian_version").filter(|it| name == "Debian" && it.contains('.'));
    let version = point_release.or(release("VERSION_ID")).unwrap_or("NA");
    let in_brackets = release("VERSION").and_then(|text| text.split_once('(')?.1.strip_suffix(')'));
    let codename = match id {
        "fedora" => Some(""),
        "centos" if other.contains("Stream") => Some("Stream"),
        _ => release("VERSION_CODENAME").or(in_brackets),
    };
    let mut facts = map! {
        "distribution" => name,
        "distribution_version" => version,
        "distribution_major_version" => version.split('.').next(),
        "distribution_release" => codename.unwrap_or("NA"),
        "os_family" => family,
    };
    facts.extend(present([
        ("distribution_minor_version", point_release.and_then(|it| it.split('.').nth(1))),
        ("distribution_file_variety", release("ID").and(Some(family))),
    ]));
    facts
}

pub(super) fn lsb(survey: &Survey, _: &Host) -> Map {
    let has_program = survey.has("/usr/bin/lsb_release");
    let field = |old, new| {
        setting(survey, "/etc/lsb-release", old)
            .or(setting(survey, "/etc/os-release", new).filter(|_| has_program))
    };
    let release = field("DISTRIB_RELEASE", "VERSION_ID");
    let lsb = present([
        ("id", field("DISTRIB_ID", "NAME").and_then(|name| name.split(' ').next())),
        ("description", field("DISTRIB_DESCRIPTION", "PRETTY_NAME")),
        ("release", release),
        ("codename", field("DISTRIB_CODENAME", "VERSION_CODENAME")),
        ("major_release", release.and_then(|it| it.split('.').next())),
    ]);
    map! { "lsb" => lsb }
}
