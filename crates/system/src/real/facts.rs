//! The survey of a host, in one round trip: a script prints every line under a label.

use std::collections::BTreeMap;

use super::Real;
use super::packages::MANAGERS;
use super::services::INITS;
use crate::{Accounts, Address, Command, Disk, Error, Facts, Init, Interface, Kernel, Machine};
use crate::{Mount, Python, Result, Route, Survey, Topics, User, find_entry};

const CONTAINERS: [(&str, &str); 2] = [("/.dockerenv", "docker"), ("/run/.containerenv", "podman")];
const OTHER_FILES: &str = "/etc/passwd /proc/1/comm /run/systemd/container";
const BASICS: &str = r#"
echo '#uname'; uname -snrvm
echo '#fqdn'; hostname -f
echo '#container'; grep -sao 'container=[a-z-]*' /proc/1/environ
echo '#zone'; date +%Z
echo '#python'; for p in /usr/bin/python3.[0-9] /usr/bin/python3.[0-9][0-9]; do
  [ "$p" -ef /usr/bin/python3 ] && echo "$p" && "$p" -V && break
done
"#;
const HARDWARE_FILES: &str = "/proc/mounts /sys/block/*/size /sys/block/*/removable \
    /sys/block/*/queue/rotational /sys/block/*/*[0-9]/size";
/// Local file systems only: asking a lost NFS server for its size never ends.
const HARDWARE: &str = "echo '#df'; df -Pkl || timeout 10 df -Pk\n";
const NETWORK_FILES: &str = "/sys/class/net/*/address /sys/class/net/*/mtu /sys/class/net/*/operstate /sys/class/net/*/type";
/// `route get` only consults the table: nothing is sent to these documentation addresses.
/// `ip` is slow to start, so it gets all three questions at once, unless it is busybox's.
const NETWORK: &str = r#"
questions() { printf '%s\n' addr 'route get 203.0.113.254' 'route get 2001:db8:ffff::1'; }
told=$(questions | ip -o -force -batch -)
[ "$told" ] || told=$(questions | while read -r words; do ip -o $words; done)
printf '#network\n%s\n' "$told"
"#;

impl<M: Machine> Facts for Real<M> {
    fn survey(&self, topics: Topics) -> Result<Survey> {
        let output = self.query(&Command::tool(self.identity(), ["sh", "-c", &script(topics)]))?;
        let text = output.out();
        let answers = Answers::parse(&text);
        let kernel = answers
            .first("uname")
            .and_then(kernel)
            .ok_or_else(|| Error::Other(format!("could not gather facts: {}", output.err())))?;
        let exists = |path: &str| answers.get("exists").contains(&path);
        let uid = self.identity().uid.to_string();
        let user = find_entry(&answers.get("/etc/passwd").join("\n"), "passwd", &uid)
            .and_then(User::parse);
        let files = Survey::FILES.iter().filter(|path| !answers.get(path).is_empty());
        let container = CONTAINERS.iter().find(|(path, _)| exists(path)).map(|(_, name)| *name);
        Ok(Survey {
            fqdn: answers.first("fqdn").unwrap_or(&kernel.node).to_owned(),
            kernel,
            time_zone: answers.first("zone").unwrap_or_default().into(),
            files: files.map(|&path| (path.into(), answers.get(path).join("\n"))).collect(),
            init: INITS.iter().find(|(path, _)| exists(path)).map_or(Init::SysV, |it| it.1),
            first_process: answers.first("/proc/1/comm").unwrap_or_default().into(),
            package_manager: MANAGERS.into_iter().find(|(path, _)| exists(path)).map(|it| it.1),
            markers: Survey::MARKERS.iter().filter(|it| exists(it)).map(|&it| it.into()).collect(),
            user: if user.is_some() { user } else { self.user(&uid)? },
            python: python(answers.get("python")),
            guest_of: container.or_else(|| guest_of(&answers)).map(Into::into),
            mounts: mounts(&answers),
            disks: disks(&answers),
            interfaces: interfaces(&answers),
            routes: answers.get("network").iter().filter_map(|line| route(line)).collect(),
            ..Survey::default()
        })
    }
}

fn script(topics: Topics) -> String {
    let when = |wanted, text| if wanted { text } else { "" };
    let markers = (INITS.map(|it| it.0).into_iter())
        .chain(MANAGERS.map(|it| it.0))
        .chain(CONTAINERS.map(|it| it.0))
        .chain(Survey::MARKERS.iter().copied());
    format!(
        "grep -sH '' {} {OTHER_FILES} {} {}\n\
         echo '#exists'; for p in {}; do [ -e $p ] && echo $p; done{BASICS}{}{}",
        Survey::FILES.join(" "),
        when(topics.hardware, HARDWARE_FILES),
        when(topics.network, NETWORK_FILES),
        markers.collect::<Vec<_>>().join(" "),
        when(topics.hardware, HARDWARE),
        when(topics.network, NETWORK),
    )
}

/// Lines by the path of their file, or by the label above them.
struct Answers<'a>(BTreeMap<&'a str, Vec<&'a str>>);

impl<'a> Answers<'a> {
    fn parse(text: &'a str) -> Self {
        let mut answers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut label = None;
        for line in text.lines() {
            let known = ["exists", "uname", "fqdn", "container", "zone", "python", "df", "network"];
            match line.strip_prefix('#').filter(|it| known.contains(it)) {
                Some(next) => label = Some(next),
                None => {
                    if let Some((key, line)) = label.map(|it| (it, line)).or(line.split_once(':')) {
                        answers.entry(key).or_default().push(line);
                    }
                }
            }
        }
        Self(answers)
    }

