//! Fresh hosts, one for each operating system in `data/presets.yml`.

use std::net::Ipv4Addr;
use std::sync::Arc;

use sha1::{Digest, Sha1};
use understudy_system::{Init, Manager};
use understudy_value::Value;

use crate::Host;
use crate::catalogue::{Catalogue, Path, pairs, read, text, texts};
use crate::files::Node;
use crate::packages::Installed;

/// The first is the default.
pub const NAMES: &[&str] =
    &["debian-12", "debian-13", "ubuntu-24.04", "rocky-9", "fedora-43", "alpine-3.22"];

/// What all the hosts of one preset share.
#[derive(Debug, Default)]
pub struct Os {
    pub name: &'static str,
    pub(crate) manager: Option<Manager>,
    pub(crate) init: Init,
    pub(crate) catalogue: Catalogue,
    pub(crate) data: Value,
}

/// Building one takes some milliseconds and cloning it next to nothing. A name without its
/// release, such as `rocky`, gives the first of that name.
pub fn fresh(os: &str) -> Option<Host> {
    let name = NAMES.iter().find(|name| **name == os || name.split('-').next() == Some(os))?;
    let os = Arc::new(Os::load(name)?);
    let mut host = Host { os: os.clone(), ..Host::bare() };
    let shadow = format!("root:*:20000:0:99999:7:::\n{}:!:20000:0:99999:7:::\n", host.login);
    let linux = read(include_str!("../data/linux.yml"));
    Path::all(Some(&linux)).for_each(|path| path.put(&mut host));
    host.files.put("/etc/shadow", Node::file(shadow).mode(0o640).owner(0, 42));
    for name in text(&os.data, "libraries").split_whitespace() {
        Arc::make_mut(&mut host.packages).installed.insert(name.into(), Installed::default());
    }
    texts(&os.data, "installed").for_each(|name| host.preinstall(name, None));
    Path::all(os.data.get("paths")).for_each(|path| path.put(&mut host));
    for program in os.catalogue.entries().flat_map(|entry| entry.programs()) {
        if host.files.get(&program).is_none() {
            host.files.put_absent(&program);
        }
    }
    host.furnish_login();
    host.note_index_refreshed();
    Some(host)
}

impl Os {
    fn load(name: &'static str) -> Option<Self> {
        let data = read(include_str!("../data/presets.yml")).get(name)?.clone();
        let (source, manager, init) = match text(&data, "catalogue") {
            "debian" => (include_str!("../data/debian.yml"), Manager::Apt, Init::Systemd),
            "redhat" => (include_str!("../data/redhat.yml"), Manager::Dnf, Init::Systemd),
            _ => (include_str!("../data/alpine.yml"), Manager::Apk, Init::OpenRc),
        };
        let source = pairs(data.get("series")).fold(source.to_owned(), |source, (key, value)| {
            source.replace(&format!("${key}"), value.as_str().unwrap_or_default())
        });
        let catalogue = Catalogue::new(&source, data.get("column")?.as_int()?.try_into().ok()?);
        Some(Self { name, manager: Some(manager), init, catalogue, data })
    }

    pub(crate) fn series(&self, name: &str) -> &str {
        self.data.get("series").map_or("", |series| text(series, name))
    }
}

impl Host {
    /// Gives a fresh host its inventory name, and the host name and address that follow from it.
    /// `index` counts the hosts, so that no two share an address.
    pub fn christen(&mut self, name: &str, index: usize) {
        let [.., high, low] = (index + 11).to_be_bytes();
        let address = name.parse::<Ipv4Addr>().ok();
        let fqdn = if address.is_some() { name.replace('.', "-") } else { name.to_owned() };
        let short = fqdn.split('.').next().unwrap_or_default();
        let names = if short == fqdn { fqdn.clone() } else { format!("{fqdn} {short}") };
        let hosts = format!("127.0.0.1 localhost\n127.0.1.1 {names}\n::1 localhost\n");
        let id = hex::encode(Sha1::digest(name).iter().take(16).copied().collect::<Vec<_>>());
        self.name = name.to_owned();
        self.address = Some(address.unwrap_or(Ipv4Addr::new(10, 0, high, low)));
        self.files.put("/etc/hostname", Node::file(format!("{short}\n")));
        self.files.put("/etc/hosts", Node::file(hosts));
        self.files.put("/etc/machine-id", Node::file(id + "\n").mode(0o444));
        self.set_hostname(short);
    }

    /// Replaces a file's text, and keeps its mode and owner.
    pub(crate) fn rewrite(&mut self, path: &str, text: impl Into<Vec<u8>>) {
        let (mode, uid, gid) =
            self.files.get(path).map_or((0o644, 0, 0), |it| (it.mode, it.uid, it.gid));
        self.files
            .put(path, Node::file(text).mode(mode).owner(uid, gid).dated(self.clock.timestamp()));
    }

    /// The names in a folder that are known to be there.
    pub(crate) fn names_in(&self, folder: &str) -> Vec<String> {
        let folder = self.files.get(folder).and_then(Node::as_directory);
        folder.into_iter().flat_map(|it| it.entries()).map(|(name, _)| name.to_owned()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_package_of_every_preset_installs_with_what_it_needs() {
        for name in NAMES {
            let host = fresh(name).unwrap();
            let mut needed: Vec<&str> = texts(&host.os.data, "installed").collect();
            for entry in host.os.catalogue.entries().filter(|entry| entry.version.is_some()) {
                let mut copy = host.clone();
                copy.preinstall(&entry.name, None);
                assert!(
                    entry.programs().all(|path| copy.files.get(&path).is_some()),
                    "{}",
                    entry.name
                );
                needed.extend(entry.list("needs"));
            }
            for package in needed {
                let version =
                    host.os.catalogue.get(package).and_then(|entry| entry.version.as_ref());
                assert!(version.is_some(), "{name} lacks {package}");
            }
        }
    }
}
