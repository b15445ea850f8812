//! The small facts that are always gathered.

use understudy_system::{Init, Manager, Survey};

use crate::framework::*;

pub(super) fn platform(survey: &Survey, _: &Host) -> Map {
    let kernel = &survey.kernel;
    let mut facts = map! {
        "system" => &kernel.system,
        "kernel" => &kernel.release,
        "kernel_version" => &kernel.version,
        "machine" => &kernel.machine,
        "architecture" => if kernel.machine.ends_with("86") { "i386" } else { &kernel.machine },
        "userspace_bits" => if kernel.machine.contains("64") || kernel.machine == "s390x" { "64" } else { "32" },
    };
    facts.extend(names(&kernel.node, &survey.fqdn));
    let optional = [
        ("userspace_architecture", Some("x86_64").filter(|it| *it == kernel.machine)),
        ("machine_id", survey.file("/etc/machine-id")),
        ("python_version", survey.python.as_ref().map(|python| python.version.as_str())),
    ];
    facts.extend(present(optional));
    facts
}

pub(crate) fn names(node: &str, fqdn: &str) -> Map {
    map! {
        "nodename" => node,
        "hostname" => node.split('.').next(),
        "fqdn" => fqdn,
        "domain" => fqdn.split_once('.').map_or("", |(_, domain)| domain),
    }
}

pub(super) fn present<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> Map {
    pairs.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// The value in a file of `NAME=value` or `NAME: value` lines.
pub(super) fn setting<'a>(survey: &'a Survey, path: &str, name: &str) -> Option<&'a str> {
    let mut pairs = survey.file(path)?.lines().filter_map(|line| line.split_once(['=', ':']));
    pairs
        .find(|(key, _)| key.trim() == name)
        .map(|(_, value)| value.trim().trim_matches(['"', '\'']))
}

pub(super) fn apparmor(survey: &Survey, _: &Host) -> Map {
    let status = if survey.has("/sys/kernel/security/apparmor") { "enabled" } else { "disabled" };
    map! { "apparmor" => map! { "status" => status } }
}

pub(super) fn kernel_arguments(survey: &Survey, _: &Host) -> Map {
    let argument = |word: &str| match word.split_once('=') {
        Some((name, value)) => (Value::from(name), Value::from(value)),
        None => (word.into(), true.into()),
    };
    let arguments: Map =
        survey.file("/proc/cmdline").unwrap_or_default().split_whitespace().map(argument).collect();
    map! { "cmdline" => arguments }
}

pub(super) fn date_time(survey: &Survey, host: &Host) -> Map {
    let now = host.system().now();
    let local = [
        ("year", "%Y"),
        ("month", "%m"),
        ("weekday", "%A"),
        ("weekday_number", "%w"),
        ("weeknumber", "%W"),
        ("day", "%d"),
        ("hour", "%H"),
        ("minute", "%M"),
        ("second", "%S"),
        ("epoch", "%s"),
        ("epoch_int", "%s"),
        ("date", "%Y-%m-%d"),
        ("time", "%H:%M:%S"),
        ("iso8601_basic", "%Y%m%dT%H%M%S%6f"),
        ("iso8601_basic_short", "%Y%m%dT%H%M%S"),
        ("tz_offset", "%z"),
    ];
    let universal =
        [("iso8601", "%Y-%m-%dT%H:%M:%SZ"), ("iso8601_micro", "%Y-%m-%dT%H:%M:%S%.6fZ")];
    let mut facts: Map =
        (local.map(|(name, format)| (name, now.format(format).to_string())).into_iter())
            .chain(universal.map(|(name, format)| (name, now.to_utc().format(format).to_string())))
            .collect();
    facts.set("tz", &survey.time_zone);
    map! { "date_time" => facts }
}

pub(super) fn dns(survey: &Survey, _: &Host) -> Map {
    let lines = survey.file("/etc/resolv.conf").unwrap_or_default().lines();
    let after = |keyword| {
        let lines = lines.clone().map(str::split_whitespace);
        lines
            .filter_map(move |mut words| (words.next() == Some(keyword)).then_some(words))
            .flatten()
    };
    let option = |word: &str| match word.split_once(':') {
        Some((name, value)) => (Value::from(name), Value::from(value)),
        None => (word.into(), true.into()),
    };
    let mut dns = map! {
        "nameservers" => after("nameserver").collect::<Value>(),
        "domain" => after("domain").last(),
        "search" => after("search").collect::<Value>(),
        "options" => after("options").map(option).collect::<Map>(),
    };
    dns.retain(|_, value| value.is_truthy());
    map! { "dns" => dns }
}

