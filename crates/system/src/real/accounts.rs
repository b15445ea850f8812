//! Accounts, through the shadow suite or BusyBox's smaller programs.

use super::{Real, found};
use crate::{AccountChange, Accounts, Command, Error, Machine, Output, Result};
use crate::{UserSettings, find_entry};

impl<M: Machine> Accounts for Real<M> {
    fn entries(&self, database: &str, key: Option<&str>) -> Result<Option<Vec<String>>> {
        // Most accounts are in the file, and reading it costs less than starting a program.
        if let (Some(key), "passwd" | "group" | "shadow") = (key, database) {
            let text = self.read(&format!("/etc/{database}")).unwrap_or_default();
            if let Some(line) = find_entry(&String::from_utf8_lossy(&text), database, key) {
                return Ok(Some(vec![line.to_owned()]));
            }
        }
        let lines = |text: &str| text.lines().map(Into::into).collect();
        Ok(match self.ask(["getent", "--", database].into_iter().chain(key))? {
            Some(output) if output.rc == 1 => None,
            Some(output) => Some(lines(&output.out())),
            None if key.is_some() => Some(Vec::new()),
            None => found(self.read(&format!("/etc/{database}")))?
                .map(|text| lines(&String::from_utf8_lossy(&text))),
        })
    }

    fn change_account(&mut self, name: &str, change: &AccountChange) -> Result<Output> {
        let settings = match change {
            AccountChange::AddUser(it) | AccountChange::ChangeUser(it) => Some(it),
            _ => None,
        };
        let hash = settings.and_then(|it| it.password_hash.as_ref());
        if hash.is_some_and(|hash| hash.contains([':', '\n'])) {
            return Ok(Output::failure(3, "a password hash cannot hold a colon or a line break\n"));
        }
        let mut output = Output::default();
        let line = shadow_suite(change);
        if line.0.len() > 1 || !matches!(change, AccountChange::ChangeUser(_)) {
            output = match found(self.tell(line.naming(name)))? {
                Some(output) => output,
                None => self.with_busybox(name, change)?,
            };
        }
        if let (Some(hash), 0) = (hash, output.rc) {
            // On standard input, where other users cannot read it.
            let command = Command::tool(self.identity(), ["chpasswd", "-e"]);
            output = self.run(&command.with_stdin(format!("{name}:{hash}\n")))?;
        }
        let ageing = settings.map(|it| it.ageing).unwrap_or_default();
        let chage = Line::of("chage")
            .option("-m", &ageing.min)
            .option("-M", &ageing.max)
            .option("-W", &ageing.warn)
            .option("-I", &ageing.inactive)
            .option("-E", &ageing.expires);
        if output.rc == 0 && chage.0.len() > 1 {
            output = self.tell(chage.naming(name))?;
        }
        Ok(output)
    }
}

fn shadow_suite(change: &AccountChange) -> Line {
    let user = |program, it: &UserSettings| {
        Line::of(program)
            .option("-u", &it.uid)
            .flag("-o", it.non_unique && it.uid.is_some())
            .option("-g", &it.group)
            .option("-G", &it.groups.as_ref().map(|groups| groups.join(",")))
            .option("-c", &it.comment)
            .option("-d", &it.home)
            .option("-s", &it.shell)
    };
    match change {
        AccountChange::AddUser(it) => user("useradd", it)
            .flag("-N", it.no_own_group)
            .flag(if it.with_home { "-m" } else { "-M" }, true)
            .option("-k", &it.skeleton.as_ref().filter(|_| it.with_home))
            .flag("-r", it.system),
        AccountChange::ChangeUser(it) => user("usermod", it)
            .flag("-a", it.append && it.groups.is_some())
            .flag("-m", it.with_home && it.home.is_some()),
        AccountChange::RemoveUser { home, force } => {
            Line::of("userdel").flag("-f", *force).flag("-r", *home)
        }
        AccountChange::AddGroup { gid, system, non_unique } => {
            Line::of("groupadd").option("-g", gid).flag("-o", *non_unique).flag("-r", *system)
        }
        AccountChange::ChangeGroup { gid, non_unique } => {
            Line::of("groupmod").option("-g", &Some(gid)).flag("-o", *non_unique)
        }
        AccountChange::RemoveGroup { force } => Line::of("groupdel").flag("-f", *force),
    }
}

impl<M: Machine> Real<M> {
    fn with_busybox(&mut self, name: &str, change: &AccountChange) -> Result<Output> {
        let only_groups = |it: &UserSettings| {
            [&it.group, &it.comment, &it.home, &it.shell].iter().all(|field| field.is_none())
                && it.uid.is_none()
        };
        let line = match change {
            AccountChange::AddUser(it) => Line::of("adduser")
                .flag("-D", true)
                .option("-u", &it.uid)
                .option("-G", &it.group)
                .option("-g", &it.comment)
                .option("-h", &it.home)
                .option("-s", &it.shell)
                .option("-k", &it.skeleton)
                .flag("-H", !it.with_home)
                .flag("-S", it.system),
            AccountChange::ChangeUser(it) if only_groups(it) => return self.regroup(name, it),
            AccountChange::RemoveUser { home, .. } => {
                Line::of("deluser").flag("--remove-home", *home)
            }
            AccountChange::AddGroup { gid, system, .. } => {
                Line::of("addgroup").option("-g", gid).flag("-S", *system)
            }
            AccountChange::RemoveGroup { .. } => Line::of("delgroup"),
            AccountChange::ChangeUser(_) | AccountChange::ChangeGroup { .. } => {
                return Err(Error::Other(format!(
                    "changing '{name}' needs usermod and groupmod: install the host's shadow package"
                )));
            }
        };
        if name.starts_with('-') {
            return Ok(Output::failure(1, format!("invalid name '{name}'\n")));
        }
        let output = self.tell(line.0.into_iter().chain([name.to_owned()]))?;
        match change {
            AccountChange::AddUser(it) if output.rc == 0 => self.regroup(name, it),
            _ => Ok(output),
        }
    }

    fn regroup(&mut self, name: &str, settings: &UserSettings) -> Result<Output> {
        let Some(wanted) = &settings.groups else { return Ok(Output::default()) };
        for group in self.groups()? {
            let is_member = group.members.iter().any(|member| member == name);
            let program = match (is_member, wanted.contains(&group.name)) {
                (false, true) => "addgroup",
                (true, false) if !settings.append => "delgroup",
                _ => continue,
            };
            let output = self.tell([program, name, &group.name])?;
            if output.rc != 0 {
                return Ok(output);
            }
        }
        Ok(Output::default())
    }
}

/// A command line in the making.
struct Line(Vec<String>);

impl Line {
    fn of(program: &str) -> Self {
        Self(vec![program.into()])
    }

    fn flag(mut self, flag: &str, wanted: bool) -> Self {
        self.0.extend(wanted.then(|| flag.into()));
        self
    }

    fn option(mut self, flag: &str, value: &Option<impl ToString>) -> Self {
        self.0.extend(value.iter().flat_map(|value| [flag.into(), value.to_string()]));
        self
    }

    fn naming(mut self, name: &str) -> Vec<String> {
        self.0.extend(["--".into(), name.into()]);
        self.0
    }
}
