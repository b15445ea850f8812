//! The keys of `simulation.yml` that set a host's facts, packages, services, users, URLs and repositories.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use understudy_system::{AccountChange, ServiceAction, UserSettings};
use understudy_value::{Map, Problem, Value, map};

use crate::Host;
use crate::catalogue::{Offer, texts};
use crate::packages::Installed;
use crate::services::full_name;

/// In the order to apply them: packages bring users and services.
pub const KEYS: &[&str] =
    &["facts", "packages", "pip", "groups", "users", "services", "urls", "repos"];

type Outcome<T = ()> = Result<T, Problem>;

pub fn apply(host: &mut Host, key: &str, value: &Value, problems: &mut Vec<Problem>) {
    let entries: Vec<(&Value, Value)> = match (value.as_map(), value.as_list()) {
        (Some(map), _) => map.iter().map(|(name, settings)| (name, settings.clone())).collect(),
        (_, Some(names)) if matches!(key, "packages" | "groups" | "users" | "services") => {
            names.iter().map(|name| (name, Value::null())).collect()
        }
        _ if value.is_null() => Vec::new(),
        _ => return problems.push(Problem::new(value.span, format!("`{key}` must be a mapping"))),
    };
    for (written, settings) in entries {
        let outcome = match (key, written.as_str()) {
            (_, None | Some("")) => {
                Err(Problem::new(written.span, format!("a name under `{key}` must be text")))
            }
            ("facts", Some(name)) => {
                Arc::make_mut(&mut host.facts).set(name.trim_start_matches("ansible_"), settings);
                Ok(())
            }
            ("packages", Some(name)) => package(host, name, &settings),
            ("pip", Some(folder)) => python_packages(host, folder, &settings),
            ("groups", Some(name)) => group(host, name, &settings.at(written.span)),
            ("users", Some(name)) => user(host, name, &settings.at(written.span)),
            ("services", Some(name)) => service(host, name, &settings.at(written.span)),
            ("repos", Some(name)) => repo(host, name, settings),
            (_, Some(name)) => url(host, name, settings),
        };
        problems.extend(outcome.err());
    }
}

fn package(host: &mut Host, name: &str, settings: &Value) -> Outcome {
    let version = match settings.as_map() {
        Some(_) => {
            allow(settings, &["version", "available", "unknown", "held"])?;
            if flag(settings, "unknown")? == Some(false) {
                Arc::make_mut(&mut host.packages).plain.insert(name.into());
            }
            if let Some(available) = settings.get("available") {
                let offered = if available.as_bool() == Some(false) {
                    None
                } else {
                    Some(version_in(available)?.into())
                };
                Arc::make_mut(&mut host.packages).offered.insert(name.into(), offered);
            }
            let Some(version) = settings.get("version") else { return Ok(()) };
            version
        }
        None => settings,
    };
    match version.as_str() {
        _ if is_absent(version) => host.uninstall(name, true),
        Some("present") => host.preinstall(name, None),
        _ if version.is_null() || version.as_bool().is_some() => host.preinstall(name, None),
        _ => host.preinstall(name, Some(version_in(version)?)),
    }
    if let Some(held) = flag(settings, "held")? {
        host.hold(name, held);
    }
    Ok(())
}

/// All that the `pip` in a folder has installed.
fn python_packages(host: &mut Host, folder: &str, versions: &Value) -> Outcome {
    let unshaped = || Problem::new(versions.span, "expected each package's name with its version");
    let package = |(name, version): (&Value, &Value)| {
        let version = Some(version_in(version)?).filter(|it| *it != "present").unwrap_or_default();
        Ok((name.to_string(), Installed { version: version.into(), ..Installed::default() }))
    };
    let shelf = versions.as_map().ok_or_else(unshaped)?.iter().map(package).collect::<Outcome<_>>();
    Arc::make_mut(&mut host.packages).python.insert(folder.into(), shelf?);
    Ok(())
}

fn version_in(value: &Value) -> Outcome<&str> {
    let problem = || {
        Problem::new(value.span, "a version must be text")
            .with_help("put it in quotes: 1.10 would be read as 1.1")
    };
    value.as_str().ok_or_else(problem)
}

fn group(host: &mut Host, name: &str, settings: &Value) -> Outcome {
    if is_absent(settings) {
        let lines = host.files.text("/etc/group").unwrap_or_default().split_inclusive('\n');
        let kept: String = lines.filter(|line| line.split(':').next() != Some(name)).collect();
        host.rewrite("/etc/group", kept);
        return Ok(());
    }
    allow(settings, &["gid"])?;
    let gid = settings.get("gid").map(number).transpose()?;
    let change = match (host.gid_of(name), gid) {
        (None, _) => AccountChange::AddGroup { gid, system: false, non_unique: true },
        (Some(_), Some(gid)) => AccountChange::ChangeGroup { gid, non_unique: true },
        (Some(_), None) => return Ok(()),
    };
    host.alter_account(name, &change).map_err(|(_, why)| Problem::new(settings.span, why))
}

