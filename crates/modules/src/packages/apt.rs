//! `apt`

use std::time::Duration;

use understudy_system::{Attributes, Manager, Operation, Report, Wanted, compare_versions};

use super::decide::{State, Tool};
use crate::framework::*;

pub(crate) const RETRIES: &[Parameter] = &[
    int("update_cache_retries", "How often to try refreshing the package lists").default("5"),
    int("update_cache_retry_max_delay", "The longest wait between tries, in seconds").default("12"),
];

pub(super) static MODULE: Module = Module {
    name: "apt",
    summary: "Install, upgrade and remove packages on Debian and its kin",
    diff_mode: Support::Full,
    parameters: &[
        list("name", "Packages, each with any version: `curl`, `curl=7.88*`, `curl>=7`")
            .aliases(&["package", "pkg"]),
        text("state", "What to make of them")
            .choices(&["absent", "build-dep", "fixed", "latest", "present"])
            .default("present"),
        path("deb", "A package file on the host, or its URL"),
        text("upgrade", "Upgrade everything; `dist` and `full` may remove packages")
            .choices(&["dist", "full", "no", "safe", "yes"])
            .default("no"),
        flag("update_cache", "Refresh the package lists first").aliases(&["update-cache"]),
        int("cache_valid_time", "Refresh the lists if they are older than this many seconds")
            .default("0"),
        flag("install_recommends", "Install recommended packages too")
            .aliases(&["install-recommends"]),
        text("default_release", "The release to take packages from").aliases(&["default-release"]),
        flag("purge", "Remove configuration too").default("false"),
        flag("autoremove", "Remove packages that nothing needs any more").default("false"),
        flag("autoclean", "Delete downloaded packages that are out of date").default("false"),
        flag("clean", "Delete all downloaded packages").default("false"),
        flag("only_upgrade", "Install nothing new").default("false"),
        flag("force", "Override apt's safeguards").default("false"),
        flag("fail_on_autoremove", "Fail rather than remove a package").default("false"),
        flag("allow_downgrade", "Allow an older version")
            .aliases(&["allow-downgrade", "allow_downgrades", "allow-downgrades"])
            .default("false"),
        flag("allow_unauthenticated", "Allow unsigned packages")
            .aliases(&["allow-unauthenticated"])
            .default("false"),
        flag("allow_change_held_packages", "Allow held packages to change").default("false"),
        text("dpkg_options", "Options for dpkg, without dashes")
            .default("force-confdef,force-confold"),
        int(
            "policy_rc_d",
            "The status that `policy-rc.d` gives meanwhile; 101 keeps services from starting",
        ),
        int("lock_timeout", "Seconds to wait for another apt to end").default("60"),
        flag("force_apt_get", "Accepted: apt-get is always used").default("false"),
        flag("auto_install_module_deps", "Accepted: nothing needs installing").default("true"),
    ],
    shared: &[RETRIES],
    rules: &[Rule::Exclusive(&["deb", "name"])],
    run: Some(run),
    ..Module::DEFAULT
};

const FLAGS: &[(&str, &str)] = &[
    ("autoremove", "--auto-remove"),
    ("purge", "--purge"),
    ("only_upgrade", "--only-upgrade"),
    ("force", "--force-yes"),
    ("fail_on_autoremove", "--no-remove"),
    ("allow_downgrade", "--allow-downgrades"),
    ("allow_unauthenticated", "--allow-unauthenticated"),
    ("allow_change_held_packages", "--allow-change-held-packages"),
];
const POLICY: &str = "/usr/sbin/policy-rc.d";

fn run(args: &Args, host: &mut Host) -> Outcome {
    if host.system().package_manager()? != Some(Manager::Apt) {
        return Err(missing_program("apt-get"));
    }
    let names: Vec<&str> = args.texts("name").into_iter().map(str::trim).collect();
    let upgrade = Some(args.str("upgrade")).filter(|it| *it != "no");
    if upgrade.is_some() && (args.has("deb") || args.has("name")) {
        return fail!("parameters are mutually exclusive: deb|package|upgrade");
    }
    let is_idle = names.is_empty() && upgrade.is_none() && !args.has("deb");
    let tool = tool(args);
    if args.is("clean") {
        let report = checked(tool.carry_out(host, Operation::Clean, &[])?)?;
        if is_idle {
            host.changed = true;
            return Ok(with_message(&report));
        }
    }
    let cache = update_if_stale(args, host)?;
    if is_idle && (args.is("update_cache") || args.is("cache_valid_time")) {
        host.changed = cache.is("cache_updated");
        return Ok(cache);
    }
    with_policy(args, host, |host| match (upgrade, args.filled("deb")) {
        (Some(kind), _) => upgrade_all(&tool, host, kind),
        _ if names == ["*"] && args.str("state") == "latest" => upgrade_all(&tool, host, "yes"),
        (_, Some(file)) => install_file(args, host, &tool, file),
        _ if names.is_empty() && (args.is("autoclean") || args.is("autoremove")) => {
            let operation =
                if args.is("autoclean") { Operation::Autoclean } else { Operation::Autoremove };
            let report = tool.carry_out(host, operation, &[])?;
            described(host, report)
        }
        _ => converge(args, host, &names, cache),
    })
}

