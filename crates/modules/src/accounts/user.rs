//! `user`

use itertools::Itertools;
use understudy_system::{AccountChange, Ageing, Group, Shadow, User, UserSettings};

use super::{change, home, id};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "user",
    summary: "Add, change or remove a user",
    parameters: &[
        text("name", "The user").aliases(&["user"]).required(),
        text("state", "Whether the user should exist")
            .choices(&["absent", "present"])
            .default("present"),
        int("uid", "The user's number"),
        flag("non_unique", "Allow a number that another user has").default("false"),
        flag("system", "Give a new user a number from the system's range").default("false"),
        text("group", "The primary group"),
        list("groups", "The other groups; the user leaves any that are not listed"),
        flag("append", "Join `groups`, and leave none").default("false"),
        text("comment", "The full name, or a description"),
        path("shell", "The login shell"),
        path("home", "The home folder"),
        flag("create_home", "Make the home folder if it is missing")
            .aliases(&["createhome"])
            .default("true"),
        flag("move_home", "Move the old home folder to the new place").default("false"),
        text("skeleton", "The folder that a new home starts as a copy of"),
        text("password", "The hash of the password").secret(),
        text("update_password", "Whether to set it for an existing user too")
            .choices(&["always", "on_create"])
            .default("always"),
        flag("password_lock", "Whether the password is locked"),
        int("password_expire_min", "Days before it may be changed again"),
        int("password_expire_max", "Days before it must be changed"),
        int("password_expire_warn", "Days of warning before that"),
        int("password_expire_account_disable", "Days after that until the account is disabled"),
        Parameter::new(
            Kind::Float,
            "expires",
            "When the account ends, in seconds since 1970; never if negative",
        ),
        flag("remove", "When removing the user, remove the home folder too").default("false"),
        flag("force", "Remove a user who is logged in; replace an existing SSH key")
            .default("false"),
        flag("generate_ssh_key", "Make an SSH key pair if there is none").default("false"),
        text("ssh_key_type", "Its type").default("rsa"),
        int("ssh_key_bits", "Its size"),
        path("ssh_key_file", "Its file, from the home folder"),
        text("ssh_key_comment", "Its comment"),
        text("ssh_key_passphrase", "Its passphrase").secret().unimplemented(),
        text("umask", "The umask for the new home").unimplemented(),
        int("uid_min", "The lowest number to choose").unimplemented(),
        int("uid_max", "The highest number to choose").unimplemented(),
        text("seuser", "The SELinux user").unimplemented(),
        flag("local", "Use libuser's programs").default("false").unimplemented(),
        flag("hidden", "For macOS").unimplemented(),
        text("login_class", "For the BSDs").unimplemented(),
        text("authorization", "For Solaris").unimplemented(),
        text("profile", "For Solaris").unimplemented(),
        text("role", "For Solaris").unimplemented(),
    ],
    rules: &[Rule::RequiredIf("append", "True", &["groups"])],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, state) = (args.str("name"), args.str("state"));
    if args.filled("password").is_some_and(|hash| !looks_hashed(hash)) {
        host.warn("The input password appears not to have been hashed. The 'password' argument must be encrypted for this module to work properly.");
    }
    let old = find(host, name)?;
    if host.is_check() && old.is_some() != (state == "present") {
        host.changed = true;
        return Ok(Map::new());
    }
    let mut result = map! { "name" => name, "state" => state };
    let needed = match (&old, state) {
        (None, "present") => {
            result.extend(
                map! { "system" => args.is("system"), "create_home" => args.is("create_home") },
            );
            Some(AccountChange::AddUser(for_new_user(args, host)?))
        }
        (Some(old), "present") => {
            result.extend(
                map! { "append" => args.is("append"), "move_home" => args.is("move_home") },
            );
            differences(args, host, old)?.map(AccountChange::ChangeUser)
        }
        (Some(_), _) => {
            result.extend(map! { "force" => args.is("force"), "remove" => args.is("remove") });
            Some(AccountChange::RemoveUser { home: args.is("remove"), force: args.is("force") })
        }
        (None, _) => None,
    };
    if let Some(needed) = &needed {
        let output = change(host, name, needed)?;
        result.extend(streams(&output).into_iter().filter(|(_, text)| text.is_truthy()));
    }
    if let Some(user) = if host.changed { find(host, name)? } else { old } {
        result.extend(describe(args, host, &user)?);
        result.extend(home::furnish(args, host, &user)?);
    }
    Ok(result)
}

fn find(host: &Host, name: &str) -> Outcome<Option<User>> {
    Ok(host.system().user(name)?.filter(|user| user.name == name))
}

fn looks_hashed(password: &str) -> bool {
    match password.split('$').collect::<Vec<_>>()[..] {
        ["*" | "!" | "*************"] => true,
        ["", "1", .., digest] => digest.len() == 22,
        ["", "5", .., digest] => digest.len() == 43,
        ["", "6", .., digest] => digest.len() == 86,
        ["", _, _, ..] => !password.contains([':', '*', '!']),
        _ => false,
    }
}