fn user(host: &mut Host, name: &str, settings: &Value) -> Outcome {
    if is_absent(settings) {
        host.absent_accounts =
            host.absent_accounts.iter().cloned().chain([name.to_owned()]).collect();
        host.alter_account(name, &AccountChange::RemoveUser { home: true, force: true }).ok();
        return Ok(());
    }
    allow(
        settings,
        &["uid", "group", "gid", "groups", "home", "shell", "comment", "system", "password"],
    )?;
    let text = |key| settings.get(key).map(Value::to_string);
    let groups: Vec<String> = texts(settings, "groups").map(Into::into).collect();
    let system = flag(settings, "system")?.unwrap_or(false);
    let gid = settings.get("gid").map(number).transpose()?;
    let group =
        text("group").or((gid.is_some() || host.gid_of(name).is_some()).then(|| name.into()));
    for (group, gid) in group.iter().map(|it| (it, gid)).chain(groups.iter().map(|it| (it, None))) {
        // A group that is there already will do.
        host.alter_account(group, &AccountChange::AddGroup { gid, system, non_unique: true }).ok();
    }
    let wanted = UserSettings {
        uid: settings.get("uid").map(number).transpose()?,
        non_unique: true,
        system,
        group,
        groups: settings.get("groups").map(|_| groups),
        comment: text("comment"),
        home: text("home"),
        with_home: !system,
        shell: text("shell"),
        password_hash: text("password"),
        ..UserSettings::default()
    };
    let change = match host.uid_of(name) {
        Some(_) => AccountChange::ChangeUser(wanted),
        None => AccountChange::AddUser(wanted),
    };
    host.alter_account(name, &change).map_err(|(_, why)| Problem::new(settings.span, why))
}

fn service(host: &mut Host, name: &str, settings: &Value) -> Outcome {
    let offer = Offer { name, data: &map! { "reload" => true }.into() };
    if is_absent(settings) {
        host.remove_service(offer);
        host.service_mut(&full_name(name));
        return Ok(());
    }
    allow(settings, &["state", "enabled", "masked", "ports", "fails"])?;
    if host.unit_id(name).is_none() {
        host.add_service(offer);
    }
    let id = host.unit_id(name).unwrap_or_else(|| full_name(name));
    if let Some(fails) = flag(settings, "fails")? {
        host.service_mut(&id).fails = fails;
    }
    if let Some(ports) = settings.get("ports") {
        let ports = Some(ports.listed().iter().map(number).collect::<Outcome<_>>()?);
        let service = host.service_mut(&id);
        (service.declared_ports, service.open_ports) = (Option::clone(&ports), ports);
    }
    let state = match settings.get("state").map(|state| (state.span, state.as_str())) {
        None => None,
        Some((_, Some("started" | "running"))) => Some(ServiceAction::Start),
        Some((_, Some("stopped"))) => Some(ServiceAction::Stop),
        Some((span, _)) => {
            return Err(Problem::new(span, "a service's state is `started` or `stopped`"));
        }
    };
    let enabled = flag(settings, "enabled")?
        .map(|on| if on { ServiceAction::Enable } else { ServiceAction::Disable });
    let masked = flag(settings, "masked")?
        .map(|on| if on { ServiceAction::Mask } else { ServiceAction::Unmask });
    for action in [state, enabled, masked].into_iter().flatten() {
        host.control(&id, action).map_err(|(_, why)| Problem::new(settings.span, why))?;
    }
    Ok(())
}

fn url(host: &mut Host, pattern: &str, settings: Value) -> Outcome {
    if settings.as_str() != Some("refused") {
        allow(&settings, &["status", "body", "json", "headers"])?;
        settings.get("status").map(number::<u16>).transpose()?;
    }
    Arc::make_mut(&mut host.urls).set(pattern, settings);
    Ok(())
}

fn repo(host: &mut Host, pattern: &str, versions: Value) -> Outcome {
    let files = versions.as_map().into_iter().flat_map(|versions| versions.values());
    if let Some(stray) = files.chain([&versions]).find(|it| it.as_map().is_none() && !it.is_null())
    {
        let message =
            "a repository maps each branch, tag or commit to its files, and each file to its text";
        return Err(Problem::new(stray.span, message));
    }
    Arc::make_mut(&mut host.repos).set(pattern, versions);
    Ok(())
}