fn tool(args: &Args) -> Tool {
    let dpkg = args.str("dpkg_options").split(',').filter(|it| !it.is_empty());
    let mut options: Vec<String> =
        dpkg.map(|option| format!("-oDpkg::Options::=--{option}")).collect();
    options
        .extend(args.int("lock_timeout").map(|seconds| format!("-oDPkg::Lock::Timeout={seconds}")));
    options.extend(
        args.flag("install_recommends").map(|on| format!("-oAPT::Install-Recommends={on}")),
    );
    options.extend(
        args.filled("default_release").map(|release| format!("--target-release={release}")),
    );
    Tool::new(Manager::Apt, options).with_flags(args, FLAGS)
}

fn converge(args: &Args, host: &mut Host, names: &[&str], cache: Map) -> Outcome {
    // To apt-get, a dash at the end of a name means "remove".
    if let Some(name) = names.iter().find(|name| name.ends_with('-') || name.is_empty()) {
        return fail!("No package matching '{name}' is available");
    }
    let mut tool = tool(args);
    let state = match State::named(args.str("state")) {
        State::Absent if args.is("purge") => State::Purged,
        state => state,
    };
    if state == State::Present && names.iter().all(|name| Wanted::parse(name).relation.is_empty()) {
        tool.options.push("--no-upgrade".into());
    }
    let report = match args.str("state") {
        "build-dep" => Some(tool.carry_out(host, Operation::BuildDependencies, names)?),
        "fixed" => {
            tool.options.push("--fix-broken".into());
            Some(tool.carry_out(host, Operation::Install, names)?)
        }
        _ => {
            let installed = tool.installed(host)?;
            if matches!(state, State::Present | State::Latest) {
                tool.pending(&installed, State::Present, names)
                    .into_iter()
                    .try_for_each(|name| require_candidate(host, name))?;
                let asked_for = names.iter().map(|name| Wanted::parse(name).name);
                let is_there =
                    |name: &&str| installed.iter().any(|it| it.name == *name && !it.residual);
                keep_from_autoremove(host, asked_for.filter(is_there).collect())?;
            }
            tool.converge(host, &installed, state, names)?
        }
    };
    let mut result =
        if matches!(state, State::Absent | State::Purged) { Map::new() } else { cache };
    if let Some(report) = report {
        if let Some(name) = report.unavailable.first() {
            return fail!("No package matching '{name}' is available");
        }
        let lacks = |name: &&&str| {
            report
                .output
                .err()
                .contains(&format!("for '{}' was not found", Wanted::parse(name).name))
        };
        if let Some(name) = names.iter().find(lacks) {
            return Err(Failure::new(format!("no available installation candidate for {name}"))
                .with_all(result));
        }
        let described =
            described(host, report).map_err(|failure| failure.with_all(result.clone()))?;
        result.extend(described);
    }
    Ok(result)
}

/// A package that came as a dependency is now wanted for itself.
fn keep_from_autoremove(host: &mut Host, mut names: Vec<&str>) -> Outcome<()> {
    // apt-mark is slow to start, and apt's own record says when it has nothing to do.
    if let Ok(states) = host.system().read("/var/lib/apt/extended_states") {
        let states = String::from_utf8_lossy(&states);
        let automatic = || states.split("\n\n").filter(|it| it.contains("Auto-Installed: 1"));
        names.retain(|name| automatic().any(|it| it.contains(&format!("Package: {name}\n"))));
    }
    if !names.is_empty() {
        let command = host.tool(["apt-mark", "manual"].into_iter().chain(names));
        host.apply_quietly(|system| system.run(&command))?;
    }
    Ok(())
}

/// apt-get itself cannot be asked for "at least" a version.
fn require_candidate(host: &Host, name: &str) -> Outcome<()> {
    let wanted = Wanted::parse(name);
    if wanted.relation != ">=" {
        return Ok(());
    }
    let policy = host.consult(["apt-cache", "policy", "--", wanted.name])?;
    match policy.out().lines().find_map(|line| line.trim().strip_prefix("Candidate: ")) {
        Some(version) if !wanted.accepts(&Manager::Apt, version) => {
            fail!("no available installation candidate for {name}")
        }
        _ => Ok(()),
    }
}

fn upgrade_all(tool: &Tool, host: &mut Host, kind: &str) -> Outcome {
    let operation =
        if matches!(kind, "dist" | "full") { Operation::FullUpgrade } else { Operation::Upgrade };
    let report = tool.carry_out(host, operation, &[])?;
    let result = with_message(&report);
    described(host, report).and(Ok(result))
}