/// All that the task says, with its groups looked up.
fn wanted(args: &Args, host: &Host) -> Outcome<(UserSettings, Option<Group>)> {
    let group = |key: &str| {
        host.group(key)?.ok_or_else(|| Failure::new(format!("Group {key} does not exist")))
    };
    let primary = args.text("group").map(group).transpose()?;
    let listed = args.texts("groups").into_iter().flat_map(|names| names.split(',')).map(str::trim);
    let groups = listed
        .filter(|name| !name.is_empty())
        .map(|key| Ok(group(key)?.name))
        .collect::<Outcome<Vec<_>>>()?;
    let text = |name| args.text(name).map(String::from);
    let expires = args.get("expires").and_then(Value::as_float);
    let settings = UserSettings {
        uid: id(args, "uid")?,
        non_unique: args.is("non_unique"),
        group: primary.as_ref().map(|it| it.name.clone()),
        groups: args.has("groups").then_some(groups),
        comment: text("comment"),
        home: text("home"),
        shell: text("shell"),
        ageing: Ageing {
            min: args.int("password_expire_min"),
            max: args.int("password_expire_max"),
            warn: args.int("password_expire_warn"),
            inactive: args.int("password_expire_account_disable"),
            expires: expires.map(|time| if time < 0.0 { -1 } else { (time / 86_400.0) as i64 }),
        },
        ..UserSettings::default()
    };
    Ok((settings, primary))
}

fn for_new_user(args: &Args, host: &Host) -> Outcome<UserSettings> {
    let (settings, primary) = wanted(args, host)?;
    let lock = if args.is("password_lock") { "!" } else { "" };
    Ok(UserSettings {
        system: args.is("system"),
        no_own_group: primary.is_none() && host.group(args.str("name"))?.is_some(),
        with_home: args.is("create_home"),
        skeleton: args.text("skeleton").map(Into::into),
        password_hash: args.text("password").map(|hash| format!("{lock}{hash}")),
        groups: settings.groups.clone().filter(|groups| !groups.is_empty()),
        ..settings
    })
}

/// Only what must change. `None` if nothing must.
fn differences(args: &Args, host: &Host, old: &User) -> Outcome<Option<UserSettings>> {
    let (wanted, primary) = wanted(args, host)?;
    let needs_shadow =
        args.has("password") || args.has("password_lock") || wanted.ageing != Ageing::default();
    let shadow = if needs_shadow {
        host.system().shadow(&old.name)?.unwrap_or_default()
    } else {
        Shadow::default()
    };
    let joined = if wanted.groups.is_some() { memberships(host, old)? } else { Vec::new() };
    let regroups = |groups: &Vec<String>| {
        groups.iter().any(|it| !joined.contains(it))
            || !args.is("append") && joined.iter().any(|it| !groups.contains(it))
    };
    let limit =
        |wanted: Option<i64>, old: Option<i64>| wanted.filter(|days| *days != old.unwrap_or(-1));
    let (new, had) = (wanted.ageing, shadow.ageing);
    let changes = UserSettings {
        uid: wanted.uid.filter(|uid| *uid != old.uid),
        group: primary.filter(|it| it.gid != old.gid).map(|it| it.name),
        groups: wanted.groups.filter(regroups),
        comment: wanted.comment.filter(|it| *it != old.comment),
        home: wanted.home.filter(|it| *it != old.home),
        shell: wanted.shell.filter(|it| *it != old.shell),
        password_hash: Some(hash(args, &shadow.hash)).filter(|hash| *hash != shadow.hash),
        ageing: Ageing {
            min: limit(new.min, had.min),
            max: limit(new.max, had.max),
            warn: limit(new.warn, had.warn),
            inactive: limit(new.inactive, had.inactive),
            expires: limit(new.expires, had.expires),
        },
        ..UserSettings::default()
    };
    let manner = |changes| UserSettings {
        append: args.is("append"),
        with_home: args.is("move_home"),
        non_unique: args.is("non_unique"),
        ..changes
    };
    Ok(Some(changes).filter(|changes| *changes != UserSettings::default()).map(manner))
}

/// A lock is a `!` before the hash. Unlocking never leaves an account with no password.
fn hash(args: &Args, old: &str) -> String {
    let is_new = |hash: &&str| {
        args.str("update_password") == "always"
            && hash.trim_start_matches('!') != old.trim_start_matches('!')
    };
    let hash = args.text("password").filter(is_new).unwrap_or(old);
    match (args.flag("password_lock"), hash.strip_prefix('!')) {
        (Some(true), None) => format!("!{hash}"),
        (Some(false), Some(unlocked)) if !unlocked.is_empty() => unlocked.into(),
        _ => hash.into(),
    }
}

fn memberships(host: &Host, user: &User) -> Outcome<Vec<String>> {
    let groups =
        host.system().groups()?.into_iter().filter(|group| group.members.contains(&user.name));
    Ok(groups.map(|group| group.name).sorted().collect())
}

fn describe(args: &Args, host: &Host, user: &User) -> Outcome {
    let mut result = map! {
        "uid" => user.uid,
        "group" => user.gid,
        "groups" => memberships(host, user)?.join(","),
        "comment" => &user.comment,
        "home" => &user.home,
        "shell" => &user.shell,
    };
    result.extend(args.has("password").then(|| ("password".into(), "NOT_LOGGING_PASSWORD".into())));
    Ok(result)
}
