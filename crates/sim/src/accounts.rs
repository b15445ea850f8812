//! Users and groups, kept where a real host keeps them: in `/etc/passwd`, `group` and `shadow`.

use understudy_system::{AccountChange, Accounts, Group, Machine, Output, Result};
use understudy_system::{User, UserSettings, find_entry};

use crate::files::Node;
use crate::{Host, Session, not_simulated, quoted};

/// An exit status of the shadow suite, and what it says.
type Refusal = (i32, String);
type Allowed<T> = std::result::Result<T, Refusal>;
type Row = Vec<String>;

impl Accounts for Session {
    fn entries(&self, database: &str, key: Option<&str>) -> Result<Option<Vec<String>>> {
        match database {
            "passwd" | "group" | "shadow" => {}
            "hosts" => return self.host().host_entries(key).map(Some),
            "ahosts" | "ahostsv4" | "ahostsv6" | "aliases" | "ethers" | "gshadow"
            | "initgroups" | "netgroup" | "networks" | "protocols" | "rpc" | "services" => {
                return Err(not_simulated(format!("the {database} database"), ""));
            }
            _ => return Ok(None),
        }
        let text = match self.read(&format!("/etc/{database}")) {
            Err(understudy_system::Error::Os { .. }) => Vec::new(),
            text => text?,
        };
        let text = String::from_utf8_lossy(&text);
        let Some(key) = key else { return Ok(Some(text.lines().map(Into::into).collect())) };
        match find_entry(&text, database, key) {
            None if database != "shadow" && self.host().may_hold_unknown(key) => {
                let remedy = format!("users:\n  {}: {{ system: true }}  # or absent", quoted(key));
                Err(not_simulated(format!("whether a package made the account {key}"), remedy))
            }
            line => Ok(Some(line.into_iter().map(Into::into).collect())),
        }
    }

    fn change_account(&mut self, name: &str, change: &AccountChange) -> Result<Output> {
        let (program, status, file) = match change {
            AccountChange::AddUser(_) => ("useradd", 1, "passwd"),
            AccountChange::ChangeUser(_) => ("usermod", 1, "passwd"),
            AccountChange::RemoveUser { .. } => ("userdel", 1, "passwd"),
            AccountChange::AddGroup { .. } => ("groupadd", 10, "group"),
            AccountChange::ChangeGroup { .. } => ("groupmod", 10, "group"),
            AccountChange::RemoveGroup { .. } => ("groupdel", 10, "group"),
        };
        let outcome = match self.identity.uid {
            0 => self.host_mut().alter_account(name, change),
            _ => Err((
                status,
                format!("Permission denied.\n{program}: cannot lock /etc/{file}; try again later."),
            )),
        };
        Ok(outcome.map_or_else(
            |(rc, why)| Output::failure(rc, format!("{program}: {why}\n")),
            |()| Output::default(),
        ))
    }
}

impl Host {
    pub(crate) fn alter_account(&mut self, name: &str, change: &AccountChange) -> Allowed<()> {
        match change {
            AccountChange::AddUser(settings) => self.add_user(name, settings),
            AccountChange::ChangeUser(settings) => self.change_user(name, settings),
            AccountChange::RemoveUser { home, .. } => self.remove_user(name, *home),
            AccountChange::AddGroup { gid, system, non_unique } => {
                refuse(!is_valid_name(name), 3, format!("'{name}' is not a valid group name"))?;
                refuse(self.gid_of(name).is_some(), 9, format!("group '{name}' already exists"))?;
                let gid = gid.unwrap_or_else(|| self.free_id("group", *system));
                refuse(
                    !non_unique && self.group_name(gid).is_some(),
                    4,
                    format!("GID '{gid}' already exists"),
                )?;
                self.append("group", &format!("{name}:x:{gid}:"));
                Ok(())
            }
            AccountChange::ChangeGroup { gid, non_unique } => {
                let old = self.group_of(name)?.gid;
                let taken = old != *gid && self.group_name(*gid).is_some();
                refuse(taken && !non_unique, 4, format!("GID '{gid}' already exists"))?;
                self.set_fields("group", name, &[(2, Some(gid.to_string()))]);
                for user in self.users().iter().filter(|user| user.gid == old) {
                    self.set_fields("passwd", &user.name, &[(3, Some(gid.to_string()))]);
                }
                Ok(())
            }
            AccountChange::RemoveGroup { force } => {
                let gid = self.group_of(name)?.gid;
                if let Some(user) = self.users().iter().find(|user| user.gid == gid && !force) {
                    return Err((
                        8,
                        format!("cannot remove the primary group of user '{}'", user.name),
                    ));
                }
                self.edit("group", |rows| rows.retain(|row| !is_about(row, name)));
                Ok(())
            }
        }
    }

