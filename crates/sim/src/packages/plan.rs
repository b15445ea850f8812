//! What a transaction would add and remove.

use understudy_system::{
    Manager, Operation, Package, Result, Transaction, Wanted, compare_versions,
};
use understudy_text::glob;

use super::Installed;
use crate::catalogue::texts;
use crate::{Host, not_simulated, quoted};

#[derive(Default)]
pub(super) struct Plan {
    /// Each after what it needs.
    pub add: Vec<(String, Installed)>,
    pub remove: Vec<String>,
    pub unavailable: Vec<String>,
}

struct Planner<'a> {
    host: &'a Host,
    manager: &'a Manager,
    present: Vec<Package>,
    plan: Plan,
}

impl Plan {
    pub(super) fn new(host: &Host, transaction: &Transaction) -> Result<Self> {
        let Transaction { manager, operation, packages, options, .. } = transaction;
        let has = |option| options.iter().any(|it| it == option);
        let mut present = host.listing(manager);
        present.retain(|package| {
            !package.residual || *operation == Operation::Remove && has("--purge")
        });
        let mut planner = Planner { host, manager, present, plan: Self::default() };
        if let Some(file) = packages.iter().find(|it| it.contains('/') || it.starts_with('-')) {
            return Err(not_simulated(format!("the package `{file}`"), ""));
        }
        let wanted = packages.iter().map(|text| Wanted::parse(text));
        match operation {
            Operation::Install | Operation::Latest => {
                let upgrades = *operation == Operation::Latest
                    || *manager == Manager::Apt && !has("--no-upgrade");
                for wanted in wanted {
                    planner.install(wanted, upgrades, has("--only-upgrade"))?;
                }
            }
            Operation::Remove => wanted.for_each(|wanted| planner.remove_all(wanted)),
            Operation::Upgrade | Operation::FullUpgrade => {
                planner.upgrade(&wanted.collect::<Vec<_>>())
            }
            Operation::BuildDependencies => {
                return Err(not_simulated("what building a package needs", ""));
            }
            Operation::Autoremove
            | Operation::Autoclean
            | Operation::Clean
            | Operation::Refresh => {}
        }
        let tidies = *operation == Operation::Remove
            && *manager != Manager::Apt
            && !has("--setopt=clean_requirements_on_remove=false");
        if tidies || *operation == Operation::Autoremove || has("--auto-remove") {
            planner.remove_orphans();
        }
        Ok(planner.plan)
    }
}

