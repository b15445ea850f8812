//! A host's inventory variables, level by level.

use std::sync::Arc;

use understudy_trace::{Layer, Level};
use understudy_value::{Map, Problem, map};

use crate::{ALL, GroupId, Inventory};

impl Inventory {
    pub fn playbook_folder(&self) -> Option<&str> {
        self.playbook_folder.as_deref()
    }

    /// Names the folder whose `group_vars` and `host_vars` belong to the playbook.
    pub fn set_playbook_folder(&mut self, folder: &str) {
        if self.playbook_folder.as_deref() != Some(folder) {
            self.playbook_folder = Some(folder.to_owned());
            self.derived = Arc::default();
        }
    }

    /// Levels 3 to 10, weakest first, without the empty ones. `inventory_file` and `inventory_dir`
    /// are among the host's own. A host that is not listed gets those of `all`, and its `host_vars`.
    pub fn layers(&self, host: &str) -> Result<Arc<[Layer]>, Problem> {
        if let Some(layers) = self.derived.layers.read().get(host) {
            return Ok(layers.clone());
        }
        let layers =
            self.gather_layers(host)?.into_iter().filter(|layer| !layer.vars.is_empty()).collect();
        Ok(self.derived.layers.write().entry(host.into()).or_insert(layers).clone())
    }

    fn gather_layers(&self, host: &str) -> Result<Vec<Layer>, Problem> {
        let groups = self.ranked_groups(host);
        let mut layers = Vec::new();
        for &group in [ALL].iter().chain(&groups) {
            let (owner, vars) = (self.group_name(group).clone(), self.groups[group].vars.clone());
            layers.push(Layer { level: Level::InventoryFileGroup, owner, vars });
        }
        for (groups, levels) in [
            (&[ALL][..], [Level::InventoryAll, Level::PlaybookAll]),
            (&groups[..], [Level::InventoryGroup, Level::PlaybookGroup]),
        ] {
            for (level, folder) in self.folders_at(levels) {
                for owner in groups.iter().map(|group| self.group_name(*group)) {
                    let files = self.group_files(format!("{folder}/group_vars/{owner}"))?;
                    layers.extend(files.iter().map(|vars| Layer {
                        level,
                        owner: owner.clone(),
                        vars: vars.clone(),
                    }));
                }
            }
        }
        layers.push(Layer {
            level: Level::InventoryFileHost,
            owner: "".into(),
            vars: self.own_vars(host),
        });
        for (level, folder) in self.folders_at([Level::InventoryHost, Level::PlaybookHost]) {
            let files = self.files(&format!("{folder}/host_vars/{host}"))?;
            layers.extend(files.into_iter().map(|vars| Layer { level, owner: "".into(), vars }));
        }
        Ok(layers)
    }

    /// A folder that holds both the inventory and the playbook counts once, at the stronger level.
    fn folders_at(
        &self,
        [inventory, playbook]: [Level; 2],
    ) -> impl Iterator<Item = (Level, &String)> {
        let own =
            self.folders.iter().filter(|folder| self.playbook_folder.as_ref() != Some(folder));
        own.map(move |folder| (inventory, folder))
            .chain(self.playbook_folder.iter().map(move |folder| (playbook, folder)))
    }

    fn own_vars(&self, host: &str) -> Arc<Map> {
        match self.hosts.get(host) {
            Some(host) => host.vars.clone(),
            None if crate::LOCAL_NAMES.contains(&host) => Arc::new(
                map! { "ansible_python_interpreter" => "/usr/bin/python3", "ansible_connection" => "local" },
            ),
            None => Arc::default(),
        }
    }

    fn group_files(&self, stem: String) -> Result<Arc<[Arc<Map>]>, Problem> {
        if let Some(files) = self.derived.group_files.read().get(&stem) {
            return Ok(files.clone());
        }
        let files = self.files(&stem)?.into();
        Ok(self.derived.group_files.write().entry(stem).or_insert(files).clone())
    }

    fn files(&self, stem: &str) -> Result<Vec<Arc<Map>>, Problem> {
        self.project.vars_files(stem)?.iter().map(|file| self.project.load_map(file)).collect()
    }

    /// A child beats its parent, then a higher priority wins, then the later name.
    fn ranked_groups(&self, host: &str) -> Vec<GroupId> {
        let depths = self.derived.depths.get_or_init(|| self.depths());
        let mut groups: Vec<_> = self
            .hosts
            .get_index_of(host)
            .into_iter()
            .flat_map(|host| self.groups_of(host))
            .collect();
        groups.sort_by_key(|&group| {
            (depths[group], self.groups[group].priority, self.group_name(group))
        });
        groups
    }

    /// The longest way down to each group.
    fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.groups.len()];
        let mut parents_left: Vec<_> =
            self.groups.values().map(|group| group.parents.len()).collect();
        let mut ready: Vec<_> =
            (0..self.groups.len()).filter(|group| parents_left[*group] == 0).collect();
        while let Some(group) = ready.pop() {
            for &child in &self.groups[group].children {
                depths[child] = depths[child].max(depths[group] + 1);
                parents_left[child] -= 1;
                ready.extend((parents_left[child] == 0).then_some(child));
            }
        }
        depths
    }
}