pub(super) fn environment(_: &Survey, host: &Host) -> Map {
    let all = host.system().identity().environment.iter().chain(&host.request.environment);
    map! { "env" => all.map(|(name, value)| (name, value)).collect::<Map>() }
}

pub(super) fn fips(survey: &Survey, _: &Host) -> Map {
    map! { "fips" => survey.file("/proc/sys/crypto/fips_enabled") == Some("1") }
}

pub(super) fn python(survey: &Survey, _: &Host) -> Map {
    let Some(python) = &survey.python else { return Map::new() };
    let mut numbers = python.version.split('.').map(|part| part.parse::<i64>().unwrap_or_default());
    let version = map! {
        "major" => numbers.next(),
        "minor" => numbers.next(),
        "micro" => numbers.next(),
        "releaselevel" => "final",
        "serial" => 0,
    };
    map! {
        "python" => map! {
            "version_info" => version.values().collect::<Value>(),
            "version" => version,
            "executable" => &python.executable,
            "type" => "cpython",
        }
    }
}

pub(super) fn selinux(survey: &Survey, _: &Host) -> Map {
    let configured = |name| setting(survey, "/etc/selinux/config", name).unwrap_or("unknown");
    let selinux = match survey.file("/sys/fs/selinux/enforce") {
        None => map! { "status" => "disabled" },
        Some(enforce) => map! {
            "status" => "enabled",
            "mode" => if enforce == "1" { "enforcing" } else { "permissive" },
            "config_mode" => configured("SELINUX"),
            "type" => configured("SELINUXTYPE"),
        },
    };
    map! { "selinux" => selinux, "selinux_python_present" => true }
}

pub(super) fn host_keys(survey: &Survey, _: &Host) -> Map {
    let key = |kind| {
        let mut words = survey.file(&format!("/etc/ssh/ssh_host_{kind}_key.pub"))?.split(' ');
        let name = format!("ssh_host_key_{kind}_public");
        Some([(format!("{name}_keytype"), words.next()?), (name, words.next()?)])
    };
    ["rsa", "ecdsa", "ed25519"].into_iter().filter_map(key).flatten().collect()
}

pub(super) fn user(survey: &Survey, host: &Host) -> Map {
    let identity = host.system().identity();
    let account = survey.user.as_ref();
    map! {
        "user_id" => &identity.user,
        "user_uid" => identity.uid,
        "user_gid" => account.map_or(identity.gid, |it| it.gid),
        "user_gecos" => account.map_or("", |it| &it.comment),
        "user_dir" => account.map_or(&identity.home, |it| &it.home),
        "user_shell" => account.map(|it| it.shell.as_str()).or(host.env("SHELL")),
        "real_user_id" => identity.uid,
        "effective_user_id" => identity.uid,
        "real_group_id" => identity.gid,
        "effective_group_id" => identity.gid,
    }
}

pub(super) fn package_manager(survey: &Survey, _: &Host) -> Map {
    let name = match survey.package_manager {
        Some(Manager::Apt) => "apt",
        Some(Manager::Dnf) if survey.has("/usr/bin/dnf5") => "dnf5",
        Some(Manager::Dnf) => "dnf",
        Some(Manager::Apk) => "apk",
        Some(Manager::Pip(_)) | None => "unknown",
    };
    map! { "pkg_mgr" => name }
}

pub(super) fn service_manager(survey: &Survey, _: &Host) -> Map {
    let name = match (survey.init, survey.first_process.as_str()) {
        (Init::Systemd, _) => "systemd",
        (Init::OpenRc, _) => "openrc",
        _ if survey.kernel.system == "Darwin" => "launchd",
        (Init::SysV, first) if matches!(first, "" | "init") || first.ends_with("sh") => "sysvinit",
        (Init::SysV, first) => first,
    };
    map! { "service_mgr" => name }
}