    fn add_user(&mut self, name: &str, settings: &UserSettings) -> Allowed<()> {
        refuse(!is_valid_name(name), 3, format!("invalid user name '{name}'"))?;
        refuse(self.uid_of(name).is_some(), 9, format!("user '{name}' already exists"))?;
        self.vet(name, settings)?;
        let uid = settings.uid.unwrap_or_else(|| self.free_id("passwd", settings.system));
        let gid = match &settings.group {
            Some(group) => self.group_of(group)?.gid,
            None if settings.no_own_group => 100,
            None => {
                let clash = format!(
                    "group {name} exists - if you want to add this user to that group, use -g."
                );
                refuse(self.gid_of(name).is_some(), 9, clash)?;
                let taken = self.group_name(uid).is_some();
                let gid = if taken { self.free_id("group", settings.system) } else { uid };
                self.append("group", &format!("{name}:x:{gid}:"));
                gid
            }
        };
        let shell = self.setting("/etc/default/useradd", "SHELL").unwrap_or("/bin/sh").to_owned();
        let day = (self.clock.timestamp() / 86_400.0) as u64;
        let ageing = if settings.system { "::" } else { "0:99999:7" };
        self.append("passwd", &format!("{name}:x:{uid}:{gid}::/home/{name}:{shell}"));
        self.append("shadow", &format!("{name}:!:{day}:{ageing}:::"));
        self.change_user(name, &UserSettings { with_home: false, ..settings.clone() })?;
        if settings.with_home {
            let user = self.user_of(name)?;
            if self.files.get(&user.home).is_none() {
                self.make_home(&user, settings.skeleton.as_deref().unwrap_or("/etc/skel"));
            }
        }
        Ok(())
    }

    /// Refuses before anything has changed.
    fn vet(&self, name: &str, settings: &UserSettings) -> Allowed<()> {
        for group in settings.group.iter().chain(settings.groups.iter().flatten()) {
            self.group_of(group)?;
        }
        let texts = [&settings.comment, &settings.home, &settings.shell, &settings.password_hash];
        refuse(
            texts.into_iter().flatten().any(|it| it.contains([':', '\n'])),
            3,
            "invalid field".into(),
        )?;
        let home = settings.home.as_deref().unwrap_or("/");
        refuse(!home.starts_with('/'), 3, format!("invalid home directory '{home}'"))?;
        match settings.uid.filter(|_| !settings.non_unique) {
            Some(uid) if self.user_name(uid).is_some_and(|owner| owner != name) => {
                Err((4, format!("UID {uid} is not unique")))
            }
            _ => Ok(()),
        }
    }

    fn change_user(&mut self, name: &str, settings: &UserSettings) -> Allowed<()> {
        let old = self.user_of(name)?;
        self.vet(name, settings)?;
        let gid =
            settings.group.as_ref().and_then(|group| self.group_of(group).ok()).map(|it| it.gid);
        let fields = [
            (2, settings.uid.map(|uid| uid.to_string())),
            (3, gid.map(|gid| gid.to_string())),
            (4, settings.comment.clone()),
            (5, settings.home.clone()),
            (6, settings.shell.clone()),
        ];
        self.set_fields("passwd", name, &fields);
        let ageing = settings.ageing;
        let limits = [ageing.min, ageing.max, ageing.warn, ageing.inactive, ageing.expires];
        let limits = limits
            .map(|days| days.map(|days| if days < 0 { String::new() } else { days.to_string() }));
        let fields: Vec<_> =
            (3..).zip(limits).chain([(1, settings.password_hash.clone())]).collect();
        self.set_fields("shadow", name, &fields);
        if let Some(groups) = &settings.groups {
            self.regroup(name, groups, settings.append);
        }
        let new = self.user_of(name)?;
        if settings.with_home && new.home != old.home && self.files.get(&old.home).is_some() {
            self.copy_tree(&old.home, &new.home, &new);
            self.files.put_absent(&old.home);
        } else if (new.uid, new.gid) != (old.uid, old.gid)
            && self.files.get(&new.home).is_some_and(|it| it.uid == old.uid)
        {
            self.copy_tree(&new.home, &new.home, &new);
        }
        Ok(())
    }

    fn remove_user(&mut self, name: &str, with_home: bool) -> Allowed<()> {
        let user = self.user_of(name)?;
        for table in ["passwd", "shadow"] {
            self.edit(table, |rows| rows.retain(|row| !is_about(row, name)));
        }
        self.regroup(name, &[], false);
        if self.group_of(name).is_ok_and(|group| group.gid == user.gid && group.members.is_empty())
        {
            // It stays if it is another user's primary group.
            self.alter_account(name, &AccountChange::RemoveGroup { force: false }).ok();
        }
        if with_home && self.files.get(&user.home).is_some_and(|home| home.uid == user.uid) {
            self.files.put_absent(&user.home);
        }
        Ok(())
    }

    fn regroup(&mut self, name: &str, groups: &[String], append: bool) {
        self.edit("group", |rows| {
            for row in rows {
                let [group, _, gid, members] = &mut row[..] else { continue };
                let wanted = groups.contains(group) || groups.contains(gid);
                let mut names: Vec<&str> = members.split(',').filter(|it| !it.is_empty()).collect();
                names.retain(|member| *member != name || wanted || append);
                names.extend(Some(name).filter(|name| wanted && !names.contains(name)));
                *members = names.join(",");
            }
        });
    }

