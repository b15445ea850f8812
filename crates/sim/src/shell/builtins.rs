//! The commands that the shell carries out itself.

use understudy_system::{Error, Machine};

use super::fields::Fields;
use super::{Flow, Setting, Shell, Stop, unsupported};
use crate::Process;
use crate::programs::{Program, printing, test};
use crate::streams::Stream;

type Builtin = fn(&mut Shell, &[String]) -> Flow;

const SETTINGS: [(char, &str, Setting); 6] = [
    ('a', "allexport", Setting::ExportAll),
    ('e', "errexit", Setting::ExitOnError),
    ('f', "noglob", Setting::NoGlob),
    ('u', "nounset", Setting::NoUnset),
    ('x', "xtrace", Setting::Trace),
    (' ', "pipefail", Setting::PipeFail),
];

impl Shell<'_> {
    pub(super) fn builtin(&self, name: &str) -> Option<Builtin> {
        Some(match (name, self.state.is_bash) {
            (":" | "true", _) => |_, _| Ok(0),
            ("false", _) => |_, _| Ok(1),
            ("echo", false) => |shell, args| shell.run_as(printing::dash_echo, "echo", args),
            ("echo", true) => |shell, args| shell.run_as(printing::echo, "echo", args),
            ("printf", false) => |shell, args| shell.run_as(printing::dash_printf, "printf", args),
            ("printf", true) => |shell, args| shell.run_as(printing::printf, "printf", args),
            ("test", false) => |shell, args| shell.run_as(test::dash_test, "test", args),
            ("[", false) => |shell, args| shell.run_as(test::dash_test, "[", args),
            ("test", true) => |shell, args| shell.run_as(test::test, "test", args),
            ("[", true) => |shell, args| shell.run_as(test::test, "[", args),
            ("cd", _) => cd,
            ("pwd", _) => pwd,
            ("exit", _) => {
                |shell, args| Err(Stop::Exit(shell.number(args, shell.state.status)? & 255))
            }
            ("return", _) => {
                |shell, args| Err(Stop::Return(shell.number(args, shell.state.status)? & 255))
            }
            ("break", _) => |shell, args| shell.leave_loop(args, Stop::Break),
            ("continue", _) => |shell, args| shell.leave_loop(args, Stop::Continue),
            ("set", _) => set,
            ("shift", _) => shift,
            ("export", _) => |shell, args| shell.declare(args, "export"),
            ("readonly", _) => |shell, args| shell.declare(args, "readonly"),
            ("local", _) | ("declare", true) => |shell, args| shell.declare(args, "local"),
            ("unset", _) => unset,
            ("read", _) => read,
            ("eval", _) => |shell, args| shell.run_script(&args.join(" ")),
            (".", _) | ("source", true) => source,
            ("exec", _) => |shell, args| Err(Stop::Exit(shell.run_program_named(args)?)),
            ("command", _) => command,
            ("umask", _) => umask,
            ("trap", _) => trap,
            ("wait", _) => wait,
            ("let", true) => |shell, args| {
                args.iter()
                    .try_fold(1, |_, text| Ok(i32::from(shell.calculate_expanded(text)? == 0)))
            },
            _ => return None,
        })
    }

    fn run_as(&mut self, program: Program, name: &str, args: &[String]) -> Flow {
        let called = self.prefix() + name;
        Ok(Process { called: &called, ..Process::new(self.session, name, args, &self.streams) }
            .run(program)?)
    }

    fn number(&mut self, args: &[String], usual: i32) -> Flow {
        let Some(text) = args.first() else { return Ok(usual) };
        match text.parse() {
            Ok(number) if number >= 0 || self.state.is_bash => Ok(number),
            _ => {
                self.complain(&format!("Illegal number: {text}"))?;
                Err(Stop::Exit(2))
            }
        }
    }

    fn leave_loop(&mut self, args: &[String], stop: fn(usize) -> Stop) -> Flow {
        match (self.number(args, 1)?.max(1) as usize).min(self.state.loops) {
            0 => Ok(0),
            levels => Err(stop(levels)),
        }
    }

    /// Applies `-e`, `+o name` and their like. Gives those of `others` that were among them, and
    /// the arguments that follow.
    pub(super) fn read_settings<'w>(
        &mut self,
        args: &'w [String],
        others: &str,
    ) -> Flow<(String, &'w [String])> {
        let mut rest = args.iter();
        let mut seen = String::new();
        while let Some(word) = rest.as_slice().first().filter(|word| word.starts_with(['-', '+'])) {
            rest.next();
            if word == "--" || word == "-" {
                seen.push('-');
                break;
            }
            for letter in word.chars().skip(1) {
                let long = if letter == 'o' { rest.next().map_or("", String::as_str) } else { "" };
                match SETTINGS.iter().find(|(short, name, _)| *short == letter || *name == long) {
                    Some((.., Setting::PipeFail)) if !self.has_pipefail() => {
                        return self.abort("set: Illegal option -o pipefail");
                    }
                    Some((.., setting)) if word.starts_with('-') => {
                        _ = self.state.settings.insert(*setting)
                    }
                    Some((.., setting)) => _ = self.state.settings.remove(setting),
                    None if others.contains(letter) => seen.push(letter),
                    None => return unsupported(&format!("the option `-{letter}{long}`")),
                }
            }
        }
        Ok((seen, rest.as_slice()))
    }

    /// Debian's dash has had it since Debian 13.
    fn has_pipefail(&self) -> bool {
        let host = self.session.host();
        let release =
            host.files.text("/etc/debian_version").and_then(|text| text.split('.').next());
        self.state.is_bash || release.and_then(|major| major.trim().parse::<u32>().ok()) >= Some(13)
    }

    fn declare(&mut self, args: &[String], how: &str) -> Flow {
        if args.first().is_none_or(|first| first.starts_with('-')) {
            return unsupported(&format!("`{how} {}`", args.join(" ")));
        }
        for argument in args {
            let (name, value) =
                argument.split_once('=').map_or((&**argument, None), |(n, v)| (n, Some(v)));
            if let Some(hidden) = self.state.hidden.last_mut().filter(|_| how == "local") {
                hidden.push((name.to_owned(), self.state.variables.get(name).cloned()));
                if self.state.is_bash {
                    self.state.variables.remove(name);
                }
            }
            value.map_or(Ok(()), |value| self.assign(name, value.to_owned()))?;
            let variable = self.state.variables.entry(name.to_owned()).or_default();
            variable.exported |= how == "export";
            variable.readonly |= how == "readonly";
        }
        Ok(0)
    }
}

