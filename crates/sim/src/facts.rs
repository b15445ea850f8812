//! A simulated host's account of itself, drawn from its files and its preset.

use std::net::{IpAddr, Ipv4Addr};

use understudy_system::{Accounts, Address, Disk, Facts, Interface, Kernel, Mount, Python};
use understudy_system::{Result, Route, Survey, Topics};

use crate::catalogue::{text, texts};
use crate::{Host, Session};

const HOSTNAME: &str = "/proc/sys/kernel/hostname";
const GIB: u64 = 1 << 30;

impl Facts for Session {
    fn survey(&self, _: Topics) -> Result<Survey> {
        let user = self.user(&self.identity.uid.to_string())?;
        let host = self.host();
        let file = |path: &&str| Some((path.to_string(), host.files.text(path)?.to_owned()));
        let python = Python {
            executable: format!("/usr/bin/python{}", host.os.series("python")),
            version: text(&host.os.data, "python").into(),
        };
        let [a, b, ..] = host.ip().octets();
        Ok(Survey {
            kernel: host.kernel(),
            time_zone: "UTC".into(),
            fqdn: host.fqdn().into(),
            files: Survey::FILES.iter().filter_map(file).collect(),
            init: host.os.init,
            first_process: host.files.text("/proc/1/comm").unwrap_or_default().trim().into(),
            package_manager: host.os.manager.clone(),
            markers: Survey::MARKERS
                .iter()
                .filter(|it| host.files.get(it).is_some())
                .map(|&it| it.into())
                .collect(),
            user,
            python: host.has_package("python3").then_some(python),
            guest_of: Some("kvm".into()),
            mounts: host.mounts(),
            disks: vec![Disk {
                name: "vda".into(),
                sectors: 20 * GIB / 512,
                partitions: vec![("vda1".into(), 20 * GIB / 512 - 2048)],
                ..Disk::default()
            }],
            interfaces: host.interfaces(),
            routes: vec![Route {
                interface: "eth0".into(),
                source: host.ip().into(),
                gateway: Some(format!("{a}.{b}.0.1")),
            }],
            overrides: (*host.facts).clone(),
        })
    }
}

impl Host {
    pub(crate) fn hostname(&self) -> &str {
        self.files.text(HOSTNAME).map_or("localhost", str::trim)
    }

    pub(crate) fn set_hostname(&mut self, name: &str) {
        self.rewrite(HOSTNAME, format!("{name}\n"));
    }

    /// The first name on the line of `/etc/hosts` that has the host's own.
    pub(crate) fn fqdn(&self) -> &str {
        let line =
            self.hosts_lines().find(|words| words.iter().skip(1).any(|it| *it == self.hostname()));
        line.and_then(|words| words.get(1).copied()).unwrap_or(self.hostname())
    }

    pub(crate) fn ip(&self) -> Ipv4Addr {
        self.address.unwrap_or(Ipv4Addr::new(10, 0, 0, 10))
    }

    pub(crate) fn kernel(&self) -> Kernel {
        let mut words = texts(&self.os.data, "kernel").map(String::from);
        Kernel {
            system: "Linux".into(),
            node: self.hostname().into(),
            release: words.next().unwrap_or_default(),
            machine: "x86_64".into(),
            version: words.next().unwrap_or_default(),
        }
    }

    fn mounts(&self) -> Vec<Mount> {
        let mount = |mut mount: Mount| {
            mount.space = (mount.path == "/").then_some((20 * GIB, 17 * GIB));
            mount
        };
        self.files
            .text("/proc/mounts")
            .unwrap_or_default()
            .lines()
            .filter_map(Mount::parse)
            .map(mount)
            .collect()
    }

    fn interfaces(&self) -> Vec<Interface> {
        let [a, b, c, d] = self.ip().octets();
        let interface = |name: &str, mac: &str, mtu, ip: Ipv4Addr, prefix, broadcast| Interface {
            name: name.into(),
            mac: mac.into(),
            mtu,
            active: true,
            loopback: ip.is_loopback(),
            addresses: vec![Address {
                ip: IpAddr::V4(ip),
                prefix,
                broadcast,
                scope: String::new(),
            }],
        };
        vec![
            interface(
                "eth0",
                &format!("52:54:00:{b:02x}:{c:02x}:{d:02x}"),
                1500,
                self.ip(),
                16,
                format!("{a}.{b}.255.255"),
            ),
            interface("lo", "", 65_536, Ipv4Addr::LOCALHOST, 8, String::new()),
        ]
    }
}
