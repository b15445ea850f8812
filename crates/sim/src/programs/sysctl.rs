//! `sysctl`. A parameter is a file under `/proc/sys`, whose value is unknown until it is set.

use understudy_system::{Machine, Result};

use super::Table;
use crate::files::Node;
use crate::{Process, not_simulated};

pub(super) const PROGRAMS: Table = &[("sysctl", sysctl)];

/// Any name under one of these is taken to exist.
const FAMILIES: &str = "abi crypto debug dev fs kernel sunrpc user vm net.bridge net.core net.ipv4 \
    net.ipv6 net.mptcp net.netfilter net.nf_conntrack_max net.unix";

fn sysctl(p: &mut Process) -> Result<i32> {
    let options = p.options("e|ignore n|values q|quiet w|write p|load|f=? system")?;
    let mut files = options.operands.clone();
    let settings = match options.value("p") {
        _ if options.has("system") => {
            let names = p.session.list("/etc/sysctl.d")?.into_iter().map(|(name, _)| name);
            files = names
                .filter(|name| name.ends_with(".conf"))
                .map(|name| format!("/etc/sysctl.d/{name}"))
                .collect();
            files.extend(
                p.session.metadata("/etc/sysctl.conf", true)?.map(|_| "/etc/sysctl.conf".into()),
            );
            settings_in(p, &files)?
        }
        Some("") if files.is_empty() => settings_in(p, &["/etc/sysctl.conf".to_owned()])?,
        Some("") => settings_in(p, &files)?,
        Some(file) => settings_in(p, &[file.to_owned()])?,
        None => files,
    };
    let mut status = 0;
    for setting in &settings {
        let (name, new) =
            setting.split_once('=').map_or((&**setting, None), |(n, v)| (n, Some(v.trim())));
        let name = name.trim().trim_start_matches('-');
        let path = format!(
            "/proc/sys/{}",
            if name.contains('/') { name.to_owned() } else { name.replace('.', "/") }
        );
        let old = p.session.host().files.text(&path).map(|text| text.trim().to_owned());
        let is_in = |family: &str| {
            format!("{path}/").starts_with(&format!("/proc/sys/{}/", family.replace('.', "/")))
        };
        let value = match (new, old) {
            (_, None) if !FAMILIES.split(' ').any(is_in) || path.contains("..") => {
                if !(options.has("e") || setting.starts_with('-')) {
                    status = p.fail(1, format!("cannot stat {path}: No such file or directory"))?;
                }
                continue;
            }
            (Some(_), _) if p.session.identity().uid != 0 => {
                status = p.fail(1, format!("permission denied on key \"{name}\""))?;
                continue;
            }
            (Some(new), old) => {
                if old.as_deref() != Some(new) {
                    p.session.host_mut().files.put(&path, Node::file(format!("{new}\n")));
                }
                new.to_owned()
            }
            (None, Some(old)) => old,
            (None, None) => {
                let remedy = format!("files:\n  {path}: {{ content: \"0\\n\" }}");
                return Err(not_simulated(format!("the value of {name}"), remedy));
            }
        };
        if new.is_none() || !options.has("q") {
            p.println(if options.has("n") { value } else { format!("{name} = {value}") });
        }
    }
    Ok(status)
}

fn settings_in(p: &Process, files: &[String]) -> Result<Vec<String>> {
    let mut settings = Vec::new();
    for file in files {
        let text = String::from_utf8_lossy(&p.session.read(file)?).into_owned();
        let lines = text.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';']));
        settings.extend(lines.filter(|line| line.contains('=')).map(str::to_owned));
    }
    Ok(settings)
}