    fn get(&self, key: &str) -> &[&'a str] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    fn first(&self, key: &str) -> Option<&'a str> {
        self.get(key).first().copied()
    }

    fn number(&self, key: &str) -> u64 {
        self.first(key).and_then(|it| it.parse().ok()).unwrap_or_default()
    }

    /// The folders directly under `parent` that hold `file`.
    fn folders(&self, parent: &str, file: &str) -> Vec<&'a str> {
        let name =
            |path: &&'a str| path.strip_prefix(parent)?.strip_suffix(file)?.strip_suffix('/');
        self.0.keys().filter_map(name).filter(|name| !name.contains('/')).collect()
    }
}

fn kernel(line: &str) -> Option<Kernel> {
    let (rest, machine) = line.rsplit_once(' ')?;
    let words: Vec<String> = rest.splitn(4, ' ').map(Into::into).collect();
    let [system, node, release, version] = words.try_into().ok()?;
    Some(Kernel { system, node, release, machine: machine.into(), version })
}

fn python(lines: &[&str]) -> Option<Python> {
    let [executable, version] = lines else { return None };
    Some(Python {
        executable: (*executable).into(),
        version: version.strip_prefix("Python ")?.into(),
    })
}

fn guest_of<'a>(answers: &Answers<'a>) -> Option<&'a str> {
    const HYPERVISORS: [(&str, &str); 11] = [
        ("KVM", "kvm"),
        ("QEMU", "kvm"),
        ("Amazon EC2", "kvm"),
        ("DigitalOcean", "kvm"),
        ("Google", "kvm"),
        ("Hetzner", "kvm"),
        ("OpenStack", "openstack"),
        ("VMware", "VMware"),
        ("VirtualBox", "virtualbox"),
        ("HVM domU", "xen"),
        ("Virtual Machine", "VirtualPC"),
    ];
    let names = ["product_name", "sys_vendor"]
        .map(|file| answers.first(&format!("/sys/class/dmi/id/{file}")).unwrap_or_default());
    let hypervisor =
        HYPERVISORS.iter().find(|(sign, _)| names.iter().any(|it| it.starts_with(sign)));
    let container = answers.first("container").and_then(|it| it.strip_prefix("container="));
    let container =
        container.map(|kind| if matches!(kind, "lxc" | "podman") { kind } else { "container" });
    container.or(answers.first("/run/systemd/container")).or(hypervisor.map(|it| it.1))
}

fn mounts(answers: &Answers) -> Vec<Mount> {
    let space = |path: &str| {
        let row = answers
            .get("df")
            .iter()
            .find(|row| row.strip_suffix(path).is_some_and(|it| it.ends_with("% ")))?;
        let cell =
            |index| row.split_whitespace().nth(index)?.parse::<u64>().ok()?.checked_mul(1024);
        cell(1).zip(cell(3))
    };
    let mounts = answers.get("/proc/mounts").iter().filter_map(|line| Mount::parse(line));
    mounts.map(|mount| Mount { space: space(&mount.path), ..mount }).collect()
}

fn disks(answers: &Answers) -> Vec<Disk> {
    let disk = |name: &str| {
        let number = |file: &str| answers.number(&format!("/sys/block/{name}/{file}"));
        let partitions = answers.folders(&format!("/sys/block/{name}/"), "size").into_iter();
        Disk {
            name: name.into(),
            sectors: number("size"),
            rotational: number("queue/rotational") == 1,
            removable: number("removable") == 1,
            partitions: partitions.map(|it| (it.into(), number(&format!("{it}/size")))).collect(),
        }
    };
    answers.folders("/sys/block/", "size").into_iter().map(disk).collect()
}

fn interfaces(answers: &Answers) -> Vec<Interface> {
    let interface = |name: &str| {
        let file =
            |file| answers.first(&format!("/sys/class/net/{name}/{file}")).unwrap_or_default();
        let own =
            answers.get("network").iter().filter(|it| it.split_whitespace().nth(1) == Some(name));
        Interface {
            name: name.into(),
            mac: file("address").into(),
            mtu: file("mtu").parse().unwrap_or_default(),
            active: file("operstate") != "down",
            loopback: file("type") == "772",
            addresses: own.filter_map(|line| address(line)).collect(),
        }
    };
    answers.folders("/sys/class/net/", "mtu").into_iter().map(interface).collect()
}

fn address(line: &str) -> Option<Address> {
    let written = after(line, "inet").or(after(line, "inet6"))?;
    let (ip, prefix) = written.split_once('/').unwrap_or((written, "32"));
    Some(Address {
        ip: ip.parse().ok()?,
        prefix: prefix.parse().ok()?,
        broadcast: after(line, "brd").unwrap_or_default().into(),
        scope: after(line, "scope").unwrap_or_default().into(),
    })
}

fn route(line: &str) -> Option<Route> {
    Some(Route {
        interface: after(line, "dev")?.into(),
        source: after(line, "src")?.parse().ok()?,
        gateway: after(line, "via").map(Into::into),
    })
}

fn after<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    line.split_whitespace().skip_while(|it| *it != word).nth(1)
}