impl Planner<'_> {
    fn install(&mut self, wanted: Wanted, upgrades: bool, only_upgrades: bool) -> Result<()> {
        let met = self.present.iter().any(|package| wanted.is_met_by(self.manager, package));
        if met && !glob::has_wildcard(wanted.name) || only_upgrades {
            if upgrades && wanted.relation.is_empty() {
                self.upgrade(&[wanted]);
            }
            return Ok(());
        }
        let split = self.without_version(wanted);
        let name = self.entry(split.name).map_or(split.name, |entry| &entry.name).to_owned();
        if glob::has_wildcard(&name) {
            return Err(not_simulated(format!("which packages match `{name}`"), ""));
        }
        let Some(mut version) = self.candidate(&name) else {
            self.plan.unavailable.push(wanted.name.to_owned());
            return Ok(());
        };
        if version.is_empty() {
            let is_exact = matches!(split.relation, "=" | "==" | ">=");
            version =
                if is_exact { split.version.trim_end_matches(['*', '.']).into() } else { version };
        } else if !split.accepts(self.manager, &version) {
            let remedy = format!(
                "packages:\n  {}: {{ available: {} }}",
                quoted(&name),
                quoted(split.version)
            );
            return Err(not_simulated(
                format!("whether {name} {} can be had", split.version),
                remedy,
            ));
        }
        if !split.relation.is_empty() || !self.has(&name) {
            self.add(&name, version, false);
        }
        Ok(())
    }

    /// dnf writes a version after a dash, which only a known name tells from the name's own.
    fn without_version<'w>(&self, wanted: Wanted<'w>) -> Wanted<'w> {
        let mut splits = wanted.name.match_indices('-').filter_map(|(at, _)| {
            let (name, version) = wanted.name.split_at(at);
            let version = version
                .strip_prefix('-')
                .filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))?;
            let known = self.entry(name).is_some() || self.host.packages.offered.contains_key(name);
            (known && *self.manager == Manager::Dnf).then_some(Wanted {
                name,
                relation: "=",
                version,
            })
        });
        splits.next().unwrap_or(wanted)
    }

    fn entry(&self, name: &str) -> Option<&crate::catalogue::Entry> {
        self.host.os.catalogue.get(name).filter(|_| !matches!(self.manager, Manager::Pip(_)))
    }

    /// The version on offer: empty if unknown, and `None` if there is no such package.
    fn candidate(&self, name: &str) -> Option<String> {
        match self.manager {
            Manager::Pip(_) => Some(String::new()),
            _ => self.host.candidate(name),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.present.iter().any(|it| it.name == name)
            || self.plan.add.iter().any(|(it, _)| it == name)
    }

    fn add(&mut self, name: &str, version: String, automatic: bool) {
        let needs: Vec<String> =
            self.entry(name).into_iter().flat_map(|it| it.list("needs")).map(Into::into).collect();
        for need in needs {
            if !self.has(&need) {
                self.add(&need, self.candidate(&need).unwrap_or_default(), true);
            }
        }
        self.plan.add.push((name.into(), Installed { version, automatic, ..Installed::default() }));
    }

    /// Of everything, if nothing is named.
    fn upgrade(&mut self, wanted: &[Wanted]) {
        for package in &self.present {
            let named =
                wanted.is_empty() || wanted.iter().any(|it| it.names(self.manager, package));
            let Some(old) =
                self.host.packages.installed.get(&package.name).filter(|it| named && !it.held)
            else {
                continue;
            };
            let version = self.candidate(&package.name).unwrap_or_default();
            if !version.is_empty() && compare_versions(&version, &package.version).is_gt() {
                self.plan.add.push((package.name.clone(), Installed { version, ..old.clone() }));
            }
        }
    }

    fn remove_all(&mut self, wanted: Wanted) {
        let name = self.entry(wanted.name).map_or(wanted.name, |entry| &entry.name).to_owned();
        let wanted = Wanted { name: &name, ..wanted };
        let named = self.present.iter().filter(|package| wanted.is_met_by(self.manager, package));
        let mut pending: Vec<String> = named.map(|package| package.name.clone()).collect();
        while let Some(name) = pending.pop() {
            if !self.plan.remove.contains(&name) {
                pending.extend(self.dependents(&name));
                self.plan.remove.push(name);
            }
        }
    }

    fn remove_orphans(&mut self) {
        let is_orphan = |planner: &Self, name: &String| {
            planner
                .host
                .shelf(planner.manager)
                .and_then(|it| it.get(name))
                .is_some_and(|it| it.automatic)
                && !planner.plan.remove.contains(name)
                && planner.dependents(name).is_empty()
        };
        while let Some(orphan) = self.present.iter().find(|it| is_orphan(self, &it.name)) {
            self.plan.remove.push(orphan.name.clone());
        }
    }

    /// The packages that will stay and that need this one.
    fn dependents(&self, name: &str) -> Vec<String> {
        let staying =
            self.present.iter().map(|it| &it.name).chain(self.plan.add.iter().map(|it| &it.0));
        let needs = |other: &&String| {
            self.entry(other).is_some_and(|it| it.list("needs").any(|need| need == name))
        };
        staying.filter(|other| !self.plan.remove.contains(other)).filter(needs).cloned().collect()
    }
}

impl Host {
    /// The version on offer: empty if unknown, and `None` if there is no such package.
    pub(crate) fn candidate(&self, name: &str) -> Option<String> {
        if let Some(offered) = self.packages.offered.get(name) {
            return offered.clone();
        }
        let catalogue = &self.os.catalogue;
        let Some(entry) = catalogue.get(name) else {
            let foreign = texts(&self.os.data, "unavailable").any(|it| it == name);
            return (!foreign && !name.is_empty() && !name.contains([' ', ','])).then(String::new);
        };
        let lacking = |source| {
            catalogue.get(source).is_some_and(|it| it.version.is_some())
                && !self.has_package(source)
        };
        entry.version.clone().filter(|_| !entry.list("from").any(lacking))
    }
}
