//! Users and groups as `/etc/passwd` and `/etc/group` name them.

use understudy_system::{AccountChange, Error, Identity, Result, UserSettings};

use crate::Host;

pub(crate) const PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

impl Host {
    /// How a user, given by name or as `#uid`, starts out after logging in.
    pub fn identity_of(&self, user: &str) -> Option<Identity> {
        let (column, wanted) = user.strip_prefix('#').map_or((0, user), |uid| (2, uid));
        let entry = self.entry("/etc/passwd", column, wanted)?;
        let [user, _, uid, gid, _, home, shell] = entry[..] else { return None };
        let gid = gid.parse().ok()?;
        let joined = self.entries("/etc/group").filter_map(|group| match group[..] {
            [_, _, id, members] if members.split(',').any(|name| name == user) => id.parse().ok(),
            _ => None,
        });
        let environment = [
            ("HOME", home),
            ("LANG", "C.UTF-8"),
            ("LOGNAME", user),
            ("PATH", PATH),
            ("SHELL", shell),
            ("USER", user),
        ];
        Some(Identity {
            user: user.to_owned(),
            uid: uid.parse().ok()?,
            gid,
            groups: [gid].into_iter().chain(joined.filter(|id| *id != gid)).collect(),
            home: home.to_owned(),
            current_dir: if self.files.get(home).is_some() { home } else { "/" }.to_owned(),
            umask: 0o022,
            environment: environment.map(|(key, value)| (key.into(), value.into())).into(),
        })
    }

    /// Whoever the inventory logs in as must exist, so a user that is missing is made.
    pub(crate) fn admit(&mut self, user: &str) -> Result<Identity> {
        if self.uid_of(user).is_none() && !self.absent_accounts.iter().any(|name| name == user) {
            let shell = self
                .entry("/etc/passwd", 0, &self.login)
                .and_then(|it| Some((*it.last()?).to_owned()));
            let settings = UserSettings { with_home: true, shell, ..UserSettings::default() };
            // If that fails, the login is refused below.
            self.alter_account(user, &AccountChange::AddUser(settings)).ok();
        }
        let cause = format!("{user}@{}: Permission denied (publickey).", self.name);
        self.identity_of(user)
            .ok_or(Error::Unreachable(format!("Failed to connect to the host via ssh: {cause}")))
    }

    /// `sudo` keeps the folder, and little of the environment.
    pub(crate) fn identity_under_sudo(&self, caller: &Identity, user: &str) -> Option<Identity> {
        let mut identity = self.identity_of(user)?;
        identity.current_dir = caller.current_dir.clone();
        let about = [
            ("SUDO_GID", caller.gid.to_string()),
            ("SUDO_UID", caller.uid.to_string()),
            ("SUDO_USER", caller.user.clone()),
        ];
        identity.environment.extend(about.map(|(name, value)| (name.to_owned(), value)));
        Some(identity)
    }

    /// The user's name, or else the number.
    pub(crate) fn user_label(&self, uid: u32) -> String {
        self.user_name(uid).map_or_else(|| uid.to_string(), str::to_owned)
    }

    pub(crate) fn group_label(&self, gid: u32) -> String {
        self.group_name(gid).map_or_else(|| gid.to_string(), str::to_owned)
    }

    pub fn uid_of(&self, user: &str) -> Option<u32> {
        self.entry("/etc/passwd", 0, user)?.get(2)?.parse().ok()
    }

    pub fn gid_of(&self, group: &str) -> Option<u32> {
        self.entry("/etc/group", 0, group)?.get(2)?.parse().ok()
    }

    pub fn user_name(&self, uid: u32) -> Option<&str> {
        self.entry("/etc/passwd", 2, &uid.to_string())?.first().copied()
    }

    pub fn group_name(&self, gid: u32) -> Option<&str> {
        self.entry("/etc/group", 2, &gid.to_string())?.first().copied()
    }

    fn entries(&self, path: &str) -> impl Iterator<Item = Vec<&str>> {
        self.files.text(path).unwrap_or_default().lines().map(|line| line.split(':').collect())
    }

    fn entry(&self, path: &str, column: usize, wanted: &str) -> Option<Vec<&str>> {
        let mut lines = self.files.text(path)?.lines();
        Some(lines.find(|line| line.split(':').nth(column) == Some(wanted))?.split(':').collect())
    }
}
