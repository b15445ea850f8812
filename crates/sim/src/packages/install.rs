//! Putting a package's accounts, files and services on a host, and taking them off.

use std::sync::Arc;

use understudy_system::{AccountChange, Manager, ServiceAction, UserSettings};

use super::Installed;
use crate::Host;
use crate::catalogue::Entry;
use crate::files::Node;

/// Parts of a package's name that say nothing of its files.
const COMMON_WORDS: [&str; 12] = [
    "base", "bin", "cli", "client", "common", "core", "data", "default", "dev", "server", "tools",
    "utils",
];

impl Host {
    /// Installs a package as if long ago: whatever it enables is running.
    pub(crate) fn preinstall(&mut self, name: &str, version: Option<&str>) {
        let os = self.os.clone();
        let entry = os.catalogue.get(name);
        for need in entry.iter().flat_map(|entry| entry.list("needs")) {
            if !self.has_package(need) {
                self.preinstall(need, None);
                Arc::make_mut(&mut self.packages)
                    .installed
                    .entry(need.into())
                    .and_modify(|it| it.automatic = true);
            }
        }
        let name = entry.map_or(name, |entry| &entry.name);
        let version = version.or(entry.and_then(|entry| entry.version.as_deref()));
        self.install(
            name,
            Installed {
                version: version.unwrap_or_default().into(),
                described: true,
                ..Installed::default()
            },
        );
        for offer in entry.into_iter().flat_map(Entry::services).filter(|offer| !offer.is("idle")) {
            self.control(offer.name, ServiceAction::Start).ok();
        }
    }

    pub(super) fn install(&mut self, name: &str, mut installed: Installed) {
        let os = self.os.clone();
        let entry = os.catalogue.get(name);
        let is_new = !self.has_package(name);
        installed.opaque = match self.packages.installed.get(name).filter(|_| !is_new) {
            Some(old) => old.opaque,
            None => entry.is_none() && !self.packages.plain.contains(name),
        };
        Arc::make_mut(&mut self.packages).installed.insert(name.into(), installed);
        match entry.filter(|_| is_new) {
            Some(entry) => self.unpack(entry),
            None if is_new && !self.packages.plain.contains(name) => {
                self.doubt_opaque_packages();
                self.doubt_programs();
            }
            None => {}
        }
    }

    fn unpack(&mut self, entry: &Entry) {
        for group in entry.list("groups") {
            let (name, gid) = group.split_once(' ').unwrap_or((group, ""));
            self.add_system_group(name, gid.parse().ok());
        }
        entry.list("users").for_each(|user| self.add_system_user(user));
        entry.programs().for_each(|path| self.files.put(&path, Node::program()));
        for path in entry.paths() {
            // Configuration that is already there wins, as under dpkg's --force-confold.
            if self.files.get_unfollowed(path.name()).is_none() || !is_kept(path.name()) {
                path.put(self);
            }
        }
        for offer in entry.services() {
            self.add_service(offer);
            if !offer.is("idle") {
                self.control(offer.name, ServiceAction::Enable).ok();
            }
            // Debian alone starts what it installs. A service that cannot start does not undo that.
            if !offer.is("idle")
                && self.os.manager == Some(Manager::Apt)
                && self.may_start_services()
            {
                self.control(offer.name, ServiceAction::Start).ok();
            }
        }
    }

    fn may_start_services(&self) -> bool {
        self.files.text("/usr/sbin/policy-rc.d").is_none_or(|script| !script.contains("exit 101"))
    }

    /// An account that is already there is left as it is.
    fn add_system_group(&mut self, name: &str, gid: Option<u32>) {
        self.alter_account(name, &AccountChange::AddGroup { gid, system: true, non_unique: false })
            .ok();
    }

    fn add_system_user(&mut self, written: &str) {
        let word = |index| written.split(' ').nth(index);
        let (name, uid) = (word(0).unwrap_or_default(), word(2).and_then(|uid| uid.parse().ok()));
        self.add_system_group(name, uid);
        let settings = UserSettings {
            uid,
            system: true,
            group: self.gid_of(name).or(uid).map(|gid| gid.to_string()),
            home: word(1).map(Into::into),
            shell: Some(word(3).unwrap_or("/usr/sbin/nologin").into()),
            ..UserSettings::default()
        };
        self.alter_account(name, &AccountChange::AddUser(settings)).ok();
    }

    pub(crate) fn uninstall(&mut self, name: &str, purge: bool) {
        let os = self.os.clone();
        let entry = os.catalogue.get(name);
        let mut leaves_configuration = false;
        for entry in entry.iter() {
            entry.services().for_each(|offer| self.remove_service(offer));
            entry.programs().for_each(|path| self.files.put_absent(&path));
            for path in entry.paths().collect::<Vec<_>>().iter().rev().map(|path| path.name()) {
                let is_shared = !self.names_in(path).is_empty();
                if !is_shared && (purge && path.starts_with("/etc/") || !is_kept(path)) {
                    self.files.put_absent(path);
                }
                leaves_configuration |= !purge && path.starts_with("/etc/");
            }
        }
        let installed = &mut Arc::make_mut(&mut self.packages).installed;
        match installed
            .get_mut(name)
            .filter(|_| leaves_configuration && os.manager == Some(Manager::Apt))
        {
            Some(package) => package.residual = true,
            None => drop(installed.remove(name)),
        }
        self.doubt_opaque_packages();
    }

    /// A package's files and accounts are mostly named after it, as `/etc/bind` after `bind9-utils`.
    /// Its programs may have any name, and it may need a package that brings more.
    fn doubt_opaque_packages(&mut self) {
        let opaque = self.packages.installed.iter().filter(|(_, package)| package.opaque);
        let stems = opaque.flat_map(|(name, _)| {
            let words = name.split(|it: char| !it.is_ascii_alphabetic());
            words
                .filter(|word| word.len() > 2 && !COMMON_WORDS.contains(word))
                .chain([name.as_str()])
        });
        self.files.doubted = stems.map(Into::into).collect();
    }

    fn doubt_programs(&mut self) {
        self.files.put("/usr/bin", Node::unknown_directory());
        self.files.put("/usr/sbin", Node::unknown_directory());
        let os = self.os.clone();
        os.catalogue
            .entries()
            .flat_map(Entry::programs)
            .for_each(|path| self.files.forget_absence(&path));
    }

    /// Whether a package outside the catalogue may have made this account.
    pub(crate) fn may_hold_unknown(&self, name: &str) -> bool {
        self.files.doubts(name) && !self.absent_accounts.iter().any(|it| it == name)
    }
}

/// Configuration and data outlive their package.
fn is_kept(path: &str) -> bool {
    path.starts_with("/etc/") || path.starts_with("/var/")
}
