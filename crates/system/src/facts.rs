//! What a host says of itself. The `setup` module gives it Ansible's names.

use std::collections::BTreeMap;
use std::net::IpAddr;

use understudy_value::Map;

use crate::{Init, Manager, Result};

pub trait Facts {
    fn survey(&self, topics: Topics) -> Result<Survey>;
}

/// The parts of a survey that cost something. The rest is always there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Topics {
    pub hardware: bool,
    pub network: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub kernel: Kernel,
    pub fqdn: String,
    /// Abbreviated, as in `UTC`.
    pub time_zone: String,
    /// Small descriptive files by path, such as `/etc/os-release`: those of [`Survey::FILES`].
    pub files: BTreeMap<String, String>,
    pub init: Init,
    /// The name of process 1.
    pub first_process: String,
    pub package_manager: Option<Manager>,
    /// Which of [`Survey::MARKERS`] exist.
    pub markers: Vec<String>,
    pub user: Option<crate::User>,
    pub python: Option<Python>,
    /// The hypervisor or container that the host runs in.
    pub guest_of: Option<String>,
    pub mounts: Vec<Mount>,
    pub disks: Vec<Disk>,
    pub interfaces: Vec<Interface>,
    /// The way out, for each IP version that has one.
    pub routes: Vec<Route>,
    /// Facts to report whatever the rest says, without the `ansible_` prefix.
    pub overrides: Map,
}

impl Survey {
    pub const FILES: &[&str] = &[
        "/etc/os-release",
        "/etc/debian_version",
        "/etc/redhat-release",
        "/etc/alpine-release",
        "/etc/lsb-release",
        "/etc/machine-id",
        "/etc/resolv.conf",
        "/etc/selinux/config",
        "/etc/ssh/ssh_host_ecdsa_key.pub",
        "/etc/ssh/ssh_host_ed25519_key.pub",
        "/etc/ssh/ssh_host_rsa_key.pub",
        "/proc/cmdline",
        "/proc/cpuinfo",
        "/proc/loadavg",
        "/proc/meminfo",
        "/proc/sys/crypto/fips_enabled",
        "/proc/uptime",
        "/sys/class/dmi/id/bios_vendor",
        "/sys/class/dmi/id/bios_version",
        "/sys/class/dmi/id/product_name",
        "/sys/class/dmi/id/product_serial",
        "/sys/class/dmi/id/product_uuid",
        "/sys/class/dmi/id/product_version",
        "/sys/class/dmi/id/sys_vendor",
        "/sys/fs/selinux/enforce",
    ];

    pub const MARKERS: &[&str] =
        &["/usr/bin/dnf5", "/usr/bin/lsb_release", "/sbin/vgs", "/sys/kernel/security/apparmor"];

    pub fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(|text| text.trim_end())
    }

    pub fn has(&self, marker: &str) -> bool {
        self.markers.iter().any(|it| it == marker)
    }
}

/// What `uname` says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kernel {
    pub system: String,
    pub node: String,
    pub release: String,
    pub machine: String,
    pub version: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Python {
    pub executable: String,
    pub version: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mount {
    pub path: String,
    pub device: String,
    pub kind: String,
    pub options: String,
    /// Bytes in all, and bytes available.
    pub space: Option<(u64, u64)>,
}

impl Mount {
    /// From a line of `/proc/mounts`.
    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split(' ').map(|field| field.replace("\\040", " "));
        let [device, path, kind, options] = [(); 4].map(|()| fields.next());
        Some(Self { device: device?, path: path?, kind: kind?, options: options?, space: None })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Disk {
    pub name: String,
    /// Of 512 bytes.
    pub sectors: u64,
    pub rotational: bool,
    pub removable: bool,
    pub partitions: Vec<(String, u64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    pub name: String,
    pub mac: String,
    pub mtu: u32,
    pub active: bool,
    pub loopback: bool,
    pub addresses: Vec<Address>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub ip: IpAddr,
    pub prefix: u8,
    pub broadcast: String,
    pub scope: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub interface: String,
    pub source: IpAddr,
    pub gateway: Option<String>,
}
