//! `package_facts`

use itertools::Itertools;
use understudy_system::{Manager, Package};
use understudy_value::Marks;

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "package_facts",
    summary: "List the installed packages in `ansible_facts.packages`",
    writes: false,
    parameters: &[
        list("manager", "Whom to ask: `auto`, `apt`, `rpm` or `apk`").default("auto"),
        text("strategy", "Stop at the first manager that has packages, or ask all")
            .choices(&["first", "all"])
            .default("first"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

const OTHERS: [&str; 7] = ["openbsd_pkg", "pacman", "pkg", "pkg5", "pkg_info", "pkgng", "portage"];

fn run(args: &Args, host: &mut Host) -> Outcome {
    let asked: Vec<String> = args.texts("manager").iter().map(|name| name.to_lowercase()).collect();
    let mut managers = Vec::new();
    for name in &asked {
        match name.as_str() {
            "auto" => managers.extend(host.system().package_manager()?),
            "apt" => managers.push(Manager::Apt),
            "rpm" | "dnf" | "dnf5" | "yum" | "zypper" => managers.push(Manager::Dnf),
            "apk" => managers.push(Manager::Apk),
            _ if OTHERS.contains(&name.as_str()) => {
                return Err(Failure::unsupported(format!(
                    "Understudy cannot ask {name} for packages"
                )));
            }
            _ => return fail!("Unsupported package managers requested: {name}"),
        }
    }
    let mut found = Vec::new();
    for manager in managers.iter().dedup() {
        if found.is_empty() || args.str("strategy") == "all" {
            let packages = host.system().installed_packages(manager)?.into_iter().flatten();
            found.extend(
                packages
                    .filter(|it| !it.residual)
                    .map(|it| (it.name.clone(), describe(manager, it))),
            );
        }
    }
    if found.is_empty() {
        return fail!(
            "Could not detect a supported package manager from the following list: {}",
            Value::from(asked)
        );
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let by_name = found
        .chunk_by(|a, b| a.0 == b.0)
        .map(|same| (&same[0].0, same.iter().map(|it| it.1.clone()).collect::<Value>()));
    Ok(map! { "ansible_facts" => map! { "packages" => by_name.collect::<Map>() } })
}

fn describe(manager: &Manager, package: Package) -> Map {
    let Package { name, version, arch, section, .. } = package;
    let known = |text: &str| {
        if text.is_empty() { Value::from("unknown").marked(Marks::ASSUMED) } else { text.into() }
    };
    if *manager == Manager::Apt {
        return map! { "name" => name, "version" => known(&version), "arch" => arch, "category" => section, "source" => "apt" };
    }
    let (epoch, rest) = version.split_once(':').unwrap_or(("None", &version));
    let (upstream, release) = rest.rsplit_once('-').unwrap_or((rest, ""));
    let mut facts = map! { "name" => name, "version" => known(upstream), "release" => release };
    facts.extend(match manager {
        Manager::Dnf => {
            map! { "epoch" => epoch, "arch" => arch, "source" => "rpm" }
        }
        _ => map! { "source" => "apk" },
    });
    facts
}
