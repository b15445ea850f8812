//! Users and groups as `/etc/passwd` and `/etc/group` name them.

use understudy_system::Identity;

use crate::Host;

const PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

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
