//! Everything that a simulated host is.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::Arc;

use understudy_value::Map;

use crate::description::Scripts;
use crate::files::{Content, FileSystem, Node};
use crate::packages::PackageState;
use crate::presets::Os;
use crate::services::Service;
use crate::{Clock, programs};

/// Clones share all that they have not changed, so keep each large part behind an `Arc`.
#[derive(Clone, Debug, Default)]
pub struct Host {
    /// Its name in the inventory.
    pub name: String,
    /// Who connects, unless `ansible_user` says otherwise.
    pub login: String,
    pub clock: Clock,
    pub files: FileSystem,
    pub os: Arc<Os>,
    pub address: Option<Ipv4Addr>,
    pub packages: Arc<PackageState>,
    /// By the full name of the unit.
    pub services: Arc<BTreeMap<String, Service>>,
    /// Accounts that no package is to be thought to have made.
    pub absent_accounts: Arc<[String]>,
    /// What `setup` reports in place of what it finds.
    pub facts: Arc<Map>,
    /// Scripted answers, by pattern.
    pub urls: Arc<Map>,
    /// Scripted git repositories, by pattern.
    pub repos: Arc<Map>,
    pub(crate) scripts: Arc<Scripts>,
    pub unreachable: bool,
}

const LOGIN: &str = "ansible";

impl Host {
    /// Its packages and accounts are a real host's, in full. Of its files nothing is known yet.
    pub(crate) fn become_twin(&mut self) {
        Arc::make_mut(&mut self.packages).installed.values_mut().for_each(|it| it.opaque = false);
        self.files.become_twin();
    }

    /// The ground that presets build on: the usual folders, the general-purpose programs,
    /// root and the login user.
    pub fn bare() -> Self {
        let mut files = FileSystem::default();
        for folder in ["etc", "opt", "run", "srv", "usr/sbin", "usr/local/bin", "var/log"] {
            files.put(&format!("/{folder}"), Node::directory());
        }
        files.put("/bin", Node::link("usr/bin"));
        files.put("/sbin", Node::link("usr/sbin"));
        files.put("/tmp", Node::directory().mode(0o1777));
        files.put("/var/tmp", Node::directory().mode(0o1777));
        files.put("/root", Node::directory().mode(0o700));
        files.put(&format!("/home/{LOGIN}"), Node::directory().owner(1000, 1000));
        files.put("/dev/null", Node::new(Content::Null).mode(0o666));
        let user = format!("{LOGIN}:x:1000:1000::/home/{LOGIN}:/bin/bash");
        files.put("/etc/passwd", Node::file(format!("root:x:0:0:root:/root:/bin/bash\n{user}\n")));
        files.put("/etc/group", Node::file(format!("root:x:0:\n{LOGIN}:x:1000:\n")));
        for (name, _) in programs::general() {
            files.put(&format!("/usr/bin/{name}"), Node::program());
        }
        files.put("/usr/bin/sh", Node::link("dash"));
        Self { login: LOGIN.to_owned(), files, ..Self::default() }
    }
}
