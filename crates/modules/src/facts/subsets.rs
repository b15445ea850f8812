//! The groups of facts that `gather_subset` chooses among.

use itertools::Itertools;
use understudy_system::Survey;

use super::{basics, distribution, hardware, network};
use crate::framework::*;

pub(super) struct Subset {
    pub name: &'static str,
    /// Other names that select it.
    others: &'static str,
    /// The subsets that come with it.
    needs: &'static str,
    /// Whether `min` includes it.
    minimal: bool,
    pub gather: Gather,
}

type Gather = fn(&Survey, &Host) -> Map;

const fn minimal(name: &'static str, others: &'static str, gather: Gather) -> Subset {
    Subset { name, others, needs: "", minimal: true, gather }
}

const fn extra(name: &'static str, others: &'static str, gather: Gather) -> Subset {
    Subset { name, others, needs: "", minimal: false, gather }
}

const SUBSETS: &[Subset] = &[
    minimal(
        "platform",
        "system kernel kernel_version machine python_version architecture machine_id",
        basics::platform,
    ),
    minimal(
        "distribution",
        "distribution_version distribution_release distribution_major_version os_family",
        distribution::gather,
    ),
    minimal("lsb", "", distribution::lsb),
    minimal("apparmor", "", basics::apparmor),
    minimal("cmdline", "", basics::kernel_arguments),
    minimal("date_time", "", basics::date_time),
    minimal("dns", "", basics::dns),
    minimal("env", "", basics::environment),
    minimal("fips", "", basics::fips),
    // It can fail, so `setup` gathers it itself.
    minimal("local", "", |_, _| Map::new()),
    minimal("python", "", basics::python),
    minimal("selinux", "", basics::selinux),
    minimal(
        "ssh_pub_keys",
        "ssh_host_pub_keys ssh_host_key_dsa_public ssh_host_key_rsa_public ssh_host_key_ecdsa_public ssh_host_key_ed25519_public",
        basics::host_keys,
    ),
    minimal(
        "user",
        "user_id user_uid user_gid user_gecos user_dir user_shell real_user_id effective_user_id effective_group_ids",
        basics::user,
    ),
    Subset { needs: "distribution", ..minimal("pkg_mgr", "", basics::package_manager) },
    Subset {
        needs: "platform distribution",
        ..minimal("service_mgr", "", basics::service_manager)
    },
    Subset {
        needs: "platform",
        ..extra(
            "hardware",
            "processor processor_cores processor_count mounts devices",
            hardware::gather,
        )
    },
    Subset {
        needs: "platform distribution",
        ..extra(
            "network",
            "interfaces default_ipv4 default_ipv6 all_ipv4_addresses all_ipv6_addresses",
            network::gather,
        )
    },
    extra(
        "virtual",
        "virtualization_type virtualization_role virtualization_tech_guest virtualization_tech_host",
        hardware::virtualization,
    ),
    extra("loadavg", "", hardware::load),
    // Ansible has these too. They are accepted, and give no fact.
    extra(
        "caps",
        "system_capabilities system_capabilities_enforced chroot is_chroot facter ohai fibre_channel_wwn iscsi nvme systemd",
        |_, _| Map::new(),
    ),
];

impl Subset {
    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.others.split_whitespace().chain([self.name])
    }
}

/// `min` is implied, and a subset that is asked for by name outweighs any `!`.
pub(super) fn choose(asked: &[&str]) -> Outcome<Vec<&'static Subset>> {
    let known = || SUBSETS.iter().flat_map(Subset::names).chain(["all"]);
    if let Some(bad) = asked
        .iter()
        .find(|name| !name.starts_with('!') && **name != "min" && !known().any(|it| it == **name))
    {
        return fail!(
            "Bad subset '{bad}' given to Ansible. gather_subset options allowed: {}",
            known().sorted().join(", ")
        );
    }
    let is_chosen = |subset: &&Subset| {
        let group = if subset.minimal { "min" } else { "all" };
        let barred = asked.iter().any(|name| {
            name.strip_prefix('!').is_some_and(|name| name == subset.name || name == group)
        });
        let implied = subset.minimal || asked.is_empty() || asked.contains(&"all");
        subset.names().any(|name| asked.contains(&name)) || implied && !barred
    };
    let chosen = SUBSETS.iter().filter(is_chosen);
    let names: Vec<&str> =
        chosen.flat_map(|subset| subset.needs.split(' ').chain([subset.name])).collect();
    Ok(SUBSETS.iter().filter(|subset| names.contains(&subset.name)).collect())
}
