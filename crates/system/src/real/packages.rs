//! Packages, through apt-get, dnf, apk and pip.

use super::Real;
use crate::{Command, Error, Machine, Manager, Operation, Output, Package, Packages};
use crate::{Report, Result, Transaction};

pub(super) const MANAGERS: [(&str, Manager); 4] = [
    ("/usr/bin/apt-get", Manager::Apt),
    ("/usr/bin/dnf", Manager::Dnf),
    ("/usr/bin/yum", Manager::Dnf),
    ("/sbin/apk", Manager::Apk),
];

type Parser = fn(&str) -> Option<Package>;

impl<M: Machine> Packages for Real<M> {
    fn package_manager(&self) -> Result<Option<Manager>> {
        for (path, manager) in MANAGERS {
            if self.exists(path)? {
                return Ok(Some(manager));
            }
        }
        Ok(None)
    }

    fn installed_packages(&self, manager: &Manager) -> Result<Option<Vec<Package>>> {
        const DPKG: &str = "${Package}\t${Version}\t${Architecture}\t${Section}\t${Status}\n";
        const RPM: &str = "%{NAME}\t%|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\t%{ARCH}\n";
        let (argv, parse): (&[&str], Parser) = match manager {
            Manager::Apt => (&["dpkg-query", "-W", "-f", DPKG], tabulated),
            Manager::Dnf => (&["rpm", "-qa", "--qf", RPM], tabulated),
            Manager::Apk => (&["apk", "info", "-v"], apk_package),
            Manager::Pip(pip) => (&[pip.as_str(), "list", "--format=freeze"], frozen),
        };
        match self.ask(argv.iter().copied())? {
            Some(output) if output.rc != 0 => Err(Error::Other(output.err().into())),
            output => Ok(output.map(|it| it.out().lines().filter_map(parse).collect())),
        }
    }

    fn rehearse(&self, transaction: &Transaction) -> Result<Report> {
        let command = self.command_for(transaction, true)?;
        Ok(report(transaction, &command, self.query(&command)?))
    }

    fn transact(&mut self, transaction: &Transaction) -> Result<Report> {
        let command = self.command_for(transaction, false)?.in_utf8();
        let command = Command { current_dir: transaction.folder.clone(), ..command };
        let output = self.run(&command)?;
        Ok(report(transaction, &command, output))
    }
}

fn tabulated(line: &str) -> Option<Package> {
    let mut fields = line.split('\t').map(String::from);
    let [name, version, arch, section, status] = [(); 5].map(|()| fields.next());
    let state = status.as_deref().and_then(|it| it.rsplit(' ').next()).unwrap_or("installed");
    let residual = state == "config-files";
    (residual || state == "installed" || state.starts_with("triggers")).then_some(Package {
        name: name?,
        version: version?,
        arch: arch?,
        section: section.unwrap_or_default(),
        residual,
    })
}

fn apk_package(line: &str) -> Option<Package> {
    let (rest, release) = line.rsplit_once('-')?;
    let (name, version) = rest.rsplit_once('-')?;
    Some(Package {
        name: name.into(),
        version: format!("{version}-{release}"),
        ..Package::default()
    })
}

fn frozen(line: &str) -> Option<Package> {
    let (name, version) = line.split_once("==")?;
    Some(Package { name: name.into(), version: version.into(), ..Package::default() })
}

impl<M: Machine> Real<M> {
    fn command_for(&self, transaction: &Transaction, dry: bool) -> Result<Command> {
        let Transaction { manager, operation, packages, options, .. } = transaction;
        let (program, switches): (&str, &[&str]) = match (manager, dry) {
            // Otherwise apt-get takes a name that it does not know for a regular expression.
            (Manager::Apt, true) => ("apt-get", &["-y", "-oAPT::Cmd::Pattern-Only=1", "-s"]),
            (Manager::Apt, false) => ("apt-get", &["-y", "-oAPT::Cmd::Pattern-Only=1"]),
            (Manager::Dnf, _) => (
                if self.exists("/usr/bin/dnf")? { "dnf" } else { "yum" },
                if dry { &["--assumeno"] } else { &["-y"] },
            ),
            (Manager::Apk, true) => ("apk", &["--simulate"]),
            (Manager::Apk, false) => ("apk", &[]),
            (Manager::Pip(pip), true) => (pip, &["--dry-run"]),
            (Manager::Pip(pip), false) => (pip, &[]),
        };
        let verb = verb(manager, *operation)
            .ok_or_else(|| Error::Other(format!("{program} has no operation {operation:?}")))?;
        let mut argv = vec![program];
        argv.extend(verb.split(' ').chain(switches.iter().copied()));
        argv.extend(options.iter().map(String::as_str));
        argv.extend(packages.iter().map(String::as_str));
        Ok(Command::tool(self.identity(), argv)
            .with_env("DEBIAN_FRONTEND", "noninteractive")
            .with_env("DEBIAN_PRIORITY", "critical")
            // dnf folds its table to the width of the terminal.
            .with_env("COLUMNS", "500"))
    }
}

