//! Finding and reading the file that defines a service.

use std::collections::BTreeSet;

use understudy_system::{Init, Manager, ServiceAction};
use understudy_text::path::basename;

use crate::Host;
use crate::catalogue::{Offer, text};
use crate::files::{Content, Node};

pub(super) const LOCAL: &str = "/etc/systemd/system";
const VENDOR: &str = "/usr/lib/systemd/system";
const FOLDERS: [&str; 3] = [LOCAL, "/run/systemd/system", VENDOR];
const KINDS: [&str; 9] =
    ["service", "socket", "timer", "target", "mount", "automount", "path", "swap", "slice"];
/// Stands in for the definition of an init script, which says none of this.
const SCRIPT: &str = "ExecReload=\nWantedBy=multi-user.target\n";

pub(super) struct UnitFile {
    /// Its own name, whichever alias found it.
    pub id: String,
    pub path: String,
    pub masked: bool,
    text: String,
}

pub(crate) fn full_name(name: &str) -> String {
    match name.rsplit_once('.') {
        Some((_, kind)) if KINDS.contains(&kind) => name.to_owned(),
        _ => format!("{name}.service"),
    }
}

impl UnitFile {
    pub(super) fn find(host: &Host, name: &str) -> Option<Self> {
        let id = full_name(name);
        let template = id
            .split_once('@')
            .zip(id.rsplit_once('.'))
            .map(|((stem, _), (_, kind))| format!("{stem}@.{kind}"));
        let names = [Some(&id), template.as_ref()].into_iter().flatten();
        let units = names.flat_map(|name| FOLDERS.map(|folder| format!("{folder}/{name}")));
        let script = format!("/etc/init.d/{}", id.trim_end_matches(".service"));
        let path = units
            .chain([script.clone()])
            .find(|path| host.files.get(path).is_some_and(|it| !it.is_dir()))?;
        let masked = host.files.get(&path)?.content == Content::Null;
        let id = match &host.files.get_unfollowed(&path)?.content {
            Content::Link(target) if !masked && path != script => basename(target).to_owned(),
            _ => id,
        };
        let text = if path == script { SCRIPT } else { host.files.text(&path).unwrap_or(SCRIPT) };
        Some(Self { id, masked, text: text.to_owned(), path })
    }

    pub(super) fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let pairs = self.text.lines().filter_map(|line| line.split_once('='));
        pairs.filter(move |(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    }

    /// The links that enabling it makes.
    pub(super) fn links(&self, host: &Host) -> Vec<String> {
        let id = &self.id;
        if host.os.init == Init::OpenRc {
            return vec![format!("/etc/runlevels/default/{}", id.trim_end_matches(".service"))];
        }
        let words = |key| self.values(key).flat_map(str::split_whitespace);
        (words("WantedBy").map(|target| format!("{LOCAL}/{target}.wants/{id}")))
            .chain(words("RequiredBy").map(|target| format!("{LOCAL}/{target}.requires/{id}")))
            .chain(words("Alias").map(|alias| format!("{LOCAL}/{alias}")))
            .collect()
    }

    pub(super) fn enablement(&self, host: &Host) -> &'static str {
        let links = self.links(host);
        match links.iter().any(|link| host.files.get_unfollowed(link).is_some()) {
            _ if self.masked => "masked",
            true => "enabled",
            false if links.is_empty() => "static",
            false => "disabled",
        }
    }
}

impl Host {
    pub(super) fn unit_names(&self) -> BTreeSet<String> {
        let units = FOLDERS
            .iter()
            .flat_map(|folder| self.names_in(folder))
            .filter(|name| full_name(name) == *name);
        units.chain(self.names_in("/etc/init.d").iter().map(|name| full_name(name))).collect()
    }

    pub(crate) fn add_service(&mut self, offer: Offer) {
        if self.os.manager != Some(Manager::Dnf) && !offer.name.starts_with("systemd-") {
            self.files.put(&format!("/etc/init.d/{}", offer.name), Node::program());
        }
        if self.os.init == Init::Systemd {
            let about =
                Some(text(offer.data, "about")).filter(|it| !it.is_empty()).unwrap_or(offer.name);
            let reload =
                if offer.is("reload") { "ExecReload=/bin/kill -HUP $MAINPID\n" } else { "" };
            let aliases = text(offer.data, "alias").split_whitespace();
            let aliases: String = aliases.map(|alias| format!("Alias={alias}.service\n")).collect();
            let install =
                if offer.is("static") { "" } else { "[Install]\nWantedBy=multi-user.target\n" };
            let unit =
                format!("[Unit]\nDescription={about}\n\n[Service]\n{reload}\n{install}{aliases}");
            self.files.put(&format!("{VENDOR}/{}", full_name(offer.name)), Node::file(unit));
        }
    }

    pub(crate) fn remove_service(&mut self, offer: Offer) {
        for action in [ServiceAction::Stop, ServiceAction::Disable] {
            self.control(offer.name, action).ok();
        }
        self.files.put_absent(&format!("/etc/init.d/{}", offer.name));
        if self.os.init == Init::Systemd {
            self.files.put_absent(&format!("{VENDOR}/{}", full_name(offer.name)));
        }
    }
}