fn cd(shell: &mut Shell, args: &[String]) -> Flow {
    let old = shell.variable("PWD").unwrap_or("/").to_owned();
    let folder = match args.first().map(String::as_str) {
        None => shell.variable("HOME").unwrap_or(&old),
        Some("-") => shell.variable("OLDPWD").unwrap_or(&old),
        Some(option) if option.starts_with('-') => return unsupported(&format!("`cd {option}`")),
        Some(folder) => folder,
    };
    let (folder, new) = (
        folder.to_owned(),
        understudy_text::path::normalize(&understudy_text::path::join(&old, folder)),
    );
    match shell.session.change_dir(&new) {
        Err(Error::Os { errno, .. }) => {
            let message = shell
                .by_dialect(format!("cd: can't cd to {folder}"), format!("cd: {folder}: {errno}"));
            shell.complain(&message)?;
            return Ok(shell.by_dialect(2, 1));
        }
        outcome => outcome?,
    }
    shell.assign("OLDPWD", old)?;
    shell.assign("PWD", new)?;
    if args == ["-"] { pwd(shell, &[]) } else { Ok(0) }
}

fn pwd(shell: &mut Shell, args: &[String]) -> Flow {
    let real = &shell.session.identity().current_dir;
    let folder = shell.variable("PWD").filter(|_| args != ["-P"]).unwrap_or(real);
    shell.write(1, &format!("{folder}\n")).map(|()| 0)
}

fn set(shell: &mut Shell, args: &[String]) -> Flow {
    if args.is_empty() {
        return unsupported("listing variables");
    }
    let (seen, operands) = shell.read_settings(args, "")?;
    if seen.contains('-') || !operands.is_empty() {
        shell.state.arguments = operands.to_vec();
    }
    Ok(0)
}

fn shift(shell: &mut Shell, args: &[String]) -> Flow {
    let count = shell.number(args, 1)? as usize;
    match shell.state.arguments.get(count..) {
        Some(rest) => shell.state.arguments = rest.to_vec(),
        None if shell.state.is_bash => return Ok(1),
        None => return shell.abort("shift: can't shift that many"),
    }
    Ok(0)
}

