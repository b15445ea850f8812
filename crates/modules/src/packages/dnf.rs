//! `dnf`, `dnf5` and `yum`

use understudy_system::{Manager, Operation, Package, Report, compare_versions};

use super::decide::{State, Tool};
use crate::framework::*;

const PARAMETERS: &[Parameter] = &[
    list("name", "Packages, each with any version; also `@groups`, files and URLs")
        .aliases(&["pkg"]),
    text("state", "What to make of them; `present` unless `autoremove`").choices(&[
        "absent",
        "installed",
        "latest",
        "present",
        "removed",
    ]),
    flag("update_cache", "Refresh the package lists first")
        .aliases(&["expire-cache"])
        .default("false"),
    flag("update_only", "With `latest`, install nothing new").default("false"),
    flag("autoremove", "Remove packages that nothing needs any more").default("false"),
    flag("allow_downgrade", "Allow an older version").default("false"),
    flag("allowerasing", "Allow removing packages that are in the way").default("false"),
    flag("security", "Upgrade only for security fixes").default("false"),
    flag("bugfix", "Upgrade only for bug fixes").default("false"),
    flag("best", "Insist on the newest version"),
    flag("nobest", "The opposite of `best`"),
    flag("skip_broken", "Leave out packages that cannot be installed").default("false"),
    flag("install_weak_deps", "Install recommended packages too").default("true"),
    flag("disable_gpg_check", "Allow unsigned packages").default("false"),
    flag("cacheonly", "Use only what was downloaded before").default("false"),
    flag("download_only", "Download, and install nothing").default("false"),
    text("download_dir", "Where `download_only` puts the files"),
    list("enablerepo", "Repositories to turn on for this task"),
    list("disablerepo", "Repositories to turn off for this task"),
    list("enable_plugin", "Plugins to turn on for this task"),
    list("disable_plugin", "Plugins to turn off for this task"),
    list("exclude", "Packages to leave alone"),
    text("disable_excludes", "Ignore the configured excludes of `all`, `main` or a repository"),
    text("conf_file", "Another configuration file"),
    text("releasever", "The release to take packages from"),
    flag("sslverify", "Check the repositories' certificates").default("true"),
    flag("validate_certs", "Check the certificate of a package's URL").default("true"),
    int("lock_timeout", "Accepted: dnf itself waits for its lock").default("30"),
    text("installroot", "Another root to install into").default("/").unimplemented(),
    text("list", "Report on packages or repositories").unimplemented(),
];

pub(super) static MODULE: Module = Module {
    name: "dnf",
    aliases: &["yum"],
    summary: "Install, upgrade and remove packages on Red Hat and its kin",
    diff_mode: Support::Full,
    parameters: &[text(
        "use_backend",
        "Anything but `auto` runs dnf even where it is not the host's own manager",
    )
    .choices(&["auto", "dnf", "dnf4", "dnf5", "yum", "yum4"])
    .aliases(&["use"])
    .default("auto")],
    shared: &[PARAMETERS],
    rules: &[Rule::Exclusive(&["best", "nobest"])],
    run: Some(run),
    ..Module::DEFAULT
};

pub(super) static DNF5: Module = Module {
    name: "dnf5",
    aliases: &[],
    parameters: &[
        flag("auto_install_module_deps", "Accepted: nothing needs installing").default("true")
    ],
    ..MODULE
};

const FLAGS: &[(&str, &str)] = &[
    ("allowerasing", "--allowerasing"),
    ("skip_broken", "--skip-broken"),
    ("disable_gpg_check", "--nogpgcheck"),
    ("cacheonly", "--cacheonly"),
    ("download_only", "--downloadonly"),
    ("update_cache", "--refresh"),
];

/// Disabling comes first, so that `disablerepo: "*"` leaves what `enablerepo` names.
const VALUES: [(&str, &str); 9] = [
    ("disablerepo", "--disablerepo"),
    ("enablerepo", "--enablerepo"),
    ("disable_plugin", "--disableplugin"),
    ("enable_plugin", "--enableplugin"),
    ("exclude", "--exclude"),
    ("disable_excludes", "--setopt=disable_excludes"),
    ("conf_file", "--config"),
    ("releasever", "--releasever"),
    ("download_dir", "--setopt=destdir"),
];

