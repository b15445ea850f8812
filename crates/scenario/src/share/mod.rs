//! From a project on disk to a scenario that is safe to hand to anyone.

mod reach;
mod secrets;

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::Arc;

use understudy_controller::Controller;
use understudy_project::Settings;
use understudy_text::path;

use crate::launch::overrule;
use crate::{File, Flags, MAX_BYTES, Scenario, Simulator, safety};
use secrets::Secrets;

pub struct Gathered {
    pub scenario: Scenario,
    /// A path, and why it was left out or what was taken out of it.
    pub withheld: Vec<(String, &'static str)>,
}

/// Takes what a simulated run reads, and what the tasks that it did not run name.
pub fn gather(disk: Arc<dyn Controller>, flags: Flags) -> Result<Gathered, String> {
    let folder = disk.current_dir();
    if let Some(missing) = flags.playbooks.iter().find(|playbook| !disk.is_file(playbook)) {
        return Err(format!("the playbook '{missing}' is not a file"));
    }
    let mut settings = Settings::load(&*disk).map_err(|problem| problem.to_string())?;
    overrule(&mut settings, &flags, &folder);
    let top = top_of_project(&*disk, &flags);
    let (read, stored_passwords) = rehearse(&disk, &flags);
    let reach = reach::follow(&*disk, &flags, &settings, read);
    let secrets = Secrets::new(&*disk, &settings, stored_passwords, reach.password_prefixes);

    let mut gathered = Gathered { scenario: Scenario::default(), withheld: Vec::new() };
    let mut room = MAX_BYTES;
    for file in reach.files.iter().filter(|file| disk.is_file(file)) {
        let Some(name) = name_inside(&*disk, &top, file) else {
            gathered.withheld.push((file.clone(), "left out: it is outside the project"));
            continue;
        };
        let mut content = Vec::new();
        let read =
            disk.open(file).and_then(|it| it.take(room as u64 + 1).read_to_end(&mut content));
        room = room
            .checked_sub(read.map_err(|it| format!("'{name}' could not be read: {it}"))?)
            .ok_or_else(safety::too_large)?;
        if let Some(reason) = secrets.reason_to_withhold(&disk.real_path(file), &content) {
            gathered.withheld.push((name, reason));
            continue;
        }
        if let Some((cleaned, note)) = secrets::cleaned(&name, &content) {
            gathered.withheld.push((name.clone(), note));
            content = cleaned.into();
        }
        let executable = disk.entry(file).is_some_and(|entry| entry.mode & 0o100 != 0);
        gathered.scenario.files.insert(name, File { content, executable });
    }
    gathered.scenario.flags =
        portable(flags, |name| name_inside(&*disk, &top, &path::absolute(&folder, name)));
    match gathered
        .scenario
        .flags
        .playbooks
        .iter()
        .find(|it| !gathered.scenario.files.contains_key(*it))
    {
        Some(playbook) => Err(format!(
            "'{playbook}' cannot be shared: it is outside the project, or holds a private key"
        )),
        None => Ok(gathered),
    }
}

/// The current folder, unless the playbook lies outside it or it holds the whole of a home.
fn top_of_project(disk: &dyn Controller, flags: &Flags) -> String {
    let folder = disk.current_dir();
    let playbook = path::absolute(&folder, flags.playbooks.first().map_or("", String::as_str));
    let holds_home =
        disk.env("HOME").is_some_and(|home| below(&folder, &format!("{home}/x")).is_some());
    let is_top = below(&folder, &playbook).is_some() && !holds_home;
    if is_top { folder } else { path::dirname(&playbook).to_owned() }
}

fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    path.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/')
}

/// `None` if it is outside the project, or a link leads there. A home's hidden files are no project's.
fn name_inside(disk: &dyn Controller, top: &str, file: &str) -> Option<String> {
    let real = disk.real_path(file);
    let in_home =
        disk.env("HOME").and_then(|home| below(&disk.real_path(home), &real).map(str::to_owned));
    let inside = below(&disk.real_path(top), &real)?;
    if inside.starts_with('.') && in_home.as_deref() == Some(inside) {
        return None;
    }
    Some(below(top, &path::normalize(file)).unwrap_or(inside).to_owned())
}

/// The files that a real run and a check run read, and those in which lookups keep passwords.
/// A project that does not load is shared too: it may be the very thing to show.
fn rehearse(disk: &Arc<dyn Controller>, flags: &Flags) -> (BTreeSet<String>, Vec<String>) {
    let simulator =
        Simulator::on_disk(disk.clone(), Flags { assume_ok: true, step: false, ..flags.clone() });
    let described = path::absolute(&disk.current_dir(), &flags.simulation_path());
    let (mut read, mut passwords) = (BTreeSet::from([described]), Vec::new());
    for check in [false, true] {
        let simulation = simulator.simulation();
        if let Ok(rehearsal) = simulator.with_check(check).load_into(simulation.clone(), false) {
            rehearsal.run(&|_| {});
            passwords.extend(rehearsal.launch.project.password_files());
        }
        read.extend(simulation.files_read());
    }
    (read, passwords)
}

/// With paths from the top of the project, and nothing about passwords, keys or ways to connect.
fn portable(flags: Flags, inside: impl Fn(&str) -> Option<String>) -> Flags {
    let source = |name: &String| if name.contains(',') { Some(name.clone()) } else { inside(name) };
    let variables = |given: &String| match given.strip_prefix('@') {
        Some(file) => inside(file).map(|file| format!("@{file}")),
        None => Some(given.clone()),
    };
    Flags {
        playbooks: flags
            .playbooks
            .iter()
            .map(|name| inside(name).unwrap_or(name.clone()))
            .collect(),
        inventories: flags.inventories.iter().filter_map(source).collect(),
        extra_vars: flags.extra_vars.iter().filter_map(variables).collect(),
        simulation: flags.simulation.as_deref().and_then(&inside),
        limit: flags.limit.as_ref().and_then(variables),
        tags: flags.tags,
        skip_tags: flags.skip_tags,
        start_at_task: flags.start_at_task,
        connection: flags.connection,
        user: flags.user,
        become_user: flags.become_user,
        become_method: flags.become_method,
        module_paths: flags.module_paths.iter().filter_map(|folder| inside(folder)).collect(),
        private_key: None,
        ask_pass: false,
        connection_password_file: None,
        ssh_common_args: None,
        ssh_extra_args: None,
        scp_extra_args: None,
        sftp_extra_args: None,
        ask_become_pass: false,
        become_password_file: None,
        vault_ids: Vec::new(),
        vault_password_files: Vec::new(),
        ask_vault_password: false,
        ..flags
    }
}
