//! `apt-get`, `dnf`, `apk` and `apt-mark`.

use understudy_system::{Manager, Operation, Packages, Result, Transaction};

use super::words;
use crate::Process;
use crate::programs::Table;

pub(super) const PROGRAMS: Table = &[
    ("apk", apk),
    ("apt", apt),
    ("apt-cache", apt_cache),
    ("apt-get", apt),
    ("apt-mark", apt_mark),
    ("dnf", dnf),
    ("dnf5", dnf),
    ("yum", dnf),
];

pub(super) fn transact(
    p: &mut Process,
    manager: Manager,
    operation: Operation,
    names: &[&str],
    options: &[&str],
) -> Result<i32> {
    let owned = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
    let transaction = Transaction {
        manager,
        operation,
        packages: owned(names),
        options: owned(options),
        folder: None,
    };
    let report = if options.contains(&"-s") {
        p.session.rehearse(&transaction)
    } else {
        p.session.transact(&transaction)
    };
    p.relay(report?.output)
}

fn apt(p: &mut Process) -> Result<i32> {
    let options = p.options("y|yes|assume-yes q|quiet o|option= f|fix-broken s|simulate|dry-run purge auto-remove|autoremove only-upgrade no-upgrade no-install-recommends allow-releaseinfo-change")?;
    let operands = words(&options.operands);
    let Some((&verb, names)) = operands.split_first() else { return p.beyond() };
    let operation = match verb {
        "install" => Operation::Install,
        "remove" | "purge" => Operation::Remove,
        "update" => Operation::Refresh,
        "upgrade" => Operation::Upgrade,
        "dist-upgrade" | "full-upgrade" => Operation::FullUpgrade,
        "autoremove" => Operation::Autoremove,
        "autoclean" => Operation::Autoclean,
        "clean" => Operation::Clean,
        _ => return p.beyond(),
    };
    let passed = ["-s", "--purge", "--auto-remove", "--only-upgrade", "--no-upgrade"].into_iter();
    let passed: Vec<&str> = passed
        .filter(|it| {
            options.has(it.trim_start_matches('-')) || it.ends_with(verb) && verb == "purge"
        })
        .collect();
    transact(p, Manager::Apt, operation, names, &passed)
}

fn dnf(p: &mut Process) -> Result<i32> {
    let options = p.options("y|assumeyes q|quiet refresh nogpgcheck allowerasing")?;
    let operands = words(&options.operands);
    let (operation, names) = match operands[..] {
        ["makecache"] | ["clean", _] => (Operation::Refresh, &[][..]),
        // Without it, dnf would ask.
        _ if !options.has("y") => return p.beyond(),
        ["install", ref names @ ..] => (Operation::Install, names),
        ["remove" | "erase", ref names @ ..] => (Operation::Remove, names),
        ["upgrade" | "update", ref names @ ..] => (Operation::Upgrade, names),
        ["autoremove"] => (Operation::Autoremove, &[][..]),
        _ => return p.beyond(),
    };
    transact(p, Manager::Dnf, operation, names, &[])
}

fn apk(p: &mut Process) -> Result<i32> {
    let options = p.options("q|quiet no-cache U|update|update-cache purge")?;
    let operands = words(&options.operands);
    let (operation, names) = match operands[..] {
        ["add", ref names @ ..] => (Operation::Install, names),
        ["del", ref names @ ..] => (Operation::Remove, names),
        ["upgrade", ref names @ ..] => (Operation::Upgrade, names),
        ["update"] => (Operation::Refresh, &[][..]),
        _ => return p.beyond(),
    };
    transact(p, Manager::Apk, operation, names, &[])
}

fn apt_cache(p: &mut Process) -> Result<i32> {
    let options = p.options("")?;
    let ["policy", name] = words(&options.operands)[..] else { return p.beyond() };
    let host = p.session.host().clone();
    let installed = host
        .packages
        .installed
        .get(name)
        .filter(|it| !it.residual)
        .map_or("(none)", |it| &it.version);
    match host.candidate(name) {
        Some(candidate) if candidate.is_empty() || installed.is_empty() => return p.beyond(),
        Some(candidate) => {
            p.println(format!("{name}:\n  Installed: {installed}\n  Candidate: {candidate}"))
        }
        None => {}
    }
    Ok(0)
}

fn apt_mark(p: &mut Process) -> Result<i32> {
    match words(p.args)[..] {
        ["showhold"] => {
            let packages = p.session.host().packages.clone();
            packages
                .installed
                .iter()
                .filter(|(_, it)| it.held)
                .for_each(|(name, _)| p.println(name));
        }
        ["manual", ref names @ ..] if p.is_root() => {
            names.iter().for_each(|name| p.session.host_mut().mark_manual(name));
        }
        ["manual", ..] => return p.fail(100, "Could not create temporary file: Permission denied"),
        [verb @ ("hold" | "unhold"), ref names @ ..]
            if p.is_root() && names.iter().all(|name| p.session.host().has_package(name)) =>
        {
            for name in names {
                p.session.host_mut().hold(name, verb == "hold");
                p.println(if verb == "hold" {
                    format!("{name} set on hold.")
                } else {
                    format!("Canceled hold on {name}.")
                });
            }
        }
        _ => return p.beyond(),
    }
    Ok(0)
}
