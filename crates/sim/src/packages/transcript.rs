//! What each package manager says of a plan, and when it refuses one.

use understudy_system::{Machine, Manager, Operation, Output, Report, Transaction};

use super::plan::Plan;
use crate::Session;

pub(super) fn program(manager: &Manager) -> &str {
    match manager {
        Manager::Apt => "apt-get",
        Manager::Dnf => "dnf",
        Manager::Apk => "apk",
        Manager::Pip(pip) => pip,
    }
}

pub(super) fn report(
    session: &Session,
    transaction: &Transaction,
    plan: &Plan,
    dry: bool,
) -> Report {
    let Transaction { manager, operation, packages, .. } = transaction;
    let verb = if *operation == Operation::Remove { "remove" } else { "install" };
    let command = format!("{} {verb} {}", program(manager), packages.join(" "));
    if let Some(output) = refusal(session, transaction, dry) {
        return Report { command, output, ..Report::default() };
    }
    if let Some(name) = plan.unavailable.first() {
        let output = match manager {
            Manager::Apt => Output::failure(100, format!("E: Unable to locate package {name}\n")),
            Manager::Dnf => Output::failure(1, format!("Error: Unable to find a match: {name}\n")),
            _ => Output::failure(
                1,
                format!("ERROR: unable to select packages:\n  {name} (no such package):\n"),
            ),
        };
        return Report {
            command,
            output,
            unavailable: plan.unavailable.clone(),
            ..Report::default()
        };
    }
    let host = session.host();
    let label = |name: &String, version: &str| match manager {
        Manager::Dnf if !version.is_empty() => format!("{name}-{version}.x86_64"),
        _ => name.clone(),
    };
    let old_version = |name| host.packages.installed.get(name).map_or("", |it| &it.version);
    let mut report = Report {
        command,
        added: plan.add.iter().map(|(name, it)| label(name, &it.version)).collect(),
        removed: plan.remove.iter().map(|name| label(name, old_version(name))).collect(),
        ..Report::default()
    };
    report.added.sort();
    report.removed.sort();
    report.output = Output::success(match manager {
        Manager::Apt => apt(*operation, &report, |name| host.has_package(name)),
        _ => other(manager, &report),
    });
    report
}

fn refusal(session: &Session, transaction: &Transaction, dry: bool) -> Option<Output> {
    let has = |option| transaction.options.iter().any(|it| it == option);
    let is_root = session.identity().uid == 0;
    let (rc, text) = match (&transaction.manager, transaction.operation) {
        (Manager::Pip(pip), _) => {
            let host = session.host();
            let marker = format!("/usr/lib/python{}/EXTERNALLY-MANAGED", host.os.series("python"));
            let mut environment =
                session.context.environment.iter().chain(&session.identity.environment);
            let allowed = has("--break-system-packages")
                || environment.any(|(name, _)| name == "PIP_BREAK_SYSTEM_PACKAGES");
            let guarded = pip.starts_with("/usr/bin/") && host.files.get(&marker).is_some();
            (guarded && !allowed).then_some((1, "error: externally-managed-environment\n"))?
        }
        _ if is_root => return None,
        (Manager::Dnf, Operation::Refresh) => return None,
        (Manager::Dnf, _) => (
            1,
            "Error: This command has to be run with superuser privileges (under the root user on most systems).\n",
        ),
        _ if dry => return None,
        (Manager::Apt, Operation::Refresh) => (
            100,
            "E: Could not open lock file /var/lib/apt/lists/lock - open (13: Permission denied)\nE: Unable to lock directory /var/lib/apt/lists/\n",
        ),
        (Manager::Apt, _) => (
            100,
            "E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)\nE: Unable to acquire the dpkg frontend lock (/var/lib/dpkg/lock-frontend), are you root?\n",
        ),
        (Manager::Apk, _) => (
            99,
            "ERROR: Unable to lock database: Permission denied\nERROR: Failed to open apk database: Permission denied\n",
        ),
    };
    Some(Output::failure(rc, text))
}

fn apt(operation: Operation, report: &Report, is_installed: impl Fn(&str) -> bool) -> String {
    let mut text = String::from(
        "Reading package lists...\nBuilding dependency tree...\nReading state information...\n",
    );
    match operation {
        Operation::Refresh => return "Reading package lists...\n".into(),
        Operation::Clean => return String::new(),
        Operation::Autoclean => return text,
        Operation::Upgrade | Operation::FullUpgrade => text += "Calculating upgrade...\n",
        _ => {}
    }
    let (upgraded, new): (Vec<String>, _) =
        report.added.iter().cloned().partition(|name| is_installed(name));
    let lists = [
        ("packages will be REMOVED", &report.removed),
        ("NEW packages will be installed", &new),
        ("packages will be upgraded", &upgraded),
    ];
    for (heading, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        text += &format!("The following {heading}:\n  {}\n", names.join(" "));
    }
    let [upgraded, new, removed] = [&upgraded, &new, &report.removed].map(Vec::len);
    text + &format!(
        "{upgraded} upgraded, {new} newly installed, {removed} to remove and 0 not upgraded.\n"
    )
}

fn other(manager: &Manager, report: &Report) -> String {
    let (added, removed, idle, end) = match manager {
        Manager::Dnf => ("Installed:\n ", "Removed:\n ", "Nothing to do.\n", "Complete!\n"),
        Manager::Apk => ("Installing", "Purging", "", "OK\n"),
        _ => (
            "Successfully installed",
            "Successfully uninstalled",
            "Requirement already satisfied\n",
            "",
        ),
    };
    let lists = [(added, &report.added), (removed, &report.removed)];
    let lines = lists.iter().filter(|(_, names)| !names.is_empty());
    let text: String =
        lines.map(|(heading, names)| format!("{heading} {}\n", names.join(" "))).collect();
    text + if report.changed() { "" } else { idle } + end
}
