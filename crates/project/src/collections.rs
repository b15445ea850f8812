//! Finding installed collections, and the action groups that they define.

use understudy_text::path;
use understudy_value::{Problem, Value};

use crate::Project;

/// The groups that have a short name, from before they moved into collections.
const SHORT_NAMES: &[(&str, &str)] = &[
    ("acme", "community.crypto.acme"),
    ("aws", "amazon.aws.aws community.aws.aws"),
    ("azure", "azure.azcollection.azure"),
    ("cpm", "wti.remote.cpm"),
    ("docker", "community.docker.docker community.general.docker"),
    ("gcp", "google.cloud.gcp"),
    (
        "k8s",
        "kubernetes.core.k8s community.general.k8s community.kubernetes.k8s \
         community.kubevirt.k8s community.okd.k8s",
    ),
    ("os", "openstack.cloud.os"),
    ("ovirt", "ovirt.ovirt.ovirt community.general.ovirt"),
    ("vmware", "community.vmware.vmware"),
];

/// `community.general.ufw` as `community.general` and `ufw`.
pub fn split_name(name: &str) -> Option<(&str, &str)> {
    let (at, _) = name.match_indices('.').nth(1)?;
    Some((&name[..at], &name[at + 1..]))
}

impl Project {
    /// Where a playbook's collections are looked for.
    pub fn collection_roots(&self, playbook_dir: &str) -> Vec<String> {
        [&[path::join(playbook_dir, "collections")], &self.settings.collections_path[..]].concat()
    }

    /// The folder of a collection such as `community.general`.
    pub fn find_collection(&self, name: &str, roots: &[String]) -> Option<String> {
        let below = format!("ansible_collections/{}", name.replace('.', "/"));
        roots
            .iter()
            .map(|root| root.strip_suffix("/ansible_collections").unwrap_or(root))
            .map(|root| path::join(root, &below))
            .find(|folder| self.controller.is_dir(folder))
    }

    /// The full names of the modules that a key of `module_defaults` such as `group/docker` stands
    /// for; none for any other key. A collection that is not installed has no module to run, so
    /// its groups are empty.
    pub fn action_group(&self, key: &Value, roots: &[String]) -> Result<Vec<String>, Problem> {
        let Some(group) = key.as_str().and_then(|key| key.strip_prefix("group/")) else {
            return Ok(Vec::new());
        };
        let group = group.trim_start_matches("ansible.builtin.");
        let unknown = || Problem::new(key.span, format!("there is no action group '{group}'"));
        let mut groups: Vec<String> = match SHORT_NAMES.iter().find(|(short, _)| *short == group) {
            Some((_, full_names)) => full_names.split(' ').map(str::to_owned).collect(),
            None => vec![group.to_owned()],
        };
        let (mut modules, mut next) = (Vec::new(), 0);
        while let Some(full_name) = groups.get(next).cloned() {
            next += 1;
            let (collection, name) = split_name(&full_name).ok_or_else(unknown)?;
            let Some(folder) = self.find_collection(collection, roots) else { continue };
            let runtime = self.runtime_of(&folder)?;
            let defined = runtime.get("action_groups");
            let Some(entries) = defined.and_then(|all| all.get(&full_name).or(all.get(name)))
            else {
                match full_name == group {
                    true => return Err(unknown()),
                    false => continue,
                }
            };
            let qualify = |name: &Value| match name.to_string() {
                name if split_name(&name).is_some() => name,
                name => format!("{collection}.{name}"),
            };
            for entry in entries.listed() {
                let extended = entry.get("metadata").and_then(|it| it.get("extend_group"));
                for other in extended.map_or(&[][..], Value::listed).iter().map(qualify) {
                    if !groups.contains(&other) {
                        groups.push(other);
                    }
                }
                modules.extend(entry.as_str().map(|_| qualify(entry)));
            }
        }
        Ok(modules)
    }

    fn runtime_of(&self, collection_folder: &str) -> Result<Value, Problem> {
        let file = path::join(collection_folder, "meta/runtime.yml");
        if self.controller.is_file(&file) { self.load_yaml(&file) } else { Ok(Value::null()) }
    }
}