fn verb(manager: &Manager, operation: Operation) -> Option<&'static str> {
    use Manager::{Apk, Apt, Dnf, Pip};
    Some(match (manager, operation) {
        (Apk, Operation::Install) => "add",
        (Apk, Operation::Latest) => "add --upgrade",
        (Apk, Operation::Remove) => "del --purge",
        (Pip(_), Operation::Latest) => "install -U",
        (Pip(_), Operation::Remove) => "uninstall -y",
        (Dnf, Operation::Refresh) => "makecache --refresh",
        (Apt, Operation::Upgrade) => "upgrade --with-new-pkgs",
        (Apt, Operation::FullUpgrade) => "dist-upgrade",
        (Apt, Operation::BuildDependencies) => "build-dep",
        (Apt, Operation::Autoclean) => "autoclean",
        (Apt, Operation::Clean) => "clean",
        (Apt | Apk, Operation::Refresh) => "update",
        (Apt | Dnf, Operation::Autoremove) => "autoremove",
        (Dnf | Apk, Operation::Upgrade | Operation::FullUpgrade) => "upgrade",
        (_, Operation::Install | Operation::Latest) => "install",
        (_, Operation::Remove) => "remove",
        _ => return None,
    })
}

fn report(transaction: &Transaction, command: &Command, output: Output) -> Report {
    let text = format!("{}\n{}", output.out(), output.err());
    let mut report = Report { command: command.argv.join(" "), output, ..Report::default() };
    match transaction.manager {
        Manager::Apt => read_apt(&text, &mut report),
        Manager::Dnf => read_dnf(&text, &mut report),
        Manager::Apk => read_apk(&text, &mut report),
        Manager::Pip(_) => read_pip(&text, &mut report),
    }
    report
}

fn read_apt(text: &str, report: &mut Report) {
    let mut heading = "";
    for line in text.lines() {
        if !line.starts_with("  ") {
            heading = line;
        }
        let names = line.split_whitespace().map(|name| name.trim_end_matches('*').to_owned());
        let missing = line.strip_prefix("E: Unable to locate package ").or_else(|| {
            line.strip_prefix("E: Package '")?.strip_suffix("' has no installation candidate")
        });
        match heading.strip_prefix("The following ").filter(|_| heading != line) {
            Some("packages will be REMOVED:") => report.removed.extend(names),
            Some(
                "NEW packages will be installed:"
                | "packages will be upgraded:"
                | "packages will be DOWNGRADED:",
            ) => report.added.extend(names),
            _ if line.starts_with("Del ") => report.removed.extend(names.skip(1).take(1)),
            _ => report.unavailable.extend(missing.map(Into::into)),
        }
    }
}

/// Reads the table of dnf, dnf5 or yum: name, architecture, version, repository and size.
fn read_dnf(text: &str, report: &mut Report) {
    let mut heading = "";
    let mut cells: Vec<&str> = Vec::new();
    for line in text.lines().take_while(|line| !line.starts_with("Transaction Summary")) {
        if !line.starts_with(' ') {
            heading = line;
            cells.clear();
            continue;
        }
        if line.trim_start().starts_with("replacing ") {
            continue;
        }
        // A row that is too long goes on in the next line.
        cells.extend(line.split_whitespace());
        let [name, arch, version, _, _, ..] = cells[..] else { continue };
        let package = format!("{name}-{version}.{arch}");
        match heading.split([' ', ':']).next() {
            Some("Installing" | "Upgrading" | "Updating" | "Downgrading" | "Reinstalling") => {
                report.added.push(package);
            }
            Some("Removing") => report.removed.push(package),
            _ => {}
        }
        cells.clear();
    }
    if report.output.rc != 0 {
        let missing = text.lines().filter_map(|line| line.strip_prefix("No match for argument: "));
        report.unavailable.extend(missing.map(Into::into));
    }
    if text.contains("Operation aborted") || text.contains("Exiting on user command") {
        report.output.rc = 0;
    }
}

fn read_apk(text: &str, report: &mut Report) {
    for line in text.lines() {
        let step = line.split_once(") ").map_or("", |(_, step)| step);
        match step.split(' ').collect::<Vec<_>>()[..] {
            ["Installing" | "Upgrading" | "Downgrading" | "Replacing", name, ..] => {
                report.added.push(name.into());
            }
            ["Purging", name, ..] => report.removed.push(name.into()),
            _ => report
                .unavailable
                .extend(line.trim().strip_suffix(" (no such package):").map(Into::into)),
        }
    }
}

fn read_pip(text: &str, report: &mut Report) {
    for line in text.lines().map(str::trim) {
        let added =
            line.strip_prefix("Successfully installed ").or(line.strip_prefix("Would install "));
        report.added.extend(added.into_iter().flat_map(str::split_whitespace).map(Into::into));
        report.removed.extend(line.strip_prefix("Successfully uninstalled ").map(Into::into));
    }
}
