//! Programs about processes: who runs them, where, for how long, and with what.

use std::time::Duration;

use understudy_system::{Errno, Error, Machine, Result};
use understudy_text::shell;

use super::Table;
use crate::Process;
use crate::streams::Stream;

pub(super) const PROGRAMS: Table = &[
    ("env", env),
    ("false", |_| Ok(1)),
    ("groups", groups),
    ("id", id),
    ("nohup", |p| run_other(p, p.args)),
    ("printenv", printenv),
    ("pwd", pwd),
    ("sleep", sleep),
    ("su", su),
    ("sudo", sudo),
    ("sync", |_| Ok(0)),
    ("timeout", timeout),
    ("true", |_| Ok(0)),
    ("which", which),
    ("whoami", whoami),
    ("xargs", xargs),
];

fn run_other(p: &mut Process, argv: &[String]) -> Result<i32> {
    match p.spawn(argv) {
        Err(Error::Os { errno, path }) => {
            p.fail(if errno == Errno::NotFound { 127 } else { 126 }, format!("‘{path}’: {errno}"))
        }
        outcome => outcome,
    }
}

/// Sets the `NAME=value` words that come first, and gives the rest.
fn take_assignments<'w>(p: &mut Process, words: &'w [String]) -> &'w [String] {
    let assignments = words.iter().map_while(|word| word.split_once('='));
    &words[assignments.map(|(name, value)| p.session.set_env(name, value)).count()..]
}

fn env(p: &mut Process) -> Result<i32> {
    let options = p.options("+i|ignore-environment u|unset=")?;
    let is_kept = |name: &str| !options.has("i") && options.values("u").all(|unset| unset != name);
    p.session.identity.environment.retain(|(name, _)| is_kept(name));
    match take_assignments(p, &options.operands) {
        [] => print_environment(p),
        argv => run_other(p, argv),
    }
}

fn print_environment(p: &mut Process) -> Result<i32> {
    for (name, value) in p.session.identity.environment.clone() {
        p.println(format!("{name}={value}"));
    }
    Ok(0)
}

fn printenv(p: &mut Process) -> Result<i32> {
    let names = p.options("")?.operands;
    for name in &names {
        match p.session.env(name).map(str::to_owned) {
            Some(value) => p.println(value),
            None => p.status = 1,
        }
    }
    if names.is_empty() { print_environment(p) } else { Ok(p.status) }
}

fn pwd(p: &mut Process) -> Result<i32> {
    p.options("P")?;
    p.println(p.session.identity.current_dir.clone());
    Ok(0)
}

fn duration(text: &str) -> Option<Duration> {
    let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0), ('d', 86_400.0)];
    let with_unit =
        units.into_iter().find_map(|(unit, scale)| Some((text.strip_suffix(unit)?, scale)));
    let (number, scale) = with_unit.unwrap_or((text, 1.0));
    Duration::try_from_secs_f64((number.parse::<f64>().ok()? * scale).clamp(-1.0, 1e12)).ok()
}

fn sleep(p: &mut Process) -> Result<i32> {
    let intervals = p.options("")?.operands;
    for text in &intervals {
        let Some(interval) = duration(text) else {
            return p.usage(1, format!("invalid time interval ‘{text}’"));
        };
        p.session.sleep(interval);
    }
    p.session.spend(0)?;
    if intervals.is_empty() { p.usage(1, "missing operand") } else { Ok(0) }
}

fn timeout(p: &mut Process) -> Result<i32> {
    let operands = p.options("+k|kill-after= foreground")?.operands;
    let parts = operands.split_first().and_then(|(limit, argv)| Some((duration(limit)?, argv)));
    let (limit, argv) = parts.ok_or_else(|| p.unsupported(&p.args.join(" ")))?;
    let (outer, mut deadline) = (p.session.limits.deadline, p.session.host().clock);
    deadline.advance(limit);
    if limit.is_zero() || outer.is_some_and(|outer| outer <= deadline) {
        return run_other(p, argv);
    }
    p.session.limits.deadline = Some(deadline);
    let outcome = run_other(p, argv);
    let is_overdue = p.session.is_overdue();
    p.session.limits.deadline = outer;
    if is_overdue {
        p.session.host_mut().clock = deadline;
    }
    if is_overdue { Ok(124) } else { outcome }
}

fn which(p: &mut Process) -> Result<i32> {
    let names = p.options("")?.operands;
    for name in &names {
        match p.session.which(name)? {
            Some(path) => p.println(path),
            None => p.status = 1,
        }
    }
    Ok(if names.is_empty() { 1 } else { p.status })
}

