//! Programs that tell or set what the host is: its name, system, time zone and locales; and `reboot`.

use std::time::Duration;

use understudy_system::{Machine, Result};

use super::words;
use crate::Process;
use crate::files::Node;
use crate::programs::Table;

pub(super) const PROGRAMS: Table = &[
    ("getenforce", |p| {
        say(p, if p.state("/sys/fs/selinux/enforce") == "1" { "Enforcing" } else { "Permissive" })
    }),
    ("hostname", hostname),
    ("hostnamectl", hostnamectl),
    ("locale", locale),
    ("locale-gen", locale_gen),
    ("lsb_release", lsb_release),
    ("nproc", |p| say(p, p.state("/proc/cpuinfo").matches("processor").count().to_string())),
    ("reboot", restart),
    ("shutdown", |p| if p.args.iter().any(|it| it == "-r") { restart(p) } else { p.beyond() }),
    ("timedatectl", timedatectl),
    ("uname", uname),
];

const LOCALES: &str = "/usr/lib/locale";

fn say(p: &mut Process, line: impl AsRef<str>) -> Result<i32> {
    p.println(line.as_ref());
    Ok(0)
}

fn uname(p: &mut Process) -> Result<i32> {
    let options = p.options("a|all s|kernel-name n|nodename r|kernel-release v|kernel-version m|machine o|operating-system")?;
    let kernel = p.session.host().kernel();
    let parts = [
        ("s", &*kernel.system),
        ("n", &kernel.node),
        ("r", &kernel.release),
        ("v", &kernel.version),
        ("m", &kernel.machine),
        ("o", "GNU/Linux"),
    ];
    let is_shown = |name| options.has(name) || options.has("a") || name == "s" && p.args.is_empty();
    say(
        p,
        parts
            .iter()
            .filter(|(name, _)| is_shown(*name))
            .map(|(_, text)| *text)
            .collect::<Vec<_>>()
            .join(" "),
    )
}

fn hostname(p: &mut Process) -> Result<i32> {
    let host = p.session.host().clone();
    match words(p.args)[..] {
        [] => say(p, host.hostname()),
        ["-s" | "--short"] => say(p, host.hostname().split('.').next().unwrap_or_default()),
        ["-f" | "--fqdn" | "--long"] => say(p, host.fqdn()),
        ["-d" | "--domain"] => say(p, host.fqdn().split_once('.').map_or("", |(_, domain)| domain)),
        ["-I" | "--all-ip-addresses"] => say(p, format!("{} ", host.ip())),
        [name] if name.starts_with('-') => p.beyond(),
        [_] if !p.is_root() => p.fail(1, "you must be root to change the host name"),
        [name] => {
            p.session.host_mut().set_hostname(name);
            Ok(0)
        }
        _ => p.beyond(),
    }
}

fn hostnamectl(p: &mut Process) -> Result<i32> {
    let options = p.options("static transient")?;
    match words(&options.operands)[..] {
        ["hostname"] => say(p, p.state("/etc/hostname").trim()),
        [] if options.has("static") => say(p, p.state("/etc/hostname").trim()),
        ["set-hostname" | "hostname", _] if !p.is_root() => {
            p.fail(1, "Could not set static hostname: Access denied")
        }
        ["set-hostname" | "hostname", name] => {
            p.session.host_mut().set_hostname(name);
            if options.has("static") || !options.has("transient") {
                p.session.host_mut().rewrite("/etc/hostname", format!("{name}\n"));
            }
            Ok(0)
        }
        _ => p.beyond(),
    }
}

fn timedatectl(p: &mut Process) -> Result<i32> {
    let ["set-timezone", name] = words(p.args)[..] else { return p.beyond() };
    let zone = format!("/usr/share/zoneinfo/{name}");
    if p.session.metadata(&zone, true)?.is_none() {
        return p.fail(
            1,
            format!("Failed to set time zone: Invalid or not installed time zone '{name}'"),
        );
    } else if !p.is_root() {
        return p.fail(1, "Failed to set time zone: Access denied");
    }
    p.session.host_mut().files.put("/etc/localtime", Node::link(&format!("..{zone}")));
    Ok(0)
}

fn lsb_release(p: &mut Process) -> Result<i32> {
    let options = p.options("a|all s|short i|id d|description r|release c|codename")?;
    let fields = [
        ("i", "Distributor ID", "NAME"),
        ("d", "Description", "PRETTY_NAME"),
        ("r", "Release", "VERSION_ID"),
        ("c", "Codename", "VERSION_CODENAME"),
    ];
    for (option, label, key) in
        fields.into_iter().filter(|(option, ..)| options.has(option) || options.has("a"))
    {
        let value = p.session.host().setting("/etc/os-release", key).unwrap_or_default().to_owned();
        let value =
            if option == "i" { value.split(' ').next().unwrap_or_default() } else { &value };
        p.println(if options.has("s") { value.into() } else { format!("{label}:\t{value}") });
    }
    Ok(0)
}

fn locale(p: &mut Process) -> Result<i32> {
    let ["-a"] = words(p.args)[..] else { return p.beyond() };
    let built = p.session.host().names_in(LOCALES);
    say(p, ["C", "C.utf8", "POSIX"].into_iter().chain(words(&built)).collect::<Vec<_>>().join("\n"))
}

fn locale_gen(p: &mut Process) -> Result<i32> {
    if !p.args.is_empty() {
        return p.beyond();
    }
    let list = p.read_text("/etc/locale.gen")?;
    p.session.remove(LOCALES)?;
    p.session.create_dir(LOCALES)?;
    p.println("Generating locales (this might take a while)...");
    for name in list
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_whitespace().next())
    {
        p.session.create_dir(&format!("{LOCALES}/{}", name.replace("UTF-8", "utf8")))?;
        p.println(format!("  {name}... done"));
    }
    say(p, "Generation complete.")
}

/// What was not made to last is gone: firewall rules, kernel modules, services that are not enabled.
pub(super) fn restart(p: &mut Process) -> Result<i32> {
    if !p.is_root() {
        return p.fail(1, "Call to Reboot failed: Access denied");
    }
    let name = p.state("/etc/hostname");
    let host = p.session.host_mut();
    host.clock.advance(Duration::from_secs(20));
    let boot = format!("00000000-0000-4000-8000-{:012x}\n", host.clock.timestamp() as u64);
    host.rewrite("/proc/sys/kernel/random/boot_id", boot);
    super::kernel::load_at_boot(host);
    for path in ["/run/reboot-required", super::iptables::RULES] {
        host.files.put_absent(path);
    }
    host.set_hostname(name.trim());
    host.restart_services();
    Ok(0)
}
