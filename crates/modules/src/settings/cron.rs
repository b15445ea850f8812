//! `cron`

use understudy_text::path;

use super::{STATE, joined};
use crate::files::{Encoding, Mode, Wanted, Writer, unused_path};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "cron",
    summary: "Keep a job or a variable in a crontab",
    diff_mode: Support::Full,
    parameters: &[
        text("name", "What identifies the job, or the variable's name").required(),
        text("job", "The command, or the variable's value").aliases(&["value"]),
        STATE,
        text("user", "Whose crontab it is"),
        path("cron_file", "A file in /etc/cron.d, in place of a user's crontab"),
        text("minute", "The minutes at which it runs").default("*"),
        text("hour", "The hours").default("*"),
        text("day", "The days of the month").default("*").aliases(&["dom"]),
        text("month", "The months").default("*"),
        text("weekday", "The days of the week").default("*").aliases(&["dow"]),
        text("special_time", "A named time, in place of those five")
            .choices(&["reboot", "yearly", "annually", "monthly", "weekly", "daily", "hourly"]),
        flag("disabled", "Comment the job out").default("false"),
        flag("env", "It is a variable, and not a job").default("false"),
        text("insertafter", "A new variable goes after this one"),
        text("insertbefore", "A new variable goes before this one"),
        flag("backup", "Keep a copy of the old crontab").default("false"),
    ],
    rules: &[Rule::Exclusive(&["insertafter", "insertbefore"])],
    run: Some(run),
    ..Module::DEFAULT
};

const MARK: &str = "#Ansible: ";
const TIMES: [&str; 5] = ["minute", "hour", "day", "month", "weekday"];

fn run(args: &Args, host: &mut Host) -> Outcome {
    let file = args.filled("cron_file").map(|name| path::join("/etc/cron.d", name));
    check(args, host, file.as_deref())?;
    let before = match &file {
        Some(file) => host.text_or_empty(file)?,
        None => read_crontab(args, host)?,
    };
    let old: Vec<String> = before.lines().map(str::to_owned).collect();
    let mut lines = old.clone();
    if args.is("env") {
        set_variable(args, &mut lines)?
    } else {
        set_job(args, &mut lines)
    }
    let after =
        joined(Some(lines.join("\n").trim_end_matches(['\r', '\n'])).filter(|it| !it.is_empty()));
    let header = match (&file, args.filled("user")) {
        (Some(file), _) => file.clone(),
        (None, Some(user)) => format!("crontab for user \"{user}\""),
        (None, None) => "crontab".to_owned(),
    };
    let mut diff = crate::files::content_diff(&header, &before, &after);
    let mut result = Map::new();
    result.extend(args.get("cron_file").map(|name| ("cron_file".into(), name.clone())));
    let is_changed = lines != old || !(before.is_empty() || before.ends_with(['\n', '\r']));
    if let Some(file) = file.as_ref().filter(|_| lines != old && after.trim().is_empty()) {
        host.apply(|system| system.remove(file))?;
        diff.set("after_header", "/dev/null");
        host.set_diff(diff);
        result.set("state", args.str("state"));
        return Ok(result);
    }
    if is_changed {
        if args.is("backup") && !host.is_check() {
            result.set("backup_file", back_up(host, &before)?);
        }
        match &file {
            Some(file) => drop(super::write(host, &Writer::default(), file, &after)?),
            None => install(args, host, &after)?,
        }
        host.set_diff(diff);
    }
    result.set("jobs", lines.iter().filter_map(|line| line.strip_prefix(MARK)).collect::<Value>());
    result.set("envs", lines.iter().filter_map(|line| variable_name(line)).collect::<Value>());
    Ok(result)
}

fn check(args: &Args, host: &mut Host, file: Option<&str>) -> Outcome<()> {
    let is_wanted = args.str("state") == "present";
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if let Some(name) = file.map(path::basename).filter(|name| !name.chars().all(is_plain)) {
        host.warn(format!(
            "cron passes over {name}: use only letters, digits, _ and - in cron_file"
        ));
    }
    if file == Some("/etc/crontab") {
        return fail!("Will not manage /etc/crontab via cron_file, see documentation.");
    }
    if args.has("special_time") && TIMES.iter().any(|time| args.str(time) != "*") {
        return fail!(
            "You cannot combine special_time with any of the time or day/date parameters."
        );
    }
    if is_wanted && file.is_some() && args.filled("user").is_none() {
        return fail!("To use cron_file=... parameter you must specify user=... as well");
    }
    if is_wanted && !args.has("job") {
        return fail!("You must specify 'job' to install a new cron job or variable");
    }
    if is_wanted && !args.is("env") && (args.is("insertafter") || args.is("insertbefore")) {
        return fail!("Insertafter and insertbefore parameters are valid only with env=yes");
    }
    if args.is("env") && args.str("name").contains(' ') {
        return fail!("Invalid name for environment variable");
    }
    Ok(())
}

