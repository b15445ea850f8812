//! The variables that Ansible defines by itself.

use std::sync::Arc;

use understudy_playbook::{Role, TagSelection};
use understudy_project::Project;
use understudy_text::path;
use understudy_value::{Map, Value, map};

use super::{PlayView, Stage, Variables};
use crate::task::connection;
use crate::{ANSIBLE_VERSION, Options};

pub(crate) fn of_command_line(project: &Project, options: &Options, tags: &TagSelection) -> Map {
    let mut numbers = ANSIBLE_VERSION.split('.').map(|part| part.parse::<i64>().ok());
    let mut magic = map! {
        "ansible_version" => map! {
            "string" => ANSIBLE_VERSION,
            "full" => ANSIBLE_VERSION,
            "major" => numbers.next().flatten(),
            "minor" => numbers.next().flatten(),
            "revision" => numbers.next().flatten(),
        },
        "ansible_playbook_python" => "/usr/bin/python3",
        "ansible_config_file" => project.settings().file.clone(),
        "ansible_check_mode" => options.check,
        "ansible_diff_mode" => options.diff,
        "ansible_forks" => project.settings().forks.unwrap_or(5),
        "ansible_skip_tags" => tags.skip.clone(),
        "ansible_run_tags" => if tags.only.is_empty() { vec!["all".to_owned()] } else { tags.only.clone() },
        "ansible_verbosity" => u32::from(options.verbosity),
    };
    if let Some(limit) = &options.limit {
        magic.set("ansible_limit", limit);
    }
    magic
}

pub(super) const OF_RUN: &[&str] = &[
    "playbook_dir",
    "groups",
    "ansible_role_names",
    "ansible_play_role_names",
    "ansible_dependent_role_names",
    "role_names",
    "ansible_play_name",
    "role_name",
    "role_path",
    "ansible_collection_name",
    "ansible_role_name",
    "ansible_parent_role_names",
    "ansible_parent_role_paths",
    "ansible_play_hosts_all",
    "ansible_play_hosts",
    "ansible_play_batch",
    "play_hosts",
    "ansible_current_hosts",
    "ansible_failed_hosts",
    "ansible_search_path",
    "environment",
    "ansible_inventory_sources",
];

pub(super) fn of_run(variables: &Variables<'_>, name: &str) -> Option<Value> {
    let stage = variables.stage;
    let view = || variables.view();
    let hosts = || view()?.hosts.as_ref();
    let role = || Some(&variables.heritage()?.role.as_ref()?.role);
    let callers = || {
        let callers = &variables.heritage()?.calling_roles;
        (!callers.is_empty()).then(|| callers.iter().rev().map(|used| &used.role))
    };
    Some(match name {
        "playbook_dir" => stage.playbook_dir.clone().into(),
        "groups" => stage.inventory.groups().clone(),
        "ansible_inventory_sources" => stage.inventory.sources().iter().collect(),
        "ansible_play_name" => view()?.name.clone(),
        "role_names" | "ansible_play_role_names" => {
            view()?.roles.iter().map(|role| role.full_name()).collect()
        }
        "ansible_dependent_role_names" => role_names(dependencies(view()?).into_iter()),
        "ansible_role_names" => role_names(dependencies(view()?).into_iter().chain(&view()?.roles)),
        "role_name" => role()?.name.clone().into(),
        "ansible_role_name" => role()?.full_name().into(),
        "role_path" => role()?.path.as_str().into(),
        "ansible_collection_name" => role()?.collection.clone().into(),
        "ansible_parent_role_names" => callers()?.map(|role| role.full_name()).collect(),
        "ansible_parent_role_paths" => callers()?.map(|role| &role.path).collect(),
        "ansible_play_hosts_all" => hosts()?.all.clone(),
        "ansible_play_hosts" => hosts()?.remaining.clone(),
        "ansible_play_batch" | "play_hosts" | "ansible_current_hosts" => hosts()?.batch.clone(),
        "ansible_failed_hosts" => hosts()?.failed.clone(),
        "environment" => variables.heritage()?.environment.iter().collect(),
        "ansible_search_path" => variables.heritage().map(|_| search_path(stage))?.into(),
        _ => return None,
    })
}

pub(super) const OF_HOST: &[&str] =
    &["inventory_hostname", "inventory_hostname_short", "group_names"];

pub(super) fn of_host(variables: &Variables<'_>, name: &str) -> Option<Value> {
    let host = &variables.host.as_ref()?.name;
    match name {
        "inventory_hostname" => Some(host.clone().into()),
        "inventory_hostname_short" => Some(understudy_inventory::short_name(host).into()),
        "group_names" => Some(variables.stage.inventory.group_names(host)),
        _ => None,
    }
}

pub(super) const OF_CONNECTION: &[&str] = &[
    "ansible_connection",
    "ansible_host",
    "ansible_ssh_host",
    "ansible_user",
    "ansible_ssh_user",
    "ansible_port",
    "ansible_ssh_port",
    "ansible_timeout",
    "ansible_ssh_timeout",
    "ansible_private_key_file",
    "ansible_ssh_private_key_file",
    "ansible_shell_executable",
    "ansible_pipelining",
    "ansible_ssh_pipelining",
];

/// Connection variables that nothing defines show the setting in force.
pub(super) fn of_connection(variables: &Variables<'_>, name: &str) -> Option<Value> {
    match name {
        "ansible_shell_executable" => {
            Some((&variables.stage.shared.project.settings().executable).into())
        }
        "ansible_pipelining" | "ansible_ssh_pipelining" => Some(false.into()),
        _ if OF_CONNECTION.contains(&name) => connection::setting_in_force(variables, name),
        _ => None,
    }
}

/// Where `src` and lookups search: the roles from the innermost, the task's folder, the playbook's.
pub(crate) fn search_path(stage: &Stage) -> Vec<String> {
    let used = stage.task.as_ref().and_then(|task| task.heritage.role.as_ref());
    let roles =
        used.into_iter().flat_map(|used| [&used.role].into_iter().chain(used.parents.iter().rev()));
    let beside_task = stage.task.iter().map(|task| path::dirname(task.span.file.as_str()));
    let mut folders: Vec<String> = Vec::new();
    for folder in
        roles.map(|role| role.path.as_str()).chain(beside_task).chain([&*stage.playbook_dir])
    {
        if !folder.is_empty() && !folders.iter().any(|known| known == folder) {
            folders.push(folder.to_owned());
        }
    }
    folders
}

fn dependencies(view: &PlayView) -> Vec<&Arc<Role>> {
    fn below(role: &Role) -> Vec<&Arc<Role>> {
        role.dependencies.iter().flat_map(|role| below(role).into_iter().chain([role])).collect()
    }
    view.roles.iter().flat_map(|role| below(role)).collect()
}

fn role_names<'a>(roles: impl Iterator<Item = &'a Arc<Role>>) -> Value {
    roles.map(|role| role.full_name()).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}