fn unset(shell: &mut Shell, args: &[String]) -> Flow {
    for name in args {
        if args.first().is_some_and(|first| first == "-f") {
            shell.state.functions.remove(name);
        } else {
            shell.state.variables.remove(name);
        }
    }
    Ok(0)
}

fn read(shell: &mut Shell, args: &[String]) -> Flow {
    let options = match crate::Options::parse("+r", args) {
        Ok(options) => options,
        Err(option) => return unsupported(&format!("`read {option}`")),
    };
    let (line, is_whole) = read_line(&shell.streams.get(0), options.has("r"));
    shell.session.spend(line.len() as u64 / 16)?;
    let Some((last, names)) = options.operands.split_last() else {
        shell.assign("REPLY", line)?;
        return Ok(i32::from(!is_whole));
    };
    let separators = shell.separators();
    let is_space = |c: char| c.is_ascii_whitespace() && separators.contains(c);
    let mut rest = line.trim_matches(is_space);
    for name in names {
        let (value, after) =
            rest.split_at(rest.find(|c| separators.contains(c)).unwrap_or(rest.len()));
        let after = after.trim_start_matches(is_space);
        rest = after
            .strip_prefix(|c| separators.contains(c))
            .unwrap_or(after)
            .trim_start_matches(is_space);
        shell.assign(name, value.to_owned())?;
    }
    let mut fields = Fields::split_on(separators.clone());
    fields.push_expanded(rest, false);
    let value = match &fields.finish()[..] {
        [only] => only.text.clone(),
        _ => rest.to_owned(),
    };
    shell.assign(last, value)?;
    Ok(i32::from(!is_whole))
}

/// The line, and whether a newline ended it.
fn read_line(input: &Stream, raw: bool) -> (String, bool) {
    let mut line = String::new();
    'joined: loop {
        let part = String::from_utf8_lossy(&input.read_until(b'\n')).into_owned();
        let mut characters = part.chars();
        while let Some(character) = characters.next() {
            match character {
                '\n' => return (line, true),
                '\\' if !raw && characters.as_str() == "\n" => continue 'joined,
                '\\' if !raw => line.extend(characters.next()),
                _ => line.push(character),
            }
        }
        return (line, false);
    }
}

fn source(shell: &mut Shell, args: &[String]) -> Flow {
    let [path] = args else { return unsupported("`.` with arguments") };
    let is_bash = shell.state.is_bash;
    let script = match shell.read_script(path, 2) {
        Err(Stop::Exit(_)) if is_bash => return Ok(1),
        script => script?,
    };
    match shell.run_script(&script) {
        Err(Stop::Return(status)) => Ok(status),
        outcome => outcome,
    }
}

fn command(shell: &mut Shell, args: &[String]) -> Flow {
    let name = match args {
        [option, name] if option == "-v" => name,
        [option, ..] if option.starts_with('-') => {
            return unsupported(&format!("`command {option}`"));
        }
        _ => return shell.run_builtin_or_program(args),
    };
    shell.export_environment();
    let is_own = shell.builtin(name).is_some() || shell.state.functions.contains_key(name);
    match if is_own { Some(name.clone()) } else { shell.session.which(name)? } {
        Some(found) => shell.write(1, &format!("{found}\n")).map(|()| 0),
        None => Ok(shell.by_dialect(127, 1)),
    }
}

fn umask(shell: &mut Shell, args: &[String]) -> Flow {
    match args.first().map(|mask| u32::from_str_radix(mask, 8)) {
        None => shell.write(1, &format!("{:04o}\n", shell.session.identity.umask))?,
        Some(Ok(mask)) => shell.session.identity.umask = mask & 0o777,
        Some(Err(_)) => return unsupported("a symbolic umask"),
    }
    Ok(0)
}

/// No signal ever arrives, so only `EXIT` needs keeping.
fn trap(shell: &mut Shell, args: &[String]) -> Flow {
    let Some((action, events)) = args.split_first() else { return unsupported("listing traps") };
    for event in events {
        match event.to_uppercase().as_str() {
            "EXIT" | "0" => {
                shell.state.on_exit = Some(action.clone()).filter(|action| action != "-")
            }
            "ERR" | "DEBUG" | "RETURN" => return unsupported(&format!("`trap {event}`")),
            _ => {}
        }
    }
    Ok(0)
}

fn wait(shell: &mut Shell, _: &[String]) -> Flow {
    let clock = &mut shell.session.host_mut().clock;
    *clock = shell.state.background_ends.max(*clock);
    Ok(0)
}