    pub(crate) fn furnish_login(&mut self) {
        if let Ok(user) = self.user_of(&self.login.clone()) {
            self.make_home(&user, "/etc/skel");
        }
    }

    fn make_home(&mut self, user: &User, skeleton: &str) {
        let mode = self
            .setting("/etc/login.defs", "HOME_MODE")
            .and_then(|it| u32::from_str_radix(it, 8).ok());
        self.copy_tree(skeleton, &user.home, user);
        self.files.put(
            &user.home,
            Node::directory().mode(mode.unwrap_or(0o755)).owner(user.uid, user.gid),
        );
    }

    fn copy_tree(&mut self, from: &str, to: &str, owner: &User) {
        // Listed first, as the copy may lie inside the original.
        let (mut pending, mut nodes) = (vec![String::new()], Vec::new());
        while let Some(inner) = pending.pop() {
            let path = format!("{from}{inner}");
            let Some(node) = self.files.get_unfollowed(&path) else { continue };
            if node.is_dir() {
                pending.extend(self.names_in(&path).iter().map(|name| format!("{inner}/{name}")));
            }
            nodes.push((
                inner,
                if node.is_dir() { Node::directory().mode(node.mode) } else { node.clone() },
            ));
        }
        for (inner, node) in nodes {
            self.files.put(&format!("{to}{inner}"), node.owner(owner.uid, owner.gid));
        }
    }

    /// The value in a file of `NAME=value` or `NAME value` lines.
    pub(crate) fn setting(&self, path: &str, name: &str) -> Option<&str> {
        let lines =
            self.files.text(path)?.lines().filter_map(|line| line.split_once(['=', ' ', '\t']));
        lines.rev().find(|(key, _)| *key == name).map(|(_, value)| value.trim().trim_matches('"'))
    }

    pub(crate) fn users(&self) -> Vec<User> {
        self.table("passwd").lines().filter_map(User::parse).collect()
    }

    pub(crate) fn all_groups(&self) -> Vec<Group> {
        self.table("group").lines().filter_map(Group::parse).collect()
    }

    fn user_of(&self, name: &str) -> Allowed<User> {
        let user = self.users().into_iter().find(|user| user.name == name);
        user.ok_or_else(|| (6, format!("user '{name}' does not exist")))
    }

    fn group_of(&self, key: &str) -> Allowed<Group> {
        let group = find_entry(self.table("group"), "group", key).and_then(Group::parse);
        group.ok_or_else(|| (6, format!("group '{key}' does not exist")))
    }

    /// Ordinary ids count up from the highest, and the system's down from the lowest.
    fn free_id(&self, table: &str, system: bool) -> u32 {
        let ids = self
            .table(table)
            .lines()
            .filter_map(|line| line.split(':').nth(2)?.parse::<u32>().ok());
        match system {
            true => ids.filter(|id| (201..1000).contains(id)).min().map_or(999, |id| id - 1),
            false => ids.filter(|id| (1000..60_000).contains(id)).max().map_or(1000, |id| id + 1),
        }
    }

    fn table(&self, table: &str) -> &str {
        self.files.text(&format!("/etc/{table}")).unwrap_or_default()
    }

    fn append(&mut self, table: &str, line: &str) {
        self.rewrite(&format!("/etc/{table}"), format!("{}{line}\n", self.table(table)));
    }

    fn set_fields(&mut self, table: &str, name: &str, fields: &[(usize, Option<String>)]) {
        self.edit(table, |rows| {
            let Some(row) = rows.iter_mut().find(|row| is_about(row, name)) else { return };
            for (index, value) in fields {
                if let Some((field, value)) = row.get_mut(*index).zip(value.as_ref()) {
                    field.clone_from(value);
                }
            }
        });
    }

    fn edit(&mut self, table: &str, edit: impl FnOnce(&mut Vec<Row>)) {
        let split = |line: &str| line.split(':').map(Into::into).collect();
        let mut rows: Vec<Row> = self.table(table).lines().map(split).collect();
        edit(&mut rows);
        let text: String = rows.iter().map(|row| row.join(":") + "\n").collect();
        if text != self.table(table) {
            self.rewrite(&format!("/etc/{table}"), text);
        }
    }
}

fn is_about(row: &Row, name: &str) -> bool {
    row.first().is_some_and(|first| first == name)
}

fn is_valid_name(name: &str) -> bool {
    (1..=32).contains(&name.len())
        && !name.starts_with(['-', '+', '~'])
        && !name.contains(|it: char| it.is_whitespace() || ":,/".contains(it))
        && name.parse::<u32>().is_err()
}

fn refuse(when: bool, status: i32, why: String) -> Allowed<()> {
    if when { Err((status, why)) } else { Ok(()) }
}