fn run(args: &Args, host: &mut Host) -> Outcome {
    if args.str("use_backend") == "auto" && host.system().package_manager()? != Some(Manager::Dnf) {
        return fail!(
            "Could not detect which major revision of dnf is in use: dnf is not this host's package manager. \
             Set use_backend to run it anyway."
        );
    }
    let tool = tool(args);
    let installed = tool.installed(host)?;
    let names: Vec<&str> =
        args.texts("name").into_iter().flat_map(|name| name.split(',')).map(str::trim).collect();
    if names.is_empty() && args.is("update_cache") {
        host.apply_quietly(|system| system.transact(&tool.transaction(Operation::Refresh, &[])))?
            .map(checked)
            .transpose()?;
        return Ok(outcome("Cache updated", Vec::new()));
    }
    let default = if args.is("autoremove") { "absent" } else { "present" };
    let state = State::named(args.text("state").unwrap_or(default));
    let is_downgrade = |name: &&str| {
        state != State::Absent && !args.is("allow_downgrade") && has_newer(&installed, name)
    };
    let wanted: Vec<&str> = names.iter().copied().filter(|name| !is_downgrade(name)).collect();
    let mut reports = Vec::new();
    if state != State::Latest || !args.is("update_only") {
        let first = if state == State::Latest { State::Present } else { state };
        reports.extend(tool.converge(host, &installed, first, &wanted)?.map(checked).transpose()?);
    }
    let upgradable: Vec<&str> =
        wanted.iter().copied().filter(|name| is_installed(&installed, name)).collect();
    if state == State::Latest && !upgradable.is_empty() {
        let names = if upgradable == ["*"] { &[] } else { &upgradable[..] };
        let tool = self::tool(args)
            .with_flags(args, &[("security", "--security"), ("bugfix", "--bugfix")]);
        reports.push(checked(tool.carry_out(host, Operation::Upgrade, names)?)?);
    }
    if state == State::Absent && args.is("autoremove") {
        reports.push(checked(tool.carry_out(host, Operation::Autoremove, &[])?)?);
    }
    let done = if args.is("download_only") { "Downloaded" } else { "Installed" };
    let added = reports.iter().flat_map(|it| &it.added).map(|package| format!("{done}: {package}"));
    let removed =
        reports.iter().flat_map(|it| &it.removed).map(|package| format!("Removed: {package}"));
    let message = match (host.changed, host.is_check()) {
        (false, _) => "Nothing to do",
        (true, true) => "Check mode: No changes made, but would have if not in check mode",
        (true, false) => "",
    };
    Ok(outcome(message, added.chain(removed).collect()))
}

fn tool(args: &Args) -> Tool {
    let values = |(name, option): (&str, &str)| {
        args.texts(name).into_iter().map(|value| format!("{option}={value}")).collect::<Vec<_>>()
    };
    let settings = [
        ("clean_requirements_on_remove", args.flag("autoremove")),
        ("install_weak_deps", args.flag("install_weak_deps")),
        ("best", args.flag("best").or(args.flag("nobest").map(|on| !on))),
        ("sslverify", (!args.is("sslverify") || !args.is("validate_certs")).then_some(false)),
    ];
    let settings =
        settings.into_iter().filter_map(|(name, on)| Some(format!("--setopt={name}={}", on?)));
    Tool {
        folder: None,
        manager: Manager::Dnf,
        options: VALUES.into_iter().flat_map(values).chain(settings).collect(),
    }
    .with_flags(args, FLAGS)
}

fn is_installed(installed: &[Package], name: &str) -> bool {
    let wanted = understudy_system::Wanted::parse(name);
    name.starts_with('@') || installed.iter().any(|package| wanted.names(&Manager::Dnf, package))
}

/// Whether `name` is `NAME-VERSION` for a package that is installed in a later version.
fn has_newer(installed: &[Package], name: &str) -> bool {
    installed.iter().any(|package| {
        let version = name.strip_prefix(&package.name).and_then(|rest| rest.strip_prefix('-'));
        let own = package.version.rsplit(':').next().unwrap_or_default();
        version.is_some_and(|version| {
            version.starts_with(|it: char| it.is_ascii_digit())
                && compare_versions(own, version).is_gt()
        })
    })
}

fn outcome(message: &str, results: Vec<String>) -> Map {
    map! { "msg" => message, "rc" => 0, "results" => results }
}

fn checked(report: Report) -> Outcome<Report> {
    let error = report.output.err();
    let failure = match &report.unavailable[..] {
        [] if report.output.rc == 0 => return Ok(report),
        [] if error.contains("superuser privileges") => {
            Failure::new("This command has to be run under the root user.")
        }
        [] => Failure::new(error.trim_end()).with("rc", 1),
        names => Failure::new("Failed to install some of the specified packages")
            .with(
                "failures",
                names.iter().map(|name| format!("No package {name} available.")).collect::<Value>(),
            )
            .with("rc", 1),
    };
    Err(failure.with("results", Vec::<Value>::new()))
}