fn is_absent(settings: &Value) -> bool {
    settings.as_str() == Some("absent") || settings.as_bool() == Some(false)
}

fn allow(settings: &Value, known: &[&str]) -> Outcome {
    if settings.as_map().is_none() && !settings.is_null() {
        return Err(Problem::new(
            settings.span,
            format!("expected a mapping with any of: {}", known.join(", ")),
        ));
    }
    let mut keys = settings.as_map().into_iter().flat_map(|map| map.keys());
    match keys.find(|key| key.as_str().is_none_or(|key| !known.contains(&key))) {
        Some(key) => Err(Problem::new(
            key.span,
            format!("unknown key `{key}`; the keys here are {}", known.join(", ")),
        )
        .suggesting(&key.to_string(), known)),
        None => Ok(()),
    }
}

fn number<T: TryFrom<i64>>(value: &Value) -> Outcome<T> {
    let number = value.as_int().and_then(|number| number.try_into().ok());
    number.ok_or_else(|| {
        Problem::new(value.span, format!("`{value}` is not a number in the range allowed here"))
    })
}

fn flag(settings: &Value, key: &str) -> Outcome<Option<bool>> {
    let read = |value: &Value| {
        value
            .to_flag()
            .ok_or_else(|| Problem::new(value.span, format!("`{key}` must be true or false")))
    };
    settings.get(key).map(read).transpose()
}

/// The host's whole state, under the same keys.
pub fn describe(host: &Host) -> Map {
    map! {
        "facts" => (*host.facts).clone(),
        "packages" => packages(host),
        "pip" => Map::from_iter(host.packages.python.iter().map(|(folder, shelf)| (folder, versions(shelf)))),
        "groups" => Map::from_iter(host.all_groups().into_iter().map(|it| (it.name, map! { "gid" => it.gid }))),
        "users" => users(host),
        "services" => services(host),
        "urls" => (*host.urls).clone(),
        "repos" => (*host.repos).clone(),
    }
}

fn versions(installed: &BTreeMap<String, Installed>) -> Map {
    let present = installed.iter().filter(|(_, it)| !it.residual);
    present
        .map(|(name, it)| (name, if it.version.is_empty() { "present" } else { &it.version }))
        .collect()
}

fn packages(host: &Host) -> Map {
    let state = &host.packages;
    let mut packages = versions(&state.installed);
    let held = state.installed.iter().filter(|(_, it)| it.held).map(|(name, _)| name);
    for name in state.offered.keys().chain(&state.plain).chain(held).collect::<BTreeSet<_>>() {
        let mut settings = map! {
            "version" => packages.get(name.as_str()),
            "available" => state.offered.get(name).map(|it| it.as_ref().map_or(false.into(), Value::from)),
            "unknown" => state.plain.contains(name).then_some(false),
            "held" => state.installed.get(name).and_then(|it| it.held.then_some(true)),
        };
        settings.retain(|_, value| !value.is_null());
        packages.set(name, settings);
    }
    packages
}

fn users(host: &Host) -> Map {
    let groups = host.all_groups();
    let user = |user: understudy_system::User| {
        let joined = groups.iter().filter(|group| group.members.contains(&user.name));
        let mut settings = map! {
            "uid" => user.uid,
            "group" => host.group_name(user.gid).map_or_else(|| user.gid.to_string(), Into::into),
            "gid" => user.gid,
            "groups" => joined.map(|group| &group.name).collect::<Value>(),
            "home" => user.home,
            "shell" => user.shell,
        };
        settings
            .extend((!user.comment.is_empty()).then(|| ("comment".into(), user.comment.into())));
        settings.extend((user.uid < 1000).then(|| ("system".into(), true.into())));
        (user.name, settings)
    };
    host.users().into_iter().map(user).collect()
}

fn services(host: &Host) -> Map {
    let service = |(id, enablement): (String, &str)| {
        let state = if host.activity(&id).is_active() { "started" } else { "stopped" };
        let mut settings = map! { "state" => state, "enabled" => enablement == "enabled" };
        settings.extend((enablement == "masked").then(|| ("masked".into(), true.into())));
        let fails = host.services.get(&id).is_some_and(|service| service.fails);
        settings.extend(fails.then(|| ("fails".into(), true.into())));
        let ports = host.services.get(&id).and_then(|service| service.declared_ports.clone());
        settings.extend(ports.map(|ports| ("ports".into(), ports.into())));
        (id.trim_end_matches(".service").to_owned(), settings)
    };
    host.units().into_iter().map(service).collect()
}