fn install_file(args: &Args, host: &mut Host, tool: &Tool, source: &str) -> Outcome {
    if args.str("state") != "present" {
        return fail!("deb only supports state=present");
    }
    let file = match source.contains("://") {
        true => host.system().write_scratch(
            "package.deb",
            &mut &crate::network::download(host, source, true)?[..],
            0o644,
        )?,
        false => understudy_text::path::absolute(&host.system().identity().current_dir, source),
    };
    let fields =
        host.consult(["dpkg-deb", "--show", "--showformat=${Package} ${Version}", &file])?;
    let text = fields.out();
    let Some((name, version)) = text.split_once(' ').filter(|_| fields.rc == 0) else {
        return fail!("Unable to install package: {}", fields.err().trim_end());
    };
    let installed = tool.installed(host)?.into_iter().find(|it| it.name == name && !it.residual);
    match installed.map(|it| compare_versions(&it.version, version)) {
        Some(order) if order.is_eq() => Ok(map! { "stdout" => "", "stderr" => "" }),
        Some(order) if order.is_gt() && !args.is("force") && !args.is("allow_downgrade") => {
            fail!("A later version is already installed")
        }
        _ => {
            let report = tool.carry_out(host, Operation::Install, &[&file])?;
            described(host, report)
        }
    }
}

fn update_if_stale(args: &Args, host: &mut Host) -> Outcome {
    let refreshed_at = |host: &Host| -> Outcome<f64> {
        let stamp = host.target("/var/lib/apt/periodic/update-success-stamp")?;
        Ok(stamp.or(host.target("/var/lib/apt/lists")?).map_or(0.0, |it| it.modified))
    };
    let before = refreshed_at(host)?;
    let age = host.system().now().timestamp() - before as i64;
    let is_stale = match args.int("cache_valid_time").unwrap_or_default() {
        0 => args.is("update_cache"),
        valid => age > valid,
    };
    if is_stale {
        refresh(args, host)?;
    }
    let after = refreshed_at(host)?;
    Ok(
        map! { "cache_updated" => is_stale && (host.is_check() || after != before), "cache_update_time" => after as i64 },
    )
}

/// Fetches the package lists, except in check mode.
pub(crate) fn refresh(args: &Args, host: &mut Host) -> Outcome<()> {
    let tool = Tool::new(Manager::Apt, vec!["-oAPT::Update::Error-Mode=any".into()]);
    let tries = args.int("update_cache_retries").unwrap_or(5).clamp(1, 100);
    let longest = args.int("update_cache_retry_max_delay").unwrap_or(12).unsigned_abs();
    let mut error = String::new();
    for tried in 0..tries {
        host.system().sleep(Duration::from_secs((1 << tried.min(16) >> 1).min(longest)));
        match host
            .apply_quietly(|system| system.transact(&tool.transaction(Operation::Refresh, &[])))?
        {
            Some(report) if report.output.rc != 0 => {
                error = report.output.err().trim_end().to_owned()
            }
            _ => return Ok(()),
        }
        if error.contains("Permission denied") {
            return fail!("Failed to lock apt for exclusive operation: {error}");
        }
    }
    fail!("Failed to update apt cache after {tries} retries: {error}")
}

fn with_policy(args: &Args, host: &mut Host, work: impl FnOnce(&mut Host) -> Outcome) -> Outcome {
    let Some(status) = args.int("policy_rc_d") else { return work(host) };
    let (saved, had_one) = (format!("{POLICY}.understudy"), host.entry(POLICY)?.is_some());
    host.apply_quietly(|system| {
        if had_one {
            system.rename(POLICY, &saved)?;
        }
        let executable = Attributes { mode: Some(0o755), ..Attributes::default() };
        system.write(POLICY, &mut format!("#!/bin/sh\nexit {status}\n").as_bytes(), &executable)
    })?;
    let outcome = work(host);
    host.apply_quietly(|system| {
        if had_one { system.rename(&saved, POLICY) } else { system.remove(POLICY) }
    })?;
    outcome
}

fn checked(report: Report) -> Outcome<Report> {
    let Report { command, output, .. } = &report;
    match output.rc {
        0 => Ok(report),
        rc => Err(Failure::new(format!("'{command}' failed: {}", output.err()))
            .with("rc", rc)
            .with_all(streams(output))),
    }
}

fn with_message(report: &Report) -> Map {
    let mut result = streams(&report.output);
    result.set("msg", report.output.out());
    result
}

/// The diff is what apt-get announces, up to its summary.
fn described(host: &mut Host, report: Report) -> Outcome {
    let output = checked(report)?.output;
    let text = output.out();
    let lines: Vec<&str> = text.lines().collect();
    let start = lines
        .iter()
        .position(|line| line.starts_with("Reading state information"))
        .map_or(0, |at| at + 1);
    let end =
        lines.iter().position(|line| line.contains(" upgraded, ")).map_or(lines.len(), |at| at + 1);
    host.set_diff(map! { "prepared" => lines.get(start..end).unwrap_or_default().join("\n") });
    let mut result = streams(&output);
    result.set("diff", Map::new());
    Ok(result)
}
