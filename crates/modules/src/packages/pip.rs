//! `pip`

use understudy_system::{Manager, Operation, Wanted};
use understudy_text::{path, shell};

use super::decide::{State, Tool};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "pip",
    summary: "Install and remove Python packages",
    parameters: &[
        list("name", "Packages, each with any version, or their URLs"),
        text("version", "The version of the one package in `name`"),
        text("requirements", "A requirements file on the host"),
        text("state", "What to make of them")
            .choices(&["absent", "forcereinstall", "latest", "present"])
            .default("present"),
        path("virtualenv", "The virtual environment to use, made if it is missing"),
        path("virtualenv_command", "What makes it, such as `python3 -m venv`")
            .default("virtualenv"),
        text("virtualenv_python", "The Python to make it with"),
        flag("virtualenv_site_packages", "Let a new one see the system's packages")
            .default("false"),
        path("executable", "The pip to run"),
        text("extra_args", "More arguments for pip"),
        flag("editable", "Install a project in place").default("false"),
        path("chdir", "The folder that relative paths start from"),
        flag("break_system_packages", "Install even into a Python that the system manages")
            .default("false"),
        text("umask", "The umask to install with").unimplemented(),
    ],
    rules: &[
        Rule::OneOf(&["name", "requirements"]),
        Rule::Exclusive(&["name", "requirements"]),
        Rule::Exclusive(&["executable", "virtualenv"]),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (names, state) = (requirements(args)?, args.str("state"));
    let Some(pip) = locate(args, host)? else { return Ok(Map::new()) };
    if names.is_empty() && !args.has("requirements") {
        host.warn("No valid name or requirements file found.");
        return Ok(Map::new());
    }
    let folder = args.filled("chdir").map(Into::into);
    let tool = Tool { folder, ..Tool::new(Manager::Pip(pip), options(args)?) };
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    if host.is_check() {
        let is_foreseeable = matches!(state, "present" | "absent")
            && !args.has("requirements")
            && !args.has("extra_args");
        host.changed = !is_foreseeable
            || !tool.pending(&tool.installed(host)?, State::named(state), &names).is_empty();
        return Ok(Map::new());
    }
    let operation = match state {
        "absent" => Operation::Remove,
        "present" => Operation::Install,
        _ => Operation::Latest,
    };
    let report = tool.carry_out(host, operation, &names)?;
    if report.output.rc != 0 {
        let message = format!("stdout: {}\n:stderr: {}", report.output.out(), report.output.err());
        return Err(Failure::new(message).with("cmd", report.command));
    }
    let mut result = streams(&report.output);
    result.set("cmd", report.command);
    result.extend(
        ["name", "version", "state", "requirements", "virtualenv"]
            .map(|key| (key.into(), args.get(key).into())),
    );
    Ok(result)
}

/// A list's commas also cut `bottle>0.10,<0.20` in two, so the halves are joined again.
fn requirements(args: &Args) -> Outcome<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for piece in args.texts("name").into_iter().map(str::trim) {
        match names.last_mut() {
            Some(last)
                if piece.starts_with(['<', '>', '=', '!', '~'])
                    || last.contains('[') && !last.contains(']') =>
            {
                *last = format!("{last},{piece}");
            }
            _ if piece.starts_with('.') => names.push(path::join(args.str("chdir"), piece)),
            _ => names.push(piece.into()),
        }
    }
    match (args.filled("version"), &mut names[..]) {
        (None, _) => {}
        (Some(_), _) if args.str("state") == "latest" => {
            return fail!("version is incompatible with state=latest");
        }
        (Some(version), [name]) if Wanted::parse(name).relation.is_empty() => {
            *name = format!(
                "{name}{}{version}",
                if version.starts_with(|it: char| it.is_ascii_digit()) { "==" } else { "" }
            );
        }
        _ => {
            return fail!(
                "'version' argument is ambiguous: it needs one package, with no version of its own"
            );
        }
    }
    let editable = args.is("editable").then(|| "-e".to_owned());
    Ok(names.into_iter().flat_map(|name| editable.clone().into_iter().chain([name])).collect())
}

fn options(args: &Args) -> Outcome<Vec<String>> {
    let mut options = words(args.str("extra_args"))?;
    options.extend(args.is("break_system_packages").then(|| "--break-system-packages".into()));
    options.extend((args.str("state") == "forcereinstall").then(|| "--force-reinstall".into()));
    options.extend(
        args.filled("requirements")
            .map(|file| format!("--requirement={}", path::join(args.str("chdir"), file))),
    );
    Ok(options)
}

fn words(line: &str) -> Outcome<Vec<String>> {
    shell::split(line).map_err(|error| Failure::new(format!("{line}: {error}")))
}

/// `None` if check mode would have to make a virtual environment first.
fn locate(args: &Args, host: &mut Host) -> Outcome<Option<String>> {
    let Some(folder) = args.filled("virtualenv") else {
        let name = args.filled("executable").unwrap_or("pip3");
        let missing = || {
            Failure::new(format!(
                "Unable to find any of {name} to use.  pip needs to be installed."
            ))
        };
        return host.which(name)?.ok_or_else(missing).map(Some);
    };
    let folder = path::join(args.str("chdir"), folder);
    if !host.exists(&format!("{folder}/bin/activate"))? {
        let mut argv = words(args.str("virtualenv_command"))?;
        argv.extend(args.is("virtualenv_site_packages").then(|| "--system-site-packages".into()));
        argv.extend(args.filled("virtualenv_python").map(|python| format!("-p{python}")));
        host.insist(host.tool(argv.into_iter().chain([folder.clone()])))?;
    }
    Ok((!host.is_check() || !host.changed).then(|| format!("{folder}/bin/pip")))
}