fn set_job(args: &Args, lines: &mut Vec<String>) {
    let comment = format!("{MARK}{}", args.str("name"));
    let named = lines.windows(2).position(|pair| pair[0] == comment);
    if args.str("state") == "absent" {
        while let Some(index) = lines.windows(2).position(|pair| pair[0] == comment) {
            lines.drain(index..index + 2);
        }
        return;
    }
    let job = job_line(args);
    // The same line with no name of its own is adopted.
    let is_unnamed =
        |index: &usize| index.checked_sub(1).is_none_or(|above| !lines[above].starts_with(MARK));
    let unnamed = (0..lines.len()).filter(|index| lines[*index] == job).find(is_unnamed);
    match (named, unnamed) {
        (Some(index), _) => lines[index + 1] = job,
        (None, Some(index)) => lines.insert(index, comment),
        (None, None) => lines.extend([comment, job]),
    }
}

fn job_line(args: &Args) -> String {
    let time = match args.text("special_time") {
        Some(special) => format!("@{special}"),
        None => TIMES.map(|time| args.str(time)).join(" "),
    };
    let user = if args.is("cron_file") { format!("{} ", args.str("user")) } else { String::new() };
    let off = if args.is("disabled") { "#" } else { "" };
    format!("{off}{time} {user}{}", args.str("job").trim_matches(['\r', '\n']))
}

fn set_variable(args: &Args, lines: &mut Vec<String>) -> Outcome<()> {
    let name = args.str("name");
    let sets = |name: &str, line: &String| variable_name(line) == Some(name);
    let declaration = format!("{name}=\"{}\"", args.str("job"));
    if args.str("state") == "absent" {
        lines.retain(|line| !sets(name, line));
    } else if lines.iter().any(|line| sets(name, line)) {
        lines
            .iter_mut()
            .filter(|line| sets(name, line))
            .for_each(|line| line.clone_from(&declaration));
    } else if let Some(other) = args.filled("insertafter").or(args.filled("insertbefore")) {
        let Some(index) = lines.iter().position(|line| sets(other, line)) else {
            return fail!("Variable named '{other}' not found.");
        };
        lines.insert(index + usize::from(args.is("insertafter")), declaration);
    } else {
        lines.insert(0, declaration);
    }
    Ok(())
}

fn variable_name(line: &str) -> Option<&str> {
    let (name, _) = line.split_once('=')?;
    Some(name).filter(|name| !name.is_empty() && !name.contains(char::is_whitespace))
}

/// Only root may name a user, even if it is oneself.
fn crontab(args: &Args, host: &Host, operand: &str) -> understudy_system::Command {
    let user = args.filled("user").filter(|user| *user != host.system().identity().user);
    host.tool(
        ["crontab"]
            .into_iter()
            .chain(user.into_iter().flat_map(|user| ["-u", user]))
            .chain([operand]),
    )
}

fn read_crontab(args: &Args, host: &Host) -> Outcome<String> {
    let output = host.ask(&crontab(args, host, "-l"))?;
    if !matches!(output.rc, 0 | 1) {
        return Err(Failure::new("Unable to read crontab").with_output(&output));
    }
    // Some crons show the three lines that they put at the top themselves.
    let text = Encoding::UTF8.decode(&output.stdout)?;
    let is_header = text.starts_with("# DO NOT EDIT THIS FILE - edit the master and reinstall.");
    let own = |(index, line): &(usize, &str)| {
        is_header && (*index == 0 || *index < 3 && line.starts_with("# ("))
    };
    Ok(text
        .split_inclusive('\n')
        .enumerate()
        .filter(|line| !own(line))
        .map(|(_, line)| line)
        .collect())
}

fn install(args: &Args, host: &mut Host, text: &str) -> Outcome<()> {
    let output = host.tell(&crontab(args, host, "-").with_stdin(Encoding::UTF8.encode(text)?))?;
    if output.rc != 0 {
        return Err(Failure::new("Failed to install new cronfile").with_output(&output));
    }
    Ok(())
}

fn back_up(host: &mut Host, text: &str) -> Outcome<String> {
    let path = unused_path(host, |hash| format!("/tmp/crontab{}", &hash[..8]))?;
    let wanted = Wanted::default().with_mode(Some(Mode::Exact(0o600)));
    super::write(host, &Writer { wanted, ..Writer::default() }, &path, text)?;
    Ok(path)
}
