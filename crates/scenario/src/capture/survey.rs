//! What is read of every host: facts, packages, accounts and services.

use understudy_sim::{presets, setup};
use understudy_system::{Group, User};
use understudy_value::{Map, Value, map};

use super::reader::Reader;

/// How the names of facts start that may hold secrets, or that follow from the moment or the user.
const DROPPED_FACTS: [&str; 14] = [
    "cmdline",
    "date_time",
    "effective_",
    "env",
    "facter",
    "gather_subset",
    "local",
    "module_setup",
    "ohai",
    "proc_cmdline",
    "real_",
    "ssh_host_key",
    "uptime",
    "user_",
];

pub(super) fn entry(reader: &Reader) -> Result<Map, String> {
    // Local facts can be programs.
    let subsets = Value::from_iter(["all", "!local", "!env", "!facter", "!ohai"]);
    let facts =
        facts_of(&reader.as_login_user().require("setup", map! { "gather_subset" => subsets })?);
    let os = preset_for(&facts)?;
    let mut found = map! { "packages" => packages(reader)?, "services" => services(reader)? };
    found.extend(accounts(reader)?);
    let mut entry = map! { "captured" => true, "os" => os, "login" => facts.get("user_id"), "facts" => kept_facts(facts) };
    // What the preset has and the host lacks must be said to be absent.
    let mut twin = presets::fresh(os).unwrap_or_default();
    for key in setup::KEYS.iter().filter(|key| found.contains_key(**key)) {
        let mut wanted = found.get(*key).and_then(Value::as_map).cloned().unwrap_or_default();
        wanted.retain(|name, settings| {
            let mut problems = Vec::new();
            setup::apply(&mut twin, key, &map! { name => &*settings }.into(), &mut problems);
            problems.is_empty()
        });
        let present = setup::describe(&twin)
            .take(key)
            .and_then(|it| it.as_map().cloned())
            .unwrap_or_default();
        let is_real = |name: &Value| {
            found.get(*key).and_then(Value::as_map).is_some_and(|it| it.contains_key(name))
        };
        let absent: Map =
            present.keys().filter(|name| !is_real(name)).map(|name| (name, "absent")).collect();
        setup::apply(&mut twin, key, &absent.clone().into(), &mut Vec::new());
        wanted.extend(absent);
        entry.set(*key, wanted);
    }
    Ok(entry)
}

fn facts_of(result: &Map) -> Map {
    let facts = result.get("ansible_facts").and_then(Value::as_map).into_iter().flatten();
    facts
        .map(|(name, value)| (name.to_string().trim_start_matches("ansible_").to_owned(), value))
        .collect()
}

fn kept_facts(mut facts: Map) -> Map {
    facts.retain(|name, _| !DROPPED_FACTS.iter().any(|start| name.to_string().starts_with(start)));
    let mounts =
        facts.get("mounts").map_or(&[][..], Value::listed).iter().filter_map(Value::as_map);
    let without_passwords = |mount: &Map| {
        let mut mount = mount.clone();
        let options = mount.text("options").unwrap_or_default().split(',');
        mount.set(
            "options",
            Vec::from_iter(
                options.filter(|it| !it.starts_with("pass") && !it.starts_with("secret")),
            )
            .join(","),
        );
        mount
    };
    facts.set("mounts", Value::from_iter(mounts.map(without_passwords)));
    facts
}

/// The same release if there is a preset for it, else the same distribution, else the same family.
fn preset_for(facts: &Map) -> Result<&'static str, String> {
    let fact = |name| facts.text(name).unwrap_or_default().to_lowercase();
    let family = if fact("os_family") == "redhat" { "rocky".to_owned() } else { fact("os_family") };
    let starts = [
        format!("{}-{}", fact("distribution"), fact("distribution_major_version")),
        fact("distribution") + "-",
        family + "-",
    ];
    let preset =
        starts.iter().find_map(|start| presets::NAMES.iter().find(|name| name.starts_with(start)));
    preset.copied().ok_or_else(|| {
        format!("no preset is like {}", facts.text("distribution").unwrap_or("this system"))
    })
}

fn packages(reader: &Reader) -> Result<Map, String> {
    let installed = facts_of(&reader.require("package_facts", Map::new())?)
        .take("packages")
        .unwrap_or_default();
    let version = |package: &Value| match (package.get("version"), package.get("release")) {
        (Some(version), Some(release)) => format!("{version}-{release}"),
        (version, _) => version.map_or("present".to_owned(), Value::to_string),
    };
    let latest =
        |(name, all): (&Value, &Value)| Some((name.clone(), version(all.listed().last()?)));
    Ok(installed.as_map().into_iter().flatten().filter_map(latest).collect())
}

fn services(reader: &Reader) -> Result<Map, String> {
    // A host with no service manager skips it.
    let known = facts_of(&reader.look("service_facts", [Map::new()])?.pop().unwrap_or_default())
        .take("services");
    let service = |(name, service): (&Value, &Value)| {
        let (name, field) = (name.as_str()?, |key| service.get(key).and_then(Value::as_str));
        let mut settings = map! { "state" => if field("state") == Some("running") { "started" } else { "stopped" } };
        match field("status") {
            Some("not-found" | "alias") => return None,
            Some(status @ ("enabled" | "disabled")) => settings.set("enabled", status == "enabled"),
            Some("masked") => settings.set("masked", true),
            _ => {}
        }
        (!name.ends_with("@.service"))
            .then(|| (name.trim_end_matches(".service").to_owned(), settings))
    };
    Ok(known.unwrap_or_default().as_map().into_iter().flatten().filter_map(service).collect())
}

/// No password hash is kept, and `/etc/shadow` is never read.
fn accounts(reader: &Reader) -> Result<Map, String> {
    let text = |path| {
        Ok::<_, String>(
            String::from_utf8_lossy(
                &reader.content(path)?.ok_or(format!("{path} could not be read"))?,
            )
            .into_owned(),
        )
    };
    let groups: Vec<_> = text("/etc/group")?.lines().filter_map(Group::parse).collect();
    let user = |user: User| {
        let joined = groups.iter().filter(|group| group.members.contains(&user.name));
        let mut settings = map! {
            "uid" => user.uid,
            "group" => groups.iter().find(|group| group.gid == user.gid).map_or(&user.name, |group| &group.name),
            "gid" => user.gid,
            "groups" => Value::from_iter(joined.map(|group| &group.name)),
            "home" => user.home,
            "shell" => user.shell,
        };
        settings
            .extend((!user.comment.is_empty()).then(|| ("comment".into(), user.comment.into())));
        (user.name, settings)
    };
    let users: Map = text("/etc/passwd")?.lines().filter_map(User::parse).map(user).collect();
    Ok(
        map! { "groups" => Map::from_iter(groups.iter().map(|it| (&it.name, map! { "gid" => it.gid }))), "users" => users },
    )
}
