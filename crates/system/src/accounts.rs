//! Users and groups.

use crate::{Output, Result};

pub trait Accounts {
    /// The lines of a name-service database such as `passwd`: all, or those for a name or an id.
    /// `None` if there is no such database. Without the right to read it, it is empty.
    fn entries(&self, database: &str, key: Option<&str>) -> Result<Option<Vec<String>>>;

    /// A refusal comes back as the output of the program that refused.
    fn change_account(&mut self, name: &str, change: &AccountChange) -> Result<Output>;

    /// `key` is a name, or an id in digits.
    fn user(&self, key: &str) -> Result<Option<User>> {
        Ok(self.entries("passwd", Some(key))?.iter().flatten().find_map(|line| User::parse(line)))
    }

    /// `key` is a name, or an id in digits.
    fn group(&self, key: &str) -> Result<Option<Group>> {
        Ok(self.entries("group", Some(key))?.iter().flatten().find_map(|line| Group::parse(line)))
    }

    fn groups(&self) -> Result<Vec<Group>> {
        Ok(self.entries("group", None)?.iter().flatten().filter_map(|l| Group::parse(l)).collect())
    }

    fn shadow(&self, name: &str) -> Result<Option<Shadow>> {
        Ok(self.entries("shadow", Some(name))?.iter().flatten().find_map(|l| Shadow::parse(l)))
    }
}

/// The first line of a database file that is about `key`, a name or an id.
pub fn find_entry<'a>(text: &'a str, database: &str, key: &str) -> Option<&'a str> {
    let by_id = matches!(database, "passwd" | "group") && key.parse::<u32>().is_ok();
    text.lines().find(|line| line.split(':').nth(if by_id { 2 } else { 0 }) == Some(key))
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct User {
    pub name: String,
    pub uid: u32,
    pub gid: u32,
    pub comment: String,
    pub home: String,
    pub shell: String,
}

impl User {
    pub fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split(':').collect();
        let [name, _, uid, gid, comment, home, shell] = fields[..] else { return None };
        Some(Self {
            name: name.into(),
            uid: uid.parse().ok()?,
            gid: gid.parse().ok()?,
            comment: comment.into(),
            home: home.into(),
            shell: shell.into(),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub name: String,
    pub gid: u32,
    pub members: Vec<String>,
}

impl Group {
    pub fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split(':').collect();
        let [name, _, gid, members] = fields[..] else { return None };
        let members = members.split(',').filter(|it| !it.is_empty()).map(Into::into).collect();
        Some(Self { name: name.into(), gid: gid.parse().ok()?, members })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shadow {
    pub hash: String,
    pub ageing: Ageing,
}

impl Shadow {
    pub fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split(':').collect();
        let [_, hash, _, min, max, warn, inactive, expires, ..] = fields[..] else { return None };
        let [min, max, warn, inactive, expires] =
            [min, max, warn, inactive, expires].map(|days| days.parse().ok());
        Some(Self { hash: hash.into(), ageing: Ageing { min, max, warn, inactive, expires } })
    }
}

/// In days; `expires` counts from 1970. In a change, `None` leaves a limit alone and -1 lifts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ageing {
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub warn: Option<i64>,
    pub inactive: Option<i64>,
    pub expires: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AccountChange {
    AddUser(UserSettings),
    ChangeUser(UserSettings),
    RemoveUser { home: bool, force: bool },
    AddGroup { gid: Option<u32>, system: bool, non_unique: bool },
    ChangeGroup { gid: u32, non_unique: bool },
    RemoveGroup { force: bool },
}

/// `None` takes the host's default for a new user, and changes nothing for an old one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UserSettings {
    pub uid: Option<u32>,
    pub non_unique: bool,
    pub system: bool,
    pub group: Option<String>,
    /// Leave a new user in the host's default group, and make none of the user's own name.
    pub no_own_group: bool,
    pub groups: Option<Vec<String>>,
    /// Add to the user's groups, and leave none.
    pub append: bool,
    pub comment: Option<String>,
    pub home: Option<String>,
    /// Make a new user's home, or move an old user's.
    pub with_home: bool,
    pub skeleton: Option<String>,
    pub shell: Option<String>,
    pub password_hash: Option<String>,
    pub ageing: Ageing,
}
