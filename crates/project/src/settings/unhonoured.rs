//! The settings that we do not honour: those that are refused, and those that cannot matter.

use understudy_value::{Problem, Value};

use super::source::Source;

/// Each with its places, as [`Source::get`] takes them, and the one value that we accept.
const REFUSED: [(&str, &str); 7] = [
    ("ALLOW_EMBEDDED_TEMPLATES allow_embedded_templates", "true"),
    ("FACTS_MODULES facts_modules", "smart"),
    ("INJECT_INVOCATION inject_invocation", "false"),
    ("INVALID_TASK_ATTRIBUTE_FAILED invalid_task_attribute_failed", "true"),
    ("PLAYBOOK_VARS_ROOT playbook_vars_root", "top"),
    ("VARS_ENABLED vars_plugins_enabled", "host_group_vars"),
    (
        "PRECEDENCE precedence",
        "all_inventory,groups_inventory,all_plugins_inventory,all_plugins_play,groups_plugins_inventory,groups_plugins_play",
    ),
];

/// These change nothing on simulated hosts, which start fresh and need no connection.
const REFUSED_ON_REAL_HOSTS: [(&str, &str); 13] = [
    ("CACHE_PLUGIN fact_caching", "memory"),
    ("plugin_filters_cfg", ""),
    ("PRIVATE_KEY", ""),
    ("PKCS11_PROVIDER ssh_connection.pkcs11_provider", ""),
    ("SSH_AGENT connection.ssh_agent", "none"),
    ("BECOME_PASS SUDO_PASS SU_PASS sudo_become_plugin.password su_become_plugin.password", ""),
    ("SUDO_USER sudo_become_plugin.user", "root"),
    ("SUDO_EXE sudo_become_plugin.executable", "sudo"),
    ("SUDO_FLAGS sudo_become_plugin.flags", "-H -S -n"),
    ("SUDO_CHDIR sudo_become_plugin.chdir", ""),
    ("SU_USER su_become_plugin.user", "root"),
    ("SU_EXE su_become_plugin.executable", "su"),
    ("SU_FLAGS su_become_plugin.flags", ""),
];

/// How the names of Ansible's other settings start.
const OTHER_NAMES: &str = "ACTION_ AGNOSTIC_ ALLOW_ ANSIBLE_ BECOME_ CACHE_ CALLBACKS_ COLLECTIONS_ \
    COLOR_ CONNECTION_ COVERAGE_ DEFAULT_ DEVEL_ DISPLAY_ DOC EDITOR ENABLE_ FACTS_ GALAXY_ INJECT_ \
    INTERPRETER_ INVALID_ INVENTORY_ LOG_ MAX_FILE_ MODULE_ NETCONF_ NETWORK_ OLD_ PAGER PERSISTENT_ \
    PLAYBOOK_ PLUGIN_ PYTHON_ RETRY_ RUN_VARS_ SSH_AGENT STRING_ SYSTEM_ TARGET_ TASK_ USE_ \
    VALIDATE_ VARIABLE_ VAULT_ VERBOSE_ WIN_ WORKER_";

#[derive(Clone, Debug)]
pub(super) struct Refusal {
    pub(super) problem: Problem,
    pub(super) only_on_real_hosts: bool,
}

pub(super) fn refused(source: &Source<'_>) -> Vec<Refusal> {
    let rows = REFUSED
        .iter()
        .map(|row| (row, false))
        .chain(REFUSED_ON_REAL_HOSTS.iter().map(|row| (row, true)));
    rows.filter_map(|((places, accepted), only_on_real_hosts)| {
        let written = source.get(places).filter(|written| !means(&written.text, accepted))?;
        let help =
            match places.split(' ').next().filter(|first| first.starts_with(char::is_uppercase)) {
                Some(variable) if written.span.is_known() => {
                    format!("remove it, or run with ANSIBLE_{variable}='{accepted}'")
                }
                _ => "remove it".to_owned(),
            };
        let message =
            format!("the setting {} is not supported, and would change results", written.name);
        Some(Refusal {
            problem: Problem::new(written.span, message).with_help(help),
            only_on_real_hosts,
        })
    })
    .collect()
}

fn means(text: &str, accepted: &str) -> bool {
    let plain = |text: &str| text.replace("ansible.builtin.", "").replace([' ', '\n'], "");
    match accepted.parse::<bool>() {
        Ok(flag) => (Value::from(text).to_flag() == Some(true)) == flag,
        Err(_) => plain(text) == plain(accepted),
    }
}

pub(super) fn is_known(name: &str) -> bool {
    OTHER_NAMES.split(' ').any(|start| name.starts_with(start))
}
