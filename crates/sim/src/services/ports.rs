//! The TCP ports that services open.

use understudy_value::Value;

use super::Activity;
use crate::Host;
use crate::catalogue::texts;

impl Host {
    /// The ports that a service would open now. `None` if nobody has said.
    pub(super) fn configured_ports(&self, id: &str) -> Option<Vec<u16>> {
        if let Some(ports) = self.services.get(id).and_then(|it| it.declared_ports.clone()) {
            return Some(ports);
        }
        let Some(name) = id.strip_suffix(".service") else {
            return (!id.ends_with(".socket")).then(Vec::new);
        };
        let offer = self.os.catalogue.service(name)?;
        let mut listen = texts(offer.data, "listen");
        let setting = listen.next().unwrap_or_default();
        let files = listen.flat_map(|path| {
            let inside = self.names_in(path).into_iter().map(move |name| format!("{path}/{name}"));
            inside.chain([path.to_owned()])
        });
        let mut ports: Vec<u16> = files
            .flat_map(|path| ports_in(self.files.text(&path).unwrap_or_default(), setting))
            .collect();
        if ports.is_empty() {
            let usual = offer.data.get("ports").map_or(&[][..], Value::listed);
            ports.extend(usual.iter().filter_map(|port| u16::try_from(port.as_int()?).ok()));
        }
        ports.sort_unstable();
        ports.dedup();
        Some(ports)
    }

    /// The running service that holds a port.
    pub(crate) fn listener(&self, port: u16) -> Option<&String> {
        self.running()
            .find(|(_, ports)| ports.is_some_and(|it| it.contains(&port)))
            .map(|(id, _)| id)
    }

    /// Each running service with its ports, if they are known.
    pub(crate) fn running(&self) -> impl Iterator<Item = (&String, Option<&Vec<u16>>)> {
        let running = self.services.iter().filter(|(_, it)| it.activity == Activity::Running);
        running.map(|(id, service)| (id, service.open_ports.as_ref()))
    }

    /// Whether some service would open this port if it ran.
    pub(crate) fn is_a_service_port(&self, port: u16) -> bool {
        self.units()
            .iter()
            .any(|(id, _)| self.configured_ports(id).is_some_and(|it| it.contains(&port)))
    }
}

/// Reads lines such as `listen [::]:80 ssl;` and `port = 5432`, outside Apache's conditional sections.
fn ports_in(configuration: &str, setting: &str) -> Vec<u16> {
    let mut conditional = false;
    let mut ports = Vec::new();
    for line in configuration.lines().filter_map(|line| line.split('#').next()) {
        conditional = (conditional || line.contains("<IfModule")) && !line.contains("</IfModule");
        for statement in line.split([';', '{']).filter(|_| !conditional) {
            let mut words = statement.split([' ', '\t', '=', '"']).filter(|word| !word.is_empty());
            if words.next().is_some_and(|word| word.eq_ignore_ascii_case(setting)) {
                ports.extend(
                    words
                        .next()
                        .and_then(|address| address.rsplit(':').next()?.parse::<u16>().ok()),
                );
            }
        }
    }
    ports
}