fn xargs(p: &mut Process) -> Result<i32> {
    let options = p.options("+0|null r|no-run-if-empty n|max-args= I= d|delimiter=")?;
    let input = p.read_text("-")?;
    let delimiter = options
        .value("d")
        .map(super::escapes::decode_text)
        .or(options.has("0").then(|| "\0".into()));
    let items: Vec<String> = match (delimiter, options.has("I")) {
        (Some(delimiter), _) => input.split_terminator(&delimiter).map(str::to_owned).collect(),
        (None, true) => input
            .lines()
            .map(|line| line.trim_start().to_owned())
            .filter(|it| !it.is_empty())
            .collect(),
        (None, false) => {
            shell::split(&input).map_err(|_| p.unsupported("with an unmatched quote"))?
        }
    };
    let command = if options.operands.is_empty() {
        vec!["echo".to_owned()]
    } else {
        options.operands.clone()
    };
    let size = options.value("n").map_or(Ok(usize::MAX), |count| p.number(count))?.max(1);
    let commands: Vec<Vec<String>> = match options.value("I") {
        Some(mark) => items
            .iter()
            .map(|item| command.iter().map(|word| word.replace(mark, item)).collect())
            .collect(),
        None if items.is_empty() && !options.has("r") => vec![command],
        None => items.chunks(size).map(|chunk| [&command[..], chunk].concat()).collect(),
    };
    for argv in commands {
        match p.session.launch(&argv, &p.streams.with(0, Stream::pipe([]))) {
            Ok(0) => {}
            Ok(255) => {
                return p.fail(124, format!("{}: exited with status 255; aborting", argv[0]));
            }
            Ok(_) => p.status = 123,
            Err(Error::Os { errno, path }) => return p.fail(127, format!("{path}: {errno}")),
            Err(error) => return Err(error),
        }
    }
    Ok(p.status)
}

fn whoami(p: &mut Process) -> Result<i32> {
    p.options("")?;
    p.println(p.session.identity.user.clone());
    Ok(0)
}

fn id(p: &mut Process) -> Result<i32> {
    let options = p.options("u|user g|group G|groups n|name")?;
    let named = options.operands.first().map(|user| {
        let host = p.session.host();
        host.identity_of(user).or_else(|| host.identity_of(&format!("#{user}"))).ok_or(user)
    });
    let who = match named {
        Some(Err(user)) => return p.fail(1, format!("‘{user}’: no such user")),
        Some(Ok(identity)) => identity,
        None => p.session.identity.clone(),
    };
    let host = p.session.host();
    let group = |gid: &u32| if options.has("n") { host.group_label(*gid) } else { gid.to_string() };
    let both = |gid: &u32| format!("{gid}({})", host.group_label(*gid));
    let line = match () {
        () if options.has("u") && options.has("n") => who.user,
        () if options.has("u") => who.uid.to_string(),
        () if options.has("g") => group(&who.gid),
        () if options.has("G") => Vec::from_iter(who.groups.iter().map(group)).join(" "),
        () => {
            let groups = Vec::from_iter(who.groups.iter().map(both)).join(",");
            format!("uid={}({}) gid={} groups={groups}", who.uid, who.user, both(&who.gid))
        }
    };
    drop(host);
    p.println(line);
    Ok(0)
}

fn groups(p: &mut Process) -> Result<i32> {
    let user = p.options("")?.operands.pop();
    match &user {
        Some(user) if p.session.host().uid_of(user).is_none() => {
            return p.fail(1, format!("‘{user}’: no such user"));
        }
        Some(user) => p.print(format!("{user} : ")),
        None => {}
    }
    let args = Vec::from_iter(["-Gn".to_owned()].into_iter().chain(user));
    Process::new(p.session, p.called, &args, p.streams).run(id)
}

fn sudo(p: &mut Process) -> Result<i32> {
    let options =
        p.options("+u|user= n|non-interactive H|set-home E|preserve-env S|stdin i|login")?;
    let (caller, user) = (p.session.identity.clone(), options.value("u").unwrap_or("root"));
    if caller.user != p.session.login && caller.uid != 0 {
        return Err(p.unsupported(&format!("as {}", caller.user)));
    }
    let switched = p.session.host().identity_under_sudo(&caller, user);
    let Some(mut identity) = switched else { return p.fail(1, format!("unknown user {user}")) };
    if options.has("i") {
        identity.current_dir = identity.home.clone();
    }
    if options.has("E") {
        let is_new = |(name, _): &(String, String)| {
            identity.environment.iter().all(|(known, _)| known != name)
        };
        let kept: Vec<_> = caller.environment.into_iter().filter(is_new).collect();
        identity.environment.extend(kept);
    }
    p.session.identity = identity;
    match take_assignments(p, &options.operands) {
        [] => Err(p.unsupported("with no command")),
        argv => match p.spawn(argv) {
            Err(Error::Os { path, .. }) => p.fail(1, format!("{path}: command not found")),
            outcome => outcome,
        },
    }
}

fn su(p: &mut Process) -> Result<i32> {
    let options = p.options("l|login c|command= s|shell=")?;
    let user = options.operands.iter().find(|word| *word != "-").map_or("root", String::as_str);
    let Some(script) = options.value("c").filter(|_| p.session.identity.uid == 0) else {
        return Err(p.unsupported("that asks for a password or a terminal"));
    };
    let found = p.session.host().identity_of(user);
    let Some(mut identity) = found else {
        return p.fail(1, format!("user {user} does not exist or the user entry does not contain all the required fields"));
    };
    if !options.has("l") && options.operands.iter().all(|word| word != "-") {
        identity.current_dir = p.session.identity.current_dir.clone();
    }
    p.session.identity = identity;
    let shell = options.value("s").or(p.session.env("SHELL")).unwrap_or("/bin/sh").to_owned();
    if shell.ends_with("/nologin") {
        p.println("This account is currently not available.");
        return Ok(1);
    }
    run_other(p, &[shell, "-c".to_owned(), script.to_owned()])
}
