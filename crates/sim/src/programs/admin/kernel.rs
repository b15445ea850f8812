//! `modprobe` and `lsmod`

use understudy_system::Result;

use crate::programs::Table;
use crate::{Host, Process};

pub(super) const PROGRAMS: Table = &[("lsmod", lsmod), ("modprobe", modprobe)];

const MODULES: &str = "/proc/modules";

/// What every preset's kernel has as a module. Of any other name we know nothing.
const KNOWN: &str = "8021q bonding br_netfilter bridge dm_crypt dummy ip_tables ip_vs ip_vs_rr ip_vs_sh ip_vs_wrr \
    ip6_tables iptable_filter iptable_nat nf_conntrack nf_nat nfs nfsd overlay tun veth vxlan wireguard";

fn modprobe(p: &mut Process) -> Result<i32> {
    let options = p.options("r|remove n|dry-run q|quiet show-depends")?;
    let name = options.operands.first().map(|name| name.replace('-', "_")).unwrap_or_default();
    if !KNOWN.split_whitespace().any(|known| known == name) {
        return p.beyond();
    } else if options.has("show-depends") {
        p.println(format!("insmod {name}.ko"));
    } else if !options.has("n") && !p.is_root() {
        return p.fail(1, format!("ERROR: could not insert '{name}': Operation not permitted"));
    } else if !options.has("n") {
        let (old, line) = (p.state(MODULES), entry(&name));
        let new = if options.has("r") {
            old.replace(&line, "")
        } else if old.contains(&line) {
            return Ok(0);
        } else {
            line + &old
        };
        p.session.host_mut().rewrite(MODULES, new);
    }
    Ok(0)
}

fn entry(name: &str) -> String {
    format!("{name} 16384 0 - Live 0x0000000000000000\n")
}

pub(super) fn load_at_boot(host: &mut Host) {
    let folder = "/etc/modules-load.d";
    let paths = host.names_in(folder).into_iter().map(|name| format!("{folder}/{name}"));
    let lists: Vec<&str> =
        paths.chain(["/etc/modules".into()]).filter_map(|path| host.files.text(&path)).collect();
    let is_listed =
        |name: &&str| lists.iter().flat_map(|list| list.lines()).any(|line| line.trim() == *name);
    host.rewrite(
        MODULES,
        KNOWN.split_whitespace().filter(is_listed).map(entry).collect::<String>(),
    );
}

fn lsmod(p: &mut Process) -> Result<i32> {
    p.println("Module                  Size  Used by");
    for name in p.state(MODULES).lines().filter_map(|line| line.split(' ').next()) {
        p.println(format!("{name:<22} 16384  0"));
    }
    Ok(0)
}
