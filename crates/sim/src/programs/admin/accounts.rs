//! `getent`, and the shadow suite.

use understudy_system::{AccountChange, Accounts, Ageing, Result, UserSettings};

use super::words;
use crate::programs::Table;
use crate::{Options, Process};

pub(super) const PROGRAMS: Table = &[
    ("adduser", adduser),
    ("chage", chage),
    ("chpasswd", chpasswd),
    ("getent", getent),
    ("gpasswd", gpasswd),
    ("groupadd", groupadd),
    ("groupdel", |p| {
        change(p, "f|force", |it| Some(AccountChange::RemoveGroup { force: it.has("f") }))
    }),
    ("groupmod", |p| {
        change(p, "g|gid= o|non-unique", |it| {
            Some(AccountChange::ChangeGroup { gid: id(it, "g")??, non_unique: it.has("o") })
        })
    }),
    ("useradd", useradd),
    ("userdel", |p| {
        change(p, "r|remove f|force", |it| {
            Some(AccountChange::RemoveUser { home: it.has("r"), force: it.has("f") })
        })
    }),
    ("usermod", |p| {
        change(p, &format!("{USER} a|append m|move-home"), |it| {
            settings(it).map(AccountChange::ChangeUser)
        })
    }),
];

const USER: &str =
    "u|uid= o|non-unique g|gid= G|groups= c|comment= d|home|home-dir= s|shell= p|password=";

fn getent(p: &mut Process) -> Result<i32> {
    let options = p.options("")?;
    let Some((database, keys)) = options.operands.split_first() else {
        return p.usage(1, "wrong number of arguments");
    };
    let mut status = 0;
    for key in keys.iter().map(|key| Some(key.as_str())).chain(keys.is_empty().then_some(None)) {
        let Some(lines) = p.session.entries(database, key)? else {
            p.eprintln(format!("Unknown database: {database}"));
            return Ok(1);
        };
        status = if key.is_some() && lines.is_empty() { 2 } else { status };
        lines.iter().for_each(|line| p.println(line));
    }
    Ok(status)
}

/// `read` gives `None` for options that make no sense.
fn change(
    p: &mut Process,
    known: &str,
    read: impl Fn(&Options) -> Option<AccountChange>,
) -> Result<i32> {
    let options = p.options(known)?;
    match (&options.operands[..], read(&options)) {
        ([name], Some(change)) => apply(p, name, &change),
        _ => p.beyond(),
    }
}

fn apply(p: &mut Process, name: &str, change: &AccountChange) -> Result<i32> {
    let output = p.session.change_account(name, change)?;
    p.relay(output)
}

/// The outer `None` is for what is not a number.
fn id(options: &Options, name: &str) -> Option<Option<u32>> {
    options.value(name).map(str::parse).transpose().ok()
}

fn settings(options: &Options) -> Option<UserSettings> {
    let text = |name| options.value(name).map(String::from);
    Some(UserSettings {
        uid: id(options, "u")?,
        non_unique: options.has("o"),
        system: options.has("r"),
        group: text("g"),
        no_own_group: options.has("N"),
        groups: options
            .value("G")
            .map(|names| names.split(',').filter(|it| !it.is_empty()).map(Into::into).collect()),
        append: options.has("a"),
        comment: text("c"),
        home: text("d"),
        with_home: options.has("m"),
        skeleton: text("k"),
        shell: text("s"),
        password_hash: text("p"),
        ..UserSettings::default()
    })
}

fn useradd(p: &mut Process) -> Result<i32> {
    let by_default = p.session.host().setting("/etc/login.defs", "CREATE_HOME") == Some("yes");
    change(
        p,
        &format!(
            "{USER} r|system m|create-home M|no-create-home N|no-user-group U|user-group k|skel="
        ),
        |options| {
            let with_home =
                options.has("m") || by_default && !options.has("M") && !options.has("r");
            Some(AccountChange::AddUser(UserSettings { with_home, ..settings(options)? }))
        },
    )
}

fn groupadd(p: &mut Process) -> Result<i32> {
    const KNOWN: &str = "g|gid= r|system o|non-unique f|force";
    let options = p.options(KNOWN)?;
    if options.has("f")
        && options.operands.iter().all(|name| p.session.host().gid_of(name).is_some())
    {
        return Ok(0);
    }
    change(p, KNOWN, |it| {
        Some(AccountChange::AddGroup {
            gid: id(it, "g")?,
            system: it.has("r"),
            non_unique: it.has("o"),
        })
    })
}

fn adduser(p: &mut Process) -> Result<i32> {
    match words(p.args)[..] {
        [user, group] if !user.starts_with('-') && !group.starts_with('-') => enrol(
            p,
            user,
            group,
            true,
            &format!("Adding user `{user}' to group `{group}' ...\nDone."),
        ),
        _ => p.beyond(),
    }
}

fn gpasswd(p: &mut Process) -> Result<i32> {
    match words(p.args)[..] {
        ["-a" | "--add", user, group] => {
            enrol(p, user, group, true, &format!("Adding user {user} to group {group}"))
        }
        ["-d" | "--delete", user, group] => {
            enrol(p, user, group, false, &format!("Removing user {user} from group {group}"))
        }
        _ => p.beyond(),
    }
}

fn enrol(p: &mut Process, user: &str, group: &str, joins: bool, message: &str) -> Result<i32> {
    let joined =
        p.session.groups()?.into_iter().filter(|it| it.members.iter().any(|member| member == user));
    let mut groups: Vec<String> = joined.map(|it| it.name).collect();
    if !joins && !groups.iter().any(|it| it == group) {
        return p.fail(3, format!("user '{user}' is not a member of '{group}'"));
    }
    groups.retain(|it| it != group);
    groups.extend(joins.then(|| group.into()));
    let status = apply(
        p,
        user,
        &AccountChange::ChangeUser(UserSettings {
            groups: Some(groups),
            ..UserSettings::default()
        }),
    )?;
    if status == 0 {
        p.println(message);
    }
    Ok(status)
}

fn chage(p: &mut Process) -> Result<i32> {
    change(p, "m|mindays= M|maxdays= W|warndays= I|inactive= E|expiredate=", |options| {
        let [min, max, warn, inactive, expires] = ["m", "M", "W", "I", "E"]
            .map(|name| options.value(name).map(str::parse).transpose().ok());
        let ageing =
            Ageing { min: min?, max: max?, warn: warn?, inactive: inactive?, expires: expires? };
        Some(AccountChange::ChangeUser(UserSettings { ageing, ..UserSettings::default() }))
    })
}

fn chpasswd(p: &mut Process) -> Result<i32> {
    if !p.options("e|encrypted")?.has("e") {
        return Err(p.unsupported("with a password that is not hashed"));
    }
    let mut status = 0;
    for (name, hash) in p.read_text("-")?.lines().filter_map(|line| line.split_once(':')) {
        let settings = UserSettings { password_hash: Some(hash.into()), ..UserSettings::default() };
        status |= i32::from(apply(p, name, &AccountChange::ChangeUser(settings))? != 0);
    }
    Ok(status)
}
